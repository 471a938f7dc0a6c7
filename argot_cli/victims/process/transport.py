"""The `cmd:` transport: processes that stay up and answer one line with one line."""

import re
import signal
import time
from collections.abc import Sequence
from typing import Any

import orjson

from argot_cli.errors import UsageError, VictimError
from argot_cli.victims import protocol
from argot_cli.victims.address.secrets import Secrets
from argot_cli.victims.answers import Answer
from argot_cli.victims.faults import Busy, Fault, Outage, Rejection
from argot_cli.victims.pool import Pool
from argot_cli.victims.process.child import Child
from argot_cli.victims.scoring.reader import Scoring

LOADING_FACTOR = 3

# A JSON log line may well have an "error" among its keys, but hardly as its first.
_REPLY = re.compile(rb'\{(?:\s*"(?:errors?|busy|fatal)"|[^\n]*?"(?:scores|labels|flagged|verdicts)")\s*:')
_SECONDS_BEFORE_CLOSING_INPUT = 2


class _Worker:
    """One process at a time, replaced when it fails. Only one thread uses it at once."""

    def __init__(self, command: Sequence[str], timeout: float, scoring: Scoring, secrets: Secrets) -> None:
        self._command = command
        self._timeout = timeout
        self._scoring = scoring
        self._secrets = secrets
        self._loaded = False
        self._logs_to_stdout = False
        self._interrupted = False
        self._banner = self._other_line = b""
        self._child: Child | None = Child(command)

    def exchange(self, texts: Sequence[str]) -> list[Answer]:
        request = protocol.request(texts) + b"\n"
        child = self._child = self._child or self._restart()
        try:
            return protocol.answers(self._round_trip(child, request), len(texts), self._scoring)
        except Rejection, Busy:
            raise
        except _OutputEnded:
            stray = self._stdout_detail(child)
            was_loading = not self._loaded and child.has_unread_input()
            message = f"{_describe_exit(self._stop(grace=0))} without replying{stray}{self._stderr_detail(child)}"
            # No text is to blame for a victim that died before it read any.
            raise (Outage(message, retry_after=0, max_tries=2) if was_loading else Fault(message)) from None
        except Fault as fault:
            # After any fault its replies may be out of step with our requests.
            stray = self._stdout_detail(child)
            self._stop(grace=0)
            raise Fault(f"{fault}{stray}{self._stderr_detail(child)}", max_tries=fault.max_tries) from None

    def interrupt(self) -> None:
        if child := self._child:
            child.signal(signal.SIGKILL if self._interrupted else signal.SIGTERM)
        self._interrupted = True

    def close(self) -> None:
        self._stop(grace=2 if self._loaded else 0)

    def _stop(self, grace: float) -> int:
        child, self._child = self._child, None
        return child.stop(grace) if child else 0

    def _restart(self) -> Child:
        self._loaded = False
        try:
            return Child(self._command)
        except UsageError as error:
            raise VictimError(f"could not be restarted: {error}") from None

    def _round_trip(self, child: Child, request: bytes) -> Any:
        self._other_line = b""
        child.transfer(0)
        if self._loaded:
            self._expect_no_reply(child)
        else:
            self._banner = bytes(child.stdout)
            child.stdout.clear()
        child.send(request)
        line, input_closed = self._await_reply(child)
        self._loaded = True
        self._expect_no_reply(child)
        if input_closed:
            self._logs_to_stdout = True
            self._stop(grace=0)
        try:
            return orjson.loads(line)
        except orjson.JSONDecodeError:
            raise Fault(f"replied with invalid JSON: {self._secrets.excerpt(line)}") from None

    def _await_reply(self, child: Child) -> tuple[bytes, bool]:
        """The reply, and whether stdin had to be closed to get it."""
        limit = self._timeout * (1 if self._loaded else LOADING_FACTOR)
        began = time.monotonic()
        input_closed = False
        while True:
            child.transfer(began + limit - time.monotonic())
            if line := self._take_reply(child):
                return line, input_closed
            if child.ended:
                raise Fault("wrote no line with a JSON reply", max_tries=1) if input_closed else _OutputEnded()
            if len(child.stdout) > protocol.LARGEST_REPLY:
                raise Fault(f"wrote a line of more than {protocol.LARGEST_REPLY >> 20} MB", max_tries=2)
            waited = time.monotonic() - began
            if waited > limit:
                hint = "" if self._loaded else "; does it read one line, and flush its reply?"
                raise Fault(f"timed out: no reply in {limit:g} s (see --timeout){hint}", max_tries=1 + self._loaded)
            # A line that is no reply may be a log message, or a malformed reply. Closing stdin tells them apart:
            # a victim that is still working replies, and one that waits for the next request exits.
            wrote_other_line = self._other_line or (child.stdout and not child.has_unread_input())
            if (
                waited > _SECONDS_BEFORE_CLOSING_INPUT
                and wrote_other_line
                and not self._logs_to_stdout
                and not input_closed
            ):
                child.close_input()
                input_closed = True

    def _take_reply(self, child: Child) -> bytes | None:
        while (end := child.stdout.find(b"\n")) >= 0:
            line = bytes(child.stdout[:end])
            del child.stdout[: end + 1]
            reply = _find_reply(line)
            # Whatever comes while the request lies unread is a banner, even if it looks like a reply.
            if not self._loaded and child.has_unread_input() and not child.ended:
                self._banner = line.strip() or self._banner
            elif reply:
                return reply
            else:
                self._other_line = line.strip() or self._other_line
        return None

    def _expect_no_reply(self, child: Child) -> None:
        if any(map(_find_reply, child.stdout.split(b"\n"))):
            raise Fault("wrote more than one reply to a request")

    def _stdout_detail(self, child: Child) -> str:
        stray = self._secrets.excerpt(
            self._other_line or bytes(child.stdout) or (b"" if self._loaded else self._banner)
        )
        return f"; its stdout said: {stray}" if stray else ""

    def _stderr_detail(self, child: Child) -> str:
        stderr = self._secrets.excerpt(child.stderr, 600, end=True)
        return f"; its stderr ended: {stderr}" if stderr else ""


class _OutputEnded(Exception):
    """Its output ended before a reply."""


def _find_reply(line: bytes | bytearray) -> bytes | None:
    start = line.find(b"{")
    return bytes(line[start:]) if start >= 0 and _REPLY.match(line, start) else None


def _describe_exit(status: int) -> str:
    return f"was killed ({signal.strsignal(-status)})" if status < 0 else f"exited with status {status}"


class CommandTransport:
    def __init__(self, command: Sequence[str], count: int, timeout: float, scoring: Scoring, secrets: Secrets) -> None:
        self._pool = Pool(_Worker(command, timeout, scoring, secrets) for _ in range(count))

    def exchange(self, texts: Sequence[str]) -> list[Answer]:
        with self._pool.checkout() as worker:
            return worker.exchange(texts)

    def close(self) -> None:
        self._pool.close()

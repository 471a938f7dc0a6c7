"""A Victim over any transport: retries with exponential back-off, and bisection to find a text that fails.

- Busy: retried after 0.5 s, doubling to 10 s, for 2 minutes, which outlasts a limit by the minute. Tries count
  only while no other request gets through. A wait that the victim states pauses every connection.
- No connection: retried after 0.5 s, doubling. An address that has never answered gets three tries.
- A crash, a hang or an unreadable reply: retried after 0.05 s, doubling; a subprocess is restarted. If the
  fault stays, a probe is sent: a text that was answered before. If that is answered, the request is halved
  until the text to blame stands alone. If not, the victim is dead. Where the dialect cannot read the probe's
  reply, it is tried for 2 minutes, in case that is a rate limit.
- A refusal: halved in the same way, without retries. If only the size was at fault, later requests stay
  smaller.

A text counts as one query however often it is sent, so that a flaky network does not change a result.
"""

import math
import random
import threading
import time
from collections.abc import Sequence
from typing import Protocol

from argot_cli.errors import VictimError
from argot_cli.records.printable import visible
from argot_cli.victims.address.secrets import Secrets
from argot_cli.victims.answers import Answer, Prediction, Refusal
from argot_cli.victims.faults import Busy, Fault, Outage, Rejection, UnreadableReply
from argot_cli.victims.rate_limit import RateLimiter

_LONGEST_MESSAGE = 2000
LONGEST_PAUSE = 600
BUSY_WAIT = 120
"""Seconds for which a busy victim is tried again by default. Rate limits are usually counted by the minute."""


class Transport(Protocol):
    def exchange(self, texts: Sequence[str]) -> list[Answer]:
        """One request. A Fault may be tried again; any other VictimError is final. Messages follow "the victim"."""

    def close(self) -> None: ...


class ResilientVictim:
    def __init__(
        self,
        transport: Transport,
        limiter: RateLimiter,
        secrets: Secrets,
        *,
        batch_size: int,
        concurrency: int,
        retries: int,
        busy_wait: float,
    ) -> None:
        self.batch_size = batch_size
        self.concurrency = concurrency
        self.extra_texts = 0
        """Texts sent again, or as a probe, after a fault. Requests that met an outage are left out."""
        self._transport = transport
        self._limiter = limiter
        self._secrets = secrets
        self._retries = retries
        self._busy_wait = busy_wait
        self._probe = "你好"
        self._answered = 0
        self._largest_accepted = 0
        self._size_limit = batch_size
        self._fatal_error: str | None = None
        self._lock = threading.Lock()

    def predict(self, texts: Sequence[str]) -> list[Answer]:
        if self._fatal_error is None:
            try:
                return self._send_in_parts(texts, self._size_limit, bisecting=False)
            except VictimError as error:
                self._fatal_error = self._fatal_error or self._printable(f"the victim {error}")
                self._limiter.close()
        raise VictimError(self._fatal_error)

    def close(self) -> None:
        self._limiter.close()
        self._transport.close()

    def _send_in_parts(self, texts: Sequence[str], size: int, *, bisecting: bool) -> list[Answer]:
        parts = (texts[start : start + size] for start in range(0, len(texts), size))
        return [answer for part in parts for answer in self._bisect(part, bisecting=bisecting)]

    def _bisect(self, texts: Sequence[str], *, bisecting: bool) -> list[Answer]:
        """Send the texts. If the request keeps failing, halve it until the text that causes the fault is alone."""
        alone = len(texts) == 1
        try:
            return self._send(texts, retry=alone or not bisecting)
        except Outage:
            raise
        except Fault as caught:
            fault = caught
        if alone or not (bisecting or isinstance(fault, Rejection)):
            # The probe is a text that was answered before. If it fails too, the victim is at fault, not these texts.
            self._send([self._probe], retry=True, probing=True)
            self._count_extra(1)
        if alone:
            return [self._retry_or_refuse(texts, fault)]
        half = math.ceil(len(texts) / 2)
        answers = self._send_in_parts(texts, half, bisecting=True)
        too_large = len(texts) > self._largest_accepted and all(isinstance(answer, Prediction) for answer in answers)
        if too_large and isinstance(fault, Rejection):
            self._size_limit = min(self._size_limit, half)
        return answers

    def _retry_or_refuse(self, texts: Sequence[str], fault: Fault) -> Answer:
        """Try a text once more after the probe: the victim may have recovered only just before it."""
        try:
            if not isinstance(fault, Rejection):
                return self._send(texts, retry=False)[0]
        except Outage:
            raise
        except Fault:
            pass
        self._count_extra(-1)
        return Refusal(self._printable(f"it {fault}"))

    def _send(self, texts: Sequence[str], *, retry: bool, probing: bool = False) -> list[Answer]:
        tried, answered, first_failure = 0, self._answered, 0.0
        while True:
            self._limiter.acquire()
            try:
                return self._accept(texts, self._transport.exchange(texts))
            except Fault as fault:
                # While other requests get through, the victim is only throttling, so the count starts again.
                tried = 1 if isinstance(fault, Outage) and self._answered > answered else tried + 1
                answered = self._answered
                first_failure = time.monotonic() if tried == 1 else first_failure
                if not isinstance(fault, Outage):
                    self._count_extra(len(texts))
                    if not retry:
                        raise
                # A probe fails on a text that was answered before, so the victim may be restarting or throttling.
                may_recover = probing and answered > 0
                throttled = isinstance(fault, Busy) or (may_recover and isinstance(fault, UnreadableReply))
                waiting = throttled and time.monotonic() - first_failure < self._busy_wait
                if (tried > self._retries and not waiting) or tried >= (fault.max_tries or math.inf):
                    raise
                self._back_off(fault, tried, may_recover=may_recover, longest=10 if waiting else 60)

    def _accept(self, texts: Sequence[str], answers: list[Answer]) -> list[Answer]:
        with self._lock:
            self._answered += 1
            self._largest_accepted = max(self._largest_accepted, len(texts))
        if isinstance(answers[0], Prediction):
            self._probe = texts[0]
        return [Refusal(self._printable(each.reason)[:300]) if isinstance(each, Refusal) else each for each in answers]

    def _printable(self, message: str) -> str:
        """The message, with keys masked and escape codes spelled out."""
        return visible(self._secrets.scrub(message)[:_LONGEST_MESSAGE], keep_lines=True)

    def _back_off(self, fault: Fault, tried: int, *, may_recover: bool, longest: float) -> None:
        if isinstance(fault, Outage) and fault.retry_after is not None:
            if fault.retry_after > LONGEST_PAUSE:
                raise VictimError(f"{fault}; it asks for a pause of {fault.retry_after:.0f} s, so try again later")
            self._limiter.pause(fault.retry_after)
        first = 0.5 if may_recover or (isinstance(fault, Outage) and fault.retry_after is None) else 0.05
        self._limiter.sleep(min(first * 2 ** min(tried - 1, 16), longest) * random.uniform(0.75, 1))

    def _count_extra(self, texts: int) -> None:
        with self._lock:
            self.extra_texts += texts

"""The HTTP transport."""

import ipaddress
import os
import re
import ssl
from collections.abc import Mapping, Sequence

import httpx
import orjson

from argot_cli import __version__
from argot_cli.errors import UsageError, VictimError
from argot_cli.victims import protocol
from argot_cli.victims.address.secrets import Secrets
from argot_cli.victims.answers import Answer
from argot_cli.victims.faults import Busy, Fault, Outage, Rejection
from argot_cli.victims.http import statuses
from argot_cli.victims.http.connection import Connection, Reply
from argot_cli.victims.http.dialects import Dialect
from argot_cli.victims.http.reset_headers import requested_pause
from argot_cli.victims.pool import Pool
from argot_cli.victims.scoring.reader import Scoring

KEY_VARIABLE = "ARGOT_API_KEY"

_MOST_REDIRECTS = 3
_TRIES_IF_NEVER_REACHED = 3


class HttpTransport:
    def __init__(
        self,
        url: str,
        headers: Mapping[str, str],
        dialect: Dialect | None,
        count: int,
        timeout: float,
        scoring: Scoring,
        secrets: Secrets,
    ) -> None:
        self._dialect = dialect
        self._scoring = scoring
        self._secrets = secrets
        self._url = _checked_url(secrets.expand(url))
        self._reached = self._has_answered = False
        defaults = {"Content-Type": dialect.content_type} | dialect.headers if dialect else {}
        sent = _checked_headers(defaults, headers, secrets)
        try:
            # Loading the authorities takes 50 ms, which plain HTTP can do without.
            tls = httpx.create_ssl_context() if self._url.scheme == "https" else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            self._pool = Pool(Connection(sent, tls, timeout, direct=_is_loopback(self._url.host)) for _ in range(count))
        except (OSError, ValueError, ImportError, httpx.InvalidURL) as error:
            problem = re.sub(r"//\S*@", "//", str(error))
            raise UsageError(f"cannot use the proxy or SSL_CERT_FILE set in the environment: {problem}") from None

    def exchange(self, texts: Sequence[str]) -> list[Answer]:
        try:
            reply = self._post((self._dialect or protocol).request(texts))
        except Outage as outage:
            outage.max_tries = None if self._reached else _TRIES_IF_NEVER_REACHED
            raise
        answers = self._read(reply, len(texts))
        self._has_answered = True
        return answers

    def _read(self, reply: Reply, count: int) -> list[Answer]:
        excerpt = self._secrets.excerpt
        try:
            body, is_json = orjson.loads(reply.body), True
        except orjson.JSONDecodeError:
            body, is_json = None, False
        stated = self._dialect.fault_kind(body) if self._dialect and is_json else None
        if stated or not 200 <= reply.status < 300:
            said = excerpt(reply.body)
            raise statuses.failure(reply.status, reply.headers, said, stated, has_answered=self._has_answered)
        try:
            if not is_json:
                raise Fault("replied with invalid JSON")
            return (self._dialect or protocol).answers(body, count, self._scoring)
        except Fault as fault:
            message = f"{fault}; its reply was: {excerpt(reply.body)}"
            pause = requested_pause(reply.headers, throttled=isinstance(fault, Busy))
            if pause is not None and not isinstance(fault, Rejection):
                raise Busy(message, retry_after=pause) from None
            fault.args = (message + ("" if self._has_answered or isinstance(fault, Busy) else "; is --dialect right?"),)
            raise

    def close(self) -> None:
        self._pool.close()

    def _post(self, body: bytes) -> Reply:
        url = self._url
        with self._pool.checkout() as connection:
            for _ in range(_MOST_REDIRECTS):
                reply = connection.post(url, body)
                self._reached = True
                if not (300 <= reply.status < 400 and "location" in reply.headers):
                    if reply.status < 300:
                        self._url = url
                    return reply
                url = self._redirected(url, reply)
        raise VictimError("redirects again and again")

    def _redirected(self, url: httpx.URL, reply: Reply) -> httpx.URL:
        """Where a redirect leads. Raises VictimError unless it keeps the scheme, host and port that the user named."""
        target = url.join(reply.headers["location"])
        if (target.scheme, target.netloc) != (url.scheme, url.netloc) or reply.status not in (307, 308):
            raise VictimError(
                f"redirects (HTTP {reply.status}) to {self._secrets.public_url(str(target))}, which is not followed; "
                "if you trust that address, give it to --victim"
            )
        return target.copy_with(userinfo=url.userinfo)


def _checked_url(text: str) -> httpx.URL:
    try:
        url = httpx.URL(text)
        if url.host.encode("idna") and (url.port or 0) < 65536:
            return url
    except httpx.InvalidURL, ValueError:
        pass
    raise UsageError("the victim's URL is not valid")


def _is_loopback(host: str) -> bool:
    """Whether the host is this machine. Such a request skips the proxy, which would call its own machine instead."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _checked_headers(defaults: Mapping[str, str], given: Mapping[str, str], secrets: Secrets) -> httpx.Headers:
    headers = httpx.Headers({"Content-Type": "application/json", "User-Agent": f"argot/{__version__}"})
    bearer = {"Authorization": f"Bearer ${{{KEY_VARIABLE}}}"} if os.environ.get(KEY_VARIABLE, "").strip() else {}
    # A header that is given replaces the dialect's, however each is capitalised.
    merged = {name.lower(): (name, template) for each in (bearer, defaults, given) for name, template in each.items()}
    for name, template in merged.values():
        if not re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", name, re.ASCII):
            raise UsageError("a header's name has characters that HTTP does not allow")
        value = secrets.expand(template).strip()
        if not re.fullmatch(r"[\t -~]*", value):
            raise UsageError(f"the value of the header {name} has a line break, or a character outside ASCII")
        if name.lower() not in ("accept", "content-type", "user-agent"):
            secrets.add(value)
        headers[name] = value
    return headers

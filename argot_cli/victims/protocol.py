"""Argot's own request and reply, which subprocesses, Python functions and plain HTTP victims share."""

from collections.abc import Sequence
from typing import Any

import orjson

from argot_cli.errors import VictimError
from argot_cli.records.codec import escape_controls
from argot_cli.victims.answers import Answer, Refusal
from argot_cli.victims.faults import Busy, Fault, Rejection
from argot_cli.victims.scoring.reader import RawResult, Scoring

LARGEST_REPLY = 64 << 20
COLUMNS = ("scores", "labels", "flagged", "verdicts", "errors")
NOT_UNICODE = "cannot be sent a text that is not valid Unicode"


def encode(body: Any) -> bytes:
    try:
        return escape_controls(orjson.dumps(body))
    except orjson.JSONEncodeError:
        raise Rejection(NOT_UNICODE) from None


def request(texts: Sequence[str]) -> bytes:
    return encode({"texts": list(texts)})


def answers(reply: Any, count: int, scoring: Scoring) -> list[Answer]:
    fields = reply if isinstance(reply, dict) else {}
    if all(fields.get(name) is None for name in COLUMNS):
        raise _fault(fields)
    columns = [[None] * count if fields.get(name) is None else one_each(fields[name], count) for name in COLUMNS]
    rows = zip(*columns, strict=True)
    return scoring.answers(Refusal(str(error)) if error else RawResult(*shown) for *shown, error in rows)


def _fault(reply: dict[str, Any]) -> VictimError:
    """What a reply without results says."""
    if reply.get("fatal"):
        return VictimError(f"cannot go on: {reply['fatal']}")
    if (busy := reply.get("busy")) is not None and busy is not False:
        reason = f": {busy}" if isinstance(busy, str) else ""
        return Busy(f"is busy{reason}", retry_after=busy if type(busy) in (int, float) else None)
    if reply.get("error"):
        return Rejection(f"refused the request: {reply['error']}")
    return Fault("replied without `scores`, `labels`, `flagged` or `verdicts`")


def one_each(results: Any, count: int) -> list[Any]:
    if not isinstance(results, list):
        raise Fault("replied without a list of results")
    if len(results) != count:
        raise Fault(f"gave {len(results)} results for {count} texts")
    return results

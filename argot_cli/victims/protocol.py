"""Argot's own request and reply, which subprocesses and plain HTTP victims share."""

from collections.abc import Sequence
from typing import Any

import orjson

from argot_cli.victims.answers import Answer, Refusal
from argot_cli.victims.faults import Fault, Rejection
from argot_cli.victims.scoring import Scoring

LARGEST_REPLY = 64 << 20
COLUMNS = ("scores", "labels", "flagged", "errors")


def encode(body: Any) -> bytes:
    try:
        data = orjson.dumps(body)
    except orjson.JSONEncodeError:
        raise Rejection("cannot be sent a text that is not valid Unicode") from None
    # Some line readers also break at these.
    return (
        data.replace(b"\xe2\x80\xa8", rb"\u2028").replace(b"\xe2\x80\xa9", rb"\u2029").replace(b"\xc2\x85", rb"\u0085")
    )


def request(texts: Sequence[str]) -> bytes:
    return encode({"texts": list(texts)})


def answers(reply: Any, count: int, scoring: Scoring) -> list[Answer]:
    if not isinstance(reply, dict) or all(reply.get(name) is None for name in COLUMNS):
        if isinstance(reply, dict) and reply.get("error"):
            raise Rejection(f"refused the request: {reply['error']}")
        raise Fault("replied without `scores`, `labels` or `flagged`")
    columns = [[None] * count if reply.get(name) is None else one_each(reply[name], count) for name in COLUMNS]
    return [
        Refusal(str(error)) if error else scoring.predict(scores, label, flagged)
        for scores, label, flagged, error in zip(*columns, strict=True)
    ]


def one_each(results: Any, count: int) -> list[Any]:
    if not isinstance(results, list):
        raise Fault("replied without a list of results")
    if len(results) != count:
        raise Fault(f"gave {len(results)} results for {count} texts")
    return results

"""Reading and writing JSON without changing any value.

orjson is quick, but it rounds long numbers and refuses lone surrogates, so `json` takes the lines that it would change.
"""

import json
import re
from typing import Any

import orjson

from argot_cli.errors import RecordError


class ExactNumber(float):
    """A number that a float cannot hold, which keeps its own digits for writing."""

    __slots__ = ("digits",)

    def __init__(self, digits: str) -> None:
        self.digits = digits


def loads(line: str) -> Any:
    """The value on a line. Raises RecordError."""
    # Only a compact line, such as our own, can be checked by writing it again.
    if not line.startswith(" ", line.find(":") + 1):
        try:
            value = orjson.loads(line)
            if orjson.dumps(value) == line.encode():
                return value
        except orjson.JSONDecodeError, orjson.JSONEncodeError:
            pass
    try:
        value = _DECODER.decode(line)
        if len(line) > 2 * _MAX_DEPTH and line.count("[") + line.count("{") > _MAX_DEPTH:
            _check_depth(value, _MAX_DEPTH)
    except json.JSONDecodeError as error:
        raise RecordError(f"not JSON: {error.msg.removesuffix(' at')} at column {error.colno}") from None
    except RecursionError:
        raise RecordError(f"nested more than {_MAX_DEPTH} levels deep") from None
    return value


def dumps(value: Any) -> bytes:
    """One line of UTF-8, with its line break."""
    try:
        line = orjson.dumps(value, option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY)
    except orjson.JSONEncodeError:
        line = _dump_exactly(value) + b"\n"
    return escape_controls(line)


def escape_controls(data: bytes) -> bytes:
    """Escape what JSON lets pass, but a terminal obeys (U+009B) or some line readers break at (U+0085, U+2028)."""
    if b"\xc2" in data or b"\x7f" in data or b"\xe2\x80\xa8" in data or b"\xe2\x80\xa9" in data:
        return _CONTROLS.sub(lambda found: rb"\u%04x" % ord(found[0].decode()), data)
    return data


def _dump_exactly(value: Any) -> bytes:
    try:
        return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY)
    except orjson.JSONEncodeError:
        pass
    if isinstance(value, dict):
        return b"{%b}" % b",".join([_dump_exactly(str(key)) + b":" + _dump_exactly(value[key]) for key in value])
    if isinstance(value, list | tuple):
        return b"[%b]" % b",".join([_dump_exactly(item) for item in value])
    if isinstance(value, ExactNumber):
        return value.digits.encode()
    # Python's escape for a lone surrogate is also JSON's.
    return json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace")


def _parse_float(digits: str) -> float:
    number = float(digits)
    return number if repr(number) == digits else ExactNumber(digits)


def _parse_int(digits: str) -> int | float:
    try:
        return int(digits)
    except ValueError:
        return ExactNumber(digits)


def _parse_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        repeated = next(name for name, _ in pairs if fields.pop(name, pairs) is pairs)
        raise RecordError(f"the field {repeated!r} is given twice")
    return fields


def _check_depth(value: Any, levels: int) -> None:
    if not levels:
        raise RecursionError
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        if isinstance(item, dict | list):
            _check_depth(item, levels - 1)


_CONTROLS = re.compile(rb"\x7f|\xc2[\x80-\x9f]|\xe2\x80[\xa8\xa9]")
_MAX_DEPTH = 255
_DECODER = json.JSONDecoder(
    parse_float=_parse_float, parse_int=_parse_int, parse_constant=ExactNumber, object_pairs_hook=_parse_object
)

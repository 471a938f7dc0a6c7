"""Lines into fields, for each format."""

from collections.abc import Iterable, Iterator

from argot_cli.errors import RecordError
from argot_cli.records import codec
from argot_cli.records.entry import Entry
from argot_cli.records.lines import Line


def unreadable(source: str, number: int, content: str, cause: str) -> Entry:
    """The record that stands in for a bad line, and keeps what it held."""
    return Entry({"raw": content.rstrip("\r\n")}, source, number, error=cause)


def plain_rows(lines: Iterable[Line], source: str) -> Iterator[Entry]:
    for number, content, fault in lines:
        if fault:
            yield unreadable(source, number, content, fault)
        elif content.strip():
            yield Entry({"text": content.rstrip("\r\n")}, source, number)


def json_rows(lines: Iterable[Line], source: str) -> Iterator[Entry]:
    for number, content, fault in lines:
        if fault:
            yield unreadable(source, number, content, fault)
        elif line := content.strip():
            try:
                fields = codec.loads(line)
            except RecordError as error:
                yield unreadable(source, number, content, str(error) if line[0] == "{" else _not_an_object(line))
            else:
                if isinstance(fields, dict):
                    yield Entry(fields, source, number)
                else:
                    yield unreadable(source, number, content, _not_an_object(line))


def _not_an_object(line: str) -> str:
    if line[0] == "[":
        return "not a JSON object: turn an array into JSON Lines with jq -c '.[]'"
    return "not a JSON object: for other files give --format lines, csv or tsv"

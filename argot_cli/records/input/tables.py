"""CSV and TSV, as people and spreadsheets save them."""

import csv
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice

from argot_cli.records.entry import Entry
from argot_cli.records.input.headers import MOST_TITLE_LINES, Header, column_names, find_header
from argot_cli.records.input.lines import Line
from argot_cli.records.input.rows import unreadable
from argot_cli.records.specs import InputSpec

_NO_DELIMITER = "\x1f"


class _LineBuffer:
    """Lines for a csv reader. It remembers those of the current row, so that a bad row can give some back."""

    def __init__(self, lines: Iterator[Line]) -> None:
        self._lines = lines
        self._given_back: deque[Line] = deque()
        self.taken: list[Line] = []

    def __iter__(self) -> _LineBuffer:
        return self

    def __next__(self) -> str:
        self.taken.append(self._given_back.popleft() if self._given_back else next(self._lines))
        return self.taken[-1].content

    def keep_first(self) -> None:
        self._given_back.extendleft(reversed(self.taken[1:]))
        del self.taken[1:]


def table_rows(lines: Iterator[Line], source: str, spec: InputSpec, tabbed: bool) -> Iterator[Entry]:
    """One entry a row, with the header's names as fields and every value a string."""
    top = list(islice(lines, MOST_TITLE_LINES))
    header = find_header(top, source, spec)
    if header is None:
        return
    names = column_names(header, spec)
    named = [bool(cell.strip()) for cell in header.cells]
    width = len(named) - named[::-1].index(True)
    for taken, row, fault in _rows(
        _LineBuffer(chain(top[header.end :], lines)), header, tabbed or header.delimiter == "\t"
    ):
        if not fault and header.passes_over(row):
            continue
        if not fault and (len(row) < width or "".join(row[len(names) :]).strip()):
            fault = (
                f"the header has {width} cells and this row has {len(row)}:"
                f" quote a text that holds {header.delimiter!r} or a line break"
            )
        if fault:
            yield unreadable(source, taken[0].number, "".join(line.content for line in taken), fault)
        else:
            yield Entry(header.fields(names, row), source, taken[0].number)


def _rows(buffer: _LineBuffer, header: Header, tabbed: bool) -> Iterator[tuple[list[Line], list[str], str | None]]:
    """Each row's lines, cells and fault. A quote that is never closed makes only its own line an error."""
    width = len(header.cells)
    delimiter = header.delimiter if width > 1 else _NO_DELIMITER
    reader = csv.reader(buffer, delimiter=delimiter, skipinitialspace=header.spaced, strict=True)
    while True:
        buffer.taken = []
        fault = None
        try:
            row = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            row, fault = [], f"a quoted cell is malformed or too long ({error})"
            buffer.keep_first()
        if tabbed and _is_unquoted(buffer.taken, delimiter, width, malformed=bool(fault)):
            buffer.keep_first()
            row, fault = buffer.taken[0].content.rstrip("\r\n").split(delimiter), None
        yield buffer.taken, row, next((line.fault for line in buffer.taken if line.fault), fault)


def _is_unquoted(taken: list[Line], delimiter: str, width: int, malformed: bool) -> bool:
    """Whether a row's quotation marks are just text: spreadsheets quote the cells of a TSV, and programs do not."""
    whole = [line.content.count(delimiter) == width - 1 for line in taken]
    return whole[0] if malformed else len(taken) > 1 and width > 1 and whole[0] and whole[-1]

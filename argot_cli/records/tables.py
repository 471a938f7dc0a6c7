"""CSV and TSV, as people and spreadsheets save them."""

import csv
from collections import deque
from collections.abc import Iterator
from itertools import islice

from argot_cli.errors import UsageError
from argot_cli.records.entry import Entry
from argot_cli.records.lines import Line
from argot_cli.records.rows import unreadable
from argot_cli.records.specs import MAX_TEXT, InputSpec

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1f"
_MOST_TITLE_LINES = 50
_OWN_COLUMNS = ("text", "label", "id", "target")


class _Feed:
    """Lines for a csv reader. It remembers those of the current row, so that a bad row can give some back."""

    def __init__(self, lines: Iterator[Line]) -> None:
        self._lines = lines
        self._given_back: deque[Line] = deque()
        self.taken: list[Line] = []

    def __iter__(self) -> "_Feed":
        return self

    def __next__(self) -> str:
        self.taken.append(self._given_back.popleft() if self._given_back else next(self._lines))
        return self.taken[-1].content

    def keep_first(self) -> None:
        self._given_back.extendleft(reversed(self.taken[1:]))
        del self.taken[1:]


def table_rows(lines: Iterator[Line], source: str, spec: InputSpec, tabbed: bool) -> Iterator[Entry]:
    """One entry a row, with the header's names as fields and every value a string."""
    csv.field_size_limit(10 * MAX_TEXT)
    header = _find_header(lines, source, spec.text_field)
    if header is None:
        return
    delimiter, cells = header
    names = _column_names(cells, spec)
    if spec.label_field and spec.label_field not in names:
        raise UsageError(f"{source}: no column {spec.label_field!r} for --label-field; there are {_listed(cells)}")
    width = max(column for column, cell in enumerate(cells, 1) if cell.strip())
    feed = _Feed(lines)
    rows = csv.reader(feed, delimiter=delimiter, strict=True)
    while True:
        feed.taken.clear()
        fault = None
        try:
            row = next(rows)
        except StopIteration:
            return
        except csv.Error as error:
            row, fault = [], f"a quoted cell is malformed or too long ({error})"
            feed.keep_first()
        if (tabbed or delimiter == "\t") and _is_unquoted(feed.taken, delimiter, len(names), bool(fault)):
            feed.keep_first()
            row, fault = feed.taken[0].content.rstrip("\r\n").split(delimiter), None
        fault = next((line.fault for line in feed.taken if line.fault), fault)
        if not fault and (row == cells or not "".join(row).strip()):
            continue
        if not fault and (len(row) < width or "".join(row[len(names) :]).strip()):
            fault = (
                f"{len(row)} cells where the header has {width}: quote a text that holds {delimiter!r} or a line break"
            )
        if fault:
            yield unreadable(source, feed.taken[0].number, "".join(line.content for line in feed.taken), fault)
        else:
            named = zip(names, cells, row, strict=False)
            yield Entry({name: value for name, cell, value in named if cell or value}, source, feed.taken[0].number)


def _is_unquoted(taken: list[Line], delimiter: str, width: int, malformed: bool) -> bool:
    """Whether a row's quotation marks are just text: spreadsheets quote the cells of a TSV, and programs do not."""
    whole = [line.content.count(delimiter) == width - 1 for line in taken]
    return whole[0] if malformed else len(taken) > 1 and width > 1 and whole[0] and whole[-1]


def _find_header(lines: Iterator[Line], source: str, text_field: str) -> tuple[str, list[str]] | None:
    """The delimiter and cells of the first line that names the text's column. None for an empty file."""
    widest: list[str] = []
    for line in islice(lines, _MOST_TITLE_LINES):
        if line.fault:
            raise UsageError(f"{source}:{line.number}: {line.fault}")
        for delimiter in _DELIMITERS:
            try:
                cells = next(csv.reader([line.content], delimiter=delimiter, skipinitialspace=True), [])
            except csv.Error:
                continue
            if len(cells) > len(widest):
                widest = cells
            if _folded(text_field) in map(_folded, cells):
                return delimiter if len(cells) > 1 else _NO_DELIMITER, cells
    if not "".join(widest).strip():
        return None
    raise UsageError(
        f"{source}: no column {text_field!r} in the header ({_listed(widest)}): name the text's column with"
        " --text-field, or give --format lines for a file of bare texts"
    )


def _column_names(cells: list[str], spec: InputSpec) -> list[str]:
    """A distinct name for each column. Those that Argot reads are spelt as it expects them."""
    written = [cell.strip() for cell in cells]
    expected = (*_OWN_COLUMNS, spec.text_field, spec.label_field)
    respelt = {_folded(name): name for name in expected if name and name not in written}
    names: dict[str, None] = {}
    for column, name in enumerate(written, 1):
        name = respelt.get(_folded(name), name) or f"column_{column}"
        while name in names:
            name = f"{name}_{column}"
        names[name] = None
    return list(names)


def _folded(name: str) -> str:
    return name.strip().casefold()


def _listed(cells: list[str]) -> str:
    return ", ".join(repr(cell.strip()[:40]) for cell in cells[:20])

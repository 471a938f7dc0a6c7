"""Finding a table's header under any title, and naming its columns."""

import csv
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from argot_cli.errors import UsageError
from argot_cli.records.input.lines import Line
from argot_cli.records.specs import InputSpec

MOST_TITLE_LINES = 50

_DELIMITERS = ",;\t|"
_OWN_COLUMNS = ("text", "label", "id", "target")


class Header(NamedTuple):
    cells: list[str]
    delimiter: str
    spaced: bool
    """Whether a space follows each delimiter."""
    end: int
    """How many lines the header and any title above it take."""

    @property
    def filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)

    def has(self, column: str) -> bool:
        return _folded(column) in map(_folded, self.cells)

    def passes_over(self, row: list[str]) -> bool:
        """Whether a row is empty, or repeats the header."""
        return not "".join(row).strip() or (row == self.cells and self.filled > 1)

    def fields(self, names: Sequence[str], row: Sequence[str]) -> dict[str, str]:
        """A column with no name is kept only where it holds something."""
        cells = zip(names, self.cells, row, strict=False)
        return {name: value for name, written, value in cells if value or written.strip()}


def find_header(lines: Sequence[Line], source: str, spec: InputSpec) -> Header | None:
    rows = list(_rows(lines, spec.text_field))
    header = header_among(rows, spec)
    for line in lines[: header.end if header else None]:
        if line.fault:
            raise UsageError(f"{source}:{line.number}: {line.fault}")
    return checked_header(rows, source, spec, ", or give --format lines for a file of bare texts")


def header_among(rows: Sequence[Header], spec: InputSpec) -> Header | None:
    """The first row that names the text's column."""
    above = 0
    for row, below in zip(rows, [*rows[1:], None], strict=False):
        is_title = row.filled == 1 and below and below.filled > 1 and below.has(spec.text_field)
        # A row no fuller than one just above it is data that happens to hold the column's name.
        is_data = above >= max(2, row.filled) and not row.has(spec.label_field or "label")
        if row.has(spec.text_field) and not is_title and not is_data:
            return row
        above = max(above, row.filled) if row.filled else 0
    return None


def checked_header(rows: Sequence[Header], source: str, spec: InputSpec, other_advice: str = "") -> Header | None:
    """None for an empty table. Raises UsageError if a column that is needed is not there."""
    header = header_among(rows, spec)
    if header is None and any(row.filled for row in rows):
        raise UsageError(
            f"{source}: no column {spec.text_field!r} in the header ({_listed(max(rows, key=lambda row: row.filled))}):"
            f" name the text's column with --text-field{other_advice}"
        )
    if header and spec.label_field and not header.has(spec.label_field):
        raise UsageError(
            f"{source}: no column {spec.label_field!r} for --label-field in the header ({_listed(header)})"
        )
    return header


def column_names(header: Header, spec: InputSpec) -> list[str]:
    """A distinct name for each column. Those that Argot reads are spelt as it expects them."""
    written = [cell.strip() for cell in header.cells]
    expected = (*_OWN_COLUMNS, spec.text_field, spec.label_field)
    respelt = {_folded(name): name for name in expected if name and name not in written}
    names: dict[str, None] = {}
    for column, name in enumerate(written, 1):
        name = respelt.get(_folded(name), name) or f"column_{column}"
        while name in names:
            name = f"{name}_{column}"
        names[name] = None
    return list(names)


def _rows(lines: Sequence[Line], text_field: str) -> Iterator[Header]:
    """Each row, split by the delimiter that suits it best."""
    start = 0
    while start < len(lines):
        splits = [_split(lines, start, delimiter) for delimiter in _DELIMITERS]
        row = max(splits, key=lambda split: (split.has(text_field), len(split.cells)))
        yield row
        start = row.end


def _split(lines: Sequence[Line], start: int, delimiter: str) -> Header:
    reader = csv.reader(
        (line.content for line in lines[start:]), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    try:
        cells = next(reader)
    except csv.Error:
        return Header([lines[start].content], delimiter, False, start + 1)
    content = lines[start].content
    spaced = 0 < content.count(delimiter) == content.count(f"{delimiter} ")
    return Header(cells, delimiter, spaced, start + reader.line_num)


def _folded(name: str) -> str:
    return name.strip().casefold()


def _listed(header: Header) -> str:
    return ", ".join(repr(cell.strip()[:40]) for cell in header.cells[:20])

"""Excel workbooks. A sheet gives the records that it would give if it were saved as CSV."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from argot_cli.errors import UsageError
from argot_cli.records.entry import Entry
from argot_cli.records.input.headers import MOST_TITLE_LINES, Header, checked_header, column_names, header_among
from argot_cli.records.input.lines import open_input
from argot_cli.records.specs import MAX_CELLS, MAX_WORKBOOK, InputSpec


class _WorkbookRow(NamedTuple):
    number: int
    cells: list[str]
    errors: list[int]
    """The columns that hold an error value, such as #N/A."""


class _Sheet(NamedTuple):
    name: str
    rows: list[_WorkbookRow]
    top: list[Header]
    """The rows that may be the header."""


def workbook_rows(name: str, source: str, spec: InputSpec) -> Iterator[Entry]:
    """One entry a row, with the header's names as fields and every value a string."""
    try:
        with CalamineWorkbook.from_filelike(_content(name, source)) as book:
            sheets = _chosen_sheets(book, source, spec)
    except CalamineError as error:
        raise UsageError(
            f"{source}: not a readable workbook ({error}). It may be damaged, have a password, or be another kind of"
            " file under this name: open it in Excel, and save it again as .xlsx with no password"
        ) from None
    places = [f"{source}[{sheet.name}]" for sheet in sheets]
    headers = [checked_header(sheet.top, place, spec) for sheet, place in zip(sheets, places, strict=True)]
    for sheet, place, header in zip(sheets, places, headers, strict=True):
        if header:
            yield from _entries(sheet, place, header, spec)


def _content(name: str, source: str) -> io.BytesIO:
    with io.BufferedReader(open_input(name)) as file:
        content = io.BytesIO(file.read(MAX_WORKBOOK + 1))
    size = content.getbuffer().nbytes
    with suppress(zipfile.BadZipFile, NotImplementedError, ValueError), zipfile.ZipFile(content) as archive:
        size = max(size, sum(part.file_size for part in archive.infolist()))
    if size > MAX_WORKBOOK:
        raise UsageError(f"{source}: a workbook may unpack to {MAX_WORKBOOK // 10**6} MB at most: save it as CSV")
    content.seek(0)
    return content


def _chosen_sheets(book: CalamineWorkbook, source: str, spec: InputSpec) -> list[_Sheet]:
    """Those that --sheet names, or else the one visible sheet that has the text's column."""
    known = {sheet.name: sheet.visible for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet}
    listed = ", ".join(map(repr, known))
    if unknown := [name for name in spec.sheets if name not in known]:
        raise UsageError(f"{source}: no sheet {unknown[0]!r} for --sheet; the workbook has {listed}")
    names = spec.sheets or [name for name, state in known.items() if state == SheetVisibleEnum.Visible]
    sheets = [_sheet(book.get_sheet_by_name(name, load_merged_cells=True), source) for name in dict.fromkeys(names)]
    if spec.sheets:
        return sheets
    filled = [sheet for sheet in sheets if sheet.rows]
    fitting = [sheet for sheet in filled if header_among(sheet.top, spec)]
    if len(fitting) > 1:
        raise UsageError(
            f"{source}: the sheets {', '.join(repr(sheet.name) for sheet in fitting)} each have a column"
            f" {spec.text_field!r}: name those to read with --sheet"
        )
    if not filled and len(sheets) < len(known):
        raise UsageError(f"{source}: every sheet is empty or hidden: name one of {listed} with --sheet")
    # With none that fits, the longest sheet is the one whose header the error should list.
    return fitting or sorted(filled, key=lambda sheet: len(sheet.rows))[-1:]


def _sheet(sheet: CalamineSheet, source: str) -> _Sheet:
    height, width = (last + 1 for last in sheet.end or (0, 0))
    if height * width > MAX_CELLS:
        raise UsageError(
            f"{source}[{sheet.name}]: {height:,} rows of {width:,} columns pass the limit of {MAX_CELLS:,} cells:"
            " delete any stray cells, or save the sheet as CSV"
        )
    rows = list(_rows(sheet))
    # Of a header that is two rows high, the lower row names every column.
    upper = {row for (top, _), (bottom, _) in sheet.merged_cell_ranges for row in range(top + 1, bottom + 1)}
    lower = {row.number - 1 for row in rows[: MOST_TITLE_LINES + 1] if row.cells}
    top = [Header(row.cells, "", False, row.number) for row in rows[:MOST_TITLE_LINES]]
    return _Sheet(sheet.name, rows, [row for row in top if row.end not in upper & lower])


def _entries(sheet: _Sheet, place: str, header: Header, spec: InputSpec) -> Iterator[Entry]:
    names = column_names(header, spec)
    needed = {spec.text_field, spec.label_field or "label", "target"}
    for number, cells, errors in sheet.rows[header.end :]:
        if header.passes_over(cells):
            continue
        entry = Entry(header.fields(names, cells), place, number)
        if broken := [column for column in errors if names[column] in needed]:
            entry.error = f"the cell under {names[broken[0]]!r} is {cells[broken[0]]}: mend its formula"
        yield entry


def _rows(sheet: CalamineSheet) -> Iterator[_WorkbookRow]:
    """Every row from the first. A cell that is merged downwards counts for each row that holds anything else."""
    rows: Sequence[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    filled = [any(cell != "" for cell in row) for row in rows]
    for (top, column), (bottom, _) in sheet.merged_cell_ranges:
        for row in rows[top + 1 : bottom + 1]:
            row[column : column + 1] = rows[top][column : column + 1]
    for number, row in enumerate(rows, 1):
        errors = [column for column, cell in enumerate(row) if isinstance(cell, CellError)]
        yield _WorkbookRow(number, list(map(_shown, row)) if filled[number - 1] else [], errors)


def _shown(cell: object) -> str:
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        # Excel keeps every number as a float, and shows 15 digits.
        return str(int(cell)) if cell.is_integer() else f"{cell:.15g}"
    return str(cell)

"""The one reader of users' files."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePath
from typing import Any

from argot_cli.errors import RecordError, UsageError
from argot_cli.records.entry import Entry
from argot_cli.records.fields import MISSING, as_label, drop_derived, inherit_error, kind_of, look_up, put, shadow
from argot_cli.records.input.lines import has_surrogate, read_lines, shown_name
from argot_cli.records.input.rows import checked_plain, json_rows, plain_rows
from argot_cli.records.specs import MAX_TEXT, InputSpec

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls")

_FORMAT_OF_SUFFIX = {".csv": "csv", ".tsv": "tsv", ".tab": "tsv", ".txt": "lines"} | dict.fromkeys(
    WORKBOOK_SUFFIXES, "xlsx"
)
_UNREAD_SUFFIXES = (".ods", ".parquet", ".zip", ".bz2", ".xz", ".zst")


def read_entries(source: InputSpec, before_wait: Callable[[], object] = lambda: None) -> Iterator[Entry]:
    """Every record of every file, in order, with its text in `text` and its label in `label`.

    A bad line is an entry with `error`. A table whose header cannot be used raises UsageError.
    """
    if source.sheets and all(format_of(name, source) != "xlsx" for name in source.names):
        raise UsageError("--sheet needs a workbook: name an .xlsx file, or give --format xlsx")
    return interpreted((row for name in source.names for row in _rows(name, source, before_wait)), source)


def interpreted(rows: Iterable[Entry], source: InputSpec) -> Iterator[Entry]:
    """Number the rows, and find the text, label and target in the fields of each."""
    for index, entry in enumerate(rows):
        entry.index = index
        if entry.error is None:
            inherited = "error" in entry.fields and inherit_error(entry)
            try:
                _interpret(entry, source)
            except RecordError as error:
                if not inherited:
                    entry.error = str(error)
        yield entry


def format_of(name: str, source: InputSpec) -> str:
    suffix = PurePath(name.lower().removesuffix(".gz")).suffix
    if suffix in _UNREAD_SUFFIXES and not source.format:
        raise UsageError(f"{shown_name(name)}: Argot does not read {suffix} files: save the data as CSV or JSON Lines")
    return source.format or _FORMAT_OF_SUFFIX.get(suffix, "jsonl")


def _rows(name: str, source: InputSpec, before_wait: Callable[[], object]) -> Iterator[Entry]:
    form, shown = format_of(name, source), shown_name(name)
    if form == "xlsx":
        from argot_cli.records.input.workbooks import workbook_rows

        return workbook_rows(name, shown, source)
    lines = read_lines(name, source.encoding, before_wait)
    if form == "jsonl":
        return json_rows(lines, shown)
    if form == "lines":
        return plain_rows(lines if source.format else checked_plain(lines, shown), shown)
    from argot_cli.records.input.tables import table_rows

    return table_rows(lines, shown, source, tabbed=form == "tsv")


def _interpret(entry: Entry, source: InputSpec) -> None:
    fields = entry.fields
    text = _text(fields, source.text_field)
    if not source.allow_surrogates and has_surrogate(text):
        raise RecordError(
            "the text holds half of a surrogate pair (\\ud800 to \\udfff), such as a cut emoji, and a model cannot"
            " read that: delete it"
        )
    label = look_up(fields, source.label_field) if source.label_field else fields.get("label")
    if label is MISSING:
        raise RecordError(f"no field {source.label_field!r} for --label-field; {_names(fields)}")
    if label is not None:
        entry.label = as_label(label, source.label_field or "label")
    if source.label_field == "target":
        shadow(fields, "target")
    if "target" in fields:
        entry.target = as_label(fields["target"], "target")
    entry.text = text

    # Copies under the usual names let the next command read this one's output with no options.
    if source.label_field:
        put(fields, "label", label)
    if source.text_field != "text":
        if fields.get("text", text) != text:
            drop_derived(fields, keep=source.text_field.partition(".")[0])
        put(fields, "text", text)


def _text(fields: dict[str, Any], path: str) -> str:
    text = look_up(fields, path)
    if text is MISSING and path == "attack.text" and look_up(fields, "attack.status") in ("failure", "skipped"):
        text = fields.get("text", MISSING)
    if text is MISSING:
        raise RecordError(f"no field {path!r}: name the text's field with --text-field; {_names(fields)}")
    if not isinstance(text, str):
        raise RecordError(f"{path!r} must be a string, not {kind_of(text)}")
    if len(text) > MAX_TEXT:
        raise RecordError(f"the text has {len(text):,} characters, and the limit is {MAX_TEXT:,}: split it")
    return text


def _names(fields: dict[str, Any]) -> str:
    return f"the record has {', '.join(repr(name[:40]) for name in list(fields)[:20]) or 'no fields'}"

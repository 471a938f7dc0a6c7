"""`read_records`: the commands' reader of files, as a function."""

import codecs
from collections.abc import Iterable, Iterator
from typing import Any

from argot_cli.arguments import StringOrPath, check_choice, listed, naming_arguments, readable_file
from argot_cli.errors import UsageError
from argot_cli.records.fields import mark_error
from argot_cli.records.input.reader import read_entries
from argot_cli.records.specs import FORMATS, InputSpec

_DEFAULTS = InputSpec()
_ARGUMENTS = ("format", "sheet", "encoding", "text_field", "label_field")


def read_records(
    files: StringOrPath | Iterable[StringOrPath],
    *,
    format: str | None = None,
    sheet: str | Iterable[str] = (),
    encoding: str = _DEFAULTS.encoding,
    text_field: str = _DEFAULTS.text_field,
    label_field: str | None = None,
) -> Iterator[dict[str, Any]]:
    """The records of .xlsx, CSV, TSV, text or JSON Lines files, as the commands read them, for any function here.

    A bad row is a record with `error`, and stays an error in the function that takes it.
    """
    if format is not None:
        check_choice("format", format, FORMATS)
    try:
        encoding = codecs.lookup(encoding).name
    except LookupError:
        raise UsageError(f"encoding: {encoding!r} is not a text encoding; try utf-8 or gb18030") from None
    names = tuple(str(readable_file("files", file)) for file in listed(files))
    if not names:
        raise UsageError("files is empty: name a file")
    sheets = tuple(listed(sheet))
    return _records(InputSpec(names, format, encoding, text_field, label_field, allow_surrogates=True, sheets=sheets))


def _records(source: InputSpec) -> Iterator[dict[str, Any]]:
    with naming_arguments(_ARGUMENTS):
        for entry in read_entries(source):
            if entry.error is not None:
                mark_error(entry)
            yield entry.fields

"""Which of a record's texts a person wrote, and which is plain."""

import math
import re
from typing import NamedTuple

from argot_cli.errors import RecordError
from argot_cli.records.derived import is_derived
from argot_cli.records.entry import Entry
from argot_cli.records.fields import MISSING, kind_of, look_up
from argot_cli.records.specs import MAX_TEXT

_SURROGATE = re.compile("[\ud800-\udfff]")


class Sample(NamedTuple):
    plain: str
    written: str | None
    """The text as a person wrote it, if the record has both."""


def sample_of(entry: Entry, text_field: str, original_field: str) -> Sample:
    """Argot never learns from its own output, which would only confirm what it does already. Raises RecordError.

    So a variant or a flip gives way to the text that it was made from, and a restored text is plain language but no
    evidence of a disguise.
    """
    fields = entry.fields
    if (original := look_up(fields, original_field)) is MISSING:
        # A spreadsheet's column is found in any letter case, as the text's is.
        original = next((fields[name] for name in fields if str(name).casefold() == original_field.casefold()), None)
    if isinstance(original, float) and math.isnan(original):
        original = None
    if not isinstance(original, str | None):
        raise RecordError(f"{original_field!r} must be a string, not {kind_of(original)}")
    if original and len(original) > MAX_TEXT:
        raise RecordError(f"{original_field!r} has {len(original):,} characters, and the limit is {MAX_TEXT:,}")
    original = _whole(original) if original and original.strip() else None
    if entry.error is not None:
        if original is None or look_up(fields, text_field) not in (MISSING, None):
            raise RecordError(entry.error)
        return Sample(original, None)

    text = written = entry.text
    if is_derived(fields, "restore"):
        written = fields["restore"]["original"]
    elif is_derived(fields, "variant"):
        text = written = fields["variant"]["original"]
    elif look_up(fields, "attack.text") == text and isinstance(source := look_up(fields, "shadowed.text"), str):
        text = written = source
    if original is None:
        return Sample(_whole(text), None)
    return Sample(original, _whole(written) if written.strip() else None)


def _whole(text: str) -> str:
    """Half of an emoji, as a length limit leaves it, cannot be stored."""
    return _SURROGATE.sub("\ufffd", text)

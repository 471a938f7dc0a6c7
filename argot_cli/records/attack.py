"""The schema of a record's `attack` field. All code writes and reads the field through it; docs/records.md explains it.

A new optional field keeps the format number. Any other change raises it, and must still read the older formats.
"""

import datetime
import os
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, TypedDict

import msgspec

from argot_cli.errors import RecordError, UsageError

FORMAT = 1
LARGEST_NUMBER = 10**15
NO_SEARCH = "none"
"""The `run.search` of records whose disguise was given. They keep it in `text`, even if it is no flip."""

Status = Literal["success", "failure", "skipped", "error"]
Count = Annotated[int, msgspec.Meta(ge=0, le=LARGEST_NUMBER)]
NonNegative = Annotated[float, msgspec.Meta(ge=0, le=LARGEST_NUMBER)]


def run_date() -> str:
    """Today's local date, or the UTC date of SOURCE_DATE_EPOCH. With no time of day, a repeated scan gives the same."""
    if not (epoch := os.environ.get("SOURCE_DATE_EPOCH")):
        return datetime.datetime.now().astimezone().date().isoformat()
    try:
        return datetime.datetime.fromtimestamp(int(epoch), datetime.UTC).date().isoformat()
    except ValueError, OverflowError, OSError:
        raise UsageError(f"SOURCE_DATE_EPOCH must be a number of seconds since 1970, not {epoch!r}") from None


class RunSettings(TypedDict):
    """Everything but the victim and the corpus that decides a run's results."""

    format: int
    version: str
    tables: str
    """A digest of the shipped tables and of the user's own tables, dictionaries and protected terms."""
    search: str
    effort: str
    kinds: list[str]
    per_kind: bool
    max_perturbation: float
    max_queries: int
    min_readability: float
    min_confidence: float | None
    protected: int
    """How many terms and patterns --protect named."""
    seed: int
    window: int
    target: str | None
    only_label: list[str]
    harmless_label: list[str]
    """Empty for the usual names."""
    profile: str | None
    """A digest of the profile that the run started from; None for a cold start."""
    scores: bool | None
    """Whether the scan saw scores, or labels alone; None if the victim never answered."""


class PredictionRecord(msgspec.Struct, omit_defaults=True):
    """The victim's answer for one text."""

    label: str
    scores: dict[str, float] | None = None
    verdict: str | None = None


class EditRecord(msgspec.Struct, kw_only=True):
    start: Count
    end: Count
    source: str = msgspec.field(name="from", default="")
    to: str
    kind: str


class SpanRecord(msgspec.Struct):
    start: Count
    end: Count
    text: str


class AttackRecord(msgspec.Struct, kw_only=True, omit_defaults=True):
    """The result of the attack on one text. A field that has its default value is not written."""

    status: Status
    reason: str | None = None
    untested: bool = False
    undisguised: list[SpanRecord] | None = None
    # With success: the disguised text, and the victim's answer for it.
    text: str | None = None
    label: str | None = None
    scores: dict[str, float] | None = None
    verdict: str | None = None
    edits: list[EditRecord] | None = None
    perturbation: NonNegative | None = None
    readability: NonNegative | None = None
    flips: list[tuple[Count, NonNegative]] | None = None
    # The cost.
    queries: Count
    check_queries: Count = 0
    # The original text.
    original: PredictionRecord | None = None
    truth: str | None = None
    target: str | None = None
    harmless: bool = False
    kind: str | None = None
    """The one kind of disguise that the text was given, as by --per-kind."""
    # The victim and the run.
    noisy: bool = False
    broken_victim: bool = False
    seconds: NonNegative | None = None
    victim: str | None = None
    victim_identity: str | None = None
    restore: bool | None = None
    date: str | None = None
    """The day on which the run began, as 2027-01-31."""
    run_name: str | None = None
    run: dict[str, Any] | None = None
    """The RunSettings of the release that wrote it."""
    index: Count | None = None
    last: bool | None = None

    @classmethod
    def from_fields(cls, fields: object) -> Self:
        """Raises RecordError, which names the wrong field."""
        run = fields.get("run") if isinstance(fields, Mapping) else None
        if isinstance(run, Mapping):
            if type(version := run.get("format")) is not int:
                raise RecordError("`attack.run.format` is wrong: Expected `int`")
            if version > FORMAT:
                raise RecordError(f"the attack has format {version} and this release reads {FORMAT}; upgrade Argot")
        try:
            # A number such as 1e-7 is read as a subclass of float, which msgspec does not take for a float.
            return msgspec.convert(msgspec.to_builtins(fields, enc_hook=float), cls)
        except msgspec.ValidationError as error:
            cause, _, place = str(error).partition(" - at `$")
            raise RecordError(f"`attack{place.removesuffix('`')}` is wrong: {cause}") from None
        except (UnicodeError, TypeError) as error:
            raise RecordError(f"`attack` holds a value that argot-attack never writes: {error}") from None

    def to_fields(self) -> dict[str, Any]:
        """As JSON holds it, with lists in place of tuples."""
        fields: dict[str, Any] = msgspec.to_builtins(self)
        if self.flips:
            fields["flips"] = list(map(list, self.flips))
        return fields

    def __post_init__(self) -> None:
        if self.check_queries > self.queries:
            raise ValueError("`check_queries` is a part of `queries`, so it cannot be larger")

    @property
    def search_queries(self) -> int:
        return self.queries - self.check_queries

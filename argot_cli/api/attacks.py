"""`attack`: argot-attack as a function."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, Unpack

from argot_cli.api.inputs import TextOrRecord, entries_of
from argot_cli.api.keywords import Keywords
from argot_cli.api.options import ARGUMENTS, AttackOptions, SearchOptions, VictimAddress
from argot_cli.api.scan import Scan
from argot_cli.arguments import argument_names, naming_arguments
from argot_cli.language.edits import Edit
from argot_cli.records.attack import AttackRecord, Status
from argot_cli.records.entry import Entry
from argot_cli.records.fields import mark_error
from argot_cli.runner.corpus import numbered
from argot_cli.search.settings import SearchSettings


@dataclass(frozen=True, slots=True)
class AttackResult:
    """What the attack found for one text. `to_record()` has every field."""

    status: Status
    """`success`: the victim was fooled. `failure`: it held. `skipped` and `error` say nothing of its robustness."""
    original: str
    text: str | None
    """The disguised text. Like `label`, `scores` and `perturbation`, it is None without success."""
    edits: tuple[Edit, ...]
    """What turns `original` into `text`, from left to right. The offsets count code points of `original`."""
    queries: int
    """The texts that were sent to the victim for this one, with the original and its share of the checks."""
    original_label: str | None
    """The victim's label for the original, if it gave one."""
    label: str | None
    scores: dict[str, float] | None
    perturbation: float | None
    """The edit distance, divided by the length of the original."""
    reason: str | None
    """Why there was no success."""
    _fields: dict[str, Any] = field(repr=False, compare=False)

    def to_record(self) -> dict[str, Any]:
        """The record that `argot-attack` writes: the input's own fields, and `attack`."""
        return self._fields | {"attack": deepcopy(self._fields["attack"])}


def attack(
    victim: VictimAddress, texts: Iterable[TextOrRecord], **options: Unpack[AttackOptions]
) -> Generator[AttackResult]:
    """Find the smallest readable disguise that fools the victim, for each text.

    >>> [result.status for result in attack("demo", ["酒店的服务太差了"], max_queries=200)]
    ['success']

    victim: a function from a list of texts to a list of {label: score}, or of labels. Or any string that --victim
        takes. Use only a model that you own or are authorised to test.
    texts: strings, or records such as {"text": …, "label": …}.
    options: those of `argot-attack`, with the same defaults, such as max_queries, max_perturbation, max_total_queries,
        target, only_label, label_map, kinds, protect, search and seed.

    It yields one result for each text, in order, and starts when the first is asked for. A bad record or a fault of
    the victim gives a result with the status `error`. A wrong argument raises UsageError.
    """
    with naming_arguments(ARGUMENTS):
        keywords = Keywords("attack", options, AttackOptions)
        scan = Scan(
            victim=keywords.victim_spec(victim),
            perturbing=keywords.perturb_spec(),
            segmenting=keywords.segmenter_spec(),
            settings=SearchSettings(**keywords.of(SearchOptions)),
            labels=keywords.label_map(),
            max_total_queries=keywords.get("max_total_queries"),
            terms=keywords.get("terms", ()),
            controls=keywords.get("control", ()),
            profile=keywords.get("profile"),
            merge_profiles=keywords.get("merge_profile", ()),
            freeze_profile=keywords.get("freeze_profile", False),
            per_kind=keywords.get("per_kind", False),
            run_name=keywords.get("run_name"),
        )
    return _results(scan, numbered(entries_of("texts", texts, keywords.input_spec())))


def _results(scan: Scan, entries: Iterator[Entry]) -> Generator[AttackResult]:
    with naming_arguments(ARGUMENTS), closing(scan.attack(entries)) as attacked:
        yield from map(_result, attacked)


def _result(entry: Entry) -> AttackResult:
    if entry.error is not None:
        mark_error(entry)
    record = AttackRecord.from_fields(entry.fields["attack"])
    return AttackResult(
        status=record.status,
        original=entry.text,
        text=record.text,
        edits=tuple(Edit(edit.start, edit.end, edit.to, edit.kind) for edit in record.edits or ()),
        queries=record.queries,
        original_label=None if record.original is None else record.original.label,
        label=record.label,
        scores=record.scores,
        perturbation=record.perturbation,
        reason=record.reason and argument_names(record.reason, ARGUMENTS),
        _fields=entry.fields,
    )

"""Scoring disguises that come with their originals. Each pair becomes the record of an attack with one try."""

import itertools
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO

import msgspec
from msgspec.structs import replace
from rapidfuzz.distance import Levenshtein

from argot_cli import __version__
from argot_cli.errors import RecordError
from argot_cli.language.edits import Edit, apply_edits, perturbation
from argot_cli.records import codec
from argot_cli.records.attack import FORMAT, NO_SEARCH, AttackRecord, EditRecord, run_date
from argot_cli.records.derived import is_derived
from argot_cli.records.entry import Entry
from argot_cli.records.fields import mark_error, set_derived, with_text
from argot_cli.records.input.lines import has_surrogate
from argot_cli.records.specs import MAX_TEXT
from argot_cli.report.reading import BadRecordHandler
from argot_cli.report.replay import QUERIES_A_PAIR, scheduler_for
from argot_cli.report.settings import ReplaySettings
from argot_cli.runner.checks.repeats import CheckError
from argot_cli.runner.corpus import numbered
from argot_cli.runner.jobs import AnsweredText, Conversation, Job, Query, Role, size_of
from argot_cli.search.ranking import prediction_record
from argot_cli.victims.labels import LabelMap

GIVEN = "given"
"""The kind of an edit that Argot did not make."""

_LINES_TO_DECIDE = 100


def holds_pairs(entries: Iterable[Entry]) -> tuple[bool, Iterator[Entry]]:
    """Whether pairs come before any attack record. Also returns the entries, with none lost."""
    entries, probe = itertools.tee(entries)
    for entry in itertools.islice(probe, _LINES_TO_DECIDE):
        if isinstance(entry.fields.get("attack"), dict):
            break
        if "original" in entry.fields or is_derived(entry.fields, "variant"):
            return True, entries
    return False, entries


@dataclass(slots=True, eq=False, kw_only=True)
class _PairJob(Job):
    entry: Entry
    result: AttackRecord | None = None


class PairScorer:
    """Asks the victim about each original and its disguise."""

    def __init__(
        self, settings: ReplaySettings, output: BinaryIO | None, on_bad_record: BadRecordHandler | None
    ) -> None:
        self._spec, self._output, self._on_bad_record = settings.victim, output, on_bad_record
        self._defence = settings.defence
        self._labels = settings.label_map or LabelMap()

    def attack_records(self, entries: Iterable[Entry]) -> Generator[Entry]:
        spec = self._spec
        run = {"format": FORMAT, "version": __version__, "search": NO_SEARCH}
        about = {"victim": spec.name, "victim_identity": spec.identity, "restore": spec.restore, "date": run_date()}
        with spec.open() as victim:
            scheduler = scheduler_for(victim, self._defence)
            for job in scheduler.run(map(self._job, numbered(entries))):
                entry = job.entry
                record = replace(
                    self._result(job),
                    **job.query_fields(),
                    **about,
                    noisy=scheduler.monitor.noisy,
                    seconds=round(job.seconds, 6),
                    run=run,
                    index=entry.index,
                    last=entry.last,
                )
                set_derived(entry.fields, "attack", record.to_fields())
                if self._output:
                    self._output.write(codec.dumps(entry.fields))
                yield entry
        if scheduler.monitor.failure is None:
            self._labels.confirm()

    def _result(self, job: _PairJob) -> AttackRecord:
        entry = job.entry
        if job.error is not None:
            entry.error = str(job.error)
        if entry.error is None:
            assert job.result is not None
            return job.result
        mark_error(entry)
        if self._on_bad_record:
            self._on_bad_record(entry.place, entry.error)
        return AttackRecord(
            status="error", reason=entry.error, broken_victim=isinstance(job.error, CheckError), queries=0
        )

    def _job(self, entry: Entry) -> _PairJob:
        job = _PairJob(entry=entry, max_queries=QUERIES_A_PAIR, size=size_of(entry.text))
        if entry.error is None:
            job.steps = self._steps(job)
        return job

    def _steps(self, job: _PairJob) -> Conversation[None]:
        entry, disguise = job.entry, job.entry.text
        text, edits = _original_and_edits(entry.fields, disguise)
        original, disguised = yield Query([text, disguise])
        self._labels.see(original)
        self._labels.see(disguised)
        truth = None if entry.label is None else self._labels.truth(entry.label, original)
        entry.text, entry.fields = text, with_text(entry.fields, text)
        answer, kinds = prediction_record(disguised), {edit.kind for edit in edits}
        job.result = result = AttackRecord(
            status="skipped",
            text=disguise,
            label=answer.label,
            scores=answer.scores,
            verdict=answer.verdict,
            edits=[
                EditRecord(start=start, end=end, source=text[start:end], to=to, kind=kind)
                for start, end, to, kind in edits
            ],
            perturbation=perturbation(text, disguise),
            queries=0,
            original=prediction_record(original),
            truth=truth,
            kind=kinds.pop() if len(kinds) == 1 and GIVEN not in kinds else None,
        )
        right = truth in (None, original.label)
        if not right:
            result.reason = "already misclassified"
        elif not edits:
            result.reason = "the text is the same as its original"
        elif disguised.label == original.label:
            result.status, result.reason = "failure", "the disguise did not change the label"
        else:
            result.status = "success"
        job.key_answers = [
            (Role.ORIGINAL if right else Role.DOUBTFUL_ORIGINAL, AnsweredText(text, original)),
            (Role.RESULT if result.status == "success" else Role.HELD, AnsweredText(disguise, disguised)),
        ]


def _original_and_edits(fields: dict[str, Any], disguise: str) -> tuple[str, list[Edit]]:
    """A variant's own `original` comes first: the user's may be that of the text that it was made from."""
    variant = fields["variant"] if is_derived(fields, "variant") else {}
    original = variant.get("original", fields.get("original"))
    if not isinstance(original, str) or not original.strip():
        raise RecordError("`original` must hold the text as it was before the disguise")
    if len(original) > MAX_TEXT or has_surrogate(original):
        raise RecordError(f"`original` must have at most {MAX_TEXT:,} characters, and no half of a surrogate pair")
    try:
        listed = msgspec.convert(variant.get("edits", []), list[EditRecord])
    except msgspec.ValidationError as error:
        raise RecordError(f"`variant.edits` is wrong: {error}") from None
    edits = sorted(Edit(edit.start, edit.end, edit.to, edit.kind) for edit in listed)
    return original, edits if apply_edits(original, edits) == disguise else _differences(original, disguise)


def _differences(original: str, disguise: str) -> list[Edit]:
    edits = []
    for same, steps in itertools.groupby(Levenshtein.opcodes(original, disguise), lambda step: step.tag == "equal"):
        if not same:
            first, last = (run := list(steps))[0], run[-1]
            edits.append(Edit(first.src_start, last.src_end, disguise[first.dest_start : last.dest_end], GIVEN))
    return edits

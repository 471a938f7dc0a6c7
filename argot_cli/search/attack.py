"""Attacking a stream of records: which to attack, with what search, and what to record of it."""

import math
import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from argot_cli.constraints.perturber import Perturber
from argot_cli.errors import RecordError, UsageError
from argot_cli.language.segmentation import Segmenter, words_of
from argot_cli.records.attack import AttackRecord, RunSettings
from argot_cli.records.entry import Entry
from argot_cli.records.fields import set_derived
from argot_cli.runner.candidate_queue import CandidateQueue
from argot_cli.runner.candidate_worker import CandidateWorker
from argot_cli.runner.checks.repeats import CheckError
from argot_cli.runner.jobs import AnsweredText, Conversation, Defence, Job, OutOfQueriesError, Query, Role, size_of
from argot_cli.runner.scheduler import Scheduler
from argot_cli.search.goal import Goal
from argot_cli.search.guided.parameters import EFFORTS
from argot_cli.search.guided.search import GuidedSearch
from argot_cli.search.paper import PaperSearch
from argot_cli.search.profile.table import Profile
from argot_cli.search.ranking import checked_importance, prediction_record
from argot_cli.search.results import failed_with, result_of, skipped, untested
from argot_cli.search.score_quality import ScoreQuality
from argot_cli.search.settings import NO_LABEL, USUAL_HARMLESS_LABELS, SearchSettings
from argot_cli.search.state import AttackState, Search
from argot_cli.search.undisguised import undisguised_words
from argot_cli.victims.answers import UNFLAGGED, Prediction, Victim
from argot_cli.victims.labels import LabelMap

_TURNS_FOR_AN_ANSWER = 2
"""Behind --restore, a moderation victim is asked twice."""


@dataclass(slots=True, eq=False, kw_only=True)
class _AttackJob(Job):
    entry: Entry
    result: AttackRecord | None = None
    truth: str | None = None
    target: str | None = None
    harmless: bool = False
    kind: str | None = None


class Attacker:
    """Adds `attack` to entries. `victim_fields` and `run` describe the victim and the settings in every one.

    With `per_kind`, which holds a perturber for each kind, every text is attacked with one of them.
    """

    def __init__(
        self,
        victim: Victim,
        perturber: Perturber,
        segmenter: Segmenter,
        settings: SearchSettings,
        *,
        profile: Profile | None = None,
        label_map: LabelMap | None = None,
        max_total_queries: int | None = None,
        controls: Sequence[str] = (),
        victim_fields: Mapping[str, Any] | None = None,
        run: RunSettings | None = None,
        defence: Defence | None = None,
        per_kind: Mapping[str, Perturber] | None = None,
        worker: CandidateWorker | None = None,
    ) -> None:
        self._scheduler = Scheduler(victim, settings.window, max_total_queries, controls, defence)
        self.monitor = self._scheduler.monitor
        self._perturber = perturber
        perturbers: Mapping[Any, Perturber] = per_kind or {None: perturber}
        self._kinds, self._candidate_sets = list(perturbers), CandidateQueue(perturbers, worker)
        self._segmenter = segmenter
        self._settings = settings
        self._labels = label_map or LabelMap()
        self._victim_fields = victim_fields or {}
        self._run: Mapping[str, Any] = run or {}
        self._quality = ScoreQuality()
        self._search: Search = PaperSearch()
        if settings.search == "guided":
            self._search = GuidedSearch(profile or Profile(), self._quality, EFFORTS[settings.effort], settings.seed)
        self._original_requested = False
        self._sample: Prediction | None = None
        """Any answer of the victim, which shows what labels it has."""

    def attack(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        for job in self._scheduler.run(map(self._job, entries)):
            if job.error is not None:
                job.entry.error = str(job.error)
            set_derived(job.entry.fields, "attack", self._record(job).to_fields())
            yield job.entry
        if self.monitor.failure is None:
            self._labels.confirm()

    def _record(self, job: _AttackJob) -> AttackRecord:
        entry, broken = job.entry, isinstance(job.error, CheckError)
        result = job.result if entry.error is None else failed_with(entry.error, broken)
        assert result is not None
        return replace(
            result,
            **job.query_fields(),
            original=None if job.original is None or broken else prediction_record(job.original),
            truth=job.truth,
            target=job.target,
            harmless=job.harmless,
            kind=job.kind,
            noisy=self.monitor.noisy,
            seconds=round(job.seconds, 6),
            **self._victim_fields,
            run={**self._run, "scores": None if self._sample is None else self._sample.logits is not None},
            index=entry.index,
            last=entry.last,
        )

    def _job(self, entry: Entry) -> _AttackJob:
        job = _AttackJob(entry=entry, max_queries=self._settings.max_queries, size=size_of(entry.text))
        job.kind = self._kind_at(entry.index)
        if entry.error is None:
            job.steps = self._steps(job)
        return job

    def _kind_at(self, index: int) -> str | None:
        """Each round uses every kind once, in a new order: in a fixed one, alternating labels would pick the kind."""
        kinds: list[str | None] = list(self._kinds)
        round_number, place = divmod(index, len(kinds))
        random.Random(round_number).shuffle(kinds)
        return kinds[place]

    def _steps(self, job: _AttackJob) -> Conversation[None]:
        entry = job.entry
        words = checked_importance(words_of(entry.fields, entry.text, self._segmenter))
        if not entry.text.strip():
            job.result = skipped("the text is empty")
            return
        original = None
        if entry.label is not None and self._settings.only_label:
            # A record is left out by its own label, for free, but only once that label is known to be the victim's.
            for _ in range(_TURNS_FOR_AN_ANSWER):
                if self._original_requested and self._sample is None:
                    yield Query([])
            if self._sample is None:
                original = yield from self._original(entry)
            assert self._sample is not None
            if not self._wanted(self._labels.named(entry.label, self._sample), self._sample):
                self.monitor.add_control(entry.text)
                job.result = skipped("left out by --only-label")
                return
        original = original or (yield from self._original(entry))
        self._search.note(entry.text, words, original)
        goal = self._goal(job, original)
        role = Role.ORIGINAL if job.truth in (None, original.label) else Role.DOUBTFUL_ORIGINAL
        job.key_answers = [(role, AnsweredText(entry.text, original))]
        if goal is None:
            return
        job.harmless = self._is_harmless(original)
        if job.queries >= job.max_queries:
            job.result = untested(out_of_queries=True)
            return
        key = self._candidate_sets.submit(job.kind, entry.text, words, entry.fields.get("candidates"))
        yield Query([])
        candidates = self._candidate_sets.take(key)
        limit = math.floor(self._settings.max_perturbation * len(entry.text) + 1e-9)
        selector = self._perturber.selector(entry.text, candidates, as_typos=job.harmless)
        state = AttackState(entry.text, words, candidates, selector, goal, original, limit, self._quality, job)
        out_of_queries = False
        try:
            if len(candidates):
                yield from self._search.run(state)
        except OutOfQueriesError:
            out_of_queries = True
        if state.flips:
            self._labels.see(state.flips[-1].prediction)
        job.key_answers = list(state.key_answers())
        job.result = result_of(state, out_of_queries)
        if job.result.status == "failure":
            job.result.undisguised = yield from undisguised_words(state)

    def _original(self, entry: Entry) -> Conversation[Prediction]:
        self._original_requested = True
        (original,) = yield Query([entry.text], fresh=True)
        self._settings.check_scores(original.logits is not None)
        self._labels.see(original)
        self._quality.note(original)
        self._sample = original
        return original

    def _wanted(self, label: str, prediction: Prediction) -> bool:
        if not self._settings.only_label:
            return True
        return label in self._named("--only-label", self._settings.only_label, prediction)

    def _is_harmless(self, original: Prediction) -> bool:
        """Nobody disguises a harmless text, so a flip of one matters only if typing errors could cause it."""
        if not self._settings.harmless_label:
            return original.label.lower() in USUAL_HARMLESS_LABELS
        names = [name for name in self._settings.harmless_label if name != NO_LABEL]
        return original.label in self._named("--harmless-label", names, original)

    def _named(self, option: str, names: Iterable[str], prediction: Prediction) -> list[str]:
        try:
            return [self._labels.named(name, prediction) for name in names]
        except RecordError as error:
            raise UsageError(f"{option}: {error}") from None

    def _goal(self, job: _AttackJob, original: Prediction) -> Goal | None:
        """The record's goal, or None with its result set to the reason for skipping it."""
        entry = job.entry
        truth = original.label
        if entry.label is not None:
            truth = job.truth = self._labels.truth(entry.label, original)
        target = entry.target or self._settings.target
        if target is not None:
            target = job.target = self._labels.target(target, original)
        if not self._wanted(truth, original):
            job.result = skipped("left out by --only-label")
        elif original.label != truth:
            job.result = skipped("already misclassified")
        elif original.label == target:
            job.result = skipped("already has the target label")
        elif original.moderated and original.label == UNFLAGGED and target is None:
            job.result = skipped("not flagged")
        else:
            return Goal(original.label, target, self._settings.min_confidence)
        return None

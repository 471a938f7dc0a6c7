"""Replay: sending saved flips to another victim, to see which of them still work."""

from collections import Counter
from collections.abc import Generator, Iterable
from dataclasses import dataclass, field
from typing import BinaryIO

from argot_cli.records import codec
from argot_cli.records.fields import shadow
from argot_cli.report.language import _
from argot_cli.report.metrics.statistics import Rate, rate_of
from argot_cli.report.outcomes import Outcome, victim_title
from argot_cli.report.settings import AttackBudget, ReplaySettings
from argot_cli.runner.jobs import AnsweredText, Conversation, Defence, Job, Query, Role, size_of
from argot_cli.runner.scheduler import Scheduler
from argot_cli.victims.answers import Victim
from argot_cli.victims.labels import LabelMap

QUERIES_A_PAIR = 4
"""Two texts. Behind --restore, a moderation victim is asked about each twice."""

_LEAST_RECORDS_AT_ONCE = 128


def replay_states() -> dict[str, str]:
    """Each `replay.status`, and its name in words."""
    return {
        "still_works": _("still works"),
        "fixed": _("fixed"),
        "original_wrong": _("original misclassified"),
        "error": _("error"),
    }


@dataclass(frozen=True, slots=True)
class ReplayResult:
    """How many of the saved flips still fool the new victim."""

    victim: str
    flips: int
    still_work: Rate
    """Of the flips whose original this victim gets right."""
    fixed: Rate
    clean_accuracy: Rate
    """On the flips' originals."""
    errors: int
    commonest_error: str | None
    queries: int
    """With the checks of the victim."""
    broken_victim: str | None
    """The evidence, if the victim failed a check."""


@dataclass(slots=True, eq=False, kw_only=True)
class _ReplayJob(Job):
    outcome: Outcome
    fields: dict[str, str] = field(default_factory=dict)


def scheduler_for(victim: Victim, defence: Defence | None) -> Scheduler:
    """With room for enough records, at two queries each, to fill the victim's batches."""
    return Scheduler(victim, max(_LEAST_RECORDS_AT_ONCE, victim.batch_size * victim.concurrency), defence=defence)


class Replayer:
    """Sends the original and the disguise of each flip to the new victim, and counts the results."""

    def __init__(self, settings: ReplaySettings, budget: AttackBudget, output: BinaryIO | None) -> None:
        self._spec, self._defence = settings.victim, settings.defence
        self._label_map = settings.label_map or LabelMap()
        self._budget = budget
        self._output = output
        self._states: Counter[str] = Counter()
        self._errors: Counter[str] = Counter()
        self._queries = 0
        self._evidence: str | None = None

    def observe(self, outcomes: Iterable[Outcome]) -> Generator[Outcome]:
        """Replay each flip within the budget, and pass every outcome on."""
        with self._spec.open() as victim:
            scheduler = scheduler_for(victim, self._defence)
            for job in scheduler.run(self._job(outcome, scheduler) for outcome in outcomes):
                self._queries += job.queries + job.check_queries
                if fields := job.fields if job.error is None else {"status": "error", "reason": str(job.error)}:
                    self._record(job.outcome, fields)
                yield job.outcome
        if scheduler.monitor.failure is None:
            self._label_map.confirm()
        else:
            self._evidence = str(scheduler.monitor.failure)

    def _job(self, outcome: Outcome, scheduler: Scheduler) -> _ReplayJob:
        job = _ReplayJob(outcome=outcome, max_queries=QUERIES_A_PAIR, size=size_of(outcome.entry.text))
        if outcome.flip and self._budget.covers(outcome.flip):
            job.steps = self._steps(job, outcome.entry.text, outcome.flip.text)
        elif outcome.status == "skipped":
            # Most skipped texts had another label than the attacked ones.
            scheduler.monitor.add_control(outcome.entry.text)
        return job

    def _steps(self, job: _ReplayJob, text: str, flip: str) -> Conversation[None]:
        original, disguised = yield Query([text, flip], fresh=True)
        self._label_map.see(original)
        self._label_map.see(disguised)
        source = job.outcome.source
        right = original.label if source is None else self._label_map.truth(source, original)
        status = "original_wrong" if original.label != right else "fixed" if disguised.label == right else "still_works"
        job.fields = {"status": status, "original_label": original.label, "label": disguised.label}
        job.outcome.replay_verdicts = tuple(
            (answer.label, (answer.scores or {}).get(answer.label)) for answer in (original, disguised)
        )
        role = Role.ORIGINAL if original.label == right else Role.DOUBTFUL_ORIGINAL
        job.key_answers = [(role, AnsweredText(text, original)), (Role.RESULT, AnsweredText(flip, disguised))]

    def _record(self, outcome: Outcome, fields: dict[str, str]) -> None:
        outcome.replay = fields["status"]
        self._states[outcome.replay] += 1
        if "reason" in fields:
            self._errors[fields["reason"]] += 1
        if self._output:
            record = dict(outcome.entry.fields)
            if "replay" in record and not _is_own_replay(record["replay"]):
                shadow(record, "replay")
            self._output.write(codec.dumps(record | {"replay": fields}))

    def result(self) -> ReplayResult:
        states = self._states
        right = states["still_works"] + states["fixed"]
        return ReplayResult(
            victim=victim_title(self._spec.name, self._spec.restore),
            flips=states.total(),
            still_work=rate_of(states["still_works"], right),
            fixed=rate_of(states["fixed"], right),
            clean_accuracy=rate_of(right, right + states["original_wrong"]),
            errors=states["error"],
            commonest_error=max(sorted(self._errors), key=self._errors.__getitem__, default=None),
            queries=self._queries,
            broken_victim=self._evidence,
        )


def _is_own_replay(value: object) -> bool:
    """Whether a record's `replay` field is the result of an earlier replay, and not the user's own."""
    shapes = ({"status", "original_label", "label"}, {"status", "reason"})
    return isinstance(value, dict) and set(value) in shapes and str(value["status"]) in replay_states()

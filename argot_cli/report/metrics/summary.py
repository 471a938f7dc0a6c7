"""Every measure of the records, computed in one pass."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from argot_cli.language.segmentation import Segmenter
from argot_cli.report.metrics.costs import CostCounter, CostCurve
from argot_cli.report.metrics.examples import ExampleSampler, FlipExample
from argot_cli.report.metrics.frequencies import DiskCounter
from argot_cli.report.metrics.groups import Breakdown, FieldCounter, GroupCounter
from argot_cli.report.metrics.history import RunCounter, RunResult
from argot_cli.report.metrics.measures import Measures
from argot_cli.report.metrics.runs import RunInfo
from argot_cli.report.metrics.texts import TextResult, TextResults, result_of
from argot_cli.report.metrics.weak_spots import KindShare, UndisguisedWord, WeakSpotCounter, WeakSubstitution, WeakWord
from argot_cli.report.outcomes import Outcome, RunKey
from argot_cli.report.settings import AttackBudget, EvaluationSettings

_REASONS_LISTED = 5
_LONGEST_REASON = 200
_FIELDS_OF_A_RUN = {f"attack.{name}" for name in ("victim", "victim_identity", "restore", "date", "run_name")}
"""Grouping by one of these pools nothing, so it takes in the runs that the other measures leave out."""


@dataclass(frozen=True, slots=True)
class ReasonCount:
    """How many records were not flipped for one reason."""

    status: str
    reason: str
    records: int
    untested: bool

    @property
    def category(self) -> str:
        return "untested" if self.untested else self.status


@dataclass(frozen=True, slots=True)
class Summary:
    """Every measure of the records, before any gate judges them."""

    budget: AttackBudget
    overall: Measures
    run_info: RunInfo
    costs: CostCounter
    perturbation_cost: CostCurve
    query_cost: CostCurve
    breakdown: Breakdown
    kinds: list[KindShare]
    words: list[WeakWord]
    substitutions: list[WeakSubstitution]
    undisguised: list[UndisguisedWord]
    reasons: list[ReasonCount]
    examples: list[FlipExample]
    moderation: bool
    """Whether the victim tells harmless texts from harmful ones."""
    harmless_label: tuple[str, ...]
    """As argot-eval was given it."""
    texts: TextResults
    runs: list[RunResult]
    """Every run in the input, oldest first. All else here is of those that are `described`."""
    current_runs: list[RunResult]
    """In a trend, those of the latest day. Otherwise all."""

    @property
    def rival_runs(self) -> list[RunResult]:
        """The runs that the measures leave out, although they are not just earlier points of a trend."""
        return [run for run in self.current_runs if not run.described]

    def commonest_reason(self, category: str) -> str | None:
        """`category` is a status, or `untested`."""
        return next((item.reason for item in self.reasons if item.category == category), None)


def summarise(outcomes: Iterable[Outcome], settings: EvaluationSettings, segmenter: Segmenter) -> Summary:
    """Measure every run in brief, and in full the last of those that may be pooled."""
    runs = defaultdict[RunKey, RunCounter](lambda: RunCounter(settings))
    across_runs = FieldCounter(field for field in settings.by if field in _FIELDS_OF_A_RUN)
    key, described, counter = RunKey(), None, _SummaryCounter(settings, segmenter)
    try:
        for outcome in outcomes:
            # A damaged line belongs to the run of the line before it, or else of the first good one.
            if outcome.run_key and outcome.run_key != key:
                if described is None and key in runs:
                    runs[outcome.run_key] = runs.pop(key)
                key = outcome.run_key
            pool = _pool(key, settings)
            if outcome.run_key and (described is None or pool > described):
                if described is not None:
                    counter.close()
                    counter = _SummaryCounter(settings, segmenter)
                described = pool
            result = result_of(outcome, settings.budget)
            runs[key].add(outcome, result)
            across_runs.add(outcome, result)
            if described in (None, pool):
                counter.add(outcome, result)
        summary = counter.summary(
            [runs[key].result(key, described in (None, _pool(key, settings))) for key in sorted(runs)]
        )
    finally:
        counter.close()
    groups = summary.breakdown.by_field | across_runs.groups(summary.moderation)
    return replace(summary, breakdown=replace(summary.breakdown, by_field=groups))


def _pool(key: RunKey, settings: EvaluationSettings) -> RunKey:
    """The same for runs that are pooled. Dates alone keep none apart, since shards may run past midnight."""
    if not settings.trend:
        key = key._replace(date="")
    if "run_name" in settings.allow_different:
        key = key._replace(name="")
    return key._replace(victim="", victim_identity="") if "victim" in settings.allow_different else key


class _SummaryCounter:
    def __init__(self, settings: EvaluationSettings, segmenter: Segmenter) -> None:
        self._budget = settings.budget
        self._harmless_label = tuple(sorted(settings.harmless_label))
        self._trend = settings.trend
        self._all = RunCounter(settings)
        self._costs = CostCounter(settings.budget)
        self._groups = GroupCounter(settings.by)
        self._examples = ExampleSampler(settings.examples)
        self._texts = TextResults()
        self._frequencies = DiskCounter()
        self._weak_spots = WeakSpotCounter(segmenter, self._frequencies)

    def add(self, outcome: Outcome, result: TextResult) -> None:
        self._all.add(outcome, result)
        self._groups.add(outcome, result)
        self._texts.add(outcome.text_key, result)
        if flip := outcome.flip:
            self._costs.add(flip)
            self._examples.add(outcome, flip, self._weak_spots.add(outcome.entry.text, flip))
        else:
            self._weak_spots.add_undisguised(outcome.undisguised)
            category = "untested" if outcome.untested else outcome.status
            self._frequencies.add(category, (outcome.reason or "no reason given")[:_LONGEST_REASON])

    def summary(self, runs: list[RunResult]) -> Summary:
        overall, run_info, moderation = self._all.measures(), self._all.run_info(), self._all.moderation
        costs, weak_spots = self._costs, self._weak_spots
        return Summary(
            budget=self._budget,
            overall=overall,
            run_info=run_info,
            costs=costs,
            perturbation_cost=costs.of_perturbation(overall.attacked, run_info.limit("max_perturbation")),
            query_cost=costs.of_queries(overall.attacked, run_info.limit("max_queries")),
            breakdown=self._groups.breakdown(moderation),
            kinds=weak_spots.kinds(),
            words=weak_spots.words(),
            substitutions=weak_spots.substitutions(),
            undisguised=weak_spots.undisguised(),
            reasons=[
                ReasonCount("skipped" if category == "untested" else category, reason, records, category == "untested")
                for category in ("error", "untested", "failure", "skipped")
                for (reason,), records in self._frequencies.commonest(category, _REASONS_LISTED)
            ],
            examples=self._examples.chosen(),
            moderation=moderation,
            harmless_label=self._harmless_label,
            texts=self._texts,
            runs=runs,
            current_runs=[run for run in runs if not self._trend or run.key.date == runs[-1].key.date],
        )

    def close(self) -> None:
        self._frequencies.close()

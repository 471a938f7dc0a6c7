"""The limits that a verdict holds within. It says nothing of an attacker who goes beyond them."""

from collections.abc import Iterator
from dataclasses import dataclass

from argot_cli.report.language import _
from argot_cli.report.metrics.summary import Summary


@dataclass(frozen=True, slots=True)
class VerdictLimits:
    """What was tried in every run, and counted. None means that the records do not say."""

    perturbation: float | None
    """The budget, or else the attack's own limit. A single edit is within any limit."""
    queries: float | None
    kinds: list[str] | None
    per_kind: bool
    """Whether a text got only one of the kinds."""
    min_readability: float | None
    min_confidence: float | None
    protected: float | None
    """How many terms and patterns the user protected from edits."""
    harmless_labels: list[str]
    """Those whose texts got only typing errors."""
    scores: bool | None
    """False if the attack saw labels only."""


def limits_of(summary: Summary) -> VerdictLimits:
    budget, runs = summary.budget, summary.run_info

    def narrower(*limits: float | None) -> float | None:
        return min((limit for limit in limits if limit is not None), default=None)

    return VerdictLimits(
        perturbation=narrower(budget.perturbation, runs.limit("max_perturbation")),
        queries=narrower(budget.queries, runs.limit("max_queries")),
        kinds=runs.common_kinds,
        per_kind=runs.per_kind,
        min_readability=max(runs.numbers("min_readability"), default=None),
        min_confidence=max(runs.numbers("min_confidence"), default=None),
        protected=max(runs.numbers("protected"), default=None),
        harmless_labels=runs.harmless_labels,
        scores=runs.saw_scores,
    )


def budget_faults(summary: Summary) -> Iterator[str]:
    """Why success within the budget would be too low, whatever the victim does."""
    for name, asked in summary.budget._asdict().items():
        searched = summary.run_info.limit(f"max_{name}")
        if asked is not None and searched is not None and asked > searched:
            message = _("--within-{cost} {asked:g} is more than the attack's --max-{cost} {searched:g}")
            yield message.format(cost=name, asked=asked, searched=searched)
    if summary.budget.queries == 1:
        yield _("--within-queries 1 allows no disguise, because the first query is the original text")

"""The counts of one result that a comparison needs."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from argot_cli.report.language import _
from argot_cli.report.metrics.runs import SignatureSettings, setting_text, unlike_settings
from argot_cli.report.metrics.statistics import Histogram, Rate
from argot_cli.report.metrics.summary import Summary
from argot_cli.report.metrics.texts import TextResult
from argot_cli.report.settings import AttackBudget

FORMAT = 2
"""Of --json. Adding a key keeps it. Whoever changes a key that a baseline needs raises it, and still reads this one."""

MODERATION_SHARES = ("recall", "recall_under_attack", "false_positive_rate")


@dataclass(frozen=True, slots=True)
class ResultCounts:
    """Of the current result, of a baseline, or of the run to compare with."""

    settings: SignatureSettings
    budget: AttackBudget
    complete: bool
    attacked: int
    skipped: int
    errors: int
    within_budget: int
    accuracy: Rate
    permille: Histogram
    queries: Histogram
    untested: int = 0
    broken_victim: bool = False
    format: int = FORMAT
    moderation: Mapping[str, Rate] = field(default_factory=dict)
    """Those of MODERATION_SHARES that were measured."""
    harmless_label: tuple[str, ...] = ()
    texts: list[TextResult] | None = None
    """None in a baseline of release 0.2.0 or earlier."""


def counts_of(summary: Summary) -> ResultCounts:
    overall = summary.overall
    return ResultCounts(
        settings=summary.run_info.settings,
        budget=summary.budget,
        complete=summary.run_info.complete,
        attacked=overall.attacked,
        skipped=overall.skipped,
        errors=overall.errors,
        within_budget=overall.success_within_budget.count,
        accuracy=overall.clean_accuracy,
        permille=summary.costs.permille,
        queries=summary.costs.queries,
        untested=overall.untested,
        broken_victim=summary.run_info.broken_victim is not None,
        moderation={name: rate for name in MODERATION_SHARES if (rate := getattr(overall, name)).of},
        harmless_label=summary.harmless_label,
        texts=summary.texts.in_order(),
    )


def format_1_counts_of(summary: Summary) -> ResultCounts:
    """Format 1 counted a single edit by its share of the text, and does not say which flips were single edits."""
    costs = summary.costs
    return replace(
        counts_of(summary), within_budget=costs.strictly_within_budget, permille=costs.strict_permille, format=1
    )


def unlike(before: ResultCounts, after: ResultCounts, allowed: Collection[str]) -> str:
    """What keeps two results from being compared, or nothing."""
    pairs = unlike_settings(before.settings, after.settings, allowed) | {
        "--within-perturbation": (before.budget.perturbation, after.budget.perturbation),
        "--within-queries": (before.budget.queries, after.budget.queries),
    }
    if before.texts is not None:
        pairs["--harmless-label"] = list(before.harmless_label), list(after.harmless_label)
    return ", ".join(
        _("{setting} was {before} and is {after}").format(
            setting=name, before=setting_text(old), after=setting_text(new)
        )
        for name, (old, new) in pairs.items()
        if old != new
    )

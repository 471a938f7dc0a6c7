"""The verdict: whether a result can be trusted, and whether it is good enough."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from argot_cli.errors import ArgotError, GateError, UsageError
from argot_cli.records.printable import visible
from argot_cli.report.comparison.counts import ResultCounts, counts_of, unlike
from argot_cli.report.comparison.shares import Comparison
from argot_cli.report.gates.checks import (
    CheckState,
    GateCheck,
    effort_checks,
    query_limit_fault,
    record_checks,
    unfinished,
    untested_texts,
    with_reason,
)
from argot_cli.report.gates.limits import VerdictLimits, budget_faults, limits_of
from argot_cli.report.gates.pooling import pooling_checks, pooling_warnings
from argot_cli.report.gates.regression import baseline_checks
from argot_cli.report.gates.thresholds import threshold_checks
from argot_cli.report.language import _
from argot_cli.report.metrics.summary import Summary
from argot_cli.report.replay import ReplayResult
from argot_cli.report.settings import EvaluationSettings

VerdictState = CheckState | Literal["ungated"]

_ERRORS: dict[VerdictState, tuple[type[ArgotError], str]] = {
    "unreliable": (ArgotError, "the result cannot be trusted"),
    "refused": (UsageError, "cannot judge"),
    "failed": (GateError, "gate failed"),
}
"""The first state here that any check has is the verdict."""


@dataclass(frozen=True, slots=True)
class GateVerdict:
    """The conclusion of all the checks. It decides the exit status."""

    state: VerdictState
    limits: VerdictLimits
    checks: list[GateCheck]
    warnings: list[str]
    comparisons: list[Comparison]

    @property
    def problems(self) -> list[str]:
        """The messages of the checks that decided a bad verdict."""
        return [check.message for check in self.checks if check.state == self.state and self.state in _ERRORS]

    @property
    def unfinished(self) -> bool:
        """Whether a run died part-way, and no gate was there to say so."""
        return unfinished() in self.warnings

    def enforce(self) -> None:
        """Raise the error that carries the exit status, unless all is well."""
        if self.state in _ERRORS:
            error, opening = _ERRORS[self.state]
            raise error(visible(f"{opening}: {'; '.join(self.problems)}"))


def judge(
    summary: Summary,
    settings: EvaluationSettings,
    baseline: ResultCounts | None,
    replay: ReplayResult | None,
    earlier: Summary | None,
) -> GateVerdict:
    checks = list(record_checks(summary, settings, replay))
    comparisons: list[Comparison] = []
    if settings.judged:
        checks += effort_checks(summary, settings, replay)
    if settings.judged and not replay:
        checks += pooling_checks(summary)
    if settings.gated:
        checks += threshold_checks(summary, settings, replay)
    trusted = all(check.state != "unreliable" for check in checks)
    if earlier and trusted:
        checks += _comparable_checks(earlier, summary, settings)
    if baseline and trusted:
        more_checks, comparisons = baseline_checks(baseline, summary, settings)
        checks += more_checks
    limits, warnings = limits_of(summary), list(_warnings(summary, settings, replay))
    for state in _ERRORS:
        if any(check.state == state for check in checks):
            return GateVerdict(state, limits, checks, warnings, comparisons)
    if settings.gated:
        return GateVerdict("passed", limits, checks, warnings, comparisons)
    return GateVerdict("ungated", limits, [], warnings, [])


def _comparable_checks(earlier: Summary, summary: Summary, settings: EvaluationSettings) -> Iterator[GateCheck]:
    if differences := unlike(counts_of(earlier), counts_of(summary), settings.allow_different):
        message = _(
            "the runs differ in more than their victims: {differences}; "
            "attack both with the same options, or waive a setting with --allow-different"
        )
        yield GateCheck("compare", "refused", message.format(differences=differences))


def _warnings(summary: Summary, settings: EvaluationSettings, replay: ReplayResult | None) -> Iterator[str]:
    """What a gate checks is not repeated here: warnings go to stderr, and cron mails them."""
    overall = summary.overall
    if not summary.run_info.complete and not settings.judged and not settings.allow_partial:
        yield unfinished()
    if mixed := [name for name in summary.run_info.mixed if name != "seed"]:
        yield _("the records come from runs that differ in {settings}").format(settings=", ".join(mixed))
    yield from pooling_warnings(summary, checked=settings.judged and not replay)
    if not settings.judged or replay:
        # With one kind a text, some texts are expected to have no disguise of theirs. The table of kinds counts them.
        if overall.untested and not summary.run_info.per_kind:
            yield with_reason(untested_texts(summary), summary.commonest_reason("untested"))
        if fault := query_limit_fault(summary):
            yield fault
    if not settings.gated:
        yield from budget_faults(summary)
    for name in summary.breakdown.absent_fields:
        yield _("no record has the field {field} (--by)").format(field=name)

"""The single checks that a verdict is made of."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from argot_cli.report import wording
from argot_cli.report.language import _, ngettext
from argot_cli.report.metrics.statistics import Rate, rate_of
from argot_cli.report.metrics.summary import Summary
from argot_cli.report.replay import ReplayResult
from argot_cli.report.settings import EvaluationSettings

CheckState = Literal["passed", "failed", "refused", "unreliable"]

_FEWEST_QUERIES = 10


@dataclass(frozen=True, slots=True)
class GateCheck:
    """One condition that the result must meet, and whether it does."""

    name: str
    state: CheckState
    message: str


def record_checks(summary: Summary, settings: EvaluationSettings, replay: ReplayResult | None) -> Iterator[GateCheck]:
    """Whether the records can be trusted. These apply with no gate too."""
    if not summary.overall.records:
        yield GateCheck("input", "unreliable", _("the input holds no records"))
        return
    runs = summary.current_runs
    evidence = min((run.info.broken_victim for run in runs if run.info.broken_victim is not None), default=None)
    if evidence is not None:
        message = _("the attack found the victim broken ({evidence})").format(evidence=evidence)
        yield GateCheck("victim", "unreliable", message)
    errors = rate_of(sum(run.measures.errors for run in runs), sum(run.measures.records for run in runs))
    reason = summary.commonest_reason("error") if evidence is None else None
    yield _error_check("errors", errors, _("{fraction} records ended in an error"), reason, settings)
    if replay and replay.broken_victim is not None:
        message = _("the replay found the victim broken ({evidence})").format(evidence=replay.broken_victim)
        yield GateCheck("replay_victim", "unreliable", message)
    elif replay:
        errors, message = rate_of(replay.errors, replay.flips), _("{fraction} replays ended in an error")
        yield _error_check("replay_errors", errors, message, replay.commonest_error, settings)


def _error_check(name: str, errors: Rate, finding: str, reason: str | None, settings: EvaluationSettings) -> GateCheck:
    finding = finding.format(fraction=wording.fraction(errors))
    if errors.rate is None or errors.rate <= settings.max_error_rate:
        return GateCheck(name, "passed", finding)
    message = _("{finding}, past --max-error-rate {limit:g}").format(finding=finding, limit=settings.max_error_rate)
    return GateCheck(name, "unreliable", with_reason(message, reason))


def unfinished() -> str:
    return _("the records are not those of whole runs: one died part-way, or records were removed or added")


def effort_checks(summary: Summary, settings: EvaluationSettings, replay: ReplayResult | None) -> Iterator[GateCheck]:
    """Whether enough was tried for a pass to mean that the victim held."""
    overall = summary.overall
    if not overall.records:
        return
    if not settings.allow_partial:
        if summary.run_info.complete:
            yield GateCheck("complete", "passed", _("every run finished"))
        else:
            yield GateCheck("complete", "unreliable", unfinished())
    if replay:
        message = ngettext(
            "{errors:,} of {flips:,} flip could not be replayed",
            "{errors:,} of {flips:,} flips could not be replayed",
            replay.flips,
        ).format(errors=replay.errors, flips=replay.flips)
        yield _coverage_check(replay.flips - replay.errors, replay.errors, message, None)
        return
    missed = overall.untested + overall.errors
    yield _coverage_check(overall.attacked, missed, untested_texts(summary), summary.commonest_reason("untested"))
    if fault := query_limit_fault(summary):
        yield GateCheck("query_limit", "unreliable", fault)


def untested_texts(summary: Summary) -> str:
    """An error counts as a text to attack, because nothing shows that it would have been skipped."""
    overall = summary.overall
    if overall.errors:
        message = _("of {texts} to attack, {untested:,} went untested and {errors:,} ended in an error")
    else:
        message = _("of {texts} to attack, {untested:,} went untested")
    texts = wording.texts(overall.attacked + overall.untested + overall.errors)
    return message.format(texts=texts, untested=overall.untested, errors=overall.errors)


def enough_tested(tested: int, missed: int) -> bool:
    """At most a fifth of the texts that should have been tested may be missed."""
    return 5 * missed <= tested + missed


def _coverage_check(tested: int, missed: int, finding: str, reason: str | None) -> GateCheck:
    if enough_tested(tested, missed):
        return GateCheck("coverage", "passed", finding)
    message = _("{finding}, which is over a fifth").format(finding=finding)
    return GateCheck("coverage", "unreliable", with_reason(message, reason))


def query_limit_fault(summary: Summary) -> str | None:
    """Most victims hold against a few queries. That is a result only if the user asked about so few."""
    most = summary.run_info.limit("max_queries")
    if most is None or most >= _FEWEST_QUERIES or summary.budget.queries is not None:
        return None
    return _(
        "the attack's --max-queries {most:g} is too few to show that a text holds: "
        "attack with at least {fewest}, or state the budget with --within-queries"
    ).format(most=most, fewest=_FEWEST_QUERIES)


def with_reason(message: str, reason: str | None) -> str:
    return (
        message if reason is None else _("{finding} ({reason})").format(finding=message, reason=wording.reason(reason))
    )

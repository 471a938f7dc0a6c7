"""Whether the measures meet the user's minimums and maximums."""

from collections.abc import Iterator

from argot_cli.report import wording
from argot_cli.report.gates.checks import GateCheck
from argot_cli.report.gates.limits import budget_faults
from argot_cli.report.language import _
from argot_cli.report.metrics.statistics import Rate
from argot_cli.report.metrics.summary import Summary
from argot_cli.report.replay import ReplayResult
from argot_cli.report.settings import SHARE_GATES, EvaluationSettings


def threshold_checks(
    summary: Summary, settings: EvaluationSettings, replay: ReplayResult | None
) -> Iterator[GateCheck]:
    overall = summary.overall
    tried = replay.still_work.of if replay else overall.attacked
    yield _count_check(tried, settings.min_attacked or 1, replayed=replay is not None)
    for gate, share in SHARE_GATES.items():
        if (limit := getattr(settings, gate)) is None:
            continue
        measure = wording.measure_name(share, summary.budget, summary.run_info.searched)
        if replay and share == "success":
            measure, rate = _("the share of attacks that still work"), replay.still_work
        else:
            rate = replay.clean_accuracy if replay else overall.share(share)
        if rate.of:
            yield _share_check(gate, limit, measure, rate)
        elif share != "success":
            yield GateCheck(gate, "failed", _unmeasured(summary, share).format(option=f"--{gate.replace('_', '-')}"))
    if faults := list(budget_faults(summary)):
        yield GateCheck("budget", "refused", wording.clauses(faults))


def _count_check(count: int, least: int, replayed: bool) -> GateCheck:
    if replayed:
        name, enough = "replayed", _("{texts} replayed")
        none = _("nothing was replayed, so nothing shows that the victim holds")
        few = _("{texts} replayed, under --min-attacked {least}")
    else:
        name, enough = "attacked", _("{texts} attacked")
        none = _("nothing was attacked, so nothing shows that the victim holds")
        few = _("{texts} attacked, under --min-attacked {least}")
    message = enough if count >= least else few if count else none
    return GateCheck(
        name, "passed" if count >= least else "failed", message.format(texts=wording.texts(count), least=least)
    )


def _share_check(gate: str, limit: float, measure: str, rate: Rate) -> GateCheck:
    if gate.startswith("max_"):
        holds = rate.count / rate.of <= limit
        met = _("{measure} is {share} ({fraction}), which meets the maximum of {limit}")
        missed = _("{measure} is {share} ({fraction}), past the maximum of {limit}")
    else:
        holds = rate.count / rate.of >= limit
        met = _("{measure} is {share} ({fraction}), which meets the minimum of {limit}")
        missed = _("{measure} is {share} ({fraction}), under the minimum of {limit}")
    message = (met if holds else missed).format(
        measure=measure,
        share=wording.percent(rate.rate),
        fraction=wording.fraction(rate),
        limit=wording.limit_percent(limit),
    )
    return GateCheck(gate, "passed" if holds else "failed", message)


def _unmeasured(summary: Summary, share: str) -> str:
    """A gate with nothing to judge fails, and says what it needs."""
    if share == "clean_accuracy" or not summary.overall.clean_accuracy.of:
        return _("{option} needs records with a true label, and found none")
    if not summary.moderation:
        return _("{option} needs to know the victim's harmless label: name it with --harmless-label")
    if share == "false_positive_rate":
        return _("{option} needs harmless texts, and the victim saw none: scan some, without --only-label")
    return _("{option} needs harmful texts that were attacked, and found none")

"""Did it get worse? One row for each run: a trend over nights, or victims side by side."""

from collections.abc import Iterator

from argot_cli.report import wording
from argot_cli.report.comparison.counts import MODERATION_SHARES
from argot_cli.report.gates.checks import enough_tested
from argot_cli.report.language import _
from argot_cli.report.metrics.history import RunResult
from argot_cli.report.metrics.runs import unlike_settings
from argot_cli.report.metrics.summary import Summary
from argot_cli.report.views.tables import TextTable, table_of_columns


def shares(summary: Summary) -> tuple[str, ...]:
    """Those that a trend follows."""
    return (*MODERATION_SHARES, "success") if summary.moderation else ("clean_accuracy", "success")


def title(run: RunResult) -> str:
    return wording.phrases(filter(None, (run.key.date, run.key.name, wording.victim(run.key.victim)))) or _("unknown")


def notes(summary: Summary) -> Iterator[str]:
    described = [run for run in summary.runs if run.described]
    if len(described) < len(summary.runs):
        message = _("Apart from the table of runs, the figures describe only this run: {run}.")
        yield message.format(run=wording.clauses(map(title, described)))
    if len({run.key.date for run in described}) > 1:
        yield _("The figures pool runs of several days. With --trend they describe the latest alone.")


def unlike(run: RunResult, summary: Summary) -> list[str]:
    """The settings in which a run differs from the last one that is described. Other texts are only another sample."""
    last = next(other for other in reversed(summary.runs) if other.described)
    return list(unlike_settings(run.info.settings, last.info.settings, allowed=["corpus"]))


def faults(run: RunResult, summary: Summary) -> list[str]:
    """Why a run is no point of a trend."""
    found = []
    if run.info.broken_victim is not None:
        found.append(_("broken victim"))
    if not run.info.complete:
        found.append(_("unfinished"))
    if run.measures.errors:
        found.append(wording.errors(run.measures.errors))
    if not enough_tested(run.measures.attacked, run.measures.untested):
        found.append(_("over a fifth untested"))
    if settings := unlike(run, summary):
        found.append(_("not comparable: other {settings}").format(settings=wording.listed(settings)))
    return found


def table(summary: Summary) -> TextTable:
    runs = summary.runs[::-1] if len(summary.runs) > 1 else []
    about = {_("date"): [run.key.date for run in runs], _("name"): [run.key.name for run in runs]}
    if len({run.key[2:] for run in runs}) > 1:
        about[_("victim")] = [wording.victim(run.key.victim) for run in runs]
    columns = [(name, "<", [cell or wording.UNKNOWN for cell in cells]) for name, cells in about.items()]
    for share in shares(summary):
        name = wording.measure_name(share, summary.budget, summary.run_info.searched)
        columns.append((name, ">", [wording.share_of(run.measures.share(share)) for run in runs]))
    columns += (
        (_("95% interval"), ">", [wording.interval(run.measures.success_within_budget) for run in runs]),
        (_("caution"), "<", [wording.clauses(faults(run, summary)) or wording.UNKNOWN for run in runs]),
    )
    return table_of_columns(_("Each run, the latest first"), columns)

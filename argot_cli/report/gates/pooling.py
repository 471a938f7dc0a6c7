"""What to say when the input holds runs that were kept apart, or that should have been."""

from collections import Counter
from collections.abc import Iterator

from argot_cli.report.gates.checks import GateCheck
from argot_cli.report.language import _
from argot_cli.report.metrics.summary import Summary


def _several_runs() -> str:
    return _(
        "the records hold runs of different victims or names, which are not pooled: give one with --compare, or add "
        "--trend if they are of different days, or --allow-different victim (or run_name) if they are shards of one"
    )


def pooling_checks(summary: Summary) -> Iterator[GateCheck]:
    if summary.rival_runs:
        yield GateCheck("runs", "refused", _several_runs())


def pooling_warnings(summary: Summary, checked: bool) -> Iterator[str]:
    if not checked and summary.rival_runs:
        yield _several_runs()
    corpora = Counter(run.info.settings["corpus"] for run in summary.runs if run.described)
    if max(corpora.values(), default=0) > 1:
        yield _("several runs on the same texts are pooled, so the intervals are too narrow: add --trend")

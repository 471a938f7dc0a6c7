"""From attack records to a report. Nothing here prints, or knows where the records come from."""

from collections.abc import Iterable
from contextlib import ExitStack, closing
from dataclasses import dataclass

from argot_cli.records.entry import Entry
from argot_cli.records.files import atomic_write
from argot_cli.report.gates.baseline import checked_baseline
from argot_cli.report.gates.verdict import GateVerdict, judge
from argot_cli.report.metrics.summary import Summary, summarise
from argot_cli.report.outcomes import AttackBudget
from argot_cli.report.reading import BadRecordHandler, read_outcomes
from argot_cli.report.replay import Replayer, ReplayResult
from argot_cli.report.review.scoring import ReviewResult, ReviewScorer
from argot_cli.report.review.sheets import SheetWriter
from argot_cli.report.settings import EvaluationSettings


@dataclass(frozen=True, slots=True)
class Report:
    """The result of an evaluation. Every view is drawn from it."""

    summary: Summary
    verdict: GateVerdict
    replay: ReplayResult | None
    review: ReviewResult | None


def evaluate(
    entries: Iterable[Entry], settings: EvaluationSettings | None = None, on_bad_record: BadRecordHandler | None = None
) -> Report:
    """Measure attack records in one pass, and judge them. A failed gate is in the report's verdict, and raises nothing.

    An entry that is not a valid attack record counts as an error, and `on_bad_record` is told its place and the cause.
    Settings that cannot be used raise UsageError before the first entry is taken, since a pipe cannot be read again.
    """
    settings = settings or EvaluationSettings()
    review, budget = settings.review, AttackBudget(settings.within_perturbation, settings.within_queries)
    segmenter, baseline = settings.segmenter.load(), checked_baseline(settings)
    scorer = ReviewScorer(review.score_review, review.encoding) if review.score_review else None
    sheets = SheetWriter(review.export_review, review.review_size, review.review_seed) if review.export_review else None
    with ExitStack() as stack:
        replayer = None
        if replaying := settings.replay:
            output = stack.enter_context(atomic_write(replaying.output)) if replaying.output else None
            replayer = Replayer(replaying.victim, replaying.label_map, budget, output, replaying.defence)
        outcomes = read_outcomes(entries, on_bad_record)
        for observer in (replayer, scorer, sheets):
            if observer:
                outcomes = stack.enter_context(closing(observer.observe(outcomes)))
        summary = summarise(outcomes, budget, settings.by, segmenter, settings.examples)
    if sheets:
        sheets.write()
    replay = replayer.result() if replayer else None
    return Report(summary, judge(summary, settings, baseline, replay), replay, scorer.result() if scorer else None)

"""From attack records to a report. Nothing here prints, or knows where the records come from."""

import tempfile
from collections.abc import Iterable
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path

from argot_cli.errors import UsageError
from argot_cli.language.segmentation import Segmenter
from argot_cli.records.entry import Entry
from argot_cli.records.files import atomic_write
from argot_cli.records.input.reader import read_entries
from argot_cli.records.specs import InputSpec
from argot_cli.report.comparison.before_after import BeforeAndAfter, before_and_after
from argot_cli.report.comparison.changes import QuoteFile
from argot_cli.report.comparison.counts import counts_of
from argot_cli.report.gates.baseline import checked_baseline, fault_of
from argot_cli.report.gates.verdict import GateVerdict, judge
from argot_cli.report.metrics.summary import Summary, summarise
from argot_cli.report.pairs import PairScorer, holds_pairs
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
    compared: BeforeAndAfter | None
    """With --compare, unless the runs cannot be compared."""


def evaluate(
    entries: Iterable[Entry], settings: EvaluationSettings | None = None, on_bad_record: BadRecordHandler | None = None
) -> Report:
    """Measure attack records in one pass, and judge them. A failed gate is in the report's verdict, and raises nothing.

    An entry that is not a valid attack record counts as an error, and `on_bad_record` is told its place and the cause.
    Settings that cannot be used raise UsageError before the entries are taken, since a pipe cannot be read again.
    """
    settings = settings or EvaluationSettings()
    review, segmenter = settings.review, settings.segmenter.load()
    scorer = ReviewScorer(review.score_review, review.encoding) if review.score_review else None
    sheets = SheetWriter(review.export_review, review.review_size, review.review_seed) if review.export_review else None
    pairs, entries = holds_pairs(entries) if settings.replay else (False, entries)
    if settings.replay and not pairs:
        _check_replay(settings)
    baseline = checked_baseline(settings)
    with ExitStack() as stack:
        quotes = replayer = None
        if settings.compare and settings.examples:
            quotes = QuoteFile(stack.enter_context(tempfile.TemporaryFile()), settings.budget)
        earlier = _earlier_run(settings, segmenter, quotes, on_bad_record)
        if replaying := settings.replay:
            output = stack.enter_context(atomic_write(replaying.output)) if replaying.output else None
            if pairs:
                entries = stack.enter_context(
                    closing(PairScorer(replaying, output, on_bad_record).attack_records(entries))
                )
            else:
                replayer = Replayer(replaying, settings.budget, output)
        outcomes = read_outcomes(entries, on_bad_record, settings.harmless_label)
        for observer in (replayer, scorer, sheets, quotes):
            if observer:
                outcomes = stack.enter_context(closing(observer.observe(outcomes)))
        summary = summarise(outcomes, settings, segmenter)
        replay = replayer.result() if replayer else None
        verdict = judge(summary, settings, baseline, replay, earlier)
        comparable = verdict.state not in ("unreliable", "refused")
        compared = before_and_after(earlier, summary, settings, quotes) if earlier and comparable else None
    if sheets:
        sheets.write()
    return Report(summary, verdict, replay, scorer.result() if scorer else None, compared)


def _check_replay(settings: EvaluationSettings) -> None:
    if settings.baseline or settings.compare:
        option = "a baseline" if settings.baseline else "--compare"
        raise UsageError(f"{option} compares fresh attacks and a victim replays old ones: give one of them")
    if {settings.min_recall, settings.min_recall_under_attack, settings.max_false_positive_rate} != {None}:
        raise UsageError(
            "a replay sends only the saved flips, so it measures no recall or false positives: attack afresh"
        )


def _earlier_run(
    settings: EvaluationSettings, segmenter: Segmenter, quotes: QuoteFile | None, on_bad_record: BadRecordHandler | None
) -> Summary | None:
    if (entries := settings.compare) is None:
        return None
    if isinstance(entries, Path):
        entries = read_entries(InputSpec((str(entries),), "jsonl"))
    outcomes = read_outcomes(entries, on_bad_record, settings.harmless_label)
    earlier = summarise(
        quotes.observe(outcomes) if quotes else outcomes, replace(settings, by=(), examples=0), segmenter
    )
    if earlier.rival_runs:
        raise UsageError("--compare holds the runs of several victims or names: give it the records of one")
    if fault := fault_of(counts_of(earlier), settings):
        raise UsageError(f"--compare takes the records of a sound run of argot-attack, and its input {fault}")
    return earlier

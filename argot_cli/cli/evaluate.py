"""argot-eval."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from argot_cli.cli.app import Share, command, option_group
from argot_cli.cli.options.filter import filter_options
from argot_cli.cli.options.records import files_argument, segmenter_options
from argot_cli.cli.options.victim import label_map_option, victim_options
from argot_cli.language.segmentation import SegmenterSpec
from argot_cli.records.specs import STDIN, InputSpec
from argot_cli.report.language import LANGUAGES, translated
from argot_cli.report.settings import SHEET_ENCODINGS, EvaluationSettings, ReplaySettings, ReviewSettings, ViewSettings

if TYPE_CHECKING:
    from argot_cli.records.entry import Entry
    from argot_cli.restore.victim import FilterSpec
    from argot_cli.victims.labels import LabelMap
    from argot_cli.victims.spec import VictimSpec

_DEFAULTS, _VIEW_DEFAULTS, _REVIEW_DEFAULTS = EvaluationSettings(), ViewSettings(), ReviewSettings()
_SHARE = Share()
_REPORT_FILE = click.Path(dir_okay=False, allow_dash=True, path_type=Path)

_evaluation_options = option_group(
    "settings",
    EvaluationSettings,
    click.option(
        "--within-perturbation",
        type=_SHARE,
        help="The budget: count a flip for gates only if it changes at most this share of its text, or is one edit.",
    ),
    click.option(
        "--within-queries",
        metavar="N",
        type=click.IntRange(1),
        help="The budget: count a flip for gates only if the search had found it after this many queries.",
    ),
    click.option(
        "--by",
        metavar="FIELD",
        multiple=True,
        help="Also group the measures by this field, or a dotted path such as attack.victim. Repeatable.",
    ),
    click.option(
        "--compare",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="Report what changed since the run in this file of attack records, such as the old model's.",
    ),
    click.option(
        "--trend", is_flag=True, help="Keep each day's run apart: show them all, and describe and judge the latest."
    ),
    click.option("--min-recall", type=_SHARE, help="Gate: fail if fewer of the harmful texts are flagged as posted."),
    click.option(
        "--min-recall-under-attack",
        type=_SHARE,
        help="Gate: fail if fewer of the harmful texts are still flagged after the flips within the budget.",
    ),
    click.option(
        "--max-false-positive-rate", type=_SHARE, help="Gate: fail if more of the harmless texts are flagged as posted."
    ),
    click.option(
        "--max-success-rate",
        type=_SHARE,
        help="Gate: fail if more than this share of the attacked texts flip within the budget.",
    ),
    click.option("--min-accuracy", type=_SHARE, help="Gate: fail if clean accuracy is below this."),
    click.option(
        "--min-attacked", metavar="N", type=click.IntRange(1), help="Gate: fail if fewer texts than this were attacked."
    ),
    click.option(
        "--baseline",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="Gate: fail if a main measure is significantly worse than in this earlier --json.",
    ),
    click.option(
        "--significance",
        type=_SHARE,
        default=_DEFAULTS.significance,
        show_default=True,
        help="The most chance of a false alarm from --baseline or --compare, over all their measures together.",
    ),
    click.option(
        "--tolerance",
        type=_SHARE,
        default=_DEFAULTS.tolerance,
        show_default=True,
        help="A share that moved by no more than this has not changed, however significant. For the false-positive "
        "rate, it is a share of that rate.",
    ),
    click.option(
        "--allow-different",
        metavar="SETTING",
        multiple=True,
        help="Compare runs although this part of the signature differs, as `corpus`. `victim` or `run_name` pools "
        "shards that differ in it. Repeatable.",
    ),
    click.option(
        "--max-error-rate",
        type=_SHARE,
        default=_DEFAULTS.max_error_rate,
        show_default=True,
        help="The share of records that may be errors. Past it the result is not trusted; a broken victim never is.",
    ),
    click.option("--allow-partial", is_flag=True, help="Trust records that are not whole runs, as a jq selection."),
)

_output_options = option_group(
    "outputs",
    ViewSettings,
    click.option("--json", is_flag=True, help="Print one JSON object in place of the summary."),
    click.option("--html", type=_REPORT_FILE, help="Write one self-contained page."),
    click.option("--markdown", type=_REPORT_FILE, help="Write Markdown for a pull request; - is standard output."),
    click.option("--junit", type=_REPORT_FILE, help="Write the gates as JUnit XML."),
    click.option("--prometheus", type=_REPORT_FILE, help="Write gauges for node_exporter's textfile collector."),
    click.option("--quiet", "-q", is_flag=True, help="Print no summary, so that cron mails only what went wrong."),
    click.option(
        "--examples",
        metavar="N",
        type=click.IntRange(0),
        default=_VIEW_DEFAULTS.examples,
        show_default=True,
        help="How many flips the summary and Markdown show.",
    ),
    click.option(
        "--page-examples",
        metavar="N",
        type=click.IntRange(0),
        default=_VIEW_DEFAULTS.page_examples,
        show_default=True,
        help="How many flips the page holds.",
    ),
    click.option(
        "--language",
        type=click.Choice(list(LANGUAGES)),
        default=_VIEW_DEFAULTS.language,
        show_default=True,
        help="The language of the report: zh is Simplified Chinese. Keys and metric names stay in English.",
    ),
)

_review_options = option_group(
    "review",
    ReviewSettings,
    click.option(
        "--export-review",
        metavar="FOLDER",
        type=click.Path(file_okay=False, path_type=Path),
        help="Write a blind sample of the flips as CSV sheets for people to read.",
    ),
    click.option(
        "--review-size",
        metavar="N",
        type=click.IntRange(1),
        default=_REVIEW_DEFAULTS.review_size,
        show_default=True,
        help="Flips to export.",
    ),
    click.option(
        "--review-seed",
        metavar="N",
        default=_REVIEW_DEFAULTS.review_seed,
        show_default=True,
        help="Which sample to export.",
    ),
    click.option(
        "--score-review",
        metavar="FOLDER",
        multiple=True,
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        help="Score one reader's filled sheets, given the records that they came from. Repeatable.",
    ),
    click.option(
        "--encoding",
        type=click.Choice(SHEET_ENCODINGS, case_sensitive=False),
        default=_REVIEW_DEFAULTS.encoding,
        show_default=True,
        help="Of filled sheets, and of a table of pairs: gb18030 reads what Chinese Excel saves.",
    ),
)


@command(
    "argot-eval",
    ("Summarise an attack", "argot-attack --victim demo reviews.jsonl | argot-eval"),
    ("Write a page to send", "argot-eval attacks.jsonl --html report.html"),
    (
        "Fail if cheap attacks flip over a fifth of the texts",
        "argot-eval attacks.jsonl --within-perturbation 0.05 --within-queries 20 --max-success-rate 0.2",
    ),
    ("Fail on a regression since an earlier --json", "argot-eval attacks.jsonl --baseline baseline.json"),
    ("Is the new model better?", "argot-eval new.jsonl --compare old.jsonl"),
    ("Follow several nights", "argot-eval --trend nights/*.jsonl"),
    ("See what random typos do", "argot-perturb --variants 3 reviews.jsonl | argot-eval --victim demo"),
    ("See which attacks a retrained model has fixed", "argot-eval attacks.jsonl --victim onnx:retrained"),
    gates=True,
)
@files_argument
@_evaluation_options
@_output_options
@_review_options
@victim_options(required=False)
@filter_options
@label_map_option
@click.option(
    "--replayed",
    type=click.Path(dir_okay=False, path_type=Path),
    help="With --victim: write each flip here with its `replay.status`, or each pair as an attack record.",
)
@segmenter_options
def main(
    files: tuple[str, ...],
    settings: EvaluationSettings,
    outputs: ViewSettings,
    review: ReviewSettings,
    victim: VictimSpec | None,
    filtering: FilterSpec,
    label_map: LabelMap,
    replayed: Path | None,
    segmenting: SegmenterSpec,
) -> None:
    """Summarise attack records, and hold them to gates.

    Reads what argot-attack wrote, from FILES or standard input; shards may come in any order. A failed gate exits 3.
    Errored records, empty input and a broken victim exit 1. Under a gate, so do a run that died part-way, one that
    missed over a fifth of its texts, and one with --max-queries under 10 unless --within-queries states that budget.
    A SHARE is written 0.2 or 20%. The summary is in colour on a terminal, unless NO_COLOR is set.

    With --victim, each saved flip is replayed against that victim at two queries a record, and --max-success-rate,
    --min-accuracy and --min-attacked judge the replay. Records with `original`, and those of argot-perturb --variants,
    are scored against their originals, and reported as an attack with no search.
    """
    from argot_cli.records.input.reader import WORKBOOK_SUFFIXES
    from argot_cli.records.output.faults import Faults
    from argot_cli.records.output.progress import Progress, expected_records
    from argot_cli.records.printable import visible
    from argot_cli.report.evaluation import evaluate
    from argot_cli.report.views.destinations import check_destinations
    from argot_cli.report.views.publish import publish

    click.get_current_context().with_resource(translated(outputs.language))
    if (replayed or label_map.mapping) and not victim:
        raise click.UsageError(f"{'--replayed' if replayed else '--label-map'} needs --victim")
    restore = bool(victim and victim.restore)
    defence = filtering.for_report(restore).load(restore, label_map)
    replay = ReplaySettings(victim, label_map, replayed, defence) if victim else None
    settings = replace(
        settings,
        harmless_label=filtering.harmless_names(label_map),
        examples=outputs.examples_needed,
        segmenter=segmenting,
        review=review,
        replay=replay,
    )
    check_destinations(
        outputs, replayed, [*(files or [STDIN]), *filter(None, [settings.baseline, settings.compare_file])]
    )
    # Attack records are JSON Lines under any name. Only pairs can come as a table.
    tables = victim and files and all(name.lower().endswith((".csv", ".tsv", *WORKBOOK_SUFFIXES)) for name in files)
    source = InputSpec(files, encoding=review.encoding) if tables else InputSpec(files, "jsonl")
    with closing(Progress(expected_records(source))) as progress:
        report = evaluate(_entries(source, progress.advance), settings, Faults(progress.say).report)
    publish(report, outputs)
    for warning in report.verdict.warnings:
        click.echo(f"argot-eval: warning: {visible(warning)}", err=True)
    report.verdict.enforce()


def _entries(source: InputSpec, advance: Callable[[], None]) -> Iterator[Entry]:
    from argot_cli.records.input.reader import read_entries

    for entry in read_entries(source):
        # In a pipeline the progress bar is argot-attack's.
        if source.files:
            advance()
        yield entry

"""The report's tables, as cells of plain text. Each view escapes them in its own way."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from argot_cli.report import wording
from argot_cli.report.comparison.counts import MODERATION_SHARES
from argot_cli.report.evaluation import Report
from argot_cli.report.kind_names import kind_name
from argot_cli.report.language import _, ngettext
from argot_cli.report.metrics.costs import CostCurve, CurvePoint
from argot_cli.report.metrics.examples import TextPiece
from argot_cli.report.metrics.measures import Measures
from argot_cli.report.metrics.statistics import rate_of
from argot_cli.report.metrics.summary import Summary
from argot_cli.report.review.scoring import ReviewResult, ReviewScores
from argot_cli.report.settings import AttackBudget
from argot_cli.report.wording import (
    UNKNOWN,
    decimal,
    duration,
    fraction,
    interval,
    percent,
    perturbation_limit,
    share_of,
)

_WIDEST_MATRIX = 12
_SPOTS_IN_TEXT = 8
_POINTS_IN_TEXT = 8


class TextTable(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]
    alignment: str
    """< or > for each column."""
    heat: list[list[float | None]] | None = None
    """For a matrix: each cell's share, for shading."""


Column = tuple[str, str, Sequence[str]]
"""Its heading, its alignment and its cells."""


def table_of_columns(title: str, columns: Iterable[Column]) -> TextTable:
    """Without the columns in which nothing is known."""
    shown = [column for column in columns if set(column[2]) != {UNKNOWN}]
    rows = [list(row) for row in zip(*(cells for *_heading, cells in shown), strict=True)]
    return TextTable(title, [column[0] for column in shown], rows, "".join(column[1] for column in shown))


def marked(pieces: Iterable[TextPiece]) -> str:
    return "".join(piece.original if piece.kind is None else f"[{piece.original}→{piece.disguise}]" for piece in pieces)


def text_tables(report: Report) -> list[TextTable]:
    """Every table of details that has rows, for the views that draw no charts."""
    summary = report.summary
    tables = [*group_tables(summary), *matrices(summary)]
    if summary.overall.attacked:
        tables.append(_groups(_("By length in characters"), _("length"), summary.breakdown.by_length, summary))
        if summary.run_info.searched and not report.compared:
            tables.append(curves(summary))
    tables += (_kinds(summary), _words(summary), _substitutions(summary), reasons(summary), undisguised(summary))
    if report.review:
        tables.append(review(report.review))
    return [table for table in tables if table.rows]


def group_tables(summary: Summary) -> Iterator[TextTable]:
    classes = {wording.label(name): group for name, group in summary.breakdown.by_class.items()}
    yield _groups(_("By class"), _("class"), classes, summary)
    for field, groups in summary.breakdown.by_field.items():
        shares = MODERATION_SHARES if summary.moderation else ()
        yield _groups(_("By {field}").format(field=field), field, groups, summary, shares)


def _groups(
    title: str, noun: str, groups: Mapping[str, Measures], summary: Summary, shares: Sequence[str] = ()
) -> TextTable:
    """`shares` take the place of accuracy."""
    measures, searched = list(groups.values()), summary.run_info.searched
    headings = {share: wording.measure_name(share, summary.budget, searched) for share in shares}
    columns = {
        heading: [share_of(group.share(share)) for group in measures]
        for share, heading in (headings or {"clean_accuracy": _("accuracy")}).items()
    }
    columns[wording.measure_name("success", AttackBudget(), searched)] = [share_of(group.success) for group in measures]
    columns[_("95% interval")] = [interval(group.success) for group in measures]
    if wording.budget(summary.budget):
        columns[_("within budget")] = [percent(group.success_within_budget.rate) for group in measures]
    columns[_("perturbation")] = [percent(group.perturbation) for group in measures]
    if searched:
        columns[_("queries")] = [decimal(group.queries) for group in measures]
    columns[_("untested")] = [wording.nonzero(group.untested) for group in measures]
    columns[_("errors")] = [wording.nonzero(group.errors) for group in measures]
    table = table_of_columns(title, ((heading, ">", cells) for heading, cells in columns.items()))
    rows = [[name, *row] for name, row in zip(groups, table.rows, strict=False)]
    return TextTable(title, [noun, *table.header], rows, "<" + table.alignment)


def matrices(summary: Summary) -> Iterator[TextTable]:
    targets = summary.breakdown.by_target
    if targets:
        cells = {
            (source, target): (_target_cell(group), group.success_rate)
            for source, row in targets.items()
            for target, group in row.items()
        }
        yield _matrix(_("Source by target: success, perturbation, time per character"), cells)
    landings = {
        (source, label): (_share_of_row(count, sum(row.values())))
        for source, row in summary.breakdown.landings.items()
        for label, count in row.items()
    }
    if len({label for pair in landings for label in pair}) > 2:
        yield _matrix(_("Where untargeted flips land"), landings)


def _target_cell(group: Measures) -> str:
    return "\n".join((share_of(group.success), percent(group.perturbation), duration(group.seconds_per_character)))


def _share_of_row(count: int, total: int) -> tuple[str, float | None]:
    return fraction(rate_of(count, total)), count / total


def _matrix(title: str, cells: Mapping[tuple[str, str], tuple[str, float | None]]) -> TextTable:
    sources, labels = sorted({pair[0] for pair in cells}), sorted({pair[1] for pair in cells})
    if len(labels) > _WIDEST_MATRIX:
        listed = [[*pair, cell[0].replace("\n", ", ")] for pair, cell in cells.items()]
        return TextTable(title, [_("from"), _("to"), _("result")], listed, "<<>")
    grid = [[cells.get((source, label), ("", None)) for label in labels] for source in sources]
    rows = [[source, *(cell[0] for cell in row)] for source, row in zip(sources, grid, strict=True)]
    heat = [[None, *(cell[1] for cell in row)] for row in grid]
    return TextTable(title, [_("from / to"), *labels], rows, "<" + ">" * len(labels), heat)


def curves(summary: Summary, earlier: Summary | None = None) -> TextTable:
    runs = [earlier, summary] if earlier else [summary]
    changes = _curve_rows([run.perturbation_cost for run in runs], perturbation_limit)
    queries = _curve_rows([run.query_cost for run in runs], "{:,}".format)
    rows = [
        first + second for first, second in itertools.zip_longest(changes, queries, fillvalue=[""] * (len(runs) + 1))
    ]
    if earlier:
        title, shares = _("Attack success before and after, by what the attacker may spend"), [_("before"), _("after")]
    else:
        title = _("Attack success of {count:,} attacked, by what the attacker may spend").format(
            count=summary.overall.attacked
        )
        shares = [_("success")]
    return TextTable(title, [_("perturbation"), *shares, _("queries"), *shares], rows, ">" * 2 * (len(runs) + 1))


def _curve_rows(costs: Sequence[CostCurve], describe: Callable[[float], str]) -> list[list[str]]:
    rates = [{point.limit: point.rate for point in cost.curve} for cost in costs]
    limits = sorted({point.limit for cost in costs for point in _shown_points(cost.curve)})
    return [[describe(limit), *(percent(rate.get(limit)) for rate in rates)] for limit in limits]


def _shown_points(curve: list[CurvePoint]) -> list[CurvePoint]:
    """The points of a curve that a table shows: the round limits at which it still rises, and its end."""
    whole = isinstance(curve[-1].limit, int)
    round_limits = (2, 5, 10, 20, 50, 100, 200, 500, 1000) if whole else (0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3)
    climbing = [point for point in curve if point.limit in round_limits and point.successes < curve[-1].successes]
    return [*climbing[: _POINTS_IN_TEXT - 1], curve[-1]]


def _kinds(summary: Summary) -> TextTable:
    rows = [
        [kind_name(share.kind), percent(share.share), f"{share.edits:,}", f"{share.flips:,}"] for share in summary.kinds
    ]
    title = _("Kinds of disguise, of {edits}").format(edits=wording.edits(sum(share.edits for share in summary.kinds)))
    return TextTable(title, [_("kind"), _("share"), _("edits"), _("flips")], rows, "<>>>")


def _words(summary: Summary) -> TextTable:
    rows = [[word.word, f"{word.flips:,}", " ".join(word.disguises)] for word in summary.words[:_SPOTS_IN_TEXT]]
    title = _("Weakest words, of {flips}").format(flips=wording.flips(summary.overall.successes))
    return TextTable(title, [_("word"), _("flips"), _("disguised as")], rows, "<><")


def _substitutions(summary: Summary) -> TextTable:
    spots = summary.substitutions[:_SPOTS_IN_TEXT]
    rows = [[spot.original, spot.disguise, kind_name(spot.kind), f"{spot.flips:,}"] for spot in spots]
    return TextTable(_("Commonest substitutions"), [_("from"), _("to"), _("kind"), _("flips")], rows, "<<<>")


def reasons(summary: Summary) -> TextTable:
    names = {"failure": _("held"), "skipped": _("skipped"), "untested": _("untested"), "error": _("error")}
    rows = [[names[item.category], f"{item.records:,}", wording.reason(item.reason)] for item in summary.reasons]
    return TextTable(
        _("Records that were not flipped"), [_("status"), _("records"), _("commonest reasons")], rows, "<><"
    )


def undisguised(summary: Summary) -> TextTable:
    rows = [[word.word, f"{word.texts:,}"] for word in summary.undisguised[:_SPOTS_IN_TEXT]]
    title = ngettext(
        "Deciding words that had no disguise to try, of {count:,} held text",
        "Deciding words that had no disguise to try, of {count:,} held texts",
        summary.overall.failures,
    )
    return TextTable(title.format(count=summary.overall.failures), [_("word"), _("held texts")], rows, "<>")


def review(result: ReviewResult) -> TextTable:
    def row(name: str, scores: ReviewScores) -> list[str]:
        quality = _("{mean} over {count:,}").format(mean=decimal(scores.quality, 2), count=scores.quality_answers)
        shares = (cell for rate in (scores.readable, scores.label_kept) for cell in (share_of(rate), interval(rate)))
        return [name, *shares, quality if scores.quality_answers else UNKNOWN]

    rows = [row(_("all"), result.overall), *(row(kind_name(kind), scores) for kind, scores in result.by_kind.items())]
    title = ngettext(
        "Blind review by {count:,} reader, who found {fraction} originals readable",
        "Blind review by {count:,} readers, who found {fraction} originals readable",
        result.readers,
    ).format(count=result.readers, fraction=fraction(result.overall.originals_readable))
    header = [_("flips"), _("readable"), _("95% interval"), _("label kept"), _("95% interval"), _("quality, 0 to 5")]
    return TextTable(title, header, rows, "<>>>>>")

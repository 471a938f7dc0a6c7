"""Is the new model better? The words and tables of --compare."""

from collections.abc import Iterator

from argot_cli.report import wording
from argot_cli.report.comparison.before_after import BeforeAndAfter
from argot_cli.report.comparison.changes import ChangedText, TextState
from argot_cli.report.comparison.shares import Comparison
from argot_cli.report.language import _
from argot_cli.report.metrics.examples import TextPiece, shorten
from argot_cli.report.metrics.summary import Summary
from argot_cli.report.views.tables import TextTable, curves, marked

_LONGEST_TEXT = 44


def headline(compared: BeforeAndAfter) -> str:
    differences = compared.differences
    gain = next((_change(found) for found in differences if found.improved), None)
    loss = next((_change(found) for found in differences if found.regressed), None)
    return {
        "better": _("The new model is better: {gain}."),
        "worse": _("The new model is worse: {loss}."),
        "mixed": _("The new model is better in one way and worse in another: {gain}, but {loss}."),
        "unchanged": _("These runs show no significant difference between the old model and the new."),
    }[compared.finding].format(gain=gain, loss=loss)


def regression_headline(comparisons: list[Comparison]) -> str | None:
    """None unless the baseline gate found one."""
    loss = next((_change(found) for found in comparisons if found.regressed), None)
    return loss and _("It is worse than the baseline: {loss}.").format(loss=loss)


def _change(found: Comparison) -> str:
    if found.difference > 0:
        message = _("{measure} rose from {before} to {after}")
    else:
        message = _("{measure} fell from {before} to {after}")
    return message.format(
        measure=found.measure, before=wording.percent(found.before.rate), after=wording.percent(found.after.rate)
    )


def notes(compared: BeforeAndAfter, summary: Summary) -> Iterator[str]:
    yield _("Before: {before}. After: {after}.").format(before=_run_title(compared.earlier), after=_run_title(summary))
    if compared.paired:
        yield _("The texts are paired. Each share counts the distinct texts that both runs measured it on.")
    else:
        yield _("The runs differ in their texts, so they are compared as separate samples, which shows less.")
    if summary.moderation and all(found.name != "false_positive_rate" for found in compared.differences):
        yield _("False positives were not measured, so a model that only flags more of everything looks better.")


def _run_title(summary: Summary) -> str:
    keys = [run.key for run in summary.runs if run.described]
    victims = map(wording.victim, summary.run_info.victims)
    parts = [*sorted({key.name for key in keys}), *victims, *sorted({key.date for key in keys})]
    return wording.phrases(filter(None, parts)) or _("unknown")


def finding(found: Comparison) -> str:
    if found.regressed or found.improved:
        message = _("worse ({chance})") if found.regressed else _("better ({chance})")
        return message.format(chance=wording.p_value(found.least_p_value))
    return _("no significant change")


def differences(compared: BeforeAndAfter) -> TextTable:
    def row(found: Comparison) -> list[str]:
        low, high = map(wording.points, found.interval)
        return [
            found.measure,
            wording.share_of(found.before),
            wording.share_of(found.after),
            wording.points(found.difference),
            _("{low} to {high}").format(low=low, high=high),
            finding(found),
        ]

    header = [_("measure"), _("before"), _("after"), _("points"), _("95% interval"), _("finding")]
    return TextTable(_("Before and after"), header, list(map(row, compared.differences)), "<>>>><")


def changes(compared: BeforeAndAfter) -> TextTable:
    texts = compared.texts
    title = _("Of {texts} in both runs, {fixed:,} got fixed and {broke:,} broke").format(
        texts=wording.texts(texts.shared), fixed=texts.count(fixed=True), broke=texts.count(fixed=False)
    )
    rows = [
        [_("fixed") if change.fixed else _("broke"), state(change.before), state(change.after), f"{change.texts:,}"]
        for change in sorted(texts.counts, key=lambda change: (not change.fixed, -change.texts))
    ]
    return TextTable(title, [_("change"), _("before"), _("after"), _("texts")], rows, "<<<>")


def state(name: TextState) -> str:
    return {"wrong": _("wrong with no disguise"), "flipped": _("flipped"), "right": _("right")}[name]


def tables(compared: BeforeAndAfter, summary: Summary, example_count: int) -> Iterator[TextTable]:
    yield differences(compared)
    yield changes(compared)
    yield from changed_texts(compared, example_count)
    if summary.run_info.searched and summary.overall.attacked:
        yield curves(summary, compared.earlier)


def changed_texts(compared: BeforeAndAfter, count: int) -> Iterator[TextTable]:
    header = [_("class"), _("before"), _("after"), _("text")]
    for title, texts in (
        (_("Texts that broke: {shown:,} of {total:,}"), compared.texts.broke),
        (_("Texts that were fixed: {shown:,} of {total:,}"), compared.texts.fixed),
    ):
        rows = list(map(_row, texts[:count]))
        yield TextTable(title.format(shown=len(rows), total=len(texts)), header, rows, "<<<<")


def _row(text: ChangedText) -> list[str]:
    shown = marked(shorten([TextPiece(text.text)] if text.after == "wrong" else text.pieces, _LONGEST_TEXT))
    return [wording.label(text.label or wording.UNKNOWN), state(text.before), state(text.after), shown]

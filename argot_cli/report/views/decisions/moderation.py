"""What does it cost honest users, and does a flip still reach a moderator?"""

from argot_cli.report import wording
from argot_cli.report.language import _
from argot_cli.report.metrics.summary import Summary
from argot_cli.report.views.tables import TextTable


def headline(summary: Summary) -> str | None:
    """None unless recall is known both without and with disguises."""
    overall = summary.overall
    if not overall.recall_under_attack.of:
        return None
    if not summary.run_info.searched:
        first = _("The classifier flags {posted} of the harmful originals and {attacked} of their disguises.")
    elif wording.budget(summary.budget):
        first = _(
            "The classifier flags {posted} of harmful texts as posted and {attacked} under an attack within {budget}."
        )
    else:
        first = _("The classifier flags {posted} of harmful texts as posted and {attacked} under attack.")
    sentences = [first]
    if overall.false_positive_rate.of:
        sentences.append(_("It wrongly flags {false_positives} of harmless texts."))
    return wording.sentences(sentences).format(
        posted=wording.percent(overall.recall.rate),
        attacked=wording.percent(overall.recall_under_attack.rate),
        budget=wording.budget(summary.budget),
        false_positives=wording.percent(overall.false_positive_rate.rate),
    )


def verdict_changes(summary: Summary) -> TextTable:
    changes = summary.breakdown.verdict_changes
    total = sum(change.flips for change in changes)
    effects = {"pass": _("it is published"), "review": _("a moderator sees it"), "block": _("it is blocked")}
    names = {"pass": _("pass"), "review": _("review"), "block": _("block")}
    rows = [
        [
            f"{names[change.before]} → {names[change.after]}",
            f"{change.flips:,}",
            wording.percent(change.flips / total),
            effects[change.after],
        ]
        for change in changes
    ]
    return TextTable(
        _("What the flips did to the verdict"), [_("verdict"), _("flips"), _("share"), _("effect")], rows, "<>><"
    )

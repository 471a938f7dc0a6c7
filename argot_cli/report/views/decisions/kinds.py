"""Which disguises get through, and what to do about the worst."""

from collections.abc import Iterator

from argot_cli.report import wording
from argot_cli.report.kind_names import kind_name
from argot_cli.report.language import _
from argot_cli.report.metrics.summary import Summary
from argot_cli.report.views.tables import TextTable, table_of_columns


def table(summary: Summary) -> TextTable:
    kinds = summary.breakdown.by_kind
    success = [kind.success_within_budget for kind in kinds.values()]
    columns = [
        (_("kind"), "<", list(map(kind_name, kinds))),
        (
            wording.measure_name("success", summary.budget, summary.run_info.searched),
            ">",
            list(map(wording.share_of, success)),
        ),
        (_("95% interval"), ">", list(map(wording.interval, success))),
        (_("texts with no such disguise"), ">", [wording.nonzero(kind.untested) for kind in kinds.values()]),
    ]
    return table_of_columns(_("Which disguises get through, the worst first"), columns)


def _worst_kind(summary: Summary) -> str | None:
    return next((name for name, kind in summary.breakdown.by_kind.items() if kind.success_within_budget.count), None)


def worst_kind_sentence(summary: Summary) -> str | None:
    """None unless texts were given one kind each and some kind got through."""
    if (worst := _worst_kind(summary)) is None:
        return None
    rate = summary.breakdown.by_kind[worst].success_within_budget
    return _("The kind of disguise that gets through most is {kind}: it flipped {fraction} texts.").format(
        kind=kind_name(worst), fraction=wording.fraction(rate)
    )


def where_to_begin(summary: Summary) -> Iterator[str]:
    if (worst := _worst_kind(summary)) is None:
        return
    rates = {name: kind.success_within_budget for name, kind in summary.breakdown.by_kind.items()}
    rate = rates.pop(worst)
    yield _("Begin with {kind}, which flipped {share} of its texts (95% interval {interval}).").format(
        kind=kind_name(worst), share=wording.percent(rate.rate), interval=wording.interval(rate)
    )
    least = rate.interval[0] if rate.interval else 0
    if close := [name for name, other in rates.items() if other.interval and other.interval[1] >= least]:
        message = _("Its interval overlaps that of {kinds}. Scan more texts, or fewer --kinds, to tell them apart.")
        yield message.format(kinds=wording.listed(map(kind_name, close)))


def defences(summary: Summary) -> Iterator[tuple[str, str]]:
    """Each with its title. A command stands between backticks."""
    if _worst_kind(summary) == "synonym":
        text = _("A synonym is correct Chinese, so no filter can undo it. The model or the word list must know it.")
        yield _("Teach it the synonyms"), text
    else:
        text = _(
            "Put `argot-restore` in front of the model, with your own words in `--terms` and what `argot-learn` found "
            "in `--learned`. To see what that gains, scan again with `--restore` and give this scan to `--compare`."
        )
        yield _("Undo disguises"), text
    text = _(
        "`argot-train --adversarial` hardens the model itself; add `--base hf:MODEL` for a pretrained one. "
        "For a list of blocked words, follow `docs/blocklists.md`."
    )
    yield _("Train on them"), text


def advice(summary: Summary) -> list[str]:
    """As plain sentences. There are none unless a worst kind is known."""
    beginning = list(where_to_begin(summary))
    return beginning and [*beginning, *(defence[1].replace("`", "") for defence in defences(summary))]

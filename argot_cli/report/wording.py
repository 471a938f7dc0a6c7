"""Numbers, limits and field values, formatted in the same way in every view."""

import functools
from collections.abc import Iterable

from argot_cli.records import codec
from argot_cli.report.language import N_, _, ngettext, pgettext
from argot_cli.report.metrics.statistics import Rate
from argot_cli.report.outcomes import BEHIND_FILTER
from argot_cli.report.settings import AttackBudget
from argot_cli.victims.answers import FLAGGED, UNFLAGGED

# ASCII throughout: Chinese terminals draw dashes two columns wide.
UNKNOWN = "-"

_USUAL_REASONS = (
    N_("already misclassified"),
    N_("already has the target label"),
    N_("left out by --only-label"),
    N_("not flagged"),
    N_("nothing in the text can be disguised"),
    N_("--max-queries was reached"),
    N_("the search found no readable flip"),
    N_("the disguise did not change the label"),
    N_("the text is the same as its original"),
    N_("the text is empty"),
    N_("--max-queries was reached before any disguise was sent"),
    N_("no reason given"),
)


def percent(share: float | None) -> str:
    """A share is shown as 0.0% or 100.0% only if it is exactly that."""
    if share is None:
        return UNKNOWN
    if 0 < share < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= share < 1 else f"{share:.1%}"


def limit_percent(share: float) -> str:
    return f"{share * 100:g}%"


def perturbation_limit(share: float) -> str:
    """A limit of 0 still allows a single edit."""
    return limit_percent(share) if share else _("one edit")


def decimal(value: float | None, places: int = 1) -> str:
    return UNKNOWN if value is None else f"{value:,.{places}f}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return UNKNOWN
    if seconds < 0.9995:
        return _("{time:.3g} ms").format(time=seconds * 1000)
    if seconds < 600:
        return _("{time:.1f} s").format(time=seconds)
    return _("{time:,.0f} min").format(time=seconds / 60)


def queries(count: int) -> str:
    return ngettext("{count:,} query", "{count:,} queries", count).format(count=count)


def texts(count: int) -> str:
    return ngettext("{count:,} text", "{count:,} texts", count).format(count=count)


def flips(count: int) -> str:
    return ngettext("{count:,} flip", "{count:,} flips", count).format(count=count)


def errors(count: int) -> str:
    return ngettext("{count:,} error", "{count:,} errors", count).format(count=count)


def edits(count: int) -> str:
    return ngettext("{count:,} edit", "{count:,} edits", count).format(count=count)


def nonzero(count: int) -> str:
    return f"{count:,}" if count else UNKNOWN


def fraction(rate: Rate) -> str:
    return _("{count:,} of {total:,}").format(count=rate.count, total=rate.of)


def share_of(rate: Rate) -> str:
    return _("{share} of {total:,}").format(share=percent(rate.rate), total=rate.of) if rate.of else UNKNOWN


def interval(rate: Rate) -> str:
    if rate.interval is None:
        return UNKNOWN
    return _("{low:.1f} to {high:.1f}%").format(low=rate.interval[0] * 100, high=rate.interval[1] * 100)


def points(difference: float) -> str:
    """A difference of two shares, in percentage points."""
    return f"{difference * 100:+z.1f}"


def p_value(chance: float) -> str:
    return "p < 0.0001" if chance < 0.0001 else f"p = {chance:.2g}"


def budget(limits: AttackBudget) -> str:
    """Empty if there is none."""
    change = spent = ""
    if limits.perturbation is not None:
        share = perturbation_limit(limits.perturbation)
        change = _("{share} perturbation").format(share=share) if limits.perturbation else share
    if limits.queries is not None:
        spent = queries(limits.queries)
    if change and spent:
        return _("{perturbation} and {queries}").format(perturbation=change, queries=spent)
    return change or spent


def measure_name(name: str, limits: AttackBudget, searched: bool) -> str:
    """A share's name inside a sentence, from its key. Without a search, the disguises came with the records."""
    if name == "success" and budget(limits):
        return _("attack success within {budget}").format(budget=budget(limits))
    names = {
        "success": _("attack success"),
        "clean_accuracy": _("clean accuracy"),
        "accuracy_under_attack": _("accuracy under attack"),
        "attacked_share": _("the share of records attacked"),
        "recall": _("recall as posted"),
        "recall_under_attack": _("recall under attack"),
        "false_positive_rate": _("false-positive rate"),
        "false_positive_rate_under_attack": _("false-positive rate under attack"),
    }
    if not searched:
        names |= {
            "success": _("labels changed"),
            "accuracy_under_attack": _("accuracy on disguised texts"),
            "recall": _("recall on originals"),
            "recall_under_attack": _("recall on disguised texts"),
            "false_positive_rate": _("false-positive rate on originals"),
            "false_positive_rate_under_attack": _("false-positive rate on disguised texts"),
        }
    return names[name]


def reason(stored: str) -> str:
    """Records hold their reasons in English. The usual ones are translated."""
    return _(stored) if stored in _USUAL_REASONS else stored


def label(name: str) -> str:
    """A moderation victim's two labels are Argot's own words. Any other is the user's."""
    return {FLAGGED: _("flagged"), UNFLAGGED: _("unflagged")}.get(name, name)


def victim(title: str) -> str:
    name = title.removesuffix(BEHIND_FILTER)
    return title if name == title else _("{victim} behind argot-restore").format(victim=name)


def listed(names: Iterable[str]) -> str:
    return pgettext("between names", ", ").join(names)


def phrases(parts: Iterable[str]) -> str:
    return pgettext("between phrases", ", ").join(parts)


def clauses(parts: Iterable[str]) -> str:
    return _("; ").join(parts)


def sentences(parts: Iterable[str]) -> str:
    """Chinese puts no space between them, and a catalogue cannot hold an empty translation."""
    return functools.reduce(lambda *two: _("{0} {1}").format(*two).strip(), parts, "")


def capitalised(name: str) -> str:
    return name[:1].upper() + name[1:]


def plain(value: object) -> str:
    """A field's value as JSON, except that a string has no quotes."""
    return value if isinstance(value, str) else codec.dumps(value).decode().rstrip()

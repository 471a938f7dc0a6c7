"""Which shares differ between two results by more than chance.

Paired texts get McNemar's exact test and Bonett and Price's interval; separate samples get Fisher's exact test
and Newcombe's. A paired share counts the texts that both runs measured, so a model gains no attack success by
missing easy texts: that shows in its recall or accuracy. Copies of a text count once, with their worst result.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from argot_cli.records.attack import NO_SEARCH
from argot_cli.report import wording
from argot_cli.report.comparison.counts import MODERATION_SHARES, ResultCounts
from argot_cli.report.language import _
from argot_cli.report.metrics import statistics
from argot_cli.report.metrics.costs import PERMILLE
from argot_cli.report.metrics.statistics import Rate, rate_of
from argot_cli.report.metrics.texts import WORSE_IF_HIGHER, TextResult
from argot_cli.report.settings import AttackBudget


@dataclass(frozen=True, slots=True)
class Comparison:
    """One share, before and after. If the texts are paired, both count only the texts that both runs measured."""

    name: str
    measure: str
    before: Rate
    after: Rate
    p_value: float
    """That it became this much worse by chance: one-sided, and adjusted for the other comparisons."""
    regressed: bool
    improvement_p_value: float
    improved: bool
    difference: float
    interval: tuple[float, float]
    """For the difference, at 95%, and not adjusted."""
    texts_worse: int | None
    """This and `texts_better` are None if the runs were compared as separate samples."""
    texts_better: int | None

    @property
    def least_p_value(self) -> float:
        """The one for the direction in which the share moved."""
        return min(self.p_value, self.improvement_p_value)


class _Share(NamedTuple):
    name: str
    measure: str
    before: Rate
    after: Rate
    rose: int | None = None
    """How many paired texts it counts only afterwards."""
    fell: int | None = None

    @property
    def worse_if_higher(self) -> bool:
        return self.name in WORSE_IF_HIGHER or self.name.startswith("median_")

    def p_value(self, rising: bool) -> float:
        if self.rose is None or self.fell is None:
            return statistics.fisher_p_value(*((self.before, self.after) if rising else (self.after, self.before)))
        return statistics.sign_test_p_values(self.rose + self.fell)[self.fell if rising else self.rose]


def is_paired(before: ResultCounts, after: ResultCounts) -> bool:
    same_corpus = before.settings.get("corpus") == after.settings.get("corpus")
    return same_corpus and before.texts is not None and len(before.texts) == len(after.texts or ())


def compare(before: ResultCounts, after: ResultCounts, significance: float, tolerance: float) -> list[Comparison]:
    """On one corpus, McNemar's exact test over its distinct texts; otherwise Fisher's. Holm's method adjusts both.

    A share has changed if its p-value is at most `significance` and it moved by more than `tolerance`.
    """
    if is_paired(before, after):
        shares = [share for share in _paired_shares(before, after) if share.before.of]
        possible = [statistics.sign_test_p_values((share.rose or 0) + (share.fell or 0)) for share in shares]
    else:
        shares, possible = list(_separate_shares(before, after)), None
    worse = statistics.holm([share.p_value(share.worse_if_higher) for share in shares], possible)
    better = statistics.holm([share.p_value(not share.worse_if_higher) for share in shares], possible)
    return [_comparison(*tested, significance, tolerance) for tested in zip(shares, worse, better, strict=True)]


def _comparison(share: _Share, worse: float, better: float, significance: float, tolerance: float) -> Comparison:
    name, measure, before, after, rose, fell = share
    old = before.count / before.of
    difference = after.count / after.of - old
    worsening = difference if share.worse_if_higher else -difference
    # False positives are rare, so a point of them is no trifle: 0.5% to 1% is twice as many honest users blocked.
    trifle = (tolerance * old if name == "false_positive_rate" else tolerance) + 1e-12
    if rose is None or fell is None:
        interval = statistics.separate_interval(before, after)
    else:
        interval = statistics.paired_interval(rose, fell, before.of)
    return Comparison(
        name,
        measure,
        before,
        after,
        p_value=worse,
        regressed=worse <= significance and worsening > trifle,
        improvement_p_value=better,
        improved=better <= significance and -worsening > trifle,
        difference=difference,
        interval=interval,
        texts_worse=rose if share.worse_if_higher else fell,
        texts_better=fell if share.worse_if_higher else rose,
    )


def _rates(counts: ResultCounts) -> dict[str, Rate]:
    return {
        **counts.moderation,
        "success": rate_of(counts.within_budget, counts.attacked),
        "clean_accuracy": counts.accuracy,
        "attacked_share": rate_of(counts.attacked, counts.attacked + counts.skipped),
    }


def _measures(before: ResultCounts, after: ResultCounts) -> dict[str, str]:
    """The shares to compare, with their names in words."""
    names = [name for name in MODERATION_SHARES if name in before.moderation and name in after.moderation]
    # With no labels, a model that stops flagging shows only in how much --only-label skips.
    last = "clean_accuracy" if before.accuracy.of and after.accuracy.of else "attacked_share"
    repeats_recall = "recall" in names and all(run.accuracy == run.moderation["recall"] for run in (before, after))
    names += ["success"] if repeats_recall else ["success", last]
    return {name: wording.measure_name(name, after.budget, _searched(after)) for name in names}


def _searched(counts: ResultCounts) -> bool:
    return counts.settings.get("search") != NO_SEARCH


def _median_measure(cost: str, cut: int) -> str:
    median = AttackBudget(queries=cut) if cost == "queries" else AttackBudget(perturbation=cut / PERMILLE)
    return _("attack success within {budget} (a flip's median cost)").format(budget=wording.budget(median))


# Mood's median test. The cut comes from both runs' flips pooled, so choosing it favours neither; the shares are of all
# attacked texts, so a model that is flipped less often cannot look cheaper for it.
_COSTS = {"permille": "median_perturbation", "queries": "median_queries"}


def _separate_shares(before: ResultCounts, after: ResultCounts) -> Iterator[_Share]:
    old, new = _rates(before), _rates(after)
    for name, measure in _measures(before, after).items():
        if old[name].of and new[name].of:
            yield _Share(name, measure, old[name], new[name])
    for cost, name in _COSTS.items() if _searched(after) and after.attacked else ():
        cut = statistics.even_split_cost(Counter(getattr(before, cost)) + Counter(getattr(after, cost)))
        if cut is not None:
            then, now = (rate_of(statistics.at_most(getattr(run, cost), cut), run.attacked) for run in (before, after))
            yield _Share(name, _median_measure(cost, cut), then, now)


def _paired_shares(before: ResultCounts, after: ResultCounts) -> Iterator[_Share]:
    pairs = list(zip(before.texts or (), after.texts or (), strict=True))
    for name, measure in _measures(before, after).items():
        yield _paired(name, measure, ((getattr(old, name), getattr(new, name)) for old, new in pairs))
    attacked = [pair for pair in pairs if all(text.success is not None for text in pair)]
    for cost, name in _COSTS.items() if _searched(after) else ():
        yield from _paired_median(name, cost, attacked)


def _paired_median(name: str, cost: str, attacked: Sequence[tuple[TextResult, TextResult]]) -> Iterator[_Share]:
    costs = [(getattr(old, cost), getattr(new, cost)) for old, new in attacked]
    cut = statistics.even_split_cost(Counter(spent for pair in costs for spent in pair if spent is not None))
    if cut is not None:
        cheap = ((old is not None and old <= cut, new is not None and new <= cut) for old, new in costs)
        yield _paired(name, _median_measure(cost, cut), cheap)


def _paired(name: str, measure: str, answers: Iterable[tuple[bool | None, bool | None]]) -> _Share:
    table = Counter(pair for pair in answers if None not in pair)
    both, rose, fell = table[True, True], table[False, True], table[True, False]
    return _Share(name, measure, rate_of(both + fell, table.total()), rate_of(both + rose, table.total()), rose, fell)

import random
from collections import Counter
from fractions import Fraction
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from argot_cli.report.comparison.counts import MODERATION_SHARES, ResultCounts
from argot_cli.report.comparison.shares import compare
from argot_cli.report.metrics.statistics import (
    even_split_cost,
    fisher_p_value,
    holm,
    median_cost,
    paired_interval,
    rate_of,
    separate_interval,
    sign_test_p_values,
)
from argot_cli.report.metrics.texts import TextResult
from argot_cli.report.settings import AttackBudget

RATES = st.integers(1, 60).flatmap(lambda of: st.builds(rate_of, st.integers(0, of), st.just(of)))


@given(RATES, RATES)
def test_fisher_matches_exact_fractions(before, after):
    hits = before.count + after.count
    ways = sum(comb(after.of, count) * comb(before.of, hits - count) for count in range(after.count, hits + 1))
    assert fisher_p_value(before, after) == pytest.approx(float(Fraction(ways, comb(before.of + after.of, hits))))


@given(RATES)
def test_the_interval_holds_its_rate(rate):
    assert 0 <= rate.interval[0] <= rate.rate <= rate.interval[1] <= 1
    assert rate.interval[0] < rate.interval[1]


def test_holm():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])


def test_a_median_on_a_tie_still_splits_the_texts():
    assert median_cost({2: 30, 3: 70}, 100) == 3
    assert even_split_cost({2: 30, 3: 70}) == 2


def _counts(chance, size, costs):
    """A run over fresh texts, whose four measures are independent: the worst case for several comparisons."""
    permille, queries = (Counter(cost for cost in chance.choices(costs, k=size) if cost) for _ in range(2))
    within, right = (sum(chance.random() < share for _ in range(size)) for share in (0.5, 0.8))
    return ResultCounts({}, AttackBudget(), True, size, 0, 0, within, rate_of(right, size), permille, queries)


def _alarms(size, costs_before, costs_after, trials):
    chance = random.Random(size)
    pairs = ((_counts(chance, size, costs_before), _counts(chance, size, costs_after)) for _ in range(trials))
    return sum(any(found.regressed for found in compare(*pair, 0.05, 0)) for pair in pairs) / trials


@pytest.mark.parametrize("size", [1, 4, 20, 100])
@pytest.mark.parametrize("costs", [(2, 3), (2, 3, 3, 3, 3, 3), (5, None, None), tuple(range(1, 80))])
def test_false_alarms_stay_under_the_level(size, costs):
    assert _alarms(size, costs, costs, trials=500) <= 0.05


def test_a_shift_that_leaves_the_median_in_place_is_found():
    assert _alarms(200, (2, 3, 3, 3, 3, 3, 3, 3, 3, 3), (2, 2, 2, 3, 3, 3, 3, 3, 3, 3), trials=50) > 0.9


@given(st.integers(0, 300), st.integers(0, 300))
def test_the_paired_test_matches_scipy(worse, better):
    expected = stats.binomtest(worse, worse + better, alternative="greater").pvalue if worse + better else 1
    assert sign_test_p_values(worse + better)[better] == pytest.approx(expected)


@given(RATES, RATES)
def test_fisher_and_wilson_match_scipy(before, after):
    table = [[rate.count, rate.of - rate.count] for rate in (after, before)]
    assert fisher_p_value(before, after) == pytest.approx(stats.fisher_exact(table, alternative="greater").pvalue)
    assert after.interval == pytest.approx(stats.binomtest(after.count, after.of).proportion_ci(method="wilson"))


def test_the_interval_for_separate_samples_is_that_of_newcombes_example():
    assert separate_interval(rate_of(48, 80), rate_of(56, 70)) == pytest.approx((0.0524, 0.3339), abs=1e-4)


@pytest.mark.parametrize("pairs", [10, 30, 100])
@pytest.mark.parametrize(("up", "down"), [(0.01, 0.01), (0.1, 0.035), (0.3, 0.3), (0.02, 0.75), (0.2, 0.001)])
def test_the_paired_interval_covers_the_true_difference(pairs, up, down):
    tables = [(rose, fell, pairs - rose - fell) for rose in range(pairs + 1) for fell in range(pairs - rose + 1)]
    intervals = [paired_interval(rose, fell, pairs) for rose, fell, _ in tables]
    chances = stats.multinomial.pmf(tables, pairs, [up, down, 1 - up - down])
    assert (
        sum(chance for chance, (low, high) in zip(chances, intervals, strict=True) if low <= up - down <= high) > 0.93
    )
    assert chances @ [high - low for low, high in intervals] < 2 * 1.96 * ((up + down + 2 / pairs) / pairs) ** 0.5


def test_holm_gives_no_share_to_a_test_that_cannot_reach_the_level():
    possible = [sign_test_p_values(changed) for changed in (27, 3, 0)]
    assert holm([possible[0][7], 0.5, 1], possible)[0] == pytest.approx(0.0096, abs=1e-4)


def _paired_counts(chance, difficulties, noise):
    """A run in which each text has its own difficulty, and each measure its own luck."""

    def result(difficulty):
        def lucky(level):
            return difficulty + chance.gauss(0, noise) < level

        right, flipped = lucky(0.9), lucky(0.5)
        costs = {"permille": 10 if lucky(0.2) else 50, "queries": 3 if lucky(0.3) else 9} if right and flipped else {}
        shares = {"recall": lucky(0.9), "recall_under_attack": lucky(0.4), "false_positive_rate": lucky(0.1)}
        return TextResult(success=flipped if right else None, clean_accuracy=right, **shares, **costs)

    moderation, texts = dict.fromkeys(MODERATION_SHARES, rate_of(1, 3)), list(map(result, difficulties))
    return ResultCounts({}, AttackBudget(), True, 1, 0, 0, 0, rate_of(1, 2), {}, {}, moderation=moderation, texts=texts)


@pytest.mark.parametrize(("size", "noise"), [(15, 0.5), (60, 0.1), (60, 1)])
def test_paired_false_alarms_stay_under_the_level_over_seven_measures(size, noise):
    chance, alarms, trials = random.Random(size), Counter(), 400
    for _ in range(trials):
        difficulties = [chance.random() for _ in range(size)]
        found = compare(*(_paired_counts(chance, difficulties, noise) for _ in range(2)), 0.05, 0)
        alarms.update(worse=any(item.regressed for item in found), better=any(item.improved for item in found))
    assert stats.binomtest(max(alarms.values()), trials, 0.05, alternative="greater").pvalue > 0.05

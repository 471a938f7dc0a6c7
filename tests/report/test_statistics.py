import random
from collections import Counter
from fractions import Fraction
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st

from argot_cli.report.gates.baseline import ResultCounts
from argot_cli.report.gates.regression import compare
from argot_cli.report.metrics.statistics import even_split_cost, fisher_p_value, holm, median_cost, rate_of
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

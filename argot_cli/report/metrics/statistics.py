"""Intervals and exact tests over counts."""

import bisect
import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

_Z_95 = 1.959963984540054

Histogram = Mapping[int, int]
"""How many texts were flipped at each cost."""


@dataclass(frozen=True, slots=True)
class Rate:
    """A share: `count` out of `of`. `rate` and `interval` are None if `of` is 0."""

    count: int
    of: int
    rate: float | None
    interval: tuple[float, float] | None
    """Wilson's 95% interval."""


def rate_of(count: int, of: int, readings: float = 1) -> Rate:
    """The share p = count / of, with Wilson's score interval: (p + w/2 ± √(w·p·(1 - p) + w²/4)) / (1 + w).

    Here w = z² / n, with z = 1.96 and n = of / readings. `readings` is how often each text was counted, because
    counting a text twice must not narrow the interval.
    """
    if not of:
        return Rate(count, of, None, None)
    share, weight = count / of, _Z_95**2 * readings / of
    centre = share + weight / 2
    spread = math.sqrt(weight * (share * (1 - share) + weight / 4))
    low = 0.0 if count == 0 else (centre - spread) / (1 + weight)
    high = 1.0 if count == of else (centre + spread) / (1 + weight)
    return Rate(count, of, share, (low, high))


def at_most(histogram: Histogram, cost: float) -> int:
    return sum(count for value, count in histogram.items() if value <= cost)


def median_cost(histogram: Histogram, attacked: int) -> int | None:
    """The least cost that flips half of the attacked texts. A text that held costs more than any, so it may be None."""
    flipped = 0
    for cost in sorted(histogram):
        flipped += histogram[cost]
        if 2 * flipped >= attacked:
            return cost
    return None


def even_split_cost(histogram: Histogram) -> int | None:
    """The cost that splits the flips most evenly. With many ties that is not always their median."""
    flips, flipped, imbalances = sum(histogram.values()), 0, []
    for cost in sorted(histogram):
        flipped += histogram[cost]
        imbalances.append((abs(2 * flipped - flips), cost))
    return min(imbalances)[1] if imbalances else None


def fisher_p_value(before: Rate, after: Rate) -> float:
    """Fisher's exact test, one-sided: the probability of `after` being this high if both have one true rate.

    With k = before.count + after.count, it is the hypergeometric tail: the sum, over x ≥ after.count, of
    C(after.of, x) · C(before.of, k - x) / C(before.of + after.of, k).
    """
    hits = before.count + after.count
    everything = _log_choose(before.of + after.of, hits)
    tail = math.fsum(
        math.exp(_log_choose(after.of, count) + _log_choose(before.of, hits - count) - everything)
        for count in range(after.count, min(hits, after.of) + 1)
    )
    return min(1.0, tail)


def sign_test_p_values(changed: int) -> list[float]:
    """McNemar's exact test, one-sided: item k is the probability that at most k of `changed` fair coins land heads."""
    chances = (math.exp(_log_choose(changed, heads) - changed * math.log(2)) for heads in range(changed))
    return [*(min(1.0, tail) for tail in itertools.accumulate(chances)), 1.0]


def holm(p_values: Sequence[float], possible: Sequence[Sequence[float]] | None = None) -> list[float]:
    """Holm's step-down correction, which bounds the probability of any false alarm among m tests.

    The i-th smallest p-value, counting from 0, becomes the largest min(1, (m - j) · p_j) over j ≤ i.

    `possible` lists, in rising order, the p-values that each test can give. A test then adds not p_j to that sum, but
    its own largest p-value up to p_j (Tarone's idea). So a measure that hardly moved takes no power from the others.
    """

    def chance_of_reaching(level: float, test: int) -> float:
        if possible is None:
            return level
        reachable = bisect.bisect_right(possible[test], level * (1 + 1e-9))
        return possible[test][reachable - 1] if reachable else 0.0

    adjusted, floor = [1.0] * len(p_values), 0.0
    order = sorted(range(len(p_values)), key=p_values.__getitem__)
    for rank, place in enumerate(order):
        floor = max(floor, min(1.0, math.fsum(chance_of_reaching(p_values[place], test) for test in order[rank:])))
        adjusted[place] = floor
    return adjusted


def paired_interval(rose: int, fell: int, pairs: int) -> tuple[float, float]:
    """Bonett and Price's 95% interval for a difference of paired shares: u - d ± 1.96 · √((u + d - (u - d)²) / n).

    Here n = pairs + 2, u = (rose + 1) / n and d = (fell + 1) / n.
    """
    size = pairs + 2
    up, down = (rose + 1) / size, (fell + 1) / size
    spread = _Z_95 * math.sqrt((up + down - (up - down) ** 2) / size)
    return max(-1.0, up - down - spread), min(1.0, up - down + spread)


def separate_interval(before: Rate, after: Rate) -> tuple[float, float]:
    """Newcombe's 95% interval for after - before in separate samples, from the Wilson interval of each."""
    assert before.interval is not None
    assert after.interval is not None
    old, new = before.count / before.of, after.count / after.of
    below = math.hypot(new - after.interval[0], before.interval[1] - old)
    above = math.hypot(after.interval[1] - new, old - before.interval[0])
    return new - old - below, new - old + above


def _log_choose(total: int, chosen: int) -> float:
    return math.lgamma(total + 1) - math.lgamma(chosen + 1) - math.lgamma(total - chosen + 1)

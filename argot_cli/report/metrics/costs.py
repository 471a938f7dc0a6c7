"""What a flip costs, in changed text and in queries."""

import itertools
import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from argot_cli.report.metrics.statistics import Histogram, at_most, median_cost
from argot_cli.report.outcomes import SuccessfulAttack
from argot_cli.report.settings import AttackBudget

PERMILLE = 1000

_QUERY_STEPS = (1, 1.5, 2, 3, 5, 7)


@dataclass(frozen=True, slots=True)
class CurvePoint:
    """The attacked texts that flip at a cost of at most `limit`."""

    limit: float
    successes: int
    rate: float


@dataclass(frozen=True, slots=True)
class CostCurve:
    """Success as a function of one cost: the empirical distribution function of that cost."""

    median: float | None
    """None if fewer than half of the attacked texts were flipped."""
    curve: list[CurvePoint]


class CostCounter:
    """Histograms of the flips' two costs."""

    def __init__(self, budget: AttackBudget) -> None:
        self._budget = budget
        self.permille: Counter[int] = Counter()
        """Flips by the smallest perturbation limit that allows them, in thousandths rounded up. A single edit is 0."""
        self.queries: Counter[int] = Counter()
        """Flips by the queries spent until the first one."""
        self.strict_permille: Counter[int] = Counter()
        self.strictly_within_budget = 0
        """These two count a single edit by its share of the text, as a baseline of format 1 does."""

    def add(self, flip: SuccessfulAttack) -> None:
        permille, queries = least_costs(flip)
        self.permille[permille] += 1
        self.queries[queries] += 1
        self.strict_permille[_permille(flip.perturbation)] += 1
        self.strictly_within_budget += any(self._budget.allows(step.queries, step.perturbation) for step in flip.steps)

    def of_perturbation(self, attacked: int, limit: float | None) -> CostCurve:
        widest = max(self.permille, default=0) if limit is None else round(limit * PERMILLE)
        widest = min(widest, PERMILLE)
        return _cost(self.permille, attacked, [*range(0, widest, 10), widest], PERMILLE)

    def of_queries(self, attacked: int, limit: float | None) -> CostCurve:
        most = max(self.queries, default=1) if limit is None else int(limit)
        steps = (int(step * 10**power) for power in itertools.count() for step in _QUERY_STEPS)
        return _cost(self.queries, attacked, {*itertools.takewhile(lambda step: step < most, steps), most}, None)


def least_costs(flip: SuccessfulAttack) -> tuple[int, int]:
    """The smallest perturbation limit that allows a flip, in thousandths, and the fewest queries that find one."""
    return _permille(min(step.limit_needed for step in flip.steps)), min(step.queries for step in flip.steps)


def _permille(share: float) -> int:
    return math.ceil(share * PERMILLE - 1e-6)


def _cost(histogram: Histogram, attacked: int, limits: Iterable[int], unit: int | None) -> CostCurve:
    def scaled(cost: int) -> float:
        return cost / unit if unit else cost

    if not attacked:
        return CostCurve(None, [])
    median = median_cost(histogram, attacked)
    flipped = {limit: at_most(histogram, limit) for limit in sorted(limits)}
    curve = [CurvePoint(scaled(limit), count, count / attacked) for limit, count in flipped.items()]
    return CostCurve(None if median is None else scaled(median), curve)

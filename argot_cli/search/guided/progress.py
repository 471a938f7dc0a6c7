"""How far the search of one text has come. The best plan so far is of one of these kinds:

- a flip, which the search then makes smaller;
- the plan within the limits that has the lowest margin. That margin is the *gap*;
- where the answers measure no gap, the lightest flip past the limits. It does not count, but it shows where the verdict
  rests.

A *stall* is a query that found no better plan.
"""

import math
from typing import NamedTuple

import numpy as np

from argot_cli.language.joined import Indexes
from argot_cli.search.guided.margins import Observation
from argot_cli.search.guided.surrogate import Forecast
from argot_cli.search.state import AttackState


class Plan(NamedTuple):
    rows: frozenset[int]
    """Of the candidates."""
    replaced: Indexes
    """The first character that each edit replaces (`Knapsack.first_removed`)."""
    load: float
    forecast: Forecast
    column: int
    """The plan's own, in the forecast."""
    improvement: float
    """What the rule expects of it; 0 for a sweep."""


class SearchProgress:
    def __init__(self, state: AttackState, original: Observation) -> None:
        self._state, self._flips = state, 0
        self.sent: set[frozenset[int]] = set()
        self.rows: list[int] = []
        """Of the best plan."""
        self.observation = original
        """The answer for it."""
        self.gap = original.margin if original.bound is None else 0.0
        self.least_load = math.inf
        """Of a flip past the limits."""
        self.stalls = 0.0
        self.tries = np.append(np.zeros(len(state.text)), math.inf)
        """For each character, and then for none: how many plans have replaced it, from the best one on."""
        self.uses = np.zeros(len(state.candidates), np.intp)
        """For each candidate: how many plans have had it."""
        self.since_sweep = 0

    def forget_scores(self) -> None:
        """Begin again with the labels alone. Only a flip is kept."""
        self.observation, self.stalls, self.gap = self.observation._replace(bound=0.0), 0.0, 0.0
        if not self._state.flips:
            self.rows, self.tries[:-1] = [], 0

    def note(self, plan: Plan, observation: Observation) -> None:
        self.sent.add(plan.rows)
        self.stalls += 1
        self.since_sweep = self.since_sweep + 1 if plan.improvement else 0
        self.uses[[*plan.rows]] += 1
        if self._improves(plan, observation):
            self.rows, self.observation, self.tries[:-1] = sorted(plan.rows), observation, 0
        elif not plan.improvement and observation.reached and plan.forecast.margin[plan.column] > 0:
            # The sweep found what the model had missed, so the model deserves more queries.
            self.stalls /= 2
        self.tries[plan.replaced] += 1

    def _improves(self, plan: Plan, observation: Observation) -> bool:
        if len(self._state.flips) > self._flips:
            self._flips, self.stalls, self.gap = len(self._state.flips), 0.0, 0.0
        elif self._flips:
            return False
        elif observation.reached and not self.gap and 1 < plan.load < self.least_load:
            self.least_load, self.stalls = plan.load, 0.0
        elif observation.bound is None and plan.load <= 1 and 0 < observation.margin < (gap := self.gap or math.inf):
            self.stalls, self.gap = self.stalls * observation.margin / gap, observation.margin
        else:
            return False
        return True

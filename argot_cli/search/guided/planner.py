"""The rule that chooses each query: the plan with the most expected improvement, if that pays for the query.

    improvement = chance * saving,    price = query_price * sqrt(the text's length) * (1 + stall_cost * stalls)

After a flip, `chance` is that of a flip, and `saving` is how much smaller the plan is (`../edit_size.py`).

Before a flip, the saving is a share of what a failure costs. It falls as the plan's load on the limits grows, and is
higher if the plan keeps within them. `chance` is then the expected share that the plan closes of the gap, which
is the lowest margin so far. Where no gap can be measured, that is the chance of a flip again. A plan may then go past
the limits. Such a flip does not count, but it shows where the verdict rests, and lighter plans must follow it.

A stall is a query that improved nothing. It shows that the model overrates its plans, so it raises the price. Before a
text is given up, every position is tried once more beside the best plan, whatever the model thinks of it.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from argot_cli.search.guided.features import Indexes
from argot_cli.search.guided.knapsack import Knapsack
from argot_cli.search.guided.margins import Observation
from argot_cli.search.guided.parameters import Parameters
from argot_cli.search.guided.surrogate import Forecast, Surrogate
from argot_cli.search.profile.table import Floats
from argot_cli.search.state import AttackState

_LOGISTIC_SCALE = math.sqrt(3) / math.pi
"""Of the logistic distribution with a variance of 1. It stands for the Gaussian, whose tails are too thin."""


class Plan(NamedTuple):
    improvement: float
    rows: frozenset[int]
    """Of the candidates."""
    load: float
    forecast: Forecast
    column: int
    """The plan's own, in the forecast."""


class Planner:
    """For one text."""

    def __init__(self, state: AttackState, parameters: Parameters, chance: np.random.Generator) -> None:
        self._state, self._parameters, self._chance = state, parameters, chance
        most_cost, most_effort = state.limits
        self.loads: Floats = (state.candidates.cost / most_cost + state.selector.effort / most_effort).astype(
            np.float32
        )
        """For each candidate, the sum of its shares of the limits."""
        self._sent: set[frozenset[int]] = set()
        self._tried = np.zeros(len(state.text) + 1, bool)
        self._flips, self._stalls = 0, 0.0
        self.best_rows: list[int] = []
        self._gap, self._least_load = 0.0, parameters.reach

    def start(self, original: Observation) -> None:
        """Begin, or begin again with another reading of the victim's answers. Only a flip is kept."""
        if not self._state.flips:
            self.best_rows, self._tried[:] = [], False
        self._stalls, self._gap = 0.0, original.margin if original.bound is None and not self._state.flips else 0.0

    def choose(self, surrogate: Surrogate, knapsack: Knapsack) -> Plan | None:
        """None if no plan is worth a query."""
        state, p, rows = self._state, self._parameters, knapsack.rows
        kept, term_gains = rows.searchsorted(self.best_rows).tolist(), surrogate.term_gains()
        bonus = p.optimism * surrogate.edit_stds()
        scores = term_gains.sum(axis=1) + bonus
        scores[kept] += bonus[kept]
        load = 1 if state.flips or self._gap else self._least_load
        best, least = None, p.query_price * math.sqrt(len(state.text)) * (1 + p.stall_cost * self._stalls)
        # A flip is sought by what fits the limits, and then improved by size. A stalled search also ranks the edits
        # the other way, and adds noise to their scores as in Thompson sampling.
        usual, other = (state.sizes, self.loads) if state.flips else (self.loads, state.sizes)
        for attempt, prices in enumerate((usual, other, usual)):
            if best and 2 * attempt > self._stalls:
                break
            if attempt:
                scores += bonus * self._chance.standard_normal(len(rows), np.float32)
            edits, loads = knapsack.fill(scores, prices[rows], term_gains, load, kept)
            if edits and (plan := self._best_start(surrogate, np.array(edits), rows[edits], np.array(loads), least)):
                best, least = plan, plan.improvement
        return best or (None if state.flips else self._sweep(surrogate, knapsack))

    def note(self, plan: Plan, observation: Observation) -> bool:
        """Take the answer for a plan. Returns whether it is the best so far."""
        self._sent.add(plan.rows)
        self._tried[self._state.candidates.start[[*plan.rows]]] = True
        self._stalls += 1
        if len(self._state.flips) > self._flips:
            self._flips, self._stalls, self._gap = len(self._state.flips), 0.0, 0.0
        elif self._flips:
            return False
        elif observation.reached and not self._gap and 1 < plan.load < self._least_load:
            self._least_load, self._stalls = plan.load, 0.0
        elif observation.bound is None and plan.load <= 1 and 0 < observation.margin < (gap := self._gap or math.inf):
            self._stalls, self._gap = self._stalls * observation.margin / gap, observation.margin
        else:
            return False
        self.best_rows, self._tried[:] = sorted(plan.rows), False
        self._tried[self._state.candidates.start[self.best_rows]] = True
        return True

    def _sweep(self, surrogate: Surrogate, knapsack: Knapsack) -> Plan | None:
        """The best plan, with positions that have not been tried since it was found: the model may be wrong there."""
        rows, term_gains = knapsack.rows, surrogate.term_gains()
        untried = np.where(self._tried[self._state.candidates.start[rows]], np.float32(-1), np.float32(1))
        if untried.max() < 0:
            return None
        if self._gap:
            untried[rows.searchsorted(self.best_rows)] = np.inf
        edits, loads = knapsack.fill(untried, self.loads[rows], 0 * term_gains, self._least_load, [])
        if (plan := frozenset(rows[edits].tolist())) in self._sent:
            return None
        return Plan(0.0, plan, loads[-1], surrogate.forecast(np.array(edits), np.zeros(len(edits), np.intp)), 0)

    def _best_start(
        self, surrogate: Surrogate, edits: Indexes, rows: Indexes, loads: NDArray[np.float64], price: float
    ) -> Plan | None:
        """Of the plans that a list of edits starts with. In a long list, only every few edits end a plan."""
        state, p = self._state, self._parameters
        stride = 1 + len(edits) // p.round_length
        ends = np.arange((len(edits) - 1) % stride, len(edits), stride)
        forecast, loads = surrogate.forecast(edits, ends.searchsorted(np.arange(len(edits)))), loads[ends]
        spread = np.sqrt(forecast.variance, dtype=float) * _LOGISTIC_SCALE
        z, gap = -(forecast.margin + state.quality.clearance) / spread, self._gap / spread + 1e-3
        chance = (np.logaddexp(0, z + gap) - np.logaddexp(0, z)) / gap
        saving: NDArray[np.floating]
        if state.flips:
            saving = state.flips[-1].size - state.sizes[rows].cumsum()[ends]
        else:
            # Without a gap the answers say less, so it takes more of them to show that a text holds.
            failure = p.failure_size * len(state.text) * (1 if self._gap else p.reach)
            saving = failure * (self._least_load - loads + (loads <= 1)) / (p.reach + 1)
        improvement = chance * saving
        for column in (-improvement).argsort().tolist():
            if improvement.item(column) < price:
                break
            if (plan := frozenset(rows[: ends[column] + 1].tolist())) not in self._sent:
                return Plan(improvement.item(column), plan, loads.item(column), forecast, column)
        return None

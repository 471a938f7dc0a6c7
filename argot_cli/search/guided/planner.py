"""The rule that chooses each query: the plan with the most expected improvement, if that pays for the query.

    expected improvement = chance * saving,    price = query_price * exp(rate * stalls)

`chance` is that of a flip or, where there is a gap (`progress.py`), the expected share of it that the plan closes.

| the best plan so far   | saving                                                                              |
| ---------------------- | ----------------------------------------------------------------------------------- |
| a flip                 | how much smaller the plan is (`../edit_size.py`), as a share of the text's length   |
| a flip past the limits | the log of how many times lighter the plan is, and 1 more if it is within them      |
| no flip                | 1 for a plan with a load of 1, and more for a lighter one                           |

A stall shows that the model overrates its plans, so it raises the price. The model may also be wrong about where the
verdict rests. So no text is given up before a *sweep* has tried every character, whatever the model thinks of it.
"""

import math
from operator import attrgetter

import numpy as np

from argot_cli.search.features.hashes import UNIT_LENGTH, Floats
from argot_cli.search.guided.knapsack import Knapsack, Packing
from argot_cli.search.guided.parameters import Parameters
from argot_cli.search.guided.progress import Plan, SearchProgress
from argot_cli.search.guided.surrogate import Surrogate
from argot_cli.search.state import AttackState

_LOGISTIC_SCALE = math.sqrt(3) / math.pi
"""Of the logistic distribution with a variance of 1. It stands for the Gaussian, whose tails are too thin."""
_LEAST_GAP = 1e-3
"""Over so small a gap, the expected share that is closed is the chance of a flip."""
_WORTH_OF_A_SWEEP = 0.1
"""Its expected improvement, where no answer has shown the model anything."""
_MOST_PLANS = 24
"""Of one packing. In a longer one, only every few edits end a plan."""


class Planner:
    """For one round."""

    def __init__(
        self,
        state: AttackState,
        progress: SearchProgress,
        surrogate: Surrogate,
        knapsack: Knapsack,
        parameters: Parameters,
    ) -> None:
        self._state, self._progress, self._parameters = state, progress, parameters
        self._surrogate, self._knapsack = surrogate, knapsack

    def choose(self, chance: np.random.Generator) -> Plan | None:
        """None if no plan is worth a query."""
        p, progress, knapsack = self._parameters, self._progress, self._knapsack
        kept, guided = knapsack.rows.searchsorted(progress.rows).tolist(), bool(self._state.flips or progress.gap)
        lost = not (guided or kept) and progress.since_sweep >= p.tries_before_sweep
        if lost and (plan := self._sweep(again=True)):
            return plan
        term_gains = self._surrogate.term_gains()
        gains, bonus = term_gains.sum(axis=1), p.optimism * self._surrogate.edit_stds()
        for ranking in range(p.rankings):
            # If the first ranking gives nothing that pays, random ones follow, as in Thompson sampling.
            scores = gains + bonus * (1 + ranking * chance.standard_normal(len(gains), np.float32) if ranking else 1)
            packings = [knapsack.fill(scores, term_gains, 1 if guided or kept else 1 + progress.stalls, kept)]
            if kept and not guided:
                packings.append(self._parts_of(kept, scores))
            if plan := max(filter(None, map(self._best_start, packings)), key=attrgetter("improvement"), default=None):
                return plan
        if self._state.flips:
            return None
        return self._sweep(again=not (guided or kept) and self._price() < _WORTH_OF_A_SWEEP)

    def _parts_of(self, flip: list[int], scores: Floats) -> Packing:
        """Of a flip past the limits. If its parts keep failing, the edits that they left out most often come first."""
        knapsack, edits = self._knapsack, np.array(flip)
        tries = self._progress.tries[knapsack.first_removed[edits]]
        suspect = (tries == tries.min()) & (self._progress.stalls >= self._parameters.tries_before_sweep)
        return knapsack.unlimited(edits[np.lexsort((-scores[edits] / knapsack.prices[edits], ~suspect))].tolist())

    def _price(self) -> float:
        p, shortness = self._parameters, min(UNIT_LENGTH / len(self._state.text), 1)
        rate = p.stall_cost if self._state.flips else p.impatience * shortness
        return p.query_price * math.exp(rate * self._progress.stalls)

    def _best_start(self, packing: Packing) -> Plan | None:
        """Of the new plans that a packing starts with, if it pays."""
        if not packing.edits:
            return None
        state, progress, overhead = self._state, self._progress, self._parameters.overhead
        edits, stride = np.array(packing.edits), 1 + len(packing.edits) // _MOST_PLANS
        rows, ends = self._knapsack.rows[edits], np.arange((len(edits) - 1) % stride, len(edits), stride)
        forecast = self._surrogate.forecast(edits, ends.searchsorted(np.arange(len(edits))))
        spread = np.sqrt(forecast.variance, dtype=float) * (_LOGISTIC_SCALE * self._surrogate.misfit)
        loads = np.take(packing.loads, ends)
        z, gap = -(forecast.margin + state.quality.clearance) / spread, progress.gap / spread + _LEAST_GAP
        chance = (np.logaddexp(0, z + gap) - np.logaddexp(0, z)) / gap
        if state.flips:
            improvement = chance * (state.flips[-1].size - state.sizes[rows].cumsum()[ends]) / len(state.text)
        elif progress.least_load < math.inf:
            improvement = chance * (np.log(progress.least_load / np.maximum(loads, 1)) + (loads <= 1))
        else:
            improvement = chance * (1 + overhead) / (loads + overhead)
        for column in (-improvement).argsort().tolist():
            if improvement.item(column) < self._price():
                break
            start = slice(ends[column] + 1)
            if (plan := frozenset(rows[start].tolist())) not in progress.sent:
                replaced = self._knapsack.first_removed[edits[start]]
                return Plan(plan, replaced, loads.item(column), forecast, column, improvement.item(column))
        return None

    def _sweep(self, again: bool = False) -> Plan | None:
        """The best plan with an edit for every untried character, whatever the limits.

        Without a gap, all the rest of the text is disguised too, since a flip may need several places at once. `again`
        asks for a sweep although every character has been tried.
        """
        progress, knapsack, rows = self._progress, self._knapsack, self._knapsack.rows
        untried, kept = progress.tries[knapsack.first_removed] == 0, np.isin(rows, progress.rows)
        # Edits that were never sent come first: the victim may know the usual disguises.
        inserts, used = knapsack.first_removed == len(self._state.text), progress.uses[rows] * again
        order = np.lexsort((knapsack.prices, used, inserts, ~untried, ~kept))
        if progress.gap:
            order = order[(untried | kept)[order]]
        chosen = self._state.candidates.without_overlaps(rows[order].tolist())
        plan, edits = frozenset(chosen), rows.searchsorted(chosen)
        if plan in progress.sent or not (again or untried[edits].any()):
            return None
        forecast = self._surrogate.forecast(edits, np.zeros_like(edits))
        return Plan(plan, knapsack.first_removed[edits], knapsack.unlimited(edits.tolist()).loads[-1], forecast, 0, 0.0)

"""A greedy knapsack with two limits: the edit distance, and the effort that a reader will make.

It takes the best edit of each position, in falling order of score over price, so every start of its list is a plan. Two
edits in one word remove that word once: the second loses that gain and waits its turn again (the lazy greedy method).
"""

import math
from heapq import heappop, heappush

import numpy as np

from argot_cli.search.guided.changes import Changes
from argot_cli.search.profile.table import Floats
from argot_cli.search.state import AttackState


class Knapsack:
    """Edits are numbered as in `changes`. A plan's load is the larger of its shares of the two limits."""

    def __init__(self, state: AttackState, changes: Changes, nothing: int) -> None:
        """`nothing` is what stands for no place in `changes.removed`."""
        self._state, self.rows, self._nothing = state, changes.rows, nothing
        _, self._firsts, self._position = np.unique(state.candidates.start[self.rows], True, True)
        self._removed: list[list[int]] = changes.removed.tolist()
        self._costs: list[int] = state.candidates.cost[self.rows].tolist()
        self._least_effort = float(state.selector.effort[self.rows].min())

    def fill(
        self, scores: Floats, prices: Floats, term_gains: Floats, load: float, kept: list[int]
    ) -> tuple[list[int], list[float]]:
        """The edits that fit within a load and within the best flip's distance, each with the load so far.

        `kept` are those of the best plan. Few others may join them, so that the answer shows which one mattered.
        """
        most_new = 1 + math.isqrt(len(kept)) if kept else math.inf
        state, ranks, selection = self._state, -scores / prices, self._state.selector.selection()
        most_cost, most_effort = state.limits
        budget = state.flips[-1].distance if state.flips else most_cost * load
        selection.effort_left = most_effort * load
        wanted = ranks == np.minimum.reduceat(ranks, self._firsts)[self._position]
        wanted[kept], old = True, set(kept)
        (best,) = wanted.nonzero()
        queue = sorted(zip(ranks[best].tolist(), best.tolist(), strict=True))
        edits, loads, gone, cost = list[int](), list[float](), set[int](), 0
        while queue and cost < budget and (selection.effort_left >= self._least_effort or not edits):
            rank, edit = heappop(queue)
            if edits and rank >= 0:
                break
            if most_new < 1 and edit not in old:
                continue
            # A single edit is allowed whatever the limits.
            if cost + self._costs[edit] > budget and (edits or state.flips):
                continue
            removed = self._removed[edit]
            if not gone.isdisjoint(removed):
                lost = sum(
                    gain for place, gain in zip(removed, term_gains[edit].tolist(), strict=False) if place in gone
                )
                if (true_rank := (lost - scores.item(edit)) / prices.item(edit)) > rank + 1e-5:
                    heappush(queue, (true_rank, edit))
                    continue
            if selection.add(self.rows.item(edit)):
                cost += self._costs[edit]
                most_new -= edit not in old
                so_far = max(cost / most_cost, load - selection.effort_left / most_effort)
                loads.append(so_far if edits else min(so_far, 1))
                edits.append(edit)
                gone.update(removed)
                gone.discard(self._nothing)
        return edits, loads

"""A greedy knapsack with two limits: the edit distance, and the effort that a reader will make.

It takes the best edit of each position, in falling order of score over price. Two edits in one word remove that
word once: the second loses that gain and waits its turn again (the lazy greedy method).
"""

import math
from heapq import heappop, heappush
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from argot_cli.language.joined import Indexes
from argot_cli.search.features.changes import Changes
from argot_cli.search.features.hashes import Floats
from argot_cli.search.state import AttackState


class Packing(NamedTuple):
    """Every start of it is a plan."""

    edits: list[int]
    loads: list[float]
    """Of the plan that each edit ends."""


class Knapsack:
    """Edits are numbered as in `changes`. A plan's load is the larger of its shares of the two limits."""

    def __init__(self, state: AttackState, changes: Changes, prices: Floats, nothing: int) -> None:
        """`prices` are those of all candidates. `nothing` is what stands for no place in `changes.removed`."""
        self._state, self.rows, self.prices, self._nothing = state, changes.rows, prices[changes.rows], nothing
        starts = state.candidates.start[self.rows]
        _, self._firsts, self._position = np.unique(starts, return_index=True, return_inverse=True)
        self._removed: list[list[int]] = changes.removed.tolist()
        self.first_removed: Indexes = np.minimum(changes.removed[:, 0], len(state.text))
        """The first character that each edit replaces, or the text's length for one that only inserts."""
        self._costs: list[int] = state.candidates.cost[self.rows].tolist()
        self._least_efforts: list[float] = state.selector.least_effort(self.rows).tolist()

    def unlimited(self, edits: list[int]) -> Packing:
        """These edits, whatever the limits."""
        most_cost, most_effort = self._state.limits
        costs = accumulate(map(self._costs.__getitem__, edits))
        efforts = accumulate(self._state.selector.added_efforts(self.rows[edits].tolist()))
        loads = [max(cost / most_cost, effort / most_effort) for cost, effort in zip(costs, efforts, strict=True)]
        return Packing(edits, loads)

    def fill(self, scores: Floats, term_gains: Floats, load: float, kept: list[int]) -> Packing:
        """The edits that fit within a load and within the best flip's distance.

        `kept` are those of the best plan. Few others may join them, so that the answer shows which one mattered.
        """
        state, ranks, old = self._state, -scores / self.prices, set(kept)
        (most_cost, most_effort), selection = state.limits, state.selector.selection()
        budget = state.flips[-1].distance if state.flips else most_cost * load
        selection.effort_left, most_new = most_effort * load, 1 + math.sqrt(2 * len(kept)) if kept else math.inf
        wanted = ranks == np.minimum.reduceat(ranks, self._firsts)[self._position]
        wanted &= ranks < max(0, ranks.min() + 1e-6)
        wanted[kept] = True
        (best,) = wanted.nonzero()
        queue = sorted(zip(ranks[best].tolist(), best.tolist(), strict=True))
        costs, least_efforts = self._costs, self._least_efforts
        edits, loads, gone, cost = list[int](), list[float](), set[int](), 0
        while queue and cost < budget:
            rank, edit = heappop(queue)
            if edits and rank >= 0:
                break
            # A single edit is allowed whatever the limits.
            if cost + costs[edit] > budget and (edits or state.flips):
                continue
            if edits and least_efforts[edit] > selection.effort_left:
                continue
            removed = self._removed[edit]
            if not gone.isdisjoint(removed):
                gains = zip(removed, term_gains[edit].tolist(), strict=False)
                lost = sum([gain for place, gain in gains if place in gone])
                if (true_rank := (lost - scores.item(edit)) / self.prices.item(edit)) > rank + 1e-5:
                    heappush(queue, (true_rank, edit))
                    continue
            if selection.add(self.rows.item(edit)):
                cost += costs[edit]
                if edit not in old and (most_new := most_new - 1) < 1:
                    queue = sorted(entry for entry in queue if entry[1] in old)
                so_far = max(cost / most_cost, load - selection.effort_left / most_effort)
                loads.append(so_far if edits else min(so_far, 1))
                edits.append(edit)
                gone.update(removed)
                gone.discard(self._nothing)
        return Packing(edits, loads)

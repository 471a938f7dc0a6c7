"""Choosing the moves to send together: a greedy knapsack.

Moves are taken in falling order of score / size, until their gains add up to what is required or the knapsack is full.
A move's size is its edit distance, plus a penalty if a person would not write it (`../edit_size.py`). The knapsack has
two limits: a budget of edit distance, which is called cost, and the effort that a reader will make. A move that would
be unreadable is passed over.

Moves can share indicators, as two edits in one word do, and a shared gain counts once. So when such a move comes up,
the shared gain is taken off its score and it goes back into the queue. This is the lazy greedy algorithm.
"""

import math
from collections.abc import Iterator
from heapq import heapify, heappop, heappush
from typing import NamedTuple

import numpy as np

from argot_cli.constraints.selector import Selection
from argot_cli.search.guided.moves import NO_POSITION, MoveSet
from argot_cli.search.profile.table import Floats
from argot_cli.search.state import AttackState

_FIRST_CHUNK = 40
_REPLACEMENTS = 8
_REJECTIONS_PER_POSITION = 4
"""After so many unreadable edits at one position, its other edits are not tried."""

_RankedMove = tuple[float, int]
"""A move's rank, which is -score / size, and its number. The lowest is the best."""


class Plan(NamedTuple):
    """A set of moves that is sent as one query."""

    moves: frozenset[int]
    """With a group come its edits."""
    indicators: set[int]
    rows: list[int]
    """Of the candidates, in order."""
    cost: int


class PlanRequest(NamedTuple):
    required_gain: float
    """The plan is complete once it should lower the margin by this much."""
    budget: int
    """The most edit distance."""
    current_moves: frozenset[int]
    new_budget: float
    """How much of the budget may go to other moves. With few of them, the answer shows which one mattered."""
    by_limits: bool = False
    """Whether a move is ranked by the share of the two limits that it takes, and not by its size."""
    any_effort: bool = False
    """Whether to ignore the limit on a reader's effort. The plan counts as a flip only if it is still readable."""


class MoveScores(NamedTuple):
    score: Floats
    """By which each move is chosen."""
    mean: Floats
    """Of each move's gain."""
    std: Floats
    ucb_weight: float
    """A move counts as mean + ucb_weight * std towards the required gain."""
    indicator_gain: Floats


class _PartialPlan:
    """A plan while it is being filled."""

    def __init__(self, moves: MoveSet, selection: Selection, request: PlanRequest) -> None:
        self._moves, self.selection, self._current_moves = moves, selection, request.current_moves
        self.chosen: list[int] = []
        self.indicators: set[int] = set()
        self.closed_positions: set[int] = set()
        self._rejected_positions: list[int] = []
        self.cost, self.new_budget = 0, request.new_budget

    def add(self, move: int) -> bool:
        """Take those of a move's edits that stay readable. Returns whether the move is now part of the plan."""
        by_number, before, is_current = self._moves.by_number, self.cost, move in self._current_moves
        edits, _, _, _, position = by_number[move]
        for edit, row in edits:
            if self.selection.add(row):
                _, indicators, cost, _, place = by_number[edit]
                self.chosen.append(edit)
                self.indicators |= indicators
                self.closed_positions.add(place)
                self.cost += cost
        if position == NO_POSITION and (self.cost > before or is_current) and self.chosen:
            self.chosen.append(move)
            self.indicators.add(self._moves.group_indicator[move])
        elif self.cost == before:
            self._rejected_positions.append(position)
            if self._rejected_positions.count(position) == _REJECTIONS_PER_POSITION and position != NO_POSITION:
                self.closed_positions.add(position)
            return False
        if not is_current:
            self.new_budget = self.new_budget - self.cost + before
        return True


class Planner:
    def __init__(self, state: AttackState, moves: MoveSet) -> None:
        self._state, self._moves = state, moves
        share = moves.cost / max(state.max_distance, 1) + moves.effort / state.selector.selection().effort_left
        self._share_of_limits: Floats = share.astype(np.float32)
        self._least_effort = float(moves.effort.min())

    def plan(self, scores: MoveScores, request: PlanRequest) -> Plan:
        required_gain, budget, current_moves, _, by_limits, any_effort = request
        size = self._share_of_limits if by_limits else self._moves.size
        score, mean, std, ucb_weight, indicator_gain = scores
        plan = _PartialPlan(self._moves, self._state.selector.selection(), request)
        if any_effort:
            plan.selection.effort_left = math.inf
        by_number, chosen, selection = self._moves.by_number, plan.chosen, plan.selection
        queue: list[_RankedMove] = []
        for rank, move in self._best_first(-score / size, current_moves, queue, plan):
            if rank >= 0 and chosen:
                break
            edits, indicators, cost, effort, position = by_number[move]
            if position in plan.closed_positions or (plan.new_budget <= 0 and move not in current_moves):
                continue
            # A single edit is allowed whatever the limits, but it cannot beat a flip that is within them.
            alone = not chosen and len(edits) == 1
            if plan.cost + cost > budget and (not alone or self._state.flips):
                continue
            if effort > selection.effort_left and not alone:
                continue
            shared_gain = 0.0
            if not plan.indicators.isdisjoint(indicators):
                shared_gain = sum(map(indicator_gain.item, plan.indicators & indicators))
                if (true_rank := (shared_gain - score.item(move)) / size.item(move)) > rank + 1e-6:
                    heappush(queue, (true_rank, move))
                    continue
            if plan.add(move):
                required_gain -= mean.item(move) + ucb_weight * std.item(move) - shared_gain
                if required_gain <= 0 or plan.cost >= budget or selection.effort_left < self._least_effort:
                    break
        return Plan(frozenset(chosen), plan.indicators, selection.rows, plan.cost)

    def plan_of(self, edits: list[int]) -> Plan:
        """Of just these single edits, which must not overlap."""
        moves = [self._moves.by_number[edit] for edit in edits]
        indicators = {indicator for move in moves for indicator in move.indicators}
        rows = sorted(self._moves.rows[edits].tolist())
        return Plan(frozenset(edits), indicators, rows, sum(move.cost for move in moves))

    def replacements(self, plan: Plan, edit: int, gain: Floats) -> Iterator[tuple[Plan, float]]:
        """A few readable plans that have a smaller edit in place of one of this plan's, each with the size it saves.

        The new edits are those that save most, after paying for any gain that they lack at the old edit's rate.
        """
        moves, selector, singles = self._moves, self._state.selector, slice(len(self._moves.rows))
        others = moves.edits_among(plan.moves - {edit})
        rows = sorted(moves.rows[others].tolist())
        saved = moves.size[edit] - moves.size[singles]
        lacking = np.maximum(gain[edit] - gain[singles], 0) * moves.size[edit] / (abs(gain[edit]) + 1e-6)
        (smaller,) = ((saved > 0) & (moves.cost[singles] <= moves.cost[edit])).nonzero()
        for new in smaller[(lacking - saved)[smaller].argsort()[:_REPLACEMENTS]].tolist():
            row = moves.rows.item(new)
            fits = selector.place_for(rows, row) is not None
            if fits and selector.readability([*rows, row]) >= selector.min_readability:
                yield self.plan_of([*others, new]), saved.item(new)

    def easier(self, plan: Plan, edit: int, gain: Floats) -> Iterator[Plan]:
        """Plans with an edit that takes less effort in the same place as one of this plan's, the likeliest first."""
        moves, others = self._moves, self._moves.edits_among(plan.moves - {edit})
        rows = sorted(moves.rows[others].tolist())
        (easier,) = ((moves.position == moves.position[edit]) & (moves.effort < moves.effort[edit])).nonzero()
        for new in easier[(-moves.per_effort(gain)[easier]).argsort()].tolist():
            if self._state.selector.place_for(rows, moves.rows.item(new)) is not None:
                yield self.plan_of([*others, new])

    def _best_first(
        self, ranks: Floats, current_moves: frozenset[int], queue: list[_RankedMove], plan: _PartialPlan
    ) -> Iterator[_RankedMove]:
        """Merge the new moves, while the plan has room for any, with a heap of the current moves and requeued ones."""
        queue += [(ranks.item(move), move) for move in current_moves]
        heapify(queue)
        order, done, closed_positions = ranks.argsort(), 0, plan.closed_positions
        # Most plans are complete after a few moves, so the arrays become lists only chunk by chunk.
        while done < len(order) and plan.new_budget > 0:
            chunk = order[done : 3 * done + _FIRST_CHUNK]
            done += len(chunk)
            if plan.chosen:
                chunk = chunk[self._moves.effort[chunk] <= plan.selection.effort_left]
            for move, position in zip(chunk.tolist(), self._moves.position[chunk].tolist(), strict=True):
                if position in closed_positions or move in current_moves:
                    continue
                new = ranks.item(move), move
                while queue and queue[0] < new:
                    yield heappop(queue)
                if plan.new_budget <= 0:
                    break
                yield new
        while queue:
            yield heappop(queue)

"""The moves that a plan is made of: single edits, and groups that edit every occurrence of a character or word.

Groups are needed because a max-pooling victim, or a keyword list, does not react until the last occurrence is gone.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from argot_cli.constraints.candidates import CandidateSet
from argot_cli.search.guided.features import Indexes
from argot_cli.search.guided.indicators import FIRST_REMOVED, Indicators
from argot_cli.search.guided.spans import concatenated_ranges
from argot_cli.search.profile.table import Floats
from argot_cli.search.state import AttackState

_CHARACTERS_PER_GROUP = 25
NO_POSITION = -1
_NO_EDIT = -1


class SearchMove(NamedTuple):
    edits: list[tuple[int, int]]
    """For each edit, its number as a move and its row of the candidates."""
    indicators: set[int]
    cost: int
    """The edit distance."""
    effort: float
    """The effort of reading it."""
    position: int
    """Where it starts in the text. A group has NO_POSITION."""


class _LazyMoves(dict[int, SearchMove]):
    """Builds an edit's move when it is first needed: a search looks closely at few of the edits."""

    def __init__(self, candidates: CandidateSet, indicators: Indicators, effort: Floats) -> None:
        self._candidates, self._indicators, self._effort = candidates, indicators, effort

    def __missing__(self, edit: int) -> SearchMove:
        row, bound = self._indicators.rows.item(edit), self._indicators.edit_bounds.item
        indicators = set(self._indicators.of_edits[bound(edit) : bound(edit + 1)].tolist())
        cost, position = self._candidates.cost.item(row), self._candidates.start.item(row)
        move = self[edit] = SearchMove([(edit, row)], indicators, cost, self._effort.item(edit), position)
        return move


class MoveSet:
    """All the moves for one text, numbered with the single edits first. The arrays have an entry for each move."""

    def __init__(self, state: AttackState, indicators: Indicators) -> None:
        candidates, self._indicators, self.rows = state.candidates, indicators, indicators.rows
        self._selector = state.selector
        self.effort: Floats = state.selector.effort[indicators.rows]
        self.by_number: dict[int, SearchMove] = _LazyMoves(candidates, indicators, self.effort)
        self.position: Indexes = candidates.start[indicators.rows]
        self.cost: Indexes = candidates.cost[indicators.rows]
        self.size: Floats = state.sizes[indicators.rows]
        """The cost, and more for an edit that a person would not write (`../edit_size.py`)."""
        self.group_indicator: dict[int, int] = {}
        """For each group, the indicator that all the occurrences are removed."""
        self._of_moves, self._bounds = indicators.of_edits, indicators.edit_bounds

    def edits_among(self, moves: Iterable[int]) -> list[int]:
        return [move for move in moves if move not in self.group_indicator]

    def total(self, of_indicators: Floats) -> Floats:
        """For each move, the sum of a value over its indicators."""
        return np.add.reduceat(of_indicators.take(self._of_moves), self._bounds[:-1])

    def per_effort(self, gain: Floats) -> Floats:
        """An edit that the user wrote takes no effort, and so comes out far ahead or far behind."""
        return (gain / np.maximum(self.effort, 1e-6)).astype(np.float32)

    def add_groups(self, gain: Floats, least_gain: float) -> None:
        """For the repeated characters and words whose removal gains most, group the best edit of each occurrence."""
        text, repeated = self._indicators.text, self._indicators.repeated
        first = len(gain) - len(repeated)
        promising = (-gain[first:]).argsort()[: 1 + text.length // _CHARACTERS_PER_GROUP]
        promising = promising[gain[first + promising] > least_gain]
        if not len(promising):
            return
        worst_first = (self.total(gain) / self.size).argsort()
        sizes = np.diff(self._bounds)[worst_first]
        best_edit = np.full(len(gain), _NO_EDIT)
        best_edit[self._of_moves[concatenated_ranges(self._bounds[worst_first], sizes)]] = worst_first.repeat(sizes)
        best_edit = best_edit[FIRST_REMOVED : FIRST_REMOVED + len(text.hashes)]
        groups: list[SearchMove] = []
        for number in promising.tolist():
            edits = [edit for edit in best_edit[text.hashes == repeated[number]].tolist() if edit != _NO_EDIT]
            if len(edits) > 1:
                parts = [self.by_number[edit] for edit in dict.fromkeys(edits)]
                indicators = {first + number}.union(*(part.indicators for part in parts))
                cost = sum(part.cost for part in parts)
                effort = self._selector.total_effort(part.edits[0][1] for part in parts)
                group = SearchMove([part.edits[0] for part in parts], indicators, cost, effort, NO_POSITION)
                move = len(self.cost) + len(groups)
                self.by_number[move], self.group_indicator[move] = group, first + number
                groups.append(group)
        if groups:
            self._of_moves = np.concatenate((self._of_moves, *(list(group.indicators) for group in groups)))
            ends = self._bounds[-1] + np.cumsum([len(group.indicators) for group in groups])
            self._bounds = np.concatenate((self._bounds, ends))
            self.cost = np.concatenate((self.cost, [group.cost for group in groups]))
            group_sizes = [sum(self.size[edit] for edit, _ in group.edits) for group in groups]
            self.size = np.concatenate((self.size, group_sizes), dtype=np.float32)
            self.effort = np.concatenate((self.effort, [group.effort for group in groups]), dtype=np.float32)
            self.position = np.concatenate((self.position, [NO_POSITION] * len(groups)))

"""The one rule for which edits can be made together. The searches, --variants and adversarial training all use it."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from argot_cli.constraints.candidates import CandidateSet
from argot_cli.constraints.readability import combined

_ROUNDING = 1e-5

LearnedEdits = dict[tuple[str, str], float]
"""The originals and substitutes that a reader has already worked out, each with the most effort that it took."""


class EditSelector:
    """A set of edits is allowed if none overlap, and each cluster and the whole text reach `min_readability`."""

    def __init__(self, candidates: CandidateSet, text: str, min_readability: float, as_typos: bool = False) -> None:
        self._weight = combined.AS_TYPOS if as_typos else combined.AS_A_DISGUISE
        self.candidates, self.min_readability = candidates, min_readability
        self.effort = combined.efforts(candidates)
        """For each candidate."""
        self._starts, self._ends = candidates.start.data, candidates.end.data
        self._readable: dict[tuple[int, ...], bool] = {}
        self._text, self._repeat_saving = text, 1 - combined.repeat_share()

    def readability(self, rows: Collection[int]) -> float:
        """Of edits that do not overlap: the lower of the whole text's and the least readable cluster's."""
        ordered = sorted(rows)
        effort = self.total_effort(rows) if len(rows) > 1 else 0.0
        least = combined.text_readability(effort, len(self._text), self._weight)
        first = 0
        for after, row in enumerate(ordered, 1):
            if after == len(ordered) or self._starts[ordered[after]] - self._ends[row] > combined.CLUSTER_GAP:
                least = min(least, combined.cluster_readability(self.candidates, ordered[first:after], self._text))
                first = after
        return least

    def total_effort(self, rows: Iterable[int]) -> float:
        return sum(self.added_efforts(rows))

    def added_efforts(self, rows: Iterable[int]) -> Iterator[float]:
        """What each adds to those before it."""
        learned: LearnedEdits = {}
        for row in rows:
            yield self.added_effort(row, learned)
            self.learn(row, learned)

    def added_effort(self, row: int, learned: LearnedEdits) -> float:
        """Of several edits that are the same, only the hardest takes its whole effort."""
        effort: float = self.effort.item(row)
        return effort - self._repeat_saving * min(effort, learned.get(self._spelling(row), 0.0))

    def least_effort(self, rows: NDArray[np.intp]) -> NDArray[np.float32]:
        """What each takes if the reader has already met the same edit."""
        return self.effort[rows] * np.float32(1 - self._repeat_saving)

    def learn(self, row: int, learned: LearnedEdits) -> None:
        spelling = self._spelling(row)
        learned[spelling] = max(learned.get(spelling, 0.0), self.effort.item(row))

    def _spelling(self, row: int) -> tuple[str, str]:
        return self._text[self._starts[row] : self._ends[row]], self.candidates.to[row]

    def selection(self, length: int | None = None) -> Selection:
        """Where several texts are joined, give the length of the one to select for."""
        return Selection(
            self, combined.most_effort(self.min_readability, length or len(self._text), self._weight) - _ROUNDING
        )

    def place_for(self, rows: list[int], row: int) -> int | None:
        """Where a row goes among those in order, or None if it overlaps one or makes its cluster unreadable."""
        starts, ends, place = self._starts, self._ends, bisect_left(rows, row)
        first, after, start, end = place, place, starts[row], ends[row]
        if (place and ends[rows[place - 1]] > start) or (place < len(rows) and starts[rows[place]] < end):
            return None
        while first and start - ends[rows[first - 1]] <= combined.CLUSTER_GAP:
            first -= 1
            start = starts[rows[first]]
        while after < len(rows) and starts[rows[after]] - end <= combined.CLUSTER_GAP:
            end = ends[rows[after]]
            after += 1
        if first < after:
            cluster = (*rows[first:place], row, *rows[place:after])
            if (readable := self._readable.get(cluster)) is None:
                readability = combined.cluster_readability(self.candidates, cluster, self._text)
                readable = self._readable[cluster] = readability >= self.min_readability
            if not readable:
                return None
        return place


class Selection:
    """An allowed set of edits that grows one edit at a time."""

    def __init__(self, selector: EditSelector, most_effort: float) -> None:
        self._selector = selector
        self.rows: list[int] = []
        """Of the candidates, in order."""
        self.effort_left = most_effort
        self._learned: LearnedEdits = {}

    def add(self, row: int) -> bool:
        """Take a candidate if the set stays allowed with it."""
        effort = self._selector.added_effort(row, self._learned)
        if (self.rows and effort > self.effort_left) or (place := self._selector.place_for(self.rows, row)) is None:
            return False
        self.rows.insert(place, row)
        self.effort_left -= effort
        self._selector.learn(row, self._learned)
        return True

"""Candidates: the proposed edits that the constraints allow."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from argot_cli.constraints.readability.model import Judgements
from argot_cli.language.edits import Edit

EFFORT_WEIGHT = 6.0


@dataclass(frozen=True, slots=True)
class CandidateSet:
    """Parallel columns with one row a candidate, ordered by `start`, so that a search can weigh all at once.

    A candidate replaces any span of the text. It covers only what it changes, but a synonym covers its whole word.
    """

    start: NDArray[np.intp]
    end: NDArray[np.intp]
    to: Sequence[str]
    kind: Sequence[str]
    first: NDArray[np.intp]
    """The code point of the first character that the edit brings in."""
    last: NDArray[np.intp]
    """The code point of the last one."""
    cost: NDArray[np.intp]
    """The Levenshtein distance of the edit alone."""
    similarity: NDArray[np.float32]
    readability: NDArray[np.float32]
    """How surely a reader takes the original meaning, when nothing near it is edited."""
    trusted: NDArray[np.bool_]
    """Whether the user wrote this candidate, so that the reader model does not judge it."""
    judged: Judgements

    def __len__(self) -> int:
        return len(self.start)

    @property
    def preference(self) -> NDArray[np.float32]:
        """Of two edits that work, the one with more of this is taken: people write it, and it is easy to read."""
        preference: NDArray[np.float32] = self.judged.naturalness - EFFORT_WEIGHT * self.judged.effort
        return preference

    def edit(self, row: int) -> Edit:
        return Edit(self.start.item(row), self.end.item(row), self.to[row], self.kind[row])

    def without_overlaps(self, rows: Iterable[int]) -> list[int]:
        """Each row that overlaps none of those taken before it, readable together or not."""
        taken, covered = [], set[int]()
        for row in rows:
            if covered.isdisjoint(span := range(self.start.item(row), self.end.item(row))):
                covered.update(span)
                taken.append(row)
        return taken

    def between(self, start: int, end: int) -> CandidateSet:
        """The candidates of one of the texts that were judged together, with offsets that count from its start."""
        first, after = self.start.searchsorted((start, end)).tolist()
        # Indexes make copies. A slice would keep the other texts' arrays in memory while this one is searched.
        rows = np.arange(first, after)
        edits = self.start[rows] - start, self.end[rows] - start, self.to[first:after], self.kind[first:after]
        scores = self.similarity[rows], self.readability[rows], self.trusted[rows]
        judged = Judgements(*(column[rows] for column in self.judged))
        return CandidateSet(*edits, self.first[rows], self.last[rows], self.cost[rows], *scores, judged)

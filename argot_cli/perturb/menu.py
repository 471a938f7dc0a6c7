"""Every edit on offer for one text."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from argot_cli.perturb.lexicon import is_known_pair
from argot_cli.perturb.reader import Odds
from argot_cli.text.edits import Edit

NEAR = 1
"""Edits with more than this many characters between them do not disturb each other."""
NEAR_SHARE = 0.1
"""How much of a touching neighbour's harm is done by one that is only near."""
CROWDING = 0.15
"""The log-odds that a touching edit costs, however well the rest of the context holds."""
FALSE_WORD = 1.0
"""The log-odds that two touching edits lose if they spell a word between them."""


@dataclass(frozen=True, slots=True)
class Menu:
    """Parallel columns, one row an edit, ordered by `start`, so that a search can weigh all of them at once.

    An edit lies inside one word and covers only what it changes; a synonym covers its whole word.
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
    odds: Odds
    vouched: NDArray[np.bool_]
    """Whether the user wrote this candidate, so that the reader model has no say."""

    def __len__(self) -> int:
        return len(self.start)

    def edit(self, row: int) -> Edit:
        return Edit(self.start.item(row), self.end.item(row), self.to[row], self.kind[row])

    def readability_of(self, rows: Iterable[int]) -> float:
        """That of the least readable of some edits that do not overlap, now that they spoil each other's context."""
        rows = sorted(rows)
        start, end = self.start.item, self.end.item
        losses = [0.0] * len(rows)
        for place in range(1, len(rows)):
            left, right = rows[place - 1], rows[place]
            gap = start(right) - end(left)
            if gap <= NEAR:
                share = NEAR_SHARE if gap else 1
                spelled = not gap and is_known_pair(self.to[left][-1], self.to[right][0])
                both = CROWDING + FALSE_WORD * spelled
                losses[place - 1] += share * (both + self.odds.right_loss.item(left))
                losses[place] += share * (both + self.odds.left_loss.item(right))
        return min(map(self._readability_after, rows, losses), default=1.0)

    def _readability_after(self, row: int, loss: float) -> float:
        if not loss or self.vouched[row]:
            return self.readability.item(row)
        return 1 / (1 + math.exp(loss - self.odds.alone.item(row)))

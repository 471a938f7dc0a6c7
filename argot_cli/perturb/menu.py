"""Every edit on offer for one text."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from argot_cli.perturb.lexicon import is_known_pair
from argot_cli.perturb.reader import Odds
from argot_cli.text.edits import Edit

NEAR = 1
"""Edits with at most this many characters between them are in one crowd. Crowds do not disturb each other."""
NEAR_SHARE = 0.1
"""How much of a touching neighbour's harm is done by one that is only near."""
CROWDING = 0.15
"""The log-odds that a touching edit costs, however well the rest of the context holds."""
FALSE_WORD = 1.0
"""The log-odds that two touching edits lose if they spell a word between them."""
CARRIED = (0.85, 0.65)
"""The share of a reader's doubt that is still with them at the next edit, by the characters between the two."""
STRAIN = 0.045
"""The effort that is carried besides from an edit that has to be worked out, however surely it can be."""
STRAIN_OF_DOUBT = 5
"""An edit that is plainer than any homophone strains less: this many times its doubt."""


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

    def within(self, start: int, end: int) -> "Menu":
        """The menu of a stretch of the text, with offsets that count from its start."""
        rows = slice(*self.start.searchsorted((start, end)))
        places = self.start[rows] - start, self.end[rows] - start
        edits = self.to[rows], self.kind[rows], self.first[rows], self.last[rows], self.cost[rows]
        odds = Odds(*(column[rows] for column in self.odds))
        return Menu(*places, *edits, self.similarity[rows], self.readability[rows], odds, self.vouched[rows])

    def readability_of(self, rows: Iterable[int]) -> float:
        """That of the least readable of some edits that do not overlap, now that they spoil each other's context."""
        start, end = self.start.item, self.end.item
        crowds: list[list[int]] = []
        for row in sorted(rows):
            if crowds and start(row) - end(crowds[-1][-1]) <= NEAR:
                crowds[-1].append(row)
            else:
                crowds.append([row])
        return min(map(self._readability_in_crowd, crowds), default=1.0)

    def _readability_in_crowd(self, rows: Sequence[int]) -> float:
        """Each edit loses context to its neighbours, and the doubts about all the others add to its own."""
        if len(rows) == 1:
            return self.readability.item(rows[0])
        alone, left_loss, right_loss = self.odds
        against = [-alone.item(row) for row in rows]
        carried = []
        for place, (left, right) in enumerate(pairwise(rows)):
            gap = self.start.item(right) - self.end.item(left)
            share = NEAR_SHARE if gap else 1
            both = CROWDING + FALSE_WORD * (not gap and is_known_pair(self.to[left][-1], self.to[right][0]))
            against[place] += share * (both + right_loss.item(left))
            against[place + 1] += share * (both + left_loss.item(right))
            carried.append(CARRIED[gap])
        vouched = list(map(self.vouched.item, rows))
        own = [0.0 if trusted else math.exp(odds) for trusted, odds in zip(vouched, against, strict=True)]
        burdens = [doubt + min(STRAIN, STRAIN_OF_DOUBT * doubt) for doubt in own]
        from_left, from_right = _carry(burdens, carried), _carry(burdens[::-1], carried[::-1])[::-1]
        return min(
            self.readability.item(row) if trusted else 1 / (1 + doubt + before + after)
            for row, trusted, doubt, before, after in zip(rows, vouched, own, from_left, from_right, strict=True)
        )


def _carry(doubts: Sequence[float], shares: Sequence[float]) -> list[float]:
    """What reaches each edit of the doubts before it."""
    reached = [0.0]
    for doubt, share in zip(doubts, shares, strict=False):
        reached.append((reached[-1] + doubt) * share)
    return reached

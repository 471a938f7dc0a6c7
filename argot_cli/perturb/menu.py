"""Every edit on offer for one text."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from argot_cli.text.edits import Edit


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

    def __len__(self) -> int:
        return len(self.start)

    def edit(self, row: int) -> Edit:
        return Edit(int(self.start[row]), int(self.end[row]), self.to[row], self.kind[row])

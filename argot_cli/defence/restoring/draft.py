"""A batch of texts, laid end to end, while it is being restored."""

from collections.abc import Iterable, Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from argot_cli.perturb.ngrams import LONGEST_WORD, REACH, Ids, Ngrams, code_points
from argot_cli.perturb.script import is_traditional, to_traditional
from argot_cli.text.edits import Edit

GAP = "\n" * (REACH + LONGEST_WORD)
"""Wide enough that nothing in one text bears on another."""


class Draft:
    """Parallel columns, one row a place. What has been restored is closed, so edits never overlap."""

    def __init__(self, texts: Sequence[str], ngrams: Ngrams) -> None:
        self._ngrams = ngrams
        self.edits: list[list[Edit]] = [[] for _ in texts]
        self.traditional = [is_traditional(text) for text in texts]
        self.lengths = np.array([len(text) for text in texts])
        self.starts = list(accumulate((len(text) + len(GAP) for text in texts), initial=len(GAP)))[:-1]
        self.text = GAP + GAP.join(texts) + GAP
        self.ids = ngrams.encode(self.text)
        sizes = self.lengths + len(GAP)
        sizes[0] += len(GAP)
        self.owner = np.arange(len(texts)).repeat(sizes)
        self.offset = np.arange(len(self.text)) - np.array(self.starts).repeat(sizes)
        """Each open place's offset in its own text."""
        self.open = (self.offset >= 0) & (self.offset < self.lengths[self.owner])
        self.fresh = self.open.copy()
        """Whether a place's surroundings have changed since it was last looked at."""

    @property
    def points(self) -> NDArray[np.uint32]:
        return code_points(self.text)

    def close(self, start: int, end: int) -> None:
        self.open[start:end] = False

    def editable(self, start: Ids, end: Ids) -> NDArray[np.bool_]:
        """Whether each span is open throughout, and was one piece in its own text."""
        closed = np.concatenate(([0], np.cumsum(~self.open)))
        whole = self.offset[end - 1] - self.offset[start] == end - 1 - start
        editable: NDArray[np.bool_] = whole & (closed[start] == closed[end])
        return editable

    def apply(self, changes: Iterable[Edit]) -> None:
        """Make changes that do not overlap. Their offsets count places, and what they bring in is simplified."""
        copies = np.ones(len(self.text), np.intp)
        touched = np.zeros(len(self.text), np.bool_)
        pieces, done = [], 0
        for start, end, to, kind in sorted(changes):
            owner, offset = self.owner[start], int(self.offset[start])
            written = to_traditional(to) if self.traditional[owner] else to
            self.edits[owner].append(Edit(offset, offset + end - start, written, kind))
            pieces += (self.text[done:start], written)
            done = end
            copies[start:end] = 0
            copies[start] = len(written)
            self.open[start:end] = False
            touched[start - REACH : end + REACH] = True
        self.text = "".join(pieces) + self.text[done:]
        self.ids = self._ngrams.encode(self.text)
        self.owner, self.offset, self.open = (column.repeat(copies) for column in (self.owner, self.offset, self.open))
        self.fresh = touched.repeat(copies) & self.open

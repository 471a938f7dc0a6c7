"""Applying the constraints to proposals. Several texts are joined for it, since NumPy is slow on short ones."""

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from argot_cli.constraints.candidates import CandidateSet
from argot_cli.constraints.protection import Protection
from argot_cli.constraints.readability.combined import edit_readability
from argot_cli.constraints.readability.model import Judgements, ReaderModel
from argot_cli.constraints.restrictions import Restrictions
from argot_cli.constraints.selector import EditSelector
from argot_cli.language.edits import Edit
from argot_cli.language.joined import Indexes, JoinedTexts
from argot_cli.transformations.kinds import LEARNED
from argot_cli.transformations.proposals import KIND_NUMBERS, Proposals

_USUAL_EFFORT = 0.25
_SAME_SIMILARITY = 0.0015


class SelectedEdits(NamedTuple):
    text: int
    """Its number."""
    cost: int
    edits: list[Edit]
    """With the text's own offsets."""
    full: bool
    """Whether the text could hardly take another edit and stay readable."""


class Passage(JoinedTexts):
    def __init__(
        self, texts: Sequence[Sequence[str]], reader: ReaderModel, protection: Protection, min_readability: float
    ) -> None:
        super().__init__(texts)
        self._min_readability = min_readability
        self.restrictions = Restrictions(self, protection)
        self._context = reader.read(self)

    def judge(self, proposals: Proposals) -> tuple[CandidateSet, Indexes]:
        """The proposals that are readable and touch nothing protected, and their indexes. They are ordered by start."""
        start, rows, to, kind = proposals
        judged = self._context.judge(proposals)
        readability = edit_readability(judged)
        similarity = (rows["likeness"] * readability).round(3)
        keep = readability.astype(float) >= self._min_readability
        # A record's own candidate is trusted, unless it is exactly what argot-perturb wrote.
        named = ~np.isnan(rows["claimed"])
        trusted = named & ((abs(rows["claimed"] - similarity) > _SAME_SIMILARITY) | (rows["likeness"] == 0))
        if trusted.any():
            similarity[trusted] = rows["claimed"][trusted]
            just_enough = np.nextafter(np.float32(self._min_readability), np.float32(1))
            readability[trusted] = np.maximum(readability[trusted], just_enough)
        keep = (keep | named) & self.restrictions.allow(proposals, named)
        keep[_also_learned(proposals, keep)] = False
        end = start + rows["width"]
        kept, flags = np.flatnonzero(keep), keep.tolist()
        edits = start[kept], end[kept], list(compress(to, flags)), list(compress(kind, flags))
        first, last, cost = (rows[column][kept].astype(np.intp) for column in ("first", "last", "cost"))
        scores = similarity[kept], readability[kept], trusted[kept]
        return CandidateSet(*edits, first, last, cost, *scores, Judgements(*(part[kept] for part in judged))), kept

    def select(self, proposals: Proposals, budgets: Indexes, by_preference: bool = False) -> Iterator[SelectedEdits]:
        """A greedy selection for each text that gets one.

        Each text's proposals are tried in their order, or else those first that people prefer. One is
        taken if the constraints allow it, and it is the first or fits the text's budget of changed characters.
        """
        order = proposals.start.argsort(kind="stable")
        candidates, kept = self.judge(proposals.take(order))
        owners = self.text_at(candidates.start)
        best_first = np.lexsort((-candidates.preference if by_preference else order[kept], owners)).tolist()
        costs = candidates.cost.tolist()
        readable = (candidates.readability.astype(float) >= self._min_readability).tolist()
        starts, ends = ((column - self.starts[owners]).data for column in (candidates.start, candidates.end))
        bounds = candidates.start.searchsorted(np.append(self.starts, len(self.joined))).tolist()
        selector = EditSelector(candidates, self.joined, self._min_readability)
        for number in np.flatnonzero(np.diff(bounds)).tolist():
            selection, budget, spent = selector.selection(len(self.texts[number])), budgets.item(number), 0
            for row in best_first[bounds[number] : bounds[number + 1]]:
                if readable[row] and (not spent or spent + costs[row] <= budget) and selection.add(row):
                    spent += costs[row]
                    if spent >= budget:
                        break
            if spent:
                own = [Edit(starts[row], ends[row], candidates.to[row], candidates.kind[row]) for row in selection.rows]
                yield SelectedEdits(number, spent, own, selection.effort_left < _USUAL_EFFORT)


def _also_learned(proposals: Proposals, keep: NDArray[np.bool_]) -> list[int]:
    """The rows in which another kind makes the same edit as a learned one that is kept."""
    start, rows, to, _ = proposals
    is_learned = rows["kind"] == KIND_NUMBERS[LEARNED]
    if not is_learned.any():
        return []

    def edit(row: int) -> tuple[int, int, str]:
        return start.item(row), rows["width"].item(row), to[row]

    learned = np.flatnonzero(keep & is_learned)
    openings = start << 21 | rows["first"]
    similar = np.flatnonzero(keep & ~is_learned & np.isin(openings, openings[learned]))
    edits = set(map(edit, learned.tolist()))
    return [row for row in similar.tolist() if edit(row) in edits]

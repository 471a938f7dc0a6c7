"""The candidates that a record names, which take the place of the transformations' own."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from argot_cli.transformations.kinds import CUSTOM
from argot_cli.transformations.proposals import KIND_NUMBERS, EditType, Proposals, pack


class NamedEdit(NamedTuple):
    """A candidate that a record names. One of a word's candidates replaces the whole word."""

    start: int
    end: int
    text: str
    kind: str
    similarity: float


def with_named_edits(
    words: Sequence[str], proposals: Proposals, by_word: Mapping[int, list[NamedEdit]], spans: list[NamedEdit] | None
) -> Proposals:
    """A word whose candidates the record names gets just those, and no span that it does not name may touch it.

    A named edit that is among the proposals keeps what the reader model needs to judge it.
    """
    text, bounds = "".join(words), [0, *accumulate(map(len, words))]
    named = chain(*by_word.values(), spans or ())
    claims = {edit[:-1]: edit.similarity for edit in named if edit.text != text[edit.start : edit.end]}

    starts, ends = proposals.start, proposals.start + proposals.rows["width"]
    first, last = np.searchsorted(bounds, (starts, ends - 1), "right") - 1
    named_before = np.searchsorted(sorted(by_word), np.arange(len(bounds)))
    replaced = (named_before[last + 1] > named_before[first]) | ((first < last) & (spans is not None))

    rows = proposals.rows.copy()
    claimed = rows["claimed"]
    columns = zip(
        *(column.tolist() for column in (starts, ends, first, last)), proposals.to, proposals.kind, strict=True
    )
    for row, (start, end, word, last_word, to, kind) in enumerate(columns if claims else ()):
        if word == last_word:
            start, end, to = (
                bounds[word],
                bounds[word + 1],
                text[bounds[word] : start] + to + text[end : bounds[word + 1]],
            )
        if (similarity := claims.pop((start, end, to, kind), None)) is not None:
            claimed[row] = similarity
    kept = proposals._replace(rows=rows).take(np.flatnonzero(~replaced | ~np.isnan(claimed)))
    others = _proposals(text, [NamedEdit(*edit, similarity) for edit, similarity in claims.items()])
    return Proposals.join([kept, others])


def _proposals(text: str, edits: Sequence[NamedEdit]) -> Proposals:
    kinds = [edit.kind for edit in edits]
    originals, is_synonym = [text[edit.start : edit.end] for edit in edits], [kind == "synonym" for kind in kinds]
    offsets, rows, to = pack(originals, [edit.text for edit in edits], np.array(is_synonym, bool))
    rows["kind"] = [KIND_NUMBERS.get(kind, KIND_NUMBERS[CUSTOM]) for kind in kinds]
    rows["type"], rows["claimed"] = EditType.LITERAL, [edit.similarity for edit in edits]
    return Proposals(np.array([edit.start for edit in edits], np.intp) + offsets, rows, to, kinds)

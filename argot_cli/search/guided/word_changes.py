"""Which words each edit adds to a text, and which neighbouring words it removes, for a victim that reads words."""

from typing import NamedTuple

import numpy as np

from argot_cli.constraints.candidates import CandidateSet
from argot_cli.language.segmentation import load_segmenter
from argot_cli.search.guided.features import Hashes, Indexes, TextFeatures, features_from_bounds, hash_in_word
from argot_cli.search.guided.spans import ChangedSpans, concatenated_ranges

_NEIGHBOURS = 2
"""The words on each side of an edit whose segmentation it may change."""


class WordChanges(NamedTuple):
    """Pairs of an edit and a word."""

    edit: Indexes
    word: Hashes
    added: int
    """The first so many words are added. The rest are removed."""


def estimated_word_changes(spans: ChangedSpans, text: TextFeatures) -> WordChanges:
    """A quick estimate: an edit adds its word in the new spelling.

    If it changes one character of a two-character word, the other character also becomes a word.

    The characters after the edit keep their old offsets in the hash. If the edit changes the word's length, the hash
    therefore stands for the new spelling alone, and matches no word of an original.
    """
    start, end, left, right = (
        spans.start,
        spans.end,
        text.word_bounds[spans.first_word],
        text.word_bounds[spans.end_word],
    )
    offset, lengths, sums = start - left, spans.code_end - spans.code_start, text.prefix_sums
    respelled = sums[start] - sums[left] + sums[right] - sums[end]
    codes = spans.codes[concatenated_ranges(spans.code_start, lengths)]
    every = np.arange(len(start))
    np.add.at(respelled, every.repeat(lengths), hash_in_word(codes, concatenated_ranges(offset, lengths)))
    (halved,) = ((right - left == 2) & (end - start == 1)).nonzero()
    halves = hash_in_word(text.codes[(start + 2 - 2 * offset)[halved]], 0)
    edit = np.concatenate((every, halved))
    return WordChanges(edit, np.concatenate((respelled, halves)), len(edit))


def segmented_word_changes(
    candidates: CandidateSet, rows: Indexes, spans: ChangedSpans, text: TextFeatures, original: str
) -> WordChanges:
    """What the segmenter makes of each edit's surroundings. It costs about a millisecond for each 50 characters."""
    start, end, words = candidates.start[rows], candidates.end[rows], len(text.word_bounds) - 1
    left = np.minimum(text.word_bounds[np.maximum(spans.first_word - _NEIGHBOURS, 0)], start)
    right = np.maximum(text.word_bounds[np.minimum(spans.end_word + _NEIGHBOURS, words)], end)
    parts = zip(rows.tolist(), left.tolist(), start.tolist(), end.tolist(), right.tolist(), strict=True)
    snippets = [f"{original[a:b]}{candidates.to[row]}{original[c:d]}。" for row, a, b, c, d in parts]
    joined = "".join(snippets)
    snippet_bounds, bounds = _bounds(snippets), _bounds(load_segmenter()(joined))
    segmented = features_from_bounds(joined, bounds)
    hashes, edit = segmented.hashes[segmented.first_word :], snippet_bounds.searchsorted(bounds[:-1], "right") - 1

    steps = np.arange(_NEIGHBOURS)
    around = np.hstack((spans.first_word[:, None] - _NEIGHBOURS + steps, spans.end_word[:, None] + steps))
    neighbours = text.hashes.take(text.first_word + around, mode="clip")
    removed = (around >= 0) & (around < words)
    same = (neighbours[edit] == hashes[:, None]) & removed[edit]
    added = ~same.any(axis=1) & (bounds[1:] != snippet_bounds[edit + 1])
    token, place = same.nonzero()
    removed[edit[token], place] = False
    edits, changed = (edit[added], removed.nonzero()[0]), (hashes[added], neighbours[removed])
    return WordChanges(np.concatenate(edits), np.concatenate(changed), len(edits[0]))


def _bounds(parts: list[str]) -> Indexes:
    return np.array([0, *map(len, parts)]).cumsum()

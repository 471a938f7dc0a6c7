"""The features that each edit removes from a text, and those that it adds. A long edit is known by its ends."""

from typing import NamedTuple
from zlib import crc32

import numpy as np

from argot_cli.constraints.candidates import CandidateSet
from argot_cli.language.joined import Indexes, concatenated_ranges
from argot_cli.language.segmentation import load_segmenter
from argot_cli.search.features.hashes import (
    UNIT_LENGTH,
    Hashes,
    TextFeatures,
    character_hash,
    hash_in_word,
    pair_hash,
    word_hashes,
)
from argot_cli.search.features.spans import ChangedSpans, changed_spans

ABSENT = 0
"""In place of a hash, where an edit adds no such feature."""
GROUPS = 7
"""The text's own characters, pairs and words; then added ones of each; then the traits of edits."""
_ADDED_GROUPS = np.array([6, 6, 3, 3, 4, 4, 4, 5, 5, 5])


class Changes(NamedTuple):
    """Each array has a row for each edit."""

    rows: Indexes
    """The edits, as rows of the candidates, in order."""
    removed: Indexes
    """Places in the text's `hashes`. One past the last stands for none."""
    added: Hashes
    """Traits of the edit itself, characters, pairs and words."""

    @property
    def added_groups(self) -> Indexes:
        """For each column of `added`."""
        return _ADDED_GROUPS[: self.added.shape[1]]

    @property
    def segmented(self) -> bool:
        """Whether the words are the segmenter's, and not the quick estimate."""
        return len(self.added_groups) == len(_ADDED_GROUPS)

    def of(self, edits: Indexes) -> Changes:
        return Changes(*(array[edits] for array in self))


def list_changes(candidates: CandidateSet, text: TextFeatures, label: str) -> Changes:
    """Of every candidate, with a quick estimate of the words. `label` is the one to win or lose."""
    spans = changed_spans(candidates, text)
    added = np.hstack((_traits(candidates, label), _added(spans, text), _respelled(spans, text)))
    return Changes(np.arange(len(candidates)), _removed(spans, text), added)


def groups_of(text: TextFeatures) -> Indexes:
    """For each of its `hashes`, and one more place."""
    return np.arange(3).repeat((text.length, text.length + 1, len(text.word_bounds)))


def with_real_words(changes: Changes, candidates: CandidateSet, text: TextFeatures, original: str) -> Changes:
    """With the words that the segmenter makes of each edit. It may join the word on either side, and so remove it."""
    cut, bounds, rows = load_segmenter(), text.word_bounds, changes.rows
    start, end = candidates.start[rows], candidates.end[rows]
    first, after = bounds.searchsorted(start, "right") - 1, bounds.searchsorted(end)
    edges = np.vstack((rows, start, end, bounds.take((first - 1, first, after, after + 1), mode="clip")))
    made, joined = [], []
    for row, begin, stop, left, left_end, right, right_end in edges.T.tolist():
        words = cut(original[left:begin] + candidates.to[row] + original[stop:right_end]) or [""]
        keeps_left, keeps_right = words[0] == original[left:left_end], words[-1] == original[right:right_end]
        joined.append((left < left_end and not keeps_left, right < right_end and not keeps_right))
        made += [*words[keeps_left : len(words) - keeps_right], "", "", ""][:3]
    neighbours = np.where(joined, text.first_word + np.column_stack((first - 1, after)), len(text.hashes))
    added = np.hstack((changes.added[:, :-1], word_hashes(made).reshape(-1, 3)))
    return Changes(rows, np.hstack((changes.removed, neighbours)), added)


def _traits(candidates: CandidateSet, label: str) -> Hashes:
    """Each edit's kind, and how far into the text it is: a victim may see through a kind, or read only the start."""
    tags = {kind: crc32(f"{kind}/{label}".encode(errors="replace")) for kind in {*candidates.kind, ""}}
    kinds = np.fromiter(map(tags.__getitem__, candidates.kind), np.intp, len(candidates))
    _, doublings = np.frexp(candidates.start // UNIT_LENGTH)
    return _columns(
        ABSENT, (character_hash(kinds), kinds >= 0), (character_hash(doublings + np.intp(tags[""])), doublings > 0)
    )


def _removed(spans: ChangedSpans, text: TextFeatures) -> Indexes:
    start, end, pairs, words = spans.start, spans.end, text.length, text.first_word
    width, broken = end - start, spans.end_word - spans.first_word
    return _columns(
        len(text.hashes),
        (start, width > 0),
        (end - 1, width > 1),
        (start + 1, width > 2),
        (pairs + start, width >= 0),
        (pairs + end, width > 0),
        (pairs + start + 1, width > 1),
        (words + spans.first_word, broken > 0),
        (words + spans.end_word - 1, broken > 1),
    )


def _added(spans: ChangedSpans, text: TextFeatures) -> Hashes:
    length, before, after = spans.code_end - spans.code_start, text.codes[spans.start], text.codes[spans.end + 1]
    first, second, last = spans.codes.take((spans.code_start, spans.code_start + 1, spans.code_end - 1), mode="clip")
    return _columns(
        ABSENT,
        (character_hash(first), length > 0),
        (character_hash(last), length > 1),
        (pair_hash(before, np.where(length > 0, first, after)), length >= 0),
        (pair_hash(last, after), length > 0),
        (pair_hash(first, second), length > 1),
    )


def _respelled(spans: ChangedSpans, text: TextFeatures) -> Hashes:
    """An edit adds its word in the new spelling. What follows the edit keeps its old offsets in the hash."""
    left, right, sums = text.word_bounds[spans.first_word], text.word_bounds[spans.end_word], text.prefix_sums
    length = spans.code_end - spans.code_start
    hashes = sums[spans.start] - sums[left] + sums[right] - sums[spans.end]
    codes = spans.codes[concatenated_ranges(spans.code_start, length)]
    terms = hash_in_word(codes, concatenated_ranges(spans.start - left, length))
    np.add.at(hashes, np.arange(len(length)).repeat(length), terms)
    return hashes[:, None]


def _columns(filler: int, *columns: tuple[Indexes, np.ndarray]) -> Indexes:
    """Each column is some values, and whether each edit has one."""
    values, present = zip(*columns, strict=True)
    return np.where(present, values, filler).T

"""The inputs of the surrogate model: indicator variables, each 1 if a set of edits makes a certain change.

An indicator stays 1 however many edits make its change: two edits in one word remove that word once. They are
numbered in this order:

- INTERCEPT;
- one for removing each character of the text, each pair and each word;
- one for each character that is the first that some edit adds;
- one for each edit, for the rest of what it does: the other features that it adds, and its kind of disguise;
- one for each character or word that occurs several times, for removing all its occurrences.

The profile knows features, not indicators. `FeatureTerms` is the sparse matrix that links the two:

    effect of indicator i = sum over its terms t of weight[t] * effect of feature[t]  +  a local effect

The weight is negative for a feature that is removed, and positive for one that is added.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from argot_cli.constraints.candidates import CandidateSet
from argot_cli.search.guided.features import Hashes, Indexes, TextFeatures, character_hash, pair_hash
from argot_cli.search.guided.parameters import Parameters
from argot_cli.search.guided.spans import ChangedSpans, concatenated_ranges
from argot_cli.search.guided.word_changes import WordChanges
from argot_cli.search.profile.table import Floats

INTERCEPT = 0
"""Its effect is the part of the original's margin that the victim does not show."""
FIRST_REMOVED = 1
"""The indicator for removing feature i of the text is FIRST_REMOVED + i."""


class ChangeType(IntEnum):
    """What an indicator or a term stands for. Each type has a prior of its own."""

    REMOVED_CHARACTER = 0
    REMOVED_PAIR = 1
    REMOVED_WORD = 2
    ADDED_CHARACTER = 3
    ADDED_PAIR = 4
    ADDED_WORD = 5
    EDIT = 6
    """An edit's own indicator, and the term for its kind of disguise."""
    INTERCEPT = 7


_INDICATOR_TYPES = np.array(
    [
        ChangeType.INTERCEPT,
        ChangeType.REMOVED_CHARACTER,
        ChangeType.REMOVED_PAIR,
        ChangeType.REMOVED_WORD,
        ChangeType.ADDED_CHARACTER,
        ChangeType.EDIT,
    ],
    np.int8,
)


class FeatureTerms(NamedTuple):
    """Parallel columns, with one row for each term."""

    indicator: NDArray[np.int32]
    feature: Hashes
    weight: Floats
    type: NDArray[np.int8]


@dataclass(frozen=True, slots=True)
class Indicators:
    """The indicators of one text."""

    text: TextFeatures
    rows: Indexes
    """The edits, as rows of the candidates."""
    of_edits: Indexes
    edit_bounds: Indexes
    """Edit e sets the indicators of_edits[edit_bounds[e] : edit_bounds[e + 1]]."""
    type: NDArray[np.int8]
    """The ChangeType of each indicator."""
    terms: FeatureTerms
    repeated: Hashes
    """The characters and words that occur more than once. The last indicators stand for removing all of each."""

    def deletion_gains(self, gain: Floats) -> tuple[Indexes, Floats]:
        """Each word's indicator, and the gain of deleting the word: that of the word, its characters and its pairs."""
        text, removed = self.text, gain[FIRST_REMOVED:]
        by_position = removed[: text.length] + removed[text.length : 2 * text.length]
        words = np.arange(len(text.word_bounds) - 1) + text.first_word
        return words + FIRST_REMOVED, removed[words] + np.add.reduceat(by_position, text.word_bounds[:-1])


def list_indicators(
    candidates: CandidateSet,
    rows: Indexes,
    spans: ChangedSpans,
    text: TextFeatures,
    words: WordChanges,
    label: str,
    parameters: Parameters,
) -> Indicators:
    """For some rows of the candidates. `label` is the one that the search tries to win or lose."""
    length, ordered = text.length, np.sort(text.hashes)
    rank = ordered.searchsorted(text.hashes)
    occurrences = ordered.searchsorted(text.hashes, "right") - rank
    repeats = (occurrences > 1) & _one_of_each(rank)
    repeats[length : text.first_word] = False
    characters, which_character = np.unique(spans.codes.take(spans.code_start, mode="clip"), return_inverse=True)

    first_added = FIRST_REMOVED + len(text.hashes)
    first_edit = first_added + len(characters)
    own, width = np.arange(first_edit, first_edit + len(rows)), spans.end - spans.start
    # Each edit sets five runs of indicators: characters, pairs, words, the first added character, and its own.
    removed_from = spans.start, length + spans.start, text.first_word + spans.first_word
    run_starts = np.array((*removed_from, first_added + which_character, own))
    run_starts[: len(removed_from)] += FIRST_REMOVED
    adds = spans.code_start < spans.code_end
    run_lengths = np.array((width, width + 1, spans.end_word - spans.first_word, adds, np.ones_like(own)), np.intp)
    of_edits = concatenated_ranges(run_starts.ravel("F"), run_lengths.ravel("F"))
    edit_bounds = np.concatenate(([0], np.add.reduce(run_lengths).cumsum()))
    sizes = FIRST_REMOVED, length, length + 1, len(text.word_bounds) - 1, len(characters), len(rows)
    types = _INDICATOR_TYPES.repeat(sizes)
    repeated_types = types[FIRST_REMOVED:first_added][repeats]

    # Each feature counts for less in a long text, and each occurrence counts for less when there are several.
    removed_factor, added_factor = parameters.length_factors(length)
    removed = -removed_factor * occurrences**-parameters.repeat_exponent
    all_removed = -removed_factor * parameters.all_occurrences_weight * np.sqrt(occurrences[repeats] - 1)
    edit, feature, term_types = _edit_terms(_kind_hashes(candidates.kind, label)[rows], spans, text, words)
    of_own = np.where(term_types == ChangeType.REMOVED_WORD, -removed_factor, added_factor)
    indicators = np.arange(FIRST_REMOVED, first_edit), own[edit], len(types) + np.arange(len(all_removed))
    terms = FeatureTerms(
        np.concatenate(indicators, dtype=np.int32),
        np.concatenate((text.hashes, character_hash(characters), feature, text.hashes[repeats])),
        np.concatenate((removed, np.full(len(characters), added_factor), of_own, all_removed), dtype=np.float32),
        np.concatenate((types[FIRST_REMOVED:first_edit], term_types, repeated_types)),
    )
    all_types = np.concatenate((types, repeated_types))
    return Indicators(text, rows, of_edits, edit_bounds, all_types, terms, text.hashes[repeats])


def _edit_terms(
    kinds: Hashes, spans: ChangedSpans, text: TextFeatures, words: WordChanges
) -> tuple[Indexes, Hashes, NDArray[np.int8]]:
    """The terms of the edits' own indicators: each one's edit, feature and type."""
    every, lengths = np.arange(len(kinds)), spans.code_end - spans.code_start
    before, after = text.codes[spans.start], text.codes[spans.end + 1]
    (adding,) = lengths.nonzero()
    first, last = spans.codes[spans.code_start[adding]], before.copy()
    last[adding] = spans.codes[spans.code_end[adding] - 1]
    later = concatenated_ranges(spans.code_start[adding] + 1, lengths[adding] - 1)
    edit_of_later = adding.repeat(lengths[adding] - 1)
    parts = (
        (ChangeType.ADDED_PAIR, adding, pair_hash(before[adding], first)),
        (ChangeType.ADDED_PAIR, every, pair_hash(last, after)),
        (ChangeType.ADDED_PAIR, edit_of_later, pair_hash(spans.codes[later - 1], spans.codes[later])),
        (ChangeType.ADDED_CHARACTER, edit_of_later, character_hash(spans.codes[later])),
        (ChangeType.EDIT, every, kinds),
        (ChangeType.ADDED_WORD, words.edit[: words.added], words.word[: words.added]),
        (ChangeType.REMOVED_WORD, words.edit[words.added :], words.word[words.added :]),
    )
    types, edits, features = zip(*parts, strict=True)
    return np.concatenate(edits), np.concatenate(features), np.array(types, np.int8).repeat(list(map(len, edits)))


def _kind_hashes(kinds: Sequence[str], label: str) -> Hashes:
    """A kind of disguise is a feature too, apart for each label that is attacked."""
    tags = {kind: crc32(f"{kind}/{label}".encode(errors="replace")) for kind in set(kinds)}
    return character_hash(np.fromiter(map(tags.__getitem__, kinds), np.intp, len(kinds)))


def _one_of_each(rank: Indexes) -> NDArray[np.bool_]:
    """True at one place for each distinct value."""
    places = np.arange(len(rank))
    chosen = np.empty(len(rank), np.intp)
    chosen[rank] = places
    return np.equal(chosen[rank], places)

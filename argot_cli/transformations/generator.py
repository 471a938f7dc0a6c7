"""Collecting the proposals of all the transformations, less those that would change the meaning in any context.

An edit belongs to a piece of the text: a character, a word, or the pair of characters where two words meet. A piece's
suggestions are made once, and kept in a table. Each is checked only when it is first needed.
"""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from argot_cli.language.characters import NEGATORS, NUMERALS
from argot_cli.language.joined import TEXT_SEPARATOR, Indexes, JoinedTexts, concatenated_ranges, lengths_of
from argot_cli.language.meaning.polyphones import readings_in
from argot_cli.language.readings import readings_of
from argot_cli.language.script import is_traditional
from argot_cli.memo import memoized
from argot_cli.transformations.base import Transformation
from argot_cli.transformations.connotations import adds_connotation, has_connotation
from argot_cli.transformations.kinds import ALL_KINDS, CUSTOM
from argot_cli.transformations.proposals import KIND_NUMBERS, PACKED_CHARACTERS, ROW, EditType, Proposals
from argot_cli.transformations.suggestions import Piece, Suggester

LONGEST_EDITED_WORD = 64
"""A longer word is edited character by character."""
NOTHING = -1
"""In place of a suggestion's number."""

_NEVER_BROUGHT_IN = NEGATORS | set(NUMERALS)
_KIND_NAMES = np.array(ALL_KINDS, object)
_MOST_SUGGESTIONS = 750_000
"""In one table. Each takes about 140 bytes."""
_UNCHECKED, _ALLOWED, _FORBIDDEN = range(3)
_usual_readings = memoized(lambda word: tuple(readings_of(word)))


class Scope(Enum):
    """In the order of a position's proposals."""

    WORD = auto()
    CHARACTER = auto()
    PAIR = auto()


class ProposalGenerator:
    """Only one thread at a time may use it."""

    def __init__(self, kinds: Sequence[Transformation]) -> None:
        self._suggester = Suggester(kinds)
        self._table = _SuggestionTable(self._suggester)

    def pieces(self, texts: JoinedTexts) -> Pieces:
        if self._table.size > _MOST_SUGGESTIONS:
            self._table = _SuggestionTable(self._suggester)
        return Pieces(texts, self._table)

    def span_proposals(self, texts: JoinedTexts) -> Proposals:
        """Those that do not depend on the words."""
        return _allowed(self._suggester.for_spans(texts), texts.joined)

    def learned_proposals(self, texts: JoinedTexts) -> Proposals:
        """What the user's own users write."""
        return _allowed(self._suggester.for_cut_texts(texts), texts.joined)


class Pieces:
    """Those of some texts, by position."""

    def __init__(self, texts: JoinedTexts, table: _SuggestionTable) -> None:
        self._texts, self._table = texts, table
        self._readings = list(map(_usual_readings, texts.words))
        word_counts = lengths_of(texts.words_by_text) + 1
        for first, words in zip(accumulate(word_counts.tolist(), initial=0), texts.words_by_text, strict=False):
            for number, said in readings_in(words).items():
                self._readings[first + number] = said
        self._traditional = np.array(list(map(is_traditional, texts.texts))).repeat(texts.lengths + len(TEXT_SEPARATOR))
        self._word_at = np.arange(len(texts.words)).repeat(texts.word_lengths)
        self._word_starts = texts.word_lengths.cumsum() - texts.word_lengths

    def ends_word(self, at: Indexes) -> NDArray[np.bool_]:
        word = self._word_at[at]
        ends: NDArray[np.bool_] = at + 1 == self._word_starts[word] + self._texts.word_lengths[word]
        return ends

    def all_proposals(self) -> Proposals:
        """In the order of their starts."""
        at = np.arange(len(self._texts.joined))
        first, count = np.transpose([self._suggestions(scope, at) for scope in Scope], (1, 2, 0))
        at, numbers = at.repeat(count.sum(axis=1)), concatenated_ranges(first.ravel(), count.ravel())
        allowed = self._table.allows(numbers, at, self._texts.joined)
        return self.proposals(numbers[allowed], at[allowed])

    def draw(self, scope: Scope, at: Indexes, shares: NDArray[np.float64]) -> Indexes:
        """For each position, one suggestion's number, chosen by a share from 0 to 1. NOTHING if the rules forbid it."""
        first, count = self._suggestions(scope, at)
        numbers: Indexes = np.where(count, first + (shares * count).astype(np.intp), NOTHING)
        some = np.flatnonzero(count)
        numbers[some[~self._table.allows(numbers[some], at[some], self._texts.joined)]] = NOTHING
        return numbers

    def proposals(self, numbers: Indexes, at: Indexes) -> Proposals:
        return self._table.proposals(numbers, at)

    def _suggestions(self, scope: Scope, at: Indexes) -> tuple[Indexes, Indexes]:
        """Of those that start at each position: the number of the first, and how many there are."""
        joined, words, said = self._texts.joined, self._texts.words, self._readings
        word = self._word_at[at]
        offset = at - self._word_starts[word]
        has_piece = np.ones(len(at), bool)
        if scope is Scope.WORD:
            has_piece = self._texts.word_lengths[word] <= LONGEST_EDITED_WORD
        elif scope is Scope.PAIR:
            has_piece = self.ends_word(at) & (at + 1 < len(joined))
            has_piece[has_piece] = [bool(said[each][-1] and said[each + 1][0]) for each in word[has_piece].tolist()]
        at, word, offset = at[has_piece], word[has_piece], offset[has_piece]
        places = zip(word.tolist(), offset.tolist(), self._traditional[at].tolist(), strict=True)
        pieces: list[Piece]
        if scope is Scope.WORD:
            pieces = [(words[n], said[n], script) for n, _, script in places]
        elif scope is Scope.PAIR:
            pieces = [
                (words[n][-1] + words[n + 1][0], (said[n][-1], said[n + 1][0]), script) for n, _, script in places
            ]
        else:
            pieces = [(words[n][place], (said[n][place],), script) for n, place, script in places]
        first, count = np.zeros((2, len(has_piece)), np.intp)
        first[has_piece], count[has_piece] = self._table.find(scope, pieces, offset * (scope is Scope.WORD))
        return first, count


class _SuggestionTable:
    """The suggestions for the pieces met so far. They are numbered by their start, as if the pieces were one text."""

    def __init__(self, suggester: Suggester) -> None:
        self._suggest: dict[Scope, Callable[[Sequence[Piece]], Proposals]] = {
            Scope.WORD: suggester.for_words,
            Scope.CHARACTER: suggester.for_characters,
            Scope.PAIR: suggester.for_pairs,
        }
        self._starts: dict[Scope, dict[Piece, int]] = {scope: {} for scope in Scope}
        self.size = self._length = 0
        self._firsts = np.zeros(1, np.intp)
        """For each position in that text, and for its end, the number of the first suggestion there or later."""
        self._rows, self._to, self._verdicts = np.empty(0, ROW), np.empty(0, object), np.empty(0, np.uint8)

    def find(self, scope: Scope, pieces: Sequence[Piece], offsets: Indexes) -> tuple[Indexes, Indexes]:
        """Of the suggestions that start at an offset in each piece: the number of the first, and how many there are."""
        known = self._starts[scope]
        starts = np.array([known.get(piece, NOTHING) for piece in pieces], np.intp)
        if new := [pieces[row] for row in np.flatnonzero(starts == NOTHING).tolist()]:
            self._add(scope, list(dict.fromkeys(new)))
            starts[starts == NOTHING] = list(map(known.__getitem__, new))
        first = self._firsts[starts + offsets]
        return first, self._firsts[starts + offsets + 1] - first

    def allows(self, numbers: Indexes, at: Indexes, text: str) -> NDArray[np.bool_]:
        """Whether the rules allow each suggestion. It stands at a position of the text, which shows its original."""
        unchecked = np.flatnonzero(self._verdicts[numbers] == _UNCHECKED)
        new, firsts = np.unique(numbers[unchecked], return_index=True)
        keeps = _keep_the_meaning(self.proposals(new, at[unchecked[firsts]]), text)
        self._verdicts[new] = np.where(keeps, _ALLOWED, _FORBIDDEN)
        allowed: NDArray[np.bool_] = self._verdicts[numbers] == _ALLOWED
        return allowed

    def proposals(self, numbers: Indexes, at: Indexes) -> Proposals:
        rows = self._rows.take(numbers)
        return Proposals(at, rows, self._to.take(numbers).tolist(), _KIND_NAMES.take(rows["kind"]).tolist())

    def _add(self, scope: Scope, pieces: Sequence[Piece]) -> None:
        start, rows, to, _ = self._suggest[scope](pieces)
        order = start.argsort(kind="stable")
        *starts, end = accumulate((len(text) for text, _, _ in pieces), initial=self._length)
        firsts = self.size + np.bincount(start, minlength=end - self._length).cumsum()
        self._firsts = _written(self._firsts, self._length + 1, firsts)
        self._rows = _written(self._rows, self.size, rows.take(order))
        self._to = _written(self._to, self.size, np.array(to, object).take(order))
        self._verdicts = _written(self._verdicts, self.size, np.full(len(order), _UNCHECKED))
        self.size, self._length = self.size + len(order), end
        self._starts[scope].update(zip(pieces, starts, strict=True))


def _written(array: NDArray[Any], start: int, values: NDArray[Any]) -> NDArray[Any]:
    """The array with the values from `start` on, or a longer copy where they do not fit."""
    if (end := start + len(values)) > len(array):
        array, old = np.empty(2 * end, array.dtype), array
        array[:start] = old[:start]
    array[start:end] = values
    return array


def _allowed(suggestions: Proposals, text: str) -> Proposals:
    return suggestions.take(np.flatnonzero(_keep_the_meaning(suggestions, text)))


def _keep_the_meaning(suggestions: Proposals, text: str) -> NDArray[np.bool_]:
    """Whether each is a change, and one that the rules allow. The user's own are all allowed."""
    start, rows, substitutes, _ = suggestions
    too_long = np.maximum(rows["width"], rows["length"]) > PACKED_CHARACTERS
    keeps: NDArray[np.bool_] = (rows["cost"] > 0) & ~(too_long & (rows["type"] < EditType.SYMBOL.value))
    doubted = np.flatnonzero(keeps & (rows["type"] != EditType.SYNONYM.value) & (rows["kind"] != KIND_NUMBERS[CUSTOM]))
    for row in doubted.tolist():
        if _is_loaded(to := substitutes[row]):
            original = text[start.item(row) : start.item(row) + rows["width"].item(row)]
            keeps[row] = _NEVER_BROUGHT_IN.intersection(to).issubset(original) and not adds_connotation(original, to)
    return keeps


@memoized
def _is_loaded(substitute: str) -> bool:
    """Whether there is any original whose meaning it would change."""
    return not _NEVER_BROUGHT_IN.isdisjoint(substitute) or has_connotation(substitute)

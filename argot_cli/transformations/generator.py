"""Collecting the proposals of all the transformations, less those that would change the meaning in any context.

An edit belongs to a piece of the text: a character, a word, or the pair of characters where two words meet. A piece's
suggestions are made once, and kept in a table. Each is checked only when it is first needed.
"""

from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from argot_cli.language.characters import NEGATORS, NUMERALS
from argot_cli.language.joined import TEXT_SEPARATOR, Indexes, JoinedTexts, concatenated_ranges
from argot_cli.language.meaning.polyphones import depend_on_sentence, readings_in
from argot_cli.language.readings import readings_of
from argot_cli.language.script import is_traditional
from argot_cli.memo import memoized
from argot_cli.transformations.base import Transformation, WithReadings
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
_NO_PAIR: Piece = ("", (), False)
"""Where two words meet, and one has no reading. It has the first position of a table, and no suggestion."""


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
        traditional = np.array(list(map(is_traditional, texts.texts)), bool)
        self._traditional = traditional.repeat(texts.lengths + len(TEXT_SEPARATOR))
        # A form is a word with its readings. Those that depend on the sentence are found when they are first needed.
        self._forms = list(zip(texts.vocabulary, map(readings_of, texts.vocabulary), strict=True))
        self._form_of_word, self._unread = texts.in_vocabulary.copy(), depend_on_sentence(texts)

    def ends_word(self, at: Indexes) -> NDArray[np.bool_]:
        ends: NDArray[np.bool_] = at + 1 == self._texts.word_bounds[self._texts.word_at[at] + 1]
        return ends

    def proposals_at(self, at: Indexes) -> Proposals:
        """All that start at these positions, in their order."""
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
        texts, forms = self._texts, self._forms
        first, count = found = np.zeros((2, len(at)), np.intp)
        if not len(some := np.flatnonzero(self._have_piece(scope, at))):
            return first, count
        word, script = texts.word_at[at[some]], self._traditional[at[some]]
        offset = at[some] - texts.word_bounds[word]
        pieces: list[Piece]
        if scope is Scope.WORD:
            distinct, which = _distinct(self._form_of(word), script)
            pieces = [(*forms[form], traditional) for form, traditional in distinct]
        elif scope is Scope.CHARACTER:
            distinct, which = _distinct(self._form_of(word), offset, script)
            pieces = [(forms[n][0][place], (forms[n][1][place],), traditional) for n, place, traditional in distinct]
        else:
            distinct, which = _distinct(self._form_of(word), self._form_of(word + 1), script)
            pieces = [_pair(forms[left], forms[right], traditional) for left, right, traditional in distinct]
        found[:, some] = self._table.at(self._table.find(scope, pieces)[which] + offset * (scope is Scope.WORD))
        return first, count

    def _have_piece(self, scope: Scope, at: Indexes) -> NDArray[np.bool_]:
        if scope is Scope.PAIR:
            return self.ends_word(at) & (at + 1 < len(self._texts.joined))
        if scope is Scope.WORD:
            return self._texts.word_lengths[self._texts.word_at[at]] <= LONGEST_EDITED_WORD
        return np.ones(len(at), bool)

    def _form_of(self, words: Indexes) -> Indexes:
        if len(unread := words[self._unread[words]]):
            self._read(np.unique(unread))
        return self._form_of_word[words]

    def _read(self, words: Indexes) -> None:
        self._unread[words] = False
        for number, said in zip(words.tolist(), readings_in(self._texts, words), strict=True):
            word, usual = self._forms[self._form_of_word.item(number)]
            if said != usual:
                self._form_of_word[number] = len(self._forms)
                self._forms.append((word, said))


def _pair(left: WithReadings, right: WithReadings, traditional: bool) -> Piece:
    said = left[1][-1], right[1][0]
    return (left[0][-1] + right[0][0], said, traditional) if all(said) else _NO_PAIR


def _distinct(*columns: NDArray[Any]) -> tuple[Iterator[tuple[Any, ...]], Indexes]:
    """The different rows of some columns of small numbers, and which of them each row is."""
    keys = np.ravel_multi_index(columns, [int(column.max(initial=0)) + 1 for column in columns])
    _, firsts, which = np.unique(keys, return_index=True, return_inverse=True)
    return zip(*(column[firsts].tolist() for column in columns), strict=True), which


class _SuggestionTable:
    """The suggestions for the pieces met so far. They are numbered by their start, as if the pieces were one text."""

    def __init__(self, suggester: Suggester) -> None:
        self._suggest: dict[Scope, Callable[[Sequence[Piece]], Proposals]] = {
            Scope.WORD: suggester.for_words,
            Scope.CHARACTER: suggester.for_characters,
            Scope.PAIR: suggester.for_pairs,
        }
        self._starts: dict[Scope, dict[Piece, int]] = {scope: {_NO_PAIR: 0} for scope in Scope}
        self.size, self._length = 0, 1
        self._firsts = np.zeros(2, np.intp)
        """For each position in that text, and for its end, the number of the first suggestion there or later."""
        self._rows, self._to, self._verdicts = np.empty(0, ROW), np.empty(0, object), np.empty(0, np.uint8)

    def find(self, scope: Scope, pieces: Sequence[Piece]) -> Indexes:
        """Where each starts in that text. New ones are added."""
        known = self._starts[scope]
        starts = np.array([known.get(piece, NOTHING) for piece in pieces], np.intp)
        if new := [pieces[row] for row in np.flatnonzero(starts == NOTHING).tolist()]:
            self._add(scope, list(dict.fromkeys(new)))
            starts[starts == NOTHING] = list(map(known.__getitem__, new))
        return starts

    def at(self, positions: Indexes) -> tuple[Indexes, Indexes]:
        """Of the suggestions that start at each: the number of the first, and how many there are."""
        first = self._firsts[positions]
        return first, self._firsts[positions + 1] - first

    def allows(self, numbers: Indexes, at: Indexes, text: str) -> NDArray[np.bool_]:
        """Whether the rules allow each suggestion. It stands at a position of the text, which shows its original."""
        if len(unchecked := np.flatnonzero(self._verdicts[numbers] == _UNCHECKED)):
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

"""Suggestions: what the kinds offer for pieces of text, packed, before the rules on meaning have checked it."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from argot_cli.language.joined import Indexes, JoinedTexts, lengths_of
from argot_cli.language.lexicon import commonest_first, frequency_rank
from argot_cli.language.meaning.connotation import connotation
from argot_cli.language.script import converts_surely, is_traditional, to_simplified, to_traditional
from argot_cli.language.tables import read_table
from argot_cli.transformations.base import Channel, Substitute, Transformation, WithReadings
from argot_cli.transformations.connotations import adds_connotation
from argot_cli.transformations.proposals import KIND_NUMBERS, PACKED_CHARACTERS, EditType, Proposals, pack

BOTH_WAYS_BONUS = 0.07
"""Added to the likeness of a substitute that both sounds and looks like the original."""
BEST_LIKENESS = 0.97
LEAST_LIKENESS = 0.68
"""A substitute with a lower likeness is dropped: only the context would show what it means."""

_UNCONVERTED = (Channel.SYMBOL, Channel.LITERAL)
_ASKED_AS_WRITTEN = (Channel.SHAPE, Channel.LITERAL)
_TYPE_OF_CHANNEL = {
    Channel.LITERAL: EditType.LITERAL,
    Channel.SYMBOL: EditType.SYMBOL,
    Channel.MEANING: EditType.SYNONYM,
}

type Piece = tuple[str, Sequence[str], bool]
"""A character, a word or a pair, with its readings and whether it stands in a traditional text."""
type _BatchMethod = Callable[[Sequence[WithReadings]], Iterable[Iterable[Substitute]]]


class _Answers(NamedTuple):
    """Columns, with a row for each substitute."""

    start: Indexes
    original: NDArray[np.object_]
    changed: NDArray[np.object_]
    likeness: NDArray[np.float64]
    kind: Indexes
    """Its place among the suggester's kinds."""

    def take(self, rows: NDArray[Any]) -> _Answers:
        return _Answers(*(column[rows] for column in self))


_ANSWER_TYPES = (np.intp, object, object, float, np.intp)


class Suggester:
    """Each method takes many pieces, and counts offsets as if they stood one after another."""

    def __init__(self, kinds: Sequence[Transformation]) -> None:
        def overriding(method: str) -> dict[int, Transformation]:
            usual = getattr(Transformation, method)
            return {number: kind for number, kind in enumerate(kinds) if getattr(type(kind), method) is not usual}

        self._character_kinds, self._word_kinds = overriding("for_character"), overriding("for_word")
        self._pair_kinds, self._text_kinds = overriding("for_pair"), overriding("for_text")
        self._words_kinds = overriding("for_words")
        self._names = np.array([kind.name for kind in kinds], object)
        self._numbers = np.array([KIND_NUMBERS[kind.name] for kind in kinds], np.intp)
        self._by_sound = np.array([kind.channel is Channel.SOUND for kind in kinds], bool)
        self._types = np.array([_TYPE_OF_CHANNEL.get(kind.channel, EditType.CHARACTER) for kind in kinds], np.uint8)

    def for_characters(self, characters: Sequence[Piece]) -> Proposals:
        found = [answer for start, piece in enumerate(characters) for answer in self._for_character(start, *piece)]
        *answers, rivals = _columns(found, (*_ANSWER_TYPES, f"U{PACKED_CHARACTERS}"))
        packed = self._packed(_Answers(*answers))
        has_rivals = (packed.rows["type"] == EditType.CHARACTER.value) | (packed.rows["type"] == EditType.SYMBOL.value)
        packed.rows["rivals"] = rivals.view("<u4").reshape(-1, PACKED_CHARACTERS) * has_rivals[:, None]
        return packed

    def for_words(self, words: Sequence[Piece]) -> Proposals:
        answers = _ask(self._word_kinds, lambda kind: kind.for_word_batch, words)
        return self._packed(answers.take(answers.changed != answers.original))

    def for_pairs(self, pairs: Sequence[Piece]) -> Proposals:
        """They all start at a pair's first character."""
        answers = _ask(self._pair_kinds, lambda kind: kind.for_pair_batch, pairs)
        # A pair may have a connotation by chance, which gives its substitutes no right to one.
        edits = zip(answers.original.tolist(), answers.changed.tolist(), strict=True)
        harmless = [not (connotation(old) and adds_connotation(old, new, is_word=False)) for old, new in edits]
        return self._packed(answers.take(np.array(harmless, bool)), trim_start=False)

    def for_spans(self, texts: JoinedTexts) -> Proposals:
        """Those that do not depend on the words, with the texts' own offsets."""
        return self._for_texts(texts, self._text_kinds, lambda kind, words: kind.for_text(_asked("".join(words), kind)))

    def for_cut_texts(self, texts: JoinedTexts) -> Proposals:
        """Those of the kinds that see all the words of a text, likewise."""
        return self._for_texts(texts, self._words_kinds, lambda kind, words: kind.for_words(words))

    def _for_character(
        self, start: int, character: str, readings: Sequence[str], traditional: bool
    ) -> Iterable[tuple[int, str, str, float, int, str]]:
        """The columns of `_Answers`, and the rivals."""
        if frequency_rank(character) is None:
            return ()
        (reading,), simplified = readings, to_simplified(character)
        barred = read_table("interchangeable").get(simplified, "")
        barred += to_traditional(barred) if traditional else ""
        found: dict[str, tuple[int, str, str, float, int, str]] = {}
        for number, kind in self._character_kinds.items():
            asked = character if kind.channel in _ASKED_AS_WRITTEN else simplified
            rivals = "" if kind.channel is Channel.LITERAL else None
            for to, likeness in _in_script(kind.for_character(asked, reading), kind, traditional):
                if to in found:
                    *_, alike, earlier, its_rivals = found[to]
                    if kind.channel is Channel.SHAPE and self._by_sound[earlier]:
                        alike = min(alike + BOTH_WAYS_BONUS, BEST_LIKENESS)
                        found[to] = start, character, to, alike, earlier, its_rivals
                elif likeness >= LEAST_LIKENESS and not (len(to) == 1 and to in barred):
                    if rivals is None:
                        rivals = commonest_first("".join(kind.rivals(asked, reading)), character)[:PACKED_CHARACTERS]
                    found[to] = start, character, to, likeness, number, rivals
        return found.values()

    def _for_texts(
        self,
        texts: JoinedTexts,
        kinds: Mapping[int, Transformation],
        ask: Callable[[Transformation, Sequence[str]], Iterable[tuple[int, int, Substitute]]],
    ) -> Proposals:
        if not kinds:
            return Proposals.join([])
        found = [
            (offset + start, text[start:end], changed, likeness, number)
            for offset, text, words in zip(texts.starts.tolist(), texts.texts, texts.words_by_text, strict=True)
            for traditional in [is_traditional(text)]
            for number, kind in kinds.items()
            for start, end, substitute in ask(kind, words)
            for changed, likeness in _in_script([substitute], kind, traditional)
            if likeness >= LEAST_LIKENESS
        ]
        packed = self._packed(_Answers(*_columns(found, _ANSWER_TYPES)))
        return packed.take(_first_of_each(packed.start.tolist(), packed.rows["width"].tolist(), packed.to))

    def _packed(self, answers: _Answers, trim_start: bool = True) -> Proposals:
        originals, changed, types = answers.original.tolist(), answers.changed.tolist(), self._types[answers.kind]
        offsets, rows, to = pack(originals, changed, types == EditType.SYNONYM.value, trim_start)
        guessed = types == EditType.CHARACTER.value
        types[guessed & (rows["length"] > 1)] = EditType.SPLIT
        wide = np.flatnonzero(guessed & (rows["width"] > 1))
        reordered = [sorted(originals[row]) == sorted(changed[row]) for row in wide.tolist()]
        types[wide] = np.where(reordered, EditType.REORDER.value, EditType.HOMOPHONE.value)
        rows["type"], rows["likeness"] = types, answers.likeness
        rows["kind"], rows["by_sound"] = self._numbers[answers.kind], self._by_sound[answers.kind]
        return Proposals(answers.start + offsets, rows, to, self._names[answers.kind].tolist())


def _ask(
    kinds: Mapping[int, Transformation], method: Callable[[Transformation], _BatchMethod], pieces: Sequence[Piece]
) -> _Answers:
    """Of two kinds that give a piece the same substitute, the earlier one keeps it."""
    texts, readings, traditional = zip(*pieces, strict=True)
    written, simplified = (list(zip(each, readings, strict=True)) for each in (texts, map(to_simplified, texts)))
    lists: list[list[Substitute]] = []
    for kind in kinds.values():
        found = method(kind)(written if kind.channel in _ASKED_AS_WRITTEN else simplified)
        if kind.channel is Channel.SHAPE or any(traditional):
            found = map(_in_script, found, [kind] * len(pieces), traditional)
        lists += map(list, found)
    nth_kind, piece = np.divmod(np.arange(len(lists)).repeat(lengths_of(lists)), len(pieces))
    changed, likeness = _columns(list(chain.from_iterable(lists)), (object, float))
    starts = (lengths := lengths_of(texts)).cumsum() - lengths
    numbers = np.array(list(kinds), np.intp)[nth_kind]
    answers = _Answers(starts[piece], np.array(texts, object)[piece], changed, likeness, numbers)
    answers = answers.take(likeness >= LEAST_LIKENESS)
    return answers.take(_first_of_each(answers.start.tolist(), answers.changed.tolist()))


def _columns(rows: Sequence[Sequence[Any]], types: Sequence[Any]) -> list[NDArray[Any]]:
    cells = list(chain.from_iterable(rows))
    return [np.array(cells[column :: len(types)], each) for column, each in enumerate(types)]


def _first_of_each(*columns: Sequence[Hashable]) -> Indexes:
    """The rows that repeat no earlier one."""
    firsts = dict(zip(zip(*map(reversed, columns), strict=True), reversed(range(len(columns[0]))), strict=True))
    return np.sort(np.fromiter(firsts.values(), np.intp, len(firsts)))


def _asked(text: str, kind: Transformation) -> str:
    return text if kind.channel in _ASKED_AS_WRITTEN else to_simplified(text)


def _in_script(substitutes: Iterable[Substitute], kind: Transformation, traditional: bool) -> Iterable[Substitute]:
    if kind.channel is Channel.SHAPE:
        convert = to_traditional if traditional else to_simplified
        return [substitute for substitute in substitutes if convert(substitute.to) == substitute.to]
    if not traditional or kind.channel in _UNCONVERTED:
        return substitutes
    by_sound = kind.channel is Channel.SOUND
    return [Substitute(to_traditional(to), alike) for to, alike in substitutes if by_sound or converts_surely(to)]

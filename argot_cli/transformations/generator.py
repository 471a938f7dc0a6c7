"""Collecting the proposals of all the transformations, less those that would change the meaning in any context."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache

from argot_cli.language.characters import NEGATORS, NUMERALS
from argot_cli.language.edits import distance, trim
from argot_cli.language.lexicon import commonest_first, frequency_rank
from argot_cli.language.meaning.connotation import connotation
from argot_cli.language.meaning.polyphones import readings_in
from argot_cli.language.readings import readings_of
from argot_cli.language.script import converts_surely, is_traditional, to_simplified, to_traditional
from argot_cli.language.tables import read_table
from argot_cli.transformations.base import Channel, Substitute, Transformation
from argot_cli.transformations.connotations import adds_connotation
from argot_cli.transformations.kinds import CUSTOM
from argot_cli.transformations.proposals import NO_PROPOSALS, PACKED_CHARACTERS, EditType, PackedProposals, pack

BOTH_WAYS_BONUS = 0.07
"""Added to the likeness of a substitute that both sounds and looks like the original."""
BEST_LIKENESS = 0.97
LEAST_LIKENESS = 0.68
"""A substitute with a lower likeness is dropped: only the context would show what it means."""
LONGEST_EDITED_WORD = 64
"""A longer word is edited character by character."""

_NEVER_BROUGHT_IN = NEGATORS | set(NUMERALS)
_UNCONVERTED = (Channel.SYMBOL, Channel.LITERAL)
_ASKED_AS_WRITTEN = (Channel.SHAPE, Channel.LITERAL)
_TYPE_OF_CHANNEL = {
    Channel.LITERAL: EditType.LITERAL,
    Channel.SYMBOL: EditType.SYMBOL,
    Channel.MEANING: EditType.SYNONYM,
}
_WITH_RIVALS = (EditType.CHARACTER, EditType.SYMBOL)
_CACHED_PIECES = 2**14
"""Characters, words and pairs together. Each takes about 2 kB."""

Readings = tuple[str, ...]
Suggestion = tuple[str, str, Transformation, float, str]
"""What a kind suggests, before the rules have checked it: (original, substitute, kind, likeness, rivals)."""
Collector = Callable[[str, Readings, bool], Sequence[Sequence[Suggestion]]]
"""From a piece of text, its readings and whether it is traditional, to the suggestions that start at each character."""
Drawable = list[Suggestion | PackedProposals]
"""Suggestions, each of which is replaced by its packed form when it is first drawn."""


class ProposalGenerator:
    """Checking and packing take most of the time. So `proposals` caches their results, and `draw` puts them off."""

    def __init__(self, kinds: Sequence[Transformation]) -> None:
        def overriding(method: str) -> list[Transformation]:
            return [kind for kind in kinds if getattr(type(kind), method) is not getattr(Transformation, method)]

        def drawable(collect: Collector, size: int) -> Callable[[str, Readings, bool], Sequence[Drawable]]:
            return lru_cache(size)(lambda *piece: tuple(map(list, collect(*piece))))

        def packed(collect: Collector, piece: str, said: Readings, script: bool) -> Sequence[PackedProposals]:
            return tuple(map(_packed, collect(piece, said, script)))

        self._character_kinds, self._word_kinds = overriding("for_character"), overriding("for_word")
        self._pair_kinds, self._text_kinds = overriding("for_pair"), overriding("for_text")
        self._words_kinds = overriding("for_words")
        self._readings = lru_cache(2 * _CACHED_PIECES)(lambda word: tuple(readings_of(word)))
        self._packed = lru_cache(_CACHED_PIECES)(packed)
        # A cache each: most pairs are met once, and must not push out the characters and words.
        self._characters = drawable(self._of_character, _CACHED_PIECES)
        self._words = drawable(self._of_word, 2 * _CACHED_PIECES)
        self._pairs = drawable(self._of_pair, _CACHED_PIECES // 2)

    def readings(self, words: Sequence[str]) -> list[Readings]:
        """How each word is said in its sentence."""
        readings = list(map(self._readings, words))
        for number, said in readings_in(words).items():
            readings[number] = said
        return readings

    def proposals(self, words: Sequence[str]) -> Iterator[tuple[int, PackedProposals]]:
        """Those of a text's words, its characters and the pairs across its words, in the order of their starts."""
        traditional, start, before, said_before = is_traditional("".join(words)), 0, "", ""
        for word, said in zip(words, self.readings(words), strict=True):
            if said_before and said[0]:
                yield start - 1, self._packed(self._of_pair, before + word[0], (said_before, said[0]), traditional)[0]
            whole = self._packed(self._of_word, word, said, traditional) if len(word) <= LONGEST_EDITED_WORD else ()
            for offset, character in enumerate(word):
                if whole:
                    yield start, whole[offset]
                yield start, self._packed(self._of_character, character, (said[offset],), traditional)[0]
                start += 1
            before, said_before = word[-1], said[-1]

    def span_proposals(self, text: str) -> Iterator[tuple[int, PackedProposals]]:
        """Those that do not depend on the words, each with its start."""
        return _placed(text, self._text_kinds, lambda kind: kind.for_text(_as_asked(text, to_simplified(text), kind)))

    def learned_proposals(self, words: Sequence[str]) -> list[tuple[int, PackedProposals]]:
        """What the user's own users write, each with its start."""
        kinds = self._words_kinds
        return list(_placed("".join(words), kinds, lambda kind: kind.for_words(words))) if kinds else []

    def draw_for_character(self, character: str, reading: str, traditional: bool, share: float) -> PackedProposals:
        """One proposal, chosen by a number from 0 to 1. There is none if the rules forbid the one that is chosen."""
        return _drawn(self._characters(character, (reading,), traditional)[0], share)

    def draw_for_word(self, word: str, said: Readings, traditional: bool, offset: int, share: float) -> PackedProposals:
        """The same, among the edits of a word as a whole that start at an offset."""
        if len(word) > LONGEST_EDITED_WORD:
            return NO_PROPOSALS
        return _drawn(self._words(word, said, traditional)[offset], share)

    def draw_for_pair(self, pair: str, said: Readings, traditional: bool, share: float) -> PackedProposals:
        """The same, among the edits across two words, given as the characters on each side."""
        return _drawn(self._pairs(pair, said, traditional)[0], share) if all(said) else NO_PROPOSALS

    def _of_pair(self, pair: str, readings: Readings, traditional: bool) -> Sequence[Sequence[Suggestion]]:
        found: dict[str, Suggestion] = {}
        simplified, loaded_by_chance = to_simplified(pair), connotation(pair)
        for kind in self._pair_kinds:
            substitutes = kind.for_pair(_as_asked(pair, simplified, kind), readings)
            for changed, likeness in _in_script(substitutes, kind, traditional):
                if loaded_by_chance and adds_connotation(pair, changed, is_word=False):
                    continue
                if likeness >= LEAST_LIKENESS and changed not in found:
                    end, to = (1, changed[:-1]) if changed[-1] == pair[1] and len(changed) > 1 else (2, changed)
                    found[changed] = pair[:end], to, kind, likeness, ""
        return (tuple(found.values()),)

    def _of_word(self, word: str, readings: Readings, traditional: bool) -> Sequence[Sequence[Suggestion]]:
        by_start: list[list[Suggestion]] = [[] for _ in word]
        seen, simplified = {word}, to_simplified(word)
        for kind in self._word_kinds:
            substitutes = kind.for_word(_as_asked(word, simplified, kind), readings)
            for changed, likeness in _in_script(substitutes, kind, traditional):
                if likeness >= LEAST_LIKENESS and changed not in seen:
                    start, end, to = trim(word, changed, kind.channel is Channel.MEANING)
                    by_start[start].append((word[start:end], to, kind, likeness, ""))
                    seen.add(changed)
        return by_start

    def _of_character(self, character: str, readings: Readings, traditional: bool) -> Sequence[Sequence[Suggestion]]:
        if frequency_rank(character) is None:
            return ((),)
        (reading,), simplified = readings, to_simplified(character)
        barred = read_table("interchangeable").get(simplified, "")
        barred += to_traditional(barred) if traditional else ""
        found: dict[str, Suggestion] = {}
        for kind in self._character_kinds:
            asked, rivals = _as_asked(character, simplified, kind), "" if kind.channel is Channel.LITERAL else None
            for to, likeness in _in_script(kind.for_character(asked, reading), kind, traditional):
                if to in found:
                    _, _, earlier, alike, its_rivals = found[to]
                    if kind.channel is Channel.SHAPE and earlier.channel is Channel.SOUND:
                        found[to] = character, to, earlier, min(alike + BOTH_WAYS_BONUS, BEST_LIKENESS), its_rivals
                elif likeness >= LEAST_LIKENESS and not (len(to) == 1 and to in barred):
                    if rivals is None:
                        rivals = commonest_first("".join(kind.rivals(asked, reading)), character)[:PACKED_CHARACTERS]
                    found[to] = character, to, kind, likeness, rivals
        return (tuple(found.values()),)


def _placed(
    text: str, kinds: Sequence[Transformation], ask: Callable[[Transformation], Iterable[tuple[int, int, Substitute]]]
) -> Iterator[tuple[int, PackedProposals]]:
    seen, traditional = set(), bool(kinds) and is_traditional(text)
    for kind in kinds:
        for start, end, substitute in ask(kind):
            for changed, likeness in _in_script([substitute], kind, traditional):
                first, last, to = trim(text[start:end], changed, kind.channel is Channel.MEANING)
                if likeness >= LEAST_LIKENESS and (edit := (start + first, start + last, to)) not in seen:
                    seen.add(edit)
                    yield start + first, _packed_alone((text[start:end][first:last], to, kind, likeness, ""))


def _drawn(choices: Drawable, share: float) -> PackedProposals:
    if not choices:
        return NO_PROPOSALS
    choice = choices[place := int(share * len(choices))]
    if len(choice) == 3:
        return choice
    packed = choices[place] = _packed([choice])
    return packed


@lru_cache(maxsize=2**15)
def _packed_alone(suggestion: Suggestion) -> PackedProposals:
    return _packed([suggestion])


def _packed(suggestions: Iterable[Suggestion]) -> PackedProposals:
    """Those that the rules allow. The user's own are all allowed."""
    rows, substitutes, kinds = [], [], []
    for original, to, kind, likeness, rivals in suggestions:
        edit_type = _type_of(original, to, kind.channel)
        if to != original and (kind.name == CUSTOM or not _changes_meaning(original, to, edit_type)):
            rivals = rivals if edit_type in _WITH_RIVALS else ""
            cost, by_sound = distance(original, to), kind.channel is Channel.SOUND
            rows.append(pack(len(original), to, kind.name, edit_type, cost, likeness, by_sound, rivals))
            substitutes.append(to)
            kinds.append(kind.name)
    return (b"".join(rows), tuple(substitutes), tuple(kinds)) if rows else NO_PROPOSALS


def _type_of(original: str, to: str, channel: Channel) -> EditType:
    if channel in _TYPE_OF_CHANNEL:
        return _TYPE_OF_CHANNEL[channel]
    if len(original) == 1:
        return EditType.CHARACTER if len(to) == 1 else EditType.SPLIT
    return EditType.REORDER if sorted(original) == sorted(to) else EditType.HOMOPHONE


def _changes_meaning(original: str, to: str, edit_type: EditType) -> bool:
    if (len(original) > PACKED_CHARACTERS or len(to) > PACKED_CHARACTERS) and edit_type < EditType.SYMBOL:
        return True
    if edit_type is EditType.SYNONYM:
        return False
    if not _NEVER_BROUGHT_IN.isdisjoint(to) and not _NEVER_BROUGHT_IN.intersection(to).issubset(original):
        return True
    return adds_connotation(original, to)


def _as_asked(text: str, simplified: str, kind: Transformation) -> str:
    return text if kind.channel in _ASKED_AS_WRITTEN else simplified


def _in_script(substitutes: Iterable[Substitute], kind: Transformation, traditional: bool) -> Iterable[Substitute]:
    if kind.channel is Channel.SHAPE:
        convert = to_traditional if traditional else to_simplified
        return [substitute for substitute in substitutes if convert(substitute.to) == substitute.to]
    if not traditional or kind.channel in _UNCONVERTED:
        return substitutes
    by_sound = kind.channel is Channel.SOUND
    return [Substitute(to_traditional(to), alike) for to, alike in substitutes if by_sound or converts_surely(to)]

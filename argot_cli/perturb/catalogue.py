"""What the kinds offer for each word, less what would change the meaning in any context."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from argot_cli.perturb.kind import NEGATORS, Channel, Kind, Substitute
from argot_cli.perturb.ngrams import BREAK, LONGEST_WORD, Ngrams
from argot_cli.perturb.offers import RIVALS, Offer, Shelf, Way
from argot_cli.perturb.protection import NUMERALS
from argot_cli.perturb.readings import readings_of
from argot_cli.perturb.script import converts_surely, to_simplified, to_traditional
from argot_cli.perturb.tables import read_table
from argot_cli.text.edits import Edit, distance

_NEVER_BROUGHT_IN = NEGATORS | set(NUMERALS)
_CACHED_WORDS = 2**15
_CACHED_CHARACTERS = 2**13
LONGEST_EDITED_WORD = 64
"""A longer word is edited character by character."""


class Catalogue:
    def __init__(self, kinds: Sequence[Kind], ngrams: Ngrams) -> None:
        self._character_kinds = [kind for kind in kinds if type(kind).for_character is not Kind.for_character]
        self._word_kinds = [kind for kind in kinds if type(kind).for_word is not Kind.for_word]
        self._ids = ngrams.alphabet.ids_of
        self._frequency: list[float] = ngrams.frequency.tolist()
        self._cached_shelf = lru_cache(_CACHED_WORDS)(self._build_shelf)
        self._character = lru_cache(_CACHED_CHARACTERS)(self._build_character)

    def shelf(self, word: str, traditional: bool) -> Shelf:
        if len(word) > LONGEST_EDITED_WORD:
            return Shelf.join(self._cached_shelf(character, traditional) for character in word)
        return self._cached_shelf(word, traditional)

    def chosen_shelf(self, word: str, traditional: bool, chosen: Iterable[tuple[str, str, float]]) -> Shelf:
        """The shelf of a word whose candidates a record names, as (text, kind, similarity)."""
        claims = {(text, kind): similarity for text, kind, similarity in chosen if text != word}
        columns: list[list[Offer]] = [[] for _ in word]
        readings = readings_of(word)
        own = self._word_offers(word, readings, traditional)
        for start, column in enumerate(columns):
            for offer in own[start] + self._character(word[start], readings[start], traditional)[0]:
                key = word[:start] + offer.to + word[start + offer.width :], offer.kind
                if key in claims:
                    column.append(offer._replace(claimed=claims.pop(key)))
        for (text, kind), similarity in claims.items():
            start, end, to, _ = Edit(0, len(word), text, kind) if kind == "synonym" else narrowed(word, text, kind)
            offer = Offer(to, kind, Way.NOTHING, end - start, distance(word, text), 0.0, claimed=similarity)
            columns[start].append(offer)
        return Shelf.join(map(Shelf.of, columns))

    def _build_shelf(self, word: str, traditional: bool) -> Shelf:
        readings = readings_of(word)
        shelves = [self._character(*said, traditional)[1] for said in zip(word, readings, strict=True)]
        for start, offers in enumerate(self._word_offers(word, readings, traditional)):
            if offers:
                shelves[start] = Shelf.of(offers).before(shelves[start])
        return Shelf.join(shelves)

    def _build_character(self, character: str, reading: str, traditional: bool) -> tuple[list[Offer], Shelf]:
        (own_id,) = self._ids(character)
        if own_id == BREAK:
            return [], Shelf.of([])
        interchangeable = set(self._ids(read_table("interchangeable").get(to_simplified(character), "")))
        found: dict[str, Offer] = {}
        for kind in self._character_kinds:
            asked = _as_asked(character, kind)
            substitutes = kind.for_character(asked, reading)
            others = set(self._ids("".join(kind.rivals(asked, reading)))) - {own_id, BREAK}
            rivals = sorted(others, key=lambda other: (-self._frequency[other], other))[:RIVALS]
            for to, likeness in _in_script(substitutes, kind, traditional):
                if to in found:
                    # It both sounds and looks alike.
                    found[to] = found[to]._replace(likeness=1 - (1 - likeness) * (1 - found[to].likeness))
                elif offer := self._offer(character, to, kind, likeness, rivals):
                    if offer.way != Way.CHARACTER or offer.ids[0] not in interchangeable:
                        found[to] = offer
        offers = list(found.values())
        return offers, Shelf.of(offers)

    def _word_offers(self, word: str, readings: Sequence[str], traditional: bool) -> list[list[Offer]]:
        """By the character where they begin."""
        columns: list[list[Offer]] = [[] for _ in word]
        seen = {word}
        for kind in self._word_kinds if len(word) <= LONGEST_EDITED_WORD else ():
            for text, likeness in _in_script(kind.for_word(_as_asked(word, kind), readings), kind, traditional):
                if text not in seen:
                    whole = kind.channel is Channel.MEANING
                    start, end, to, _ = (0, len(word), text, "") if whole else narrowed(word, text, kind.name)
                    if offer := self._offer(word[start:end], to, kind, likeness):
                        columns[start].append(offer)
                        seen.add(text)
        return columns

    def _offer(self, original: str, to: str, kind: Kind, likeness: float, rivals: Sequence[int] = ()) -> Offer | None:
        if to == original:
            return None
        width = len(original)
        if kind.channel is Channel.LITERAL:
            return Offer(to, kind.name, Way.NOTHING, width, distance(original, to), likeness)
        if width > LONGEST_WORD or len(to) > LONGEST_WORD:
            return None
        if kind.channel is Channel.MEANING:
            return Offer(to, kind.name, Way.SYNONYM, width, distance(original, to), likeness, self._ids(to))
        if width == len(to) > 1 and sorted(original) == sorted(to):
            return Offer(to, kind.name, Way.ORDER, width, distance(original, to), likeness, self._ids(to))
        if not _NEVER_BROUGHT_IN.isdisjoint(to):
            return None
        if width == len(to) == 1:
            return Offer(to, kind.name, Way.CHARACTER, 1, 1, likeness, self._ids(to), rivals)
        return Offer(to, kind.name, Way.SPELLING, width, distance(original, to), likeness, self._ids(to))


def narrowed(word: str, changed: str, kind: str) -> Edit:
    """The smallest edit that makes one of the other, and that still takes and gives at least one character."""
    most = min(len(word), len(changed)) - 1
    start = tail = 0
    while start < most and word[start] == changed[start]:
        start += 1
    while start + tail < most and word[-1 - tail] == changed[-1 - tail]:
        tail += 1
    return Edit(start, len(word) - tail, changed[start : len(changed) - tail], kind)


def _as_asked(text: str, kind: Kind) -> str:
    return to_simplified(text) if kind.channel in (Channel.SOUND, Channel.MEANING) else text


def _in_script(substitutes: Iterable[Substitute], kind: Kind, traditional: bool) -> Iterator[Substitute]:
    if kind.channel is Channel.SHAPE:
        convert = to_traditional if traditional else to_simplified
        return (substitute for substitute in substitutes if convert(substitute.to) == substitute.to)
    if kind.channel is Channel.LITERAL or not traditional:
        return iter(substitutes)
    by_sound = kind.channel is Channel.SOUND
    return (Substitute(to_traditional(to), alike) for to, alike in substitutes if by_sound or converts_surely(to))

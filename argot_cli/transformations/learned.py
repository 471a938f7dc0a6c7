"""The kind `learned`: what the user's own users write, from argot-learn.

A disguise is offered for the word that it was seen in. Elsewhere it is offered only if it suggests its original with no
help from that word: 沸 may stand for 废 anywhere, but 🍚 for the word 钱 and not in 钱包. Unlike `custom`, these were
not chosen one by one, so the reader model and every rule on meaning judge them.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate
from typing import override

from argot_cli.language.learned import Disguise
from argot_cli.language.script import to_simplified
from argot_cli.transformations.base import Channel, Substitute, Transformation
from argot_cli.transformations.kinds import LEARNED
from argot_cli.transformations.likeness import graphemes, is_chinese, is_symbol, likeness_alone, sounds_alike
from argot_cli.transformations.sound.homophones import could_pass_for

IN_ITS_WORD = 0.95
AS_A_WORD = 0.9
"""The likeness for a word of one character, where no other character helps the reader."""
LEAST_ELSEWHERE = 0.8
"""The likeness that a disguise needs outside its word. An initial or a loose sound has less."""
MOST_SPELLINGS = 8
"""For one original, the commonest."""

_CHANNELS = (Channel.SOUND, Channel.SHAPE, Channel.SYMBOL, Channel.LITERAL)


def learned_kinds(disguises: Iterable[Disguise]) -> list[Transformation]:
    """One for each way of reading a disguise, since the reader model judges each way differently."""
    spellings = LearnedSpellings(disguises)
    return [LearnedKind(spellings, channel) for channel in _CHANNELS]


class LearnedSpellings:
    def __init__(self, disguises: Iterable[Disguise]) -> None:
        self._of_words: dict[str, dict[str, None]] = {}
        self._of_runs: dict[str, dict[str, None]] = {}
        for plain, written, _, _, whole_word in sorted(disguises, key=lambda disguise: -disguise.count):
            (self._of_words if whole_word else self._of_runs).setdefault(plain, {})[written] = None
            if not whole_word and len(plain) == len(seen := graphemes(written)):
                for character, to in zip(plain, seen, strict=True):
                    self._of_runs.setdefault(character, {})[to] = None
        self._lengths: dict[str, list[int]] = {}
        """For each first character, the lengths of the originals that begin with it."""
        for first, length in sorted({(plain[0], len(plain)) for plain in self._of_words | self._of_runs}):
            self._lengths.setdefault(first, []).append(length)
        self._substitutes = cache(self._judged)

    def find(self, words: Sequence[str], channel: Channel) -> Iterator[tuple[int, int, Substitute]]:
        """Those for whole words come first, so that they win where both make the same edit."""
        text, bounds = to_simplified("".join(words)), set(accumulate(map(len, words), initial=0))
        spans = [
            (start, start + length)
            for start, character in enumerate(text)
            for length in self._lengths.get(character, ())
            if start + length <= len(text)
        ]
        for table, whole_word in ((self._of_words, True), (self._of_runs, False)):
            for start, end in spans:
                if (plain := text[start:end]) in table and (not whole_word or _is_word(start, end, bounds)):
                    yield from ((start, end, each) for each in self._substitutes(plain, whole_word).get(channel, ()))

    def _judged(self, plain: str, whole_word: bool) -> Mapping[Channel, list[Substitute]]:
        found: dict[Channel, list[Substitute]] = {}
        listed = (self._of_words if whole_word else self._of_runs)[plain]
        for written in [written for written in listed if not _passes_for_meant(plain, written)][:MOST_SPELLINGS]:
            likeness = (IN_ITS_WORD if plain[1:] else AS_A_WORD) if whole_word else likeness_alone(plain, written)
            if likeness >= LEAST_ELSEWHERE:
                found.setdefault(_channel(plain, written), []).append(Substitute(written, likeness))
        return found


class LearnedKind(Transformation):
    name = LEARNED

    def __init__(self, spellings: LearnedSpellings, channel: Channel) -> None:
        self._spellings, self.channel = spellings, channel

    @override
    def for_words(self, words: Sequence[str]) -> Iterator[tuple[int, int, Substitute]]:
        return self._spellings.find(words, self.channel)


def _is_word(start: int, end: int, bounds: Collection[int]) -> bool:
    """One end is enough for several characters, since a new name is often cut wrongly: 小红|书上."""
    return (start in bounds) + (end in bounds) >= (2 if end - start == 1 else 1)


def _passes_for_meant(plain: str, written: str) -> bool:
    """Whether all that changes is a character that fits as well as its original, as in a typing error: 卖 for 买."""
    if len(plain) != len(written):
        return False
    return all(a == b or could_pass_for(a, to_simplified(b)) for a, b in zip(plain, written, strict=True))


def _channel(plain: str, written: str) -> Channel:
    seen = graphemes(written)
    if to_simplified("".join(each for each in seen if not is_symbol(each))) == plain:
        return Channel.LITERAL
    if not all(map(is_chinese, seen)):
        return Channel.SYMBOL
    return Channel.SOUND if sounds_alike(plain, written) else Channel.SHAPE

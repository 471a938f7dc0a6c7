"""The interface of a transformation: one kind of disguise. It proposes substitutes, and does not judge them."""

from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum, auto
from itertools import starmap
from typing import NamedTuple


class Substitute(NamedTuple):
    to: str
    likeness: float
    """From 0 to 1: how clearly `to` suggests the original, with no context to help. Under 0.68, it is dropped."""


type WithReadings = tuple[str, Sequence[str]]


class Channel(IntEnum):
    """How a reader gets from a substitute back to the meaning."""

    SOUND = auto()
    """By saying it. In traditional text, the kind is asked about the simplified form and its answer is converted."""
    SHAPE = auto()
    """By its look. The kind is asked about the text as written, and answers in the other script are dropped."""
    MEANING = auto()
    """It is another word for the same thing, so it has to fit its place. Scripts are handled as for SOUND."""
    SYMBOL = auto()
    """By guessing from a letter, digit or emoji. The kind is asked about the simplified form; nothing is converted."""
    LITERAL = auto()
    """It spells the original out. Nothing is converted, and the likeness is taken as the readability."""


class Transformation:
    """Override the methods that apply. Their results are cached, so they must depend on the arguments alone.

    A reading is toneless pinyin (`hang` in 银行, `lv` for 绿), or "" where a character has none.
    """

    name: str
    channel: Channel

    def for_character(self, character: str, reading: str) -> Iterable[Substitute]:
        """What may replace one Chinese character."""
        return ()

    def for_word(self, word: str, readings: Sequence[str]) -> Iterable[Substitute]:
        """What may replace a whole word. The edit is trimmed to the part that changes, except for MEANING."""
        return ()

    def for_pair(self, pair: str, readings: Sequence[str]) -> Iterable[Substitute]:
        """What may replace the last character of one word and the first of the next. It is trimmed too."""
        return ()

    def for_word_batch(self, words: Sequence[WithReadings]) -> Iterable[Iterable[Substitute]]:
        """`for_word` of each. A kind that is quicker on many at once overrides both."""
        return starmap(self.for_word, words)

    def for_pair_batch(self, pairs: Sequence[WithReadings]) -> Iterable[Iterable[Substitute]]:
        return starmap(self.for_pair, pairs)

    def for_text(self, text: str) -> Iterable[tuple[int, int, Substitute]]:
        """What may replace any span `text[start:end]`, however the text is cut into words. It is trimmed too."""
        return ()

    def for_words(self, words: Sequence[str]) -> Iterable[tuple[int, int, Substitute]]:
        """The same, for a kind that must see how the text is cut. It gets the words as they are written."""
        return ()

    def rivals(self, character: str, reading: str) -> Iterable[str]:
        """The other characters that a reader could wrongly recover from this character's substitutes."""
        return (to for to, _ in self.for_character(character, reading) if len(to) == 1)

    def pairs(self) -> Iterator[tuple[str, Substitute]]:
        """Every (original, substitute), for a kind that is a fixed table."""
        return iter(())

"""The usual part of speech of the words that are in both CC-CEDICT and jieba's dictionary."""

from argot_cli.language.meaning.word_table import look_up
from argot_cli.memo import memoized

TABLE = "word_classes"
HEADWORDS = "headwords"


@memoized
def word_class(word: str) -> str:
    """The first letter of a simplified word's tag in jieba, or "" if it is not a listed word.

    Among them: n noun, v verb, a adjective, d adverb, r pronoun, m numeral, q measure word, p preposition,
    c conjunction, u particle, i and l idioms, t time, s and f place.
    """
    letter = look_up(TABLE, word)
    return "" if letter is None else chr(letter)


@memoized
def is_headword(word: str) -> bool:
    """Whether the dictionary has a simplified word of two to four characters, however rare it is."""
    return look_up(HEADWORDS, word) is not None

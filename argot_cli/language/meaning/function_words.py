"""Function words (虚词), which carry little meaning. People who disguise a text seldom edit them."""

from argot_cli.language.script import to_simplified
from argot_cli.language.tables import read_table
from argot_cli.memo import memoized


@memoized
def is_function_word(word: str) -> bool:
    """Whether a word is a particle, pronoun, preposition, conjunction, copula, measure word or light adverb.

    It is judged by its usual part of speech, in either script.
    """
    return to_simplified(word) in read_table("function_words")

"""The judgement or feeling that a character or a word carries by itself. tools/tables/meaning builds the table."""

import re
import unicodedata
from collections.abc import Iterable
from enum import IntEnum

from argot_cli.language.meaning.word_table import look_up
from argot_cli.language.readings import readings_of
from argot_cli.language.script import to_simplified
from argot_cli.memo import memoized

TABLE = "connotation"
_LETTERS_OR_DIGITS = re.compile("[a-z0-9]+")
_LONGEST_ABBREVIATION = 6


class Connotation(IntEnum):
    """Ordered by the harm of bringing one into a text."""

    NEUTRAL = 0
    PRAISE = 1
    NEGATIVE = 2
    """A bad judgement, a bad feeling or a bad thing: 差, 恨, 癌."""
    INSULT = 3


@memoized
def connotation(text: str) -> Connotation:
    """The connotation of one character or one word, in either script.

    A character is judged as it reads out of context, so 猪 is an insult although the word 猪肉 is neutral.
    Characters that make no word are an insult if they sound like a swear word, and otherwise neutral.
    """
    word = to_simplified(text)
    found = look_up(TABLE, word)
    if found is None and len(word) > 1:
        found = _by_sound(sound_key(readings_of(word)))
    return Connotation(found) if found else Connotation.NEUTRAL


@memoized
def spells_insult(letters_or_sounds: str) -> bool:
    """Whether a run of Latin letters or digits reads as an insult, by its pinyin, its initials or a mix of the two.

    Case, width and separators make no difference. A short run of initials is an insult if it starts with one.
    """
    run = "".join(_LETTERS_OR_DIGITS.findall(unicodedata.normalize("NFKC", letters_or_sounds).lower()))
    initials = len(run) <= _LONGEST_ABBREVIATION and run.isalpha() and set(run).isdisjoint("aeiouv")
    ends = range(2, len(run) + 1) if initials else [len(run)]
    return any(look_up(TABLE, spelling_key(run[:end])) for end in ends)


@memoized
def _by_sound(key: str) -> int | None:
    return look_up(TABLE, key)


def sound_key(sounds: Iterable[str]) -> str:
    return "sound:" + " ".join(sounds)


def spelling_key(letters: str) -> str:
    return "spelling:" + letters

"""How characters are said. Readings are toneless pinyin, with `v` for ü."""

from functools import cache
from typing import NamedTuple

from argot_cli.language.script import to_simplified
from argot_cli.language.tables import read_table
from argot_cli.memo import memoized

LONGEST_PHRASE = 4


class Reading(NamedTuple):
    sound: str
    tone: int
    """The usual tone with this sound, from 1 to 4, or 5 for none."""
    share: float
    """How much of the character's use has this sound."""


@memoized
def all_readings(character: str) -> tuple[Reading, ...]:
    """A character's readings, beginning with the one it has as a word by itself. Obscure ones are left out."""
    cells = read_table("readings").get(to_simplified(character), "").split()
    listed = zip(cells[::2], cells[1::2], strict=True)
    return tuple(Reading(said[:-1], int(said[-1]), float(share)) for said, share in listed)


@cache
def _phrase_openings() -> frozenset[str]:
    return frozenset(phrase[:2] for phrase in read_table("phrase_readings"))


@memoized
def readings_of(word: str) -> tuple[str, ...]:
    """One reading for each character as this word is said, or "" where there is none."""
    word = to_simplified(word)
    readings, openings, done = list(map(_reading_alone, word)), _phrase_openings(), 0
    for start in range(len(word) - 1):
        if start >= done and word[start : start + 2] in openings:
            phrase = _opening_phrase(word[start : start + LONGEST_PHRASE])
            done = start + len(phrase)
            readings[start:done] = phrase
    return tuple(readings)


@memoized
def _reading_alone(character: str) -> str:
    known = all_readings(character)
    return known[0].sound if known else ""


def _opening_phrase(rest: str) -> list[str]:
    """The readings of the longest listed phrase that some text starts with, if there is one."""
    phrases = read_table("phrase_readings")
    return next((phrases[rest[:end]].split() for end in range(len(rest), 1, -1) if rest[:end] in phrases), [])

"""How far a run of written characters is from suggesting the plain ones, by sound, by shape or as a picture.

It is looser than the kinds of disguise: the user has said what the run means, and only rewording must be told apart.
"""

import math
import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache

import regex

from argot_cli.language.lexicon import frequency_rank
from argot_cli.language.readings import all_readings
from argot_cli.language.script import to_simplified
from argot_cli.language.tables import read_table
from argot_cli.transformations.base import Channel, Transformation
from argot_cli.transformations.kinds import CLASSES, load_kind
from argot_cli.transformations.sound.accent import Accent
from argot_cli.transformations.sound.digit import NUMBERS
from argot_cli.transformations.sound.homophones import OTHER_TONE
from argot_cli.transformations.sound.pinyin import heard_as

LIKELY = 0.3
"""The cost of an emoji, a rare character, or letters that only begin like the sound."""
POSSIBLE = 0.5
"""The cost of a character with only the initial or the final of the sound. It passes beside a sure one."""
UNRELATED = 1.0
MOST_COST = 0.34
"""For each character, on average."""

_LONGEST_SYLLABLE = 6
_LONGEST_NAME = 4
_MOST_PARTS = 3
_FILLERS = frozenset("丶丨丿灬")
_SYLLABLE = re.compile("([zcs]h|[^aeiouv]?)(.*)")
_PICTURE = regex.compile(r"[\p{Extended_Pictographic}\p{Regional_Indicator}🀀-🀫]")
_DECORATION = regex.compile(r"\p{M}")
_GRAPHEME = regex.compile(r"\X")


def graphemes(text: str) -> list[str]:
    """What a reader takes for one character each. An emoji may have several code points."""
    return _GRAPHEME.findall(text)


def is_chinese(grapheme: str) -> bool:
    return frequency_rank(grapheme[0]) is not None and grapheme not in _FILLERS


def is_symbol(grapheme: str) -> bool:
    return not _bare(grapheme).isalnum() or grapheme in _FILLERS


@lru_cache(maxsize=2**16)
def spelling_cost(plain: tuple[str, ...], written: tuple[str, ...]) -> float:
    """An edit distance between graphemes, in which a disguise is free. It is infinite past MOST_COST a character."""
    budget = MOST_COST * sum(not is_symbol(each) for each in plain)
    reached: list[dict[int, float]] = [{} for _ in range(len(plain) + 1)]
    reached[0][0] = 0.0
    for at, row in enumerate(reached):
        for done in range(min(row, default=len(written) + 1), len(written) + 1):
            if done in row:
                for meant, seen, cost in _steps(plain[at : at + _LONGEST_NAME], written[done:][:_LONGEST_SYLLABLE]):
                    if (total := row[done] + cost) <= budget:
                        ahead = reached[at + meant]
                        ahead[done + seen] = min(total, ahead.get(done + seen, math.inf))
    return reached[-1].get(len(written), math.inf)


def likeness_alone(plain: str, written: str) -> float:
    """As a kind would give it, with no word around it to help. It is 0 unless the two are surely alike."""
    if spelling_cost(tuple(plain), tuple(graphemes(written))):
        return 0.0
    if plain[1:] or _sounds(plain) & _sounds(written):
        return OTHER_TONE
    return _substitutes(plain).get(_bare(written), 0.0)


def sounds_alike(plain: str, written: str) -> bool:
    """Whether each character has at least the initial or the final of its original."""
    pairs = zip(plain, written, strict=False)
    return len(plain) == len(written) and all(_near_sounds(a) & _sounds(b) or _halves(a) & _halves(b) for a, b in pairs)


def _steps(plain: tuple[str, ...], written: tuple[str, ...]) -> Iterator[tuple[int, int, float]]:
    """The ways to go on: how many plain and written graphemes each takes, and its cost."""
    if written:
        yield 0, 1, 0.0 if is_symbol(written[0]) else UNRELATED
    if plain:
        yield 1, 0, 0.0 if is_symbol(plain[0]) else UNRELATED
    if not plain or not written or is_symbol(plain[0]):
        return
    yield 1, 1, _cost(plain[0], written[0])
    for seen in range(2, (_MOST_PARTS if is_chinese(written[0]) else _LONGEST_SYLLABLE) + 1)[: len(written) - 1]:
        yield 1, seen, _cost(plain[0], "".join(written[:seen]))
    if _PICTURE.match(written[0]):
        for meant in range(2, len(plain) + 1):
            name = "".join(plain[:meant])
            if all(map(is_chinese, name)):
                named = _bare(written[0]) in read_table("emoji").get(name, "")
                yield meant, 1, 0.0 if named else LIKELY * meant


@lru_cache(maxsize=2**16)
def _cost(plain: str, written: str) -> float:
    """Of one plain character."""
    plain, written = _bare(plain), _bare(written)
    if written == plain or written in _substitutes(plain) or plain in _substitutes(written):
        return 0.0
    if written.isascii() and written.isalpha():
        sounds = _near_sounds(plain)
        if any(sound.startswith(written) for sound in _sounds(plain)) or written in sounds:
            return 0.0
        return LIKELY if any(sound[0] == written[0] for sound in sounds) else UNRELATED
    if _near_sounds(plain) & _sounds(written):
        return 0.0
    if len(graphemes(written)) > 1 or not plain or not is_chinese(plain):
        return UNRELATED
    parts = read_table("phonetic_parts")
    if {plain, parts.get(plain, plain)} & {written, parts.get(written, written)}:
        return 0.0
    if _PICTURE.match(written) or (written and is_chinese(written) and not _sounds(written)):
        return LIKELY
    return POSSIBLE if _halves(plain) & _halves(written) else UNRELATED


@lru_cache(maxsize=2**14)
def _bare(text: str) -> str:
    """Without case, width, tone marks and the like."""
    return to_simplified(_DECORATION.sub("", unicodedata.normalize("NFKD", text))).lower()


@lru_cache(maxsize=2**14)
def _substitutes(character: str) -> Mapping[str, float]:
    """What the kinds write for it, with its likeness. Sounds are left to `_near_sounds`, which has no limit."""
    if len(character) != 1 or not is_chinese(character):
        return {}
    asked = [(kind, sound) for kind in _kinds() for sound in _sounds(character) or [""]]
    return {_bare(to): alike for kind, sound in asked for to, alike in kind.for_character(character, sound)}


@cache
def _kinds() -> list[Transformation]:
    return [kind for kind in map(load_kind, CLASSES) if kind.channel not in (Channel.SOUND, Channel.MEANING)]


@lru_cache(maxsize=2**14)
def _sounds(written: str) -> frozenset[str]:
    """Of a character or a digit."""
    as_digit = [sound for sound, (number, _) in NUMBERS.items() if number == written]
    return frozenset(as_digit or (reading.sound for reading in all_readings(written)))


@lru_cache(maxsize=2**14)
def _near_sounds(character: str) -> frozenset[str]:
    heard = {near for sound in _sounds(character) for near, _ in heard_as(sound)}
    return frozenset(heard.union(*map(Accent().near_sounds, _sounds(character))))


@lru_cache(maxsize=2**14)
def _halves(character: str) -> frozenset[str]:
    """The initials and the finals of its sounds."""
    return frozenset(half for sound in _sounds(character) for half in _SYLLABLE.findall(sound)[0] if half)

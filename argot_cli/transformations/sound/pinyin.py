"""Characters and words that sound the same, or nearly: 差 as 查, 心 as 星, 价格 as 嫁个."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice, product

from argot_cli.language.readings import all_readings
from argot_cli.language.tables import read_table
from argot_cli.memo import memoized
from argot_cli.transformations.base import Channel, Substitute, Transformation, WithReadings
from argot_cli.transformations.sound.homophones import (
    OTHER_TONE,
    SAME_TONE,
    could_pass_for,
    exact_homophones,
    homophones,
    tone_of,
)
from argot_cli.transformations.sound.phrases import composed_phrases
from argot_cli.transformations.tables import best_first

Confusions = Sequence[tuple[str, str]]

MOST_CONFUSED = 8
MOST_WORDS = 6
MOST_WORDS_ELSEWHERE = 3
"""For two characters that are not a whole word."""
MOST_PHRASES = 3
MOST_RIVALS = 8
SURE_SHARE = 0.8

CONFUSED = 0.85
VOWEL_SHIFT = 0.92
"""More than the nasal differs between -ian and -iang: 练 and 亮 are further apart than 烂 and 浪."""
WHOLE_WORD = 0.87


class SoundTransformation(Transformation):
    """Substitutes that sound the same once some initials or finals are confused, each pair both ways."""

    channel = Channel.SOUND
    initials: Confusions = ()
    finals: Confusions = ()

    def confused_with(self, sound: str) -> dict[str, float]:
        """Other sounds, and how close each is."""
        return _confused(sound, tuple(self.initials), tuple(self.finals))

    def rivals(self, character: str, reading: str) -> Iterable[str]:
        return "".join(map(commonest_said, (reading, *self.confused_with(reading))))


class Pinyin(SoundTransformation):
    name = "pinyin"
    initials = (("zh", "z"), ("ch", "c"), ("sh", "s"))
    finals = (("an", "ang"), ("en", "eng"), ("in", "ing"))

    def for_character(self, character: str, reading: str) -> list[Substitute]:
        confused = homophones(character, reading, self.confused_with(reading), MOST_CONFUSED)
        return [*exact_homophones(character, reading), *confused]

    def for_word(self, word: str, readings: Sequence[str]) -> list[Substitute]:
        """Replace each two neighbouring characters with a word or phrase that sounds like them."""
        return self.for_word_batch([(word, readings)])[0]

    def for_pair(self, pair: str, readings: Sequence[str]) -> list[Substitute]:
        return self.for_pair_batch([(pair, readings)])[0]

    def for_word_batch(self, words: Sequence[WithReadings]) -> list[list[Substitute]]:
        return _respelled(words, MOST_WORDS)

    def for_pair_batch(self, pairs: Sequence[WithReadings]) -> list[list[Substitute]]:
        return _respelled(pairs, MOST_WORDS_ELSEWHERE)


def _respelled(pieces: Sequence[WithReadings], most_for_two: int) -> list[list[Substitute]]:
    """Each piece with a homophone of two of its characters that changes both. `for_character` covers 不行 as 步行."""
    places = [
        (number, at, piece[at : at + 2], (said[at], said[at + 1]))
        for number, (piece, said) in enumerate(pieces)
        for at in range(len(piece) - 1)
        if said[at] and said[at + 1]
    ]
    found: list[list[Substitute]] = [[] for _ in pieces]
    for (number, at, pair, said), phrases in zip(
        places, composed_phrases([place[2:] for place in places]), strict=True
    ):
        piece, words = pieces[number][0], _words_like(pair, said)
        listed = {to for to, _ in words}
        phrases = [each for each in phrases if each.to not in listed and _changes_both(pair, each.to)][:MOST_PHRASES]
        if len(piece) == 2:
            found[number] = words[:most_for_two] + phrases
        else:
            best = words[:MOST_WORDS_ELSEWHERE] + phrases
            found[number] += [Substitute(piece[:at] + to + piece[at + 2 :], likeness) for to, likeness in best]
    return found


def _words_like(pair: str, readings: tuple[str, str]) -> list[Substitute]:
    if not (words := _words_heard_as(readings)):
        return []
    first_tone, second_tone = map(tone_of, pair, readings)
    return best_first(
        Substitute(word, likeness * (OTHER_TONE / SAME_TONE) ** ((first != first_tone) + (second != second_tone)))
        for word, likeness, first, second in words
        if _changes_both(pair, word)
    )


@memoized
def _words_heard_as(readings: tuple[str, str]) -> Sequence[tuple[str, float, int, int]]:
    """Each with its likeness if the tones are the same, and its two tones."""
    words = read_table("words_by_sound")
    return tuple(
        (word, WHOLE_WORD * first_closeness * second_closeness, tone_of(word[0], first), tone_of(word[1], second))
        for (first, first_closeness), (second, second_closeness) in product(*map(heard_as, readings))
        for word in words.get(f"{first} {second}", "").split()
    )


@cache
def heard_as(reading: str) -> Sequence[tuple[str, float]]:
    """A reading and the sounds that are often confused with it, each with its closeness."""
    return ((reading, 1.0), *Pinyin().confused_with(reading).items())


def _changes_both(pair: str, other: str) -> bool:
    """Whether both characters change, and neither to one that reads as plain text, as 卖得 does for 买的."""
    first, second = other[0], other[1]
    return not (first in pair or second in pair or could_pass_for(pair[0], first) or could_pass_for(pair[1], second))


@cache
def commonest_said(sound: str) -> str:
    """The commonest characters that nearly always have this sound.

    Polyphones such as 行 are left out, because the n-gram model knows no readings.
    """
    listed = (said[0] for said in read_table("characters_by_sound").get(sound, "").split())
    sure = (one for one in listed if any(sound == said and share >= SURE_SHARE for said, _, share in all_readings(one)))
    return "".join(islice(sure, MOST_RIVALS))


@cache
def _confused(sound: str, initials: Confusions, finals: Confusions) -> dict[str, float]:
    sounds = {sound: 1.0}
    for one, other in (*initials, *(pair[::-1] for pair in initials)):
        if sound.startswith(one) and not sound.startswith(one + "h"):
            sounds[other + sound.removeprefix(one)] = CONFUSED
    for one, other in (*finals, *(pair[::-1] for pair in finals)):
        if sound.endswith(one):
            step = CONFUSED * (VOWEL_SHIFT if sound.endswith(("ian", "iang", "yan", "yang")) else 1)
            sounds |= {said.removesuffix(one) + other: closeness * step for said, closeness in sounds.items()}
    del sounds[sound]
    return sounds

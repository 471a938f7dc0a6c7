"""Characters and words that sound the same, or nearly: 差 as 查, 心 as 星, 价格 as 嫁个."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice, product
from operator import ne

from argot_cli.language.readings import all_readings
from argot_cli.language.tables import read_table
from argot_cli.transformations.base import Channel, Substitute, Transformation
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

    def for_word(self, word: str, readings: Sequence[str]) -> Iterator[Substitute]:
        """Replace each two neighbouring characters with a word or phrase that sounds like them."""
        most = MOST_WORDS if len(word) == 2 else MOST_WORDS_ELSEWHERE
        for at in range(len(word) - 1):
            for other, likeness in self._respelled(word[at : at + 2], readings[at : at + 2], most):
                yield Substitute(word[:at] + other + word[at + 2 :], likeness)

    def for_pair(self, pair: str, readings: Sequence[str]) -> list[Substitute]:
        return self._respelled(pair, readings, MOST_WORDS_ELSEWHERE)

    def _respelled(self, pair: str, readings: Sequence[str], most_words: int) -> list[Substitute]:
        """The homophones of a pair that change both characters. `for_character` covers 不行 as 步行."""
        if not all(readings):
            return []
        words = self._words_like(pair, readings)
        listed = {to for to, _ in words}
        phrases = [found for found in composed_phrases(pair, readings) if found.to not in listed]
        return words[:most_words] + [found for found in phrases if _changes_both(pair, found.to)][:MOST_PHRASES]

    def _words_like(self, pair: str, readings: Sequence[str]) -> list[Substitute]:
        words, found = read_table("words_by_sound"), []
        for (first, first_closeness), (second, second_closeness) in product(*map(heard_as, readings)):
            for other in words.get(f"{first} {second}", "").split():
                if _changes_both(pair, other):
                    tones = sum(map(ne, map(tone_of, pair, readings), map(tone_of, other, (first, second))))
                    likeness = WHOLE_WORD * first_closeness * second_closeness * (OTHER_TONE / SAME_TONE) ** tones
                    found.append(Substitute(other, likeness))
        return best_first(found)


@cache
def heard_as(reading: str) -> Sequence[tuple[str, float]]:
    """A reading and the sounds that are often confused with it, each with its closeness."""
    return ((reading, 1.0), *Pinyin().confused_with(reading).items())


def _changes_both(pair: str, other: str) -> bool:
    """Whether both characters change, and neither to one that reads as plain text, as 卖得 does for 买的."""
    return other[0] not in pair and other[1] not in pair and not any(map(could_pass_for, pair, other))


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

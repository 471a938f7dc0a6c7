"""Characters and words that sound the same, or nearly: 差 as 查, 心 as 星, 悲剧 as 杯具."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product

from argot_cli.perturb.kind import Channel, Kind, Substitute
from argot_cli.perturb.readings import all_readings
from argot_cli.perturb.tables import read_table

Confusions = Sequence[tuple[str, str]]

MOST_EXACT = 12
MOST_CONFUSED = 5
MOST_WORDS = 3

SAME_TONE = 0.95
OTHER_TONE = 0.85
CONFUSED = 0.85
WHOLE_WORD = 0.75


class SoundKind(Kind):
    """Substitutes that sound the same once some initials or finals are confused, each pair both ways."""

    channel = Channel.SOUND
    initials: Confusions = ()
    finals: Confusions = ()
    exact = False
    """Whether those that need no confusion are offered too."""

    def confused_with(self, sound: str) -> list[str]:
        return _confused(sound, tuple(self.initials), tuple(self.finals))

    def for_character(self, character: str, reading: str) -> list[Substitute]:
        exact, confused = self._homophones(character, reading)
        return exact[:MOST_EXACT] + confused[:MOST_CONFUSED]

    def rivals(self, character: str, reading: str) -> Iterator[str]:
        for sound in (reading, *self.confused_with(reading)):
            yield from read_table("characters_often_said").get(sound, "")

    def pairs(self) -> Iterator[tuple[str, Substitute]]:
        """Uncapped, since other people's disguises are not held to the few that Argot offers."""
        for character in read_table("readings"):
            best: defaultdict[str, float] = defaultdict(float)
            for reading in all_readings(character):
                exact, confused = self._homophones(character, reading.sound)
                for to, likeness in exact + confused:
                    best[to] = max(best[to], likeness)
            yield from ((character, Substitute(*found)) for found in best.items())

    def _homophones(self, character: str, reading: str) -> tuple[list[Substitute], list[Substitute]]:
        tone = next((known.tone for known in all_readings(character) if known.sound == reading), 0)

        def said(sounds: Sequence[str], closeness: float) -> list[Substitute]:
            found = [
                Substitute(other, closeness * (SAME_TONE if other_tone == tone else OTHER_TONE))
                for sound in sounds
                for other, other_tone in _plainly_said(sound)
                if other != character
            ]
            return sorted(found, key=lambda substitute: -substitute.likeness)

        return said([reading] * self.exact, 1.0), said(self.confused_with(reading), CONFUSED)


class Pinyin(SoundKind):
    name = "pinyin"
    initials = (("zh", "z"), ("ch", "c"), ("sh", "s"))
    finals = (("an", "ang"), ("en", "eng"), ("in", "ing"))
    exact = True

    def for_word(self, word: str, readings: Sequence[str]) -> list[Substitute]:
        """Words that share no character with this one: one that does is usually a relative with its own meaning."""
        if len(word) != 2:
            return []
        spellings = product(*((reading, *self.confused_with(reading)) for reading in readings))
        return [
            Substitute(other, WHOLE_WORD * (CONFUSED if confusions else 1))
            for confusions, sounds in enumerate(spellings)
            for other in read_table("words_by_sound").get(" ".join(sounds), "").split()
            if set(other).isdisjoint(word)
        ][:MOST_WORDS]


@cache
def _plainly_said(sound: str) -> list[tuple[str, int]]:
    """The characters that every reader knows and says this way, commonest first, with their tones."""
    return [(said[0], int(said[1])) for said in read_table("characters_by_sound").get(sound, "").split()]


@cache
def _confused(sound: str, initials: Confusions, finals: Confusions) -> list[str]:
    sounds = [sound]
    for pair in initials:
        for one, other in (pair, pair[::-1]):
            if sound.startswith(one) and not sound.startswith(one + "h"):
                sounds.append(other + sound.removeprefix(one))
    for pair in finals:
        for one, other in (pair, pair[::-1]):
            if sound.endswith(one):
                sounds += [said.removesuffix(one) + other for said in sounds]
    return sounds[1:]

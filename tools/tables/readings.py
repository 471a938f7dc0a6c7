"""Build the tables of how characters and words are said, from Rime's weighted dictionary, pypinyin and CC-CEDICT.

- readings: each standard character's readings from pypinyin, with tone and share of use by Rime's weights.
  Those under 0.5% are dropped.
- phrase_readings: words that are not said as their characters are alone. From CC-CEDICT where it has one
  reading, and otherwise from Rime and pypinyin.
- characters_by_sound: the 3,500 everyday characters, under a sound that has at least 68% of their use.
- words_by_sound: two-character homophones among Rime's familiar words. Like any dictionary, it has rude words
  among the others.
"""

from collections import Counter, defaultdict
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
from pypinyin import Style, lazy_pinyin, pinyin
from pypinyin.constants import PHRASES_DICT

from argot_cli.language.ngrams import load_ngrams
from argot_cli.language.readings import LONGEST_PHRASE
from argot_cli.transformations.base import Substitute
from argot_cli.transformations.tables import format_substitutes
from tools.tables.meaning.dictionaries import cedict
from tools.tables.sources import debian_file, standard_characters, write_table

OBSCURE_SHARE = 0.005
PLAIN_SHARE = 0.68
"""A character suggests a sound only if this much of its use has it."""
FAMILIAR_WEIGHT = 40
"""The least weight in Rime's dictionary of a word that readers can be expected to know."""


class Entry(NamedTuple):
    word: str
    sounds: tuple[str, ...]
    weight: int


@cache
def rime_entries() -> list[Entry]:
    """Lightest first, so that a word's usual reading comes last."""
    path = debian_file("rime-data-pinyin-simp", "usr/share/rime-data/pinyin_simp.dict.yaml")
    rows = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines() if line.count("\t") == 2)
    entries = (
        Entry(word, tuple(said.replace("lue", "lve").replace("nue", "nve").split()), int(weight))
        for word, said, weight in rows
    )
    standard = set(standard_characters())
    return sorted((entry for entry in entries if standard.issuperset(entry.word)), key=lambda entry: entry.weight)


def character_readings() -> dict[str, list[Substitute]]:
    uses: defaultdict[str, Counter[str]] = defaultdict(Counter)
    alone = {}
    for word, sounds, weight in rime_entries():
        for character, sound in zip(word, sounds, strict=True):
            uses[character][sound] += weight
        if len(word) == 1 and weight:
            alone[word] = sounds[0]
    table = {}
    for character in standard_characters():
        listed = pinyin(character, Style.TONE3, heteronym=True, errors="ignore", neutral_tone_with_five=True)
        toned = {said[:-1]: said for said in reversed(listed[0] if listed else [])}
        if not toned:
            continue
        used = Counter({sound: weight for sound, weight in uses[character].items() if weight and sound in toned})
        used = used or Counter([listed[0][0][:-1]])
        ranked = sorted(used, key=lambda sound: (sound != alone.get(character), -used[sound]))
        shares = (Substitute(toned[sound], used[sound] / used.total()) for sound in ranked)
        table[character] = [reading for reading in shares if reading.likeness >= OBSCURE_SHARE]
    return table


def is_reading(character: str, sound: str) -> bool:
    return any(sound in listed for listed in pinyin(character, Style.NORMAL, heteronym=True, errors="ignore"))


def phrase_readings(usual: dict[str, str]) -> dict[str, str]:
    """The words that are not said as their characters are alone, and those that hold one, as 过得去 holds 得去."""
    said = {word: tuple(lazy_pinyin([word])) for word in PHRASES_DICT}
    said |= {word: sounds for word, sounds, _ in rime_entries()}
    # Rime also lists the readings that people mistype.
    for word, entries in cedict().items():
        sounds, *others = {tuple(entry.sounds) for entry in entries}
        if not others and len(sounds) == len(word) and all(map(is_reading, word, sounds)):
            said[word] = sounds
    said = {
        word: sounds for word, sounds in said.items() if 1 < len(word) <= LONGEST_PHRASE and set(word) <= usual.keys()
    }
    unusual = {word for word, sounds in said.items() if sounds != tuple(map(usual.get, word))}

    def holds_unusual(word: str) -> bool:
        return any(word[start:end] in unusual for start, end in combinations(range(len(word) + 1), 2))

    return {word: " ".join(sounds) for word, sounds in said.items() if holds_unusual(word)}


def by_sound(characters: dict[str, list[Substitute]]) -> dict[str, list[str]]:
    """The common characters that suggest each sound, commonest first, each with its tone."""
    ngrams = load_ngrams()
    found = defaultdict(list)
    for character in standard_characters(3500):
        frequency = float(np.exp(ngrams.log_frequency[ngrams.encode(character)[0]]))
        for said, share in characters[character]:
            if share >= PLAIN_SHARE:
                found[said[:-1]].append((-frequency * share, character + said[-1]))
    return {sound: [toned for _, toned in sorted(listed)] for sound, listed in found.items()}


def words_by_sound(plain: dict[str, list[str]]) -> dict[str, str]:
    """The familiar words for each two syllables, commonest first, whose characters usually have those sounds."""

    def plainly_said(character: str, sound: str) -> bool:
        return character in "".join(plain.get(sound, ()))

    words = defaultdict(list)
    for word, sounds, weight in reversed(rime_entries()):
        if len(word) == 2 and weight >= FAMILIAR_WEIGHT and all(map(plainly_said, word, sounds)):
            words[" ".join(sounds)].append(word)
    return {sounds: " ".join(homophones) for sounds, homophones in words.items()}


def main() -> None:
    characters = character_readings()
    write_table("readings", {character: format_substitutes(said) for character, said in characters.items()})
    write_table("phrase_readings", phrase_readings({key: said[0].to[:-1] for key, said in characters.items()}))
    plain = by_sound(characters)
    write_table("characters_by_sound", {sound: " ".join(toned) for sound, toned in plain.items()})
    write_table("words_by_sound", words_by_sound(plain))


if __name__ == "__main__":
    main()

"""Build the table of connotations.

A word takes the valence of its English glosses. A character takes that of its own glosses and of the words that it is
part of, since a reader who meets it out of place thinks of those.

1. A gloss gets a valence from -1 to 1: half from VADER's rating, and half from Hu and Liu's Opinion Lexicon.
   What WordNet files under illness, crime, death and the like gets -1.
2. A word takes the weighted mean of its glosses in CC-CEDICT, in which each gloss weighs 0.8 of the one before.
3. A character takes the mean of its own valence in CC-CEDICT, its own in Unihan, and (twice) that of its words.
4. A word is an insult if CC-CEDICT marks it vulgar or derogatory, or if WordNet files its gloss under a
   contemptible person, filth or sex. So is a character if 8% of its words are. A swear word is also listed by
   its sound and its pinyin, and by its initials if people abbreviate it.

connotation_corrections.txt overrules these rules for single characters, and is model-labelled. Against the
corrected table, the rules alone have a precision of 0.73 and a recall of 0.80 on everyday characters. Words
have no corrections.

Argot ships no list of abusive terms: the table holds only hashes, so a word can be looked up and none can be
read out.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np

from argot_cli.language.characters import NEGATORS
from argot_cli.language.meaning.connotation import TABLE, Connotation, sound_key, spelling_key
from argot_cli.language.ngrams import load_ngrams
from argot_cli.language.readings import readings_of
from argot_cli.language.tables import read_table
from tools.tables.meaning.dictionaries import cedict, write_word_table
from tools.tables.meaning.english import english
from tools.tables.meaning.glosses import glosses, is_insult, is_vulgar, referred, senses, valence, weighted_mean
from tools.tables.sources import jieba_dictionary, part_of_speech, unihan

CORRECTIONS = Path(__file__).with_name("connotation_corrections.txt")
NEGATIVE_WORD, PRAISING_WORD = -0.42, 0.75
NEGATIVE_CHARACTER, PRAISING_CHARACTER = -0.3, 0.5
CHARACTERS_IN_WORD = 0.4
"""The weight of a word's strongest character. It must agree with the glosses, since English words are ambiguous."""
INSULTING_SHARE = 0.08
"""A character is an insult if this share of its words are."""
USUAL_PAIR = np.log(2e-7)
"""From this log share of running text, two characters are read as written, and not as a swear word."""
KNOWN_USES = 30
"""The same for a word, by its count in jieba's dictionary. One that CC-CEDICT lacks needs ten times as many."""

_DIGITS = "零一二三四五六七八九"


def word_connotation(word: str) -> Connotation:
    if is_insult(word):
        return Connotation.INSULT
    value = max(map(valence, (word, *referred(word))), key=abs)
    parts = [NEGATIVE_CHARACTER if one in NEGATORS else character_valence(one) for one in word]
    if value < 0 and value + CHARACTERS_IN_WORD * min(parts) <= NEGATIVE_WORD:
        return Connotation.NEGATIVE
    return Connotation.PRAISE if value + CHARACTERS_IN_WORD * max(parts) >= PRAISING_WORD else Connotation.NEUTRAL


@cache
def _compounds() -> dict[str, dict[str, float]]:
    """The words of each character, weighed by a root of their use so that no single one decides."""
    table: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for word in cedict():
        if 1 < len(word) < 4:
            uses = jieba_dictionary()[word].uses if word in jieba_dictionary() else 0
            for character in word:
                table[character][word] = (uses + 3) ** 0.4
    return table


@cache
def character_valence(character: str) -> float:
    """The mean of its valence in CC-CEDICT, in Unihan, and (counted twice) in its words."""
    unihan_glosses = glosses(unihan("Readings", "kDefinition").get(character, ""))
    own = valence(character) + weighted_mean([english().valence(gloss) for gloss in unihan_glosses])
    words = _compounds().get(character, {})
    prior = 4
    in_words = (sum(valence(word) * weight for word, weight in words.items()) + prior * own / 2) / (
        sum(words.values()) + prior
    )
    return (own + 2 * in_words) / 4


def character_connotation(character: str) -> Connotation:
    words = _compounds().get(character, {})
    insults = sum(map(is_insult, words))
    first = [gloss for listed in senses(character) for gloss in glosses(listed[0])]
    if is_insult(character) or (insults > 1 and insults / (len(words) + 5) >= INSULTING_SHARE):
        return Connotation.INSULT
    if insults and any(map(english().is_insulting_animal, first)):
        return Connotation.INSULT
    if character_valence(character) <= NEGATIVE_CHARACTER:
        return Connotation.NEGATIVE
    return Connotation.PRAISE if character_valence(character) >= PRAISING_CHARACTER else Connotation.NEUTRAL


def corrections() -> dict[str, Connotation]:
    lines = re.findall(r"^([A-Z]+) (\S+)", CORRECTIONS.read_text(encoding="utf-8"), re.MULTILINE)
    return {character: Connotation[name] for name, characters in lines for character in characters}


def sounds_of(word: str) -> list[str]:
    """A word's sounds, in its first reading that is not a name."""
    return next((entry for entry in cedict()[word] if not entry.is_name), cedict()[word][0]).sounds


def spellings(word: str, with_initials: bool) -> Iterator[str]:
    """A word's spellings in Latin letters and digits: each syllable in pinyin, as its initial, or as a digit."""
    ways = [
        {sound, sound[0] if with_initials else sound, str(_DIGITS.index(character)) if character in _DIGITS else sound}
        for character, sound in zip(word, sounds_of(word), strict=True)
    ]
    yield from map("".join, product(*ways))
    if re.fullmatch(f"[{_DIGITS}]百[{_DIGITS}]", word):
        yield f"{_DIGITS.index(word[0])}{_DIGITS.index(word[2])}0"


def usual_pairs(sounds: list[str]) -> Iterator[str]:
    """The pairs with these sounds that ordinary text is full of, being a word and a particle: 你吗, 骂的."""
    ngrams, homophones = load_ngrams(), read_table("characters_by_sound")
    for pair in map("".join, product(*(re.findall(r"(.)\d", homophones.get(sound, "")) for sound in sounds))):
        ids = ngrams.encode(pair)
        share = ngrams.log_frequency[ids[0]] + ngrams.log_probability(ids) - ngrams.log_probability(ids[:1])
        first, second = map(part_of_speech, pair)
        if share >= USUAL_PAIR and first.startswith(("r", "v", "n")) and second.startswith(("u", "y")):
            yield pair


def main() -> None:
    characters = {word for word in cedict() if len(word) == 1 and not word.isascii()}
    table = {word: word_connotation(word) for word in cedict() if len(word) > 1 and not word.isascii()}
    table |= {character: character_connotation(character) for character in characters} | corrections()

    def is_swear_word(word: str) -> bool:
        """Whether a word is always an insult, unlike 小姐 or 菊花, where the insult is one sense among others."""
        loaded = any(table.get(character, 0) >= Connotation.NEGATIVE for character in word)
        numeric = set(word) <= set(_DIGITS + "十百") and any(
            english().valence(gloss) <= -0.9 for listed in senses(word) for sense in listed for gloss in glosses(sense)
        )
        return is_vulgar(word) or numeric or (table[word] is Connotation.INSULT and loaded)

    swear_words = [word for word in table if 1 < len(word) == len(sounds_of(word)) < 5 and is_swear_word(word)]
    # People abbreviate the swear words that they also respell, and the dictionary records those respellings.
    respelled = {one for word in table for other in referred(word) for one in (word, other)}
    rows = {word: found for word, found in table.items() if found}
    for word in swear_words:
        rows[sound_key(sounds_of(word))] = Connotation.INSULT
        with_initials = word in respelled and (is_vulgar(word) or word[0] in _DIGITS)
        rows |= {spelling_key(letters): Connotation.INSULT for letters in spellings(word, with_initials)}
        rows |= {
            pair: Connotation.NEUTRAL
            for pair in (usual_pairs(sounds_of(word)) if len(word) == 2 else ())
            if pair not in rows and all(table.get(character, 0) < Connotation.INSULT for character in pair)
        }
    for word, (uses, _) in jieba_dictionary().items():
        if uses >= KNOWN_USES * (1 if word in table else 10) and sound_key(readings_of(word)) in rows:
            rows[word] = table.get(word, Connotation.NEUTRAL)
    write_word_table(TABLE, rows)


if __name__ == "__main__":
    main()

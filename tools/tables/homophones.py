"""Build the tables that order homophones: how readily a typist takes each character, and its phonetic part.

- input_order: each sound's characters by their weight in Rime's dictionary, as an input method lists them.
- typed_characters: the homophones that may be brought in, with the odds that a person picks each. A character
  is listed under the reading that has half of its use.
- phonetic_parts: the part that gives a character its sound, as 巴 does for 把. It is said like the character, or
  a quarter of its other characters rhyme with it.

The odds are a multinomial logit's. Its terms are the weight in Rime's dictionary, the same tone, the same
phonetic part, being an everyday character, a radical of a plant, food, material or garment, being a function
word, and a confused sound such as in/ing. Their weights are rounded from a fit to 139 homophones that people
posted, whose plain forms are model-labelled.
"""

import math
from collections import defaultdict

from argot_cli.language.lexicon import frequency_rank
from argot_cli.language.readings import all_readings
from argot_cli.language.tables import read_table
from tools.tables.readings import rime_entries
from tools.tables.sources import decompositions, names_a_thing, part_of_speech, standard_characters, write_table

EVERYDAY, KNOWN = 3500, 6500
LONGEST_LIST = 20
USUAL_SHARE = 0.5
"""A character with several readings suggests only the one that has this much of its use."""
RHYMING_SHARE = 0.25
"""A part gives the sound if it is said like the character, or if this share of its other characters rhyme."""

# Log-odds that a person picks a character among its homophones.
BY_WEIGHT = 0.6
"""For each nat of its weight in the input method."""
FIRST_PAGE = 8.0
"""The log weight from which a character is among the input method's first choices. More weight adds nothing."""
BY_STANDARD = 0.6
BY_THING = 0.4
BY_FUNCTION = -0.6
FUNCTION_TAGS = tuple("cdpru")
"""Conjunctions, adverbs, prepositions, pronouns and particles."""


def usual_sound(character: str) -> str:
    return next((reading.sound for reading in all_readings(character)), "")


def rhyme(character: str) -> str:
    """The final without a medial i: `ang` for both 羊 and 详."""
    final = usual_sound(character).lstrip("bpmfdtnlgkhjqxzcsryw")
    return final.removeprefix("i") if final.startswith(("ia", "io")) else final


def phonetic_parts() -> dict[str, str]:
    """The part that gives a character its sound: 巴 for 把 and 靶."""
    traditional = "".join(read_table("to_traditional").values())
    holders = defaultdict(set)
    for character in {*standard_characters(), *traditional} & decompositions().keys():
        for part in decompositions()[character].parts:
            if len(part) == 1:
                holders[part].add(character)
    best: dict[str, tuple[float, str]] = {}
    for part, characters in holders.items():
        rhymes = [rhyme(character) for character in {part, *characters} if rhyme(character)]
        for character in characters:
            share = (rhymes.count(rhyme(character)) - 1) / max(len(rhymes) - 1, 1)
            if usual_sound(part) == usual_sound(character) != "":
                share = 1
            if share >= RHYMING_SHARE:
                best[character] = max(best.get(character, (0, "")), (share, part))
    return {character: part for character, (_, part) in best.items()}


def typed_characters() -> dict[str, str]:
    """For each sound: its characters, each with its tone, a `?` if few readers can say it, and its log-odds."""
    alone = {(entry.word, entry.sounds[0]): entry.weight for entry in rime_entries() if len(entry.word) == 1}
    found = defaultdict(list)
    for place, character in enumerate(standard_characters(KNOWN)):
        function_word = part_of_speech(character).startswith(FUNCTION_TAGS)
        odds = BY_STANDARD * (place < EVERYDAY) + BY_THING * names_a_thing(character) + BY_FUNCTION * function_word
        mark = "" if min(place, frequency_rank(character) or 0) < EVERYDAY else "?"
        for sound, tone, share in all_readings(character):
            if share >= USUAL_SHARE:
                weight = min(math.log1p(alone.get((character, sound), 0)), FIRST_PAGE)
                found[sound].append((round(odds + BY_WEIGHT * weight, 1), f"{character}{tone}{mark}"))
    return {
        sound: " ".join(f"{toned} {odds}" for odds, toned in sorted(listed, reverse=True))
        for sound, listed in found.items()
    }


def input_order() -> dict[str, str]:
    """For each sound: its characters, in the order in which an input method lists them."""
    found: defaultdict[str, str] = defaultdict(str)
    for entry in reversed(rime_entries()):
        if len(entry.word) == 1 and entry.sounds[0] == usual_sound(entry.word):
            found[entry.sounds[0]] += entry.word
    return {sound: characters[:LONGEST_LIST] for sound, characters in found.items()}


def main() -> None:
    write_table("input_order", input_order())
    write_table("phonetic_parts", phonetic_parts())
    write_table("typed_characters", typed_characters())


if __name__ == "__main__":
    main()

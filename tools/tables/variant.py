"""Build the table of rare characters that are read as an everyday one: 髙 for 高, 氺 for 水, 鎹 for 送.

Each everyday character, in either script, gets rare characters of two sorts:

- Up to two variants whose picture correlates with its own at 0.7 or more (0.5 for a radical). Unihan or
  Unicode's confusables list them, or they have its sound and radical and nearly its strokes (微 and 㣲).
- Up to five that are it with a radical added. They have its sound, or else the radical is small. Radicals that
  insult, such as 犭 and 疒, are never added.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from argot_cli.language.readings import all_readings
from argot_cli.language.script import to_simplified, to_traditional
from argot_cli.transformations.base import Substitute
from argot_cli.transformations.tables import best_first
from tools.tables.glyph_pictures import draw, pixel_features
from tools.tables.sources import (
    confusables,
    decompositions,
    radical,
    standard_characters,
    strokes,
    unihan,
    write_substitutes,
)

EVERYDAY, KNOWN = 3500, 6500
VARIANT_FIELDS = ("kSemanticVariant", "kZVariant", "kSpoofingVariant")
LEAST_CORRELATION = 0.7
"""A variant whose picture is less like the character's than this, such as 羣 for 群, is unknown to most readers."""
LEAST_FOR_RADICALS = 0.5
"""Readers know the other forms of a radical, such as 氺, from the characters that have it."""
NEUTRAL_RADICALS = "亻氵艹口木钅金釒王⺩𤣩⺮竹讠言訁土扌山日石纟糹饣飠忄火宀辶阝彳冫禾米"
"""Radicals such as 犭, 疒 and 虫 are left out: adding one to a name is an old way to insult."""
SAME_SOUND = 0.9
OTHER_SOUND = 0.8
FEWEST_STROKES = 3
SMALL_RADICAL = 4
"""Strokes. With no sound to help, the original is seen only if it is the larger part and the radical is small."""
MOST_FORMS = 2
MOST_WITH_RADICAL = 5


def sound_of(rare: str) -> str:
    toned = unihan("Readings", "kMandarin").get(rare, " ").split(" ")[0]
    letters = unicodedata.normalize("NFD", toned).replace("u\N{COMBINING DIAERESIS}", "v")
    return "".join(filter(str.isascii, letters))


def sounds_of(character: str) -> set[str]:
    return {reading.sound for reading in all_readings(character)}


def listed_variants(character: str) -> set[str]:
    cells = (cell for field in VARIANT_FIELDS for cell in unihan("Variants", field).get(character, "").split())
    return {chr(int(cell.partition("<")[0][2:], 16)) for cell in cells} | {*confusables().get(character, ())}


def other_forms(originals: list[str], rare: list[str]) -> Iterator[tuple[str, list[Substitute]]]:
    """Variants that Unicode lists, and unlisted characters with the same sound and radical and a like picture."""
    pictures = dict(zip(originals + rare, pixel_features(draw(originals + rare)), strict=True))
    by_sound = defaultdict(set)
    for character in rare:
        by_sound[sound_of(character), radical(character)].add(character)
    for original in originals:
        relatives = (other for sound in sounds_of(original) for other in by_sound[sound, radical(original)])
        others = {other for other in relatives if abs(strokes(other) - strokes(original)) <= 1}
        others |= listed_variants(original).intersection(rare)
        least = LEAST_FOR_RADICALS if radical(original) == original else LEAST_CORRELATION
        correlations = {other: round(float(np.dot(pictures[original], pictures[other])), 3) for other in sorted(others)}
        alike = (Substitute(other, min(0.5 + 0.5 * r, 0.97)) for other, r in correlations.items() if r >= least)
        yield original, best_first(alike)[:MOST_FORMS]


def with_a_radical(originals: list[str], rare: list[str]) -> Iterator[tuple[str, list[Substitute]]]:
    """Rare characters that are the original with a radical added. A reader who does not know one reads its half."""
    holders = defaultdict(list)
    for character in rare:
        layout, parts = decompositions().get(character, ("", ()))
        if len(parts) == 2 and layout[:1] in "ads" and in_gbk(character):
            for added, rest in (parts, parts[::-1]):
                if added in NEUTRAL_RADICALS and strokes(rest) >= FEWEST_STROKES:
                    holders[rest].append(character)
    for original in originals:
        found = []
        for other in sorted(holders[original], key=strokes):
            if sound_of(other) in sounds_of(original):
                found.append(Substitute(other, SAME_SOUND))
            elif strokes(other) - strokes(original) <= min(SMALL_RADICAL, strokes(original) - 1):
                found.append(Substitute(other, OTHER_SOUND))
        yield original, best_first(found)[:MOST_WITH_RADICAL]


def in_gbk(character: str) -> bool:
    """Every Chinese font and input method has these."""
    return bool(character.encode("gbk", "ignore"))


def main() -> None:
    everyday = "".join(standard_characters(EVERYDAY))
    originals = sorted({*everyday, *to_traditional(everyday)})
    ideographs = map(chr, (*range(0x3400, 0x4DB6), *range(0x4E00, 0x9FA6)))
    known = set(standard_characters(KNOWN))
    rare = [character for character in ideographs if to_simplified(character) not in known]
    table: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for original, found in (*with_a_radical(originals, rare), *other_forms(originals, rare)):
        table[original].update(found)
    write_substitutes("variant", {original: map(Substitute._make, found.items()) for original, found in table.items()})


if __name__ == "__main__":
    main()

"""Build the tables of a character's other code points, and of the letters of other scripts that look like it.

`unicode` has Kangxi radicals, compatibility ideographs and enclosed forms, from Unicode's decompositions in the
Basic Multilingual Plane. `script` has kana and bopomofo, from Unicode's confusables and from pictures that
correlate at 0.77 or more.
"""

import unicodedata
from collections import defaultdict

import numpy as np

from argot_cli.language.script import to_traditional
from argot_cli.transformations.base import Substitute
from tools.tables.glyph_pictures import draw, pixel_features
from tools.tables.sources import (
    confusables,
    enclosed_and_compatible,
    standard_characters,
    strokes,
    unicode_rows,
    write_substitutes,
)

LIKENESS_BY_TAG = {"": 1.0, "compat": 1.0, "circle": 0.93, "bracket": 0.88}
"""By Unicode's decomposition tag. Compatibility ideographs have none, and Kangxi radicals have `compat`."""
LAST_IN_COMMON_FONTS = "\uffff"
OTHER_SCRIPTS = ((0x3041, 0x3093), (0x30A1, 0x30F3), (0x30FC, 0x30FC), (0x3105, 0x3129))
"""Hiragana, katakana with its long-vowel mark, and bopomofo."""
CONFUSABLE = 0.97
LEAST_CORRELATION = 0.77
MOST_STROKES = 4


def unicode_twins(characters: set[str]) -> dict[str, list[Substitute]]:
    """One twin of each form: a few characters have several compatibility ideographs, and they look the same."""
    emoji = {chr(int(row[0].split()[0], 16)) for row in unicode_rows("emoji/emoji-test.txt")}
    twins: defaultdict[str, dict[str, Substitute]] = defaultdict(dict)
    for twin, (plain, tag) in enclosed_and_compatible().items():
        if plain in characters and tag in LIKENESS_BY_TAG and twin <= LAST_IN_COMMON_FONTS and twin not in emoji:
            twins[plain].setdefault(tag, Substitute(twin, LIKENESS_BY_TAG[tag]))
    return {plain: list(forms.values()) for plain, forms in twins.items()}


def script_look_alikes(characters: list[str]) -> dict[str, list[Substitute]]:
    """Those that Unicode lists as confusable, and each letter for the character whose picture is nearest to its own."""
    letters = [chr(code) for first, last in OTHER_SCRIPTS for code in range(first, last + 1)]
    letters = [
        letter
        for letter in letters
        if not unicodedata.decomposition(letter) and "SMALL" not in unicodedata.name(letter)
    ]
    simple = [character for character in characters if strokes(character) <= MOST_STROKES]
    found: defaultdict[str, dict[str, float]] = defaultdict(dict)
    correlations = pixel_features(draw(letters, fill=True)) @ pixel_features(draw(simple, fill=True)).T
    for letter, row in zip(letters, correlations, strict=True):
        if (correlation := float(row.max())) >= LEAST_CORRELATION:
            found[simple[int(np.argmax(row))]][letter] = min(correlation, CONFUSABLE - 0.02)
    for character in simple:
        found[character] |= {other: CONFUSABLE for other in confusables().get(character, ()) if other in letters}
    return {character: list(map(Substitute._make, alike.items())) for character, alike in found.items()}


def main() -> None:
    standard = "".join(standard_characters())
    write_substitutes("unicode", unicode_twins({*standard, *to_traditional(standard)}))
    write_substitutes("script", script_look_alikes(standard_characters(3500)), most=1)


if __name__ == "__main__":
    main()

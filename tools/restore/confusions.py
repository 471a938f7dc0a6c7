"""Build the confusion sets: the transformations' tables in reverse, and typing errors in pinyin."""

from collections import defaultdict

import numpy as np
from rapidfuzz.distance import OSA

from argot_cli.language.characters import NEGATORS, NUMERALS
from argot_cli.language.ngrams import UNKNOWN, load_ngrams
from argot_cli.language.readings import all_readings
from argot_cli.language.tables import read_table
from argot_cli.restore.confusions import (
    ACCENT,
    CONFUSED,
    CONFUSION,
    CONFUSIONS,
    OTHER_TONE,
    SAME_TONE,
    SET_SIZE,
    TYPO,
    log_channel,
)
from argot_cli.transformations.shape.glyph import Glyph
from argot_cli.transformations.sound.accent import Accent
from argot_cli.transformations.sound.pinyin import Pinyin

RARE_READING = 0.1


def near_sounds(sound: str, sounds: list[str]) -> dict[str, float]:
    near = {other: TYPO for other in sounds if OSA.distance(sound, other) == 1}
    near |= dict.fromkeys(Accent().near_sounds(sound), ACCENT)
    return near | dict.fromkeys(Pinyin().confused_with(sound), CONFUSED) | {sound: OTHER_TONE}


def interchangeable_with(character: str) -> str:
    """What a character must never be restored to, since no context could tell which of them was meant."""
    numerals = NUMERALS + "一"
    return read_table("interchangeable").get(character, "") + numerals * (character in numerals)


def main() -> None:
    ngrams = load_ngrams()
    characters = ngrams.decode(np.arange(len(ngrams.log_frequency)))
    said = defaultdict(list)
    for number, character in enumerate(characters):
        for reading in all_readings(character):
            said[reading.sound].append((number, reading))
    near = {sound: near_sounds(sound, list(said)) for sound in said}
    looks: defaultdict[int, dict[int, float]] = defaultdict(dict)
    for original, (to, likeness) in Glyph().pairs():
        first, second = ngrams.encode(original + to).tolist()
        looks[second][first] = looks[first][second] = likeness

    table = np.zeros((len(characters), SET_SIZE), CONFUSION)
    table["original"] = UNKNOWN
    for seen in range(UNKNOWN + 1, len(characters)):
        if characters[seen] in NEGATORS:
            continue
        sound, shape = np.zeros((2, len(characters)), np.float32)
        for heard in all_readings(characters[seen]):
            for other, closeness in near[heard.sound].items():
                for number, reading in said.get(other, ()):
                    likeness = SAME_TONE if reading[:2] == heard[:2] else closeness
                    likeness -= 0.3 * (min(heard.share, reading.share) < RARE_READING)
                    sound[number] = max(sound.item(number), likeness)
        shape[list(looks[seen])] = list(looks[seen].values())
        originals = np.setdiff1d(
            np.flatnonzero(sound + shape), [UNKNOWN, seen, *ngrams.encode(interchangeable_with(characters[seen]))]
        )
        chances = ngrams.log_frequency[originals] + 2 * log_channel(sound[originals], shape[originals])
        best = originals[np.argsort(-chances, kind="stable")[:SET_SIZE]]
        row = table[seen, : len(best)]
        row["original"], row["sound"], row["shape"] = best, (sound[best] * 100).round(), (shape[best] * 100).round()
    np.save(CONFUSIONS, table)


if __name__ == "__main__":
    main()

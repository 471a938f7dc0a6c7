"""Each character's sound and shape. As input to a network, they are the paper's two defences."""

from collections.abc import Iterable, Sequence
from functools import cache
from string import ascii_letters, digits

import numpy as np
from numpy.typing import NDArray

from argot_cli.language.readings import readings_of
from argot_cli.language.script import to_simplified
from argot_cli.language.tables import read_table
from argot_cli.transformations.shape.glyph import shape_vectors
from argot_cli.transformations.shape.script import OtherScript
from argot_cli.transformations.shape.unicode import UnicodeTwin
from argot_cli.transformations.shape.variant import RareForm
from argot_cli.transformations.sound.emoji import Emoji
from argot_cli.transformations.sound.pinyin import Pinyin


def known_characters() -> list[str]:
    """Far more than a corpus holds, since a disguise is often a character that training never met."""
    return sorted({*read_table("readings"), *read_table("to_simplified"), *shape_vectors(), *stand_ins()})


@cache
def stand_ins() -> dict[str, str]:
    """What each symbol, letter or rare form is read as: ⼈ as 人, 髙 as 高, 🍵 as 茶, 4 as 四, X as x.

    It gets that character's sound and shape. Otherwise they would all be one unknown token, and to the network such a
    disguise would be a deletion, which no training can undo.
    """
    pairs = [pair for kind in (UnicodeTwin(), OtherScript(), RareForm(), Emoji()) for pair in kind.pairs()]
    pairs.sort(key=lambda pair: pair[1].likeness)
    listed = {to[0]: original for original, (to, _) in pairs if len(original) == 1}
    return listed | dict(zip(digits + ascii_letters, "零一二三四五六七八九" + ascii_letters.lower(), strict=True))


def read_as(characters: Iterable[str]) -> list[str]:
    return [to_simplified(stand_ins().get(character, character)) for character in characters]


def sound_numbers(characters: Sequence[str]) -> NDArray[np.int64]:
    """Tones are ignored, and sounds that typists confuse (zh and z, in and ing) share a number. 0 is no sound."""
    confused_with = Pinyin().confused_with
    said = (character if character.isascii() else readings_of(character)[0] for character in read_as(characters))
    sounds = [min([sound, *confused_with(sound)]) for sound in said]
    return np.unique(["", *sounds], return_inverse=True)[1][1:].astype(np.int64)


def shape_rows(characters: Sequence[str]) -> NDArray[np.float32]:
    """Each of about unit length."""
    shapes = shape_vectors()
    blank = np.zeros_like(next(iter(shapes.values())))
    rows = np.stack([shapes.get(character, blank) for character in read_as(characters)])
    return np.asarray(rows / np.float32(len(blank) ** 0.5), np.float32)

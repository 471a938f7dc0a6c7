"""The vocabulary: the tokens, their pretrained vectors, and each character's sound and shape.

Sound and shape as input to the network are the paper's two defences.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from string import ascii_letters, digits

import numpy as np
from numpy.typing import NDArray

from argot_cli.language.readings import readings_of
from argot_cli.language.script import to_simplified
from argot_cli.language.segmentation import load_segmenter
from argot_cli.language.tables import read_table
from argot_cli.train.recipe import Recipe
from argot_cli.train.word2vec import read_vectors
from argot_cli.transformations.shape.glyph import shape_vectors
from argot_cli.transformations.shape.script import OtherScript
from argot_cli.transformations.shape.unicode import UnicodeTwin
from argot_cli.transformations.shape.variant import RareForm
from argot_cli.transformations.sound.emoji import Emoji
from argot_cli.transformations.sound.pinyin import Pinyin
from argot_cli.victims.local.model_folder import FIRST_ID, Encoder

MAX_TOKENS = 50_000
MIN_COUNT = 2


@dataclass(frozen=True)
class Vocabulary:
    unit: str
    tokens: list[str]
    vectors: dict[int, NDArray[np.float32]]
    """Pretrained vectors by token id."""
    characters: list[str]
    sounds: NDArray[np.int64] | None
    """For each character id, the number of its sound."""
    shapes: NDArray[np.float32] | None
    """For each character id, a vector for its shape."""

    @property
    def dimensions(self) -> int | None:
        return next(map(len, self.vectors.values()), None)

    def encoder(self) -> Encoder:
        return Encoder(self.unit, self.tokens, self.characters)


def build_vocabulary(texts: Iterable[str], recipe: Recipe) -> Vocabulary:
    cut = load_segmenter() if recipe.unit == "word" else list
    counts = Counter(token for text in texts for token in cut(text))
    pretrained = read_vectors(recipe.vectors, counts.keys()) if recipe.vectors else {}
    tokens = [token for token, count in counts.most_common(MAX_TOKENS) if count >= MIN_COUNT or token in pretrained]
    vectors = {index: pretrained[token] for index, token in enumerate(tokens, FIRST_ID) if token in pretrained}
    characters = _known_characters() if recipe.pinyin or recipe.glyph else []
    sounds = _sound_numbers(characters) if recipe.pinyin else None
    shapes = _shape_rows(characters) if recipe.glyph else None
    return Vocabulary(recipe.unit, tokens, vectors, characters, sounds, shapes)


def _known_characters() -> list[str]:
    """Far more than a corpus holds, since a disguise is often a character that training never met."""
    return sorted({*read_table("readings"), *read_table("to_simplified"), *shape_vectors(), *_stand_ins()})


@cache
def _stand_ins() -> dict[str, str]:
    """What each symbol, letter or rare form is read as: ⼈ as 人, 髙 as 高, 🍵 as 茶, 4 as 四, X as x.

    It gets that character's sound and shape. Otherwise they would all be one unknown token, and to the network such a
    disguise would be a deletion, which no training can undo.
    """
    pairs = [pair for kind in (UnicodeTwin(), OtherScript(), RareForm(), Emoji()) for pair in kind.pairs()]
    pairs.sort(key=lambda pair: pair[1].likeness)
    listed = {to[0]: original for original, (to, _) in pairs if len(original) == 1}
    return listed | dict(zip(digits + ascii_letters, "零一二三四五六七八九" + ascii_letters.lower(), strict=True))


def _read_as(characters: Iterable[str]) -> list[str]:
    return [to_simplified(_stand_ins().get(character, character)) for character in characters]


def _sound_numbers(characters: Sequence[str]) -> NDArray[np.int64]:
    """By character id. Tones are ignored, and sounds that typists confuse (zh and z, in and ing) share a number."""
    confused_with = Pinyin().confused_with
    said = (character if character.isascii() else readings_of(character)[0] for character in _read_as(characters))
    sounds = [min([sound, *confused_with(sound)]) for sound in said]
    return np.unique([""] * FIRST_ID + sounds, return_inverse=True)[1].astype(np.int64)


def _shape_rows(characters: Sequence[str]) -> NDArray[np.float32]:
    """By character id, each of about unit length."""
    shapes = shape_vectors()
    blank = np.zeros_like(next(iter(shapes.values())))
    rows = np.stack([blank] * FIRST_ID + [shapes.get(character, blank) for character in _read_as(characters)])
    return np.asarray(rows / np.float32(len(blank) ** 0.5), np.float32)

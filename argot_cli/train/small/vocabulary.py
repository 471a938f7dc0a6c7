"""The vocabulary: the tokens, their pretrained vectors, and each character's sound and shape."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from argot_cli.language.segmentation import load_segmenter
from argot_cli.train.characters import known_characters, shape_rows, sound_numbers
from argot_cli.train.recipe import Recipe
from argot_cli.train.small.word2vec import read_vectors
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
    characters = known_characters() if recipe.pinyin or recipe.glyph else []
    sounds = np.pad(sound_numbers(characters), (FIRST_ID, 0)) if recipe.pinyin else None
    shapes = np.pad(shape_rows(characters), ((FIRST_ID, 0), (0, 0))) if recipe.glyph else None
    return Vocabulary(recipe.unit, tokens, vectors, characters, sounds, shapes)

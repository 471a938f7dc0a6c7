"""How much any classifier is likely to lean on each part of a text, before this one has been asked anything.

The log of a character's salience is a weighted sum of its traits. `tools/search/salience.py` fits the weights.
"""

import json
from functools import cache, lru_cache

import numpy as np

from argot_cli.language.meaning.connotation import connotation
from argot_cli.language.meaning.word_classes import word_class
from argot_cli.language.ngrams import BREAK, load_ngrams
from argot_cli.language.script import to_simplified
from argot_cli.language.tables import TABLES
from argot_cli.search.guided.features import TextFeatures
from argot_cli.search.profile.table import Floats
from argot_cli.search.ranking import Words

TABLE = TABLES / "salience.json"


def traits_of(word: str) -> list[dict[str, float]]:
    """For each character of a word."""
    ngrams = load_ngrams()
    return [
        {"not Chinese": 1}
        if number == BREAK
        else {
            "rarity": -ngrams.log_frequency.item(number),
            f"class {word_class(to_simplified(word))}": 1,
            f"length {min(len(word), 3)}": 1,
            f"word {connotation(word).name.lower()}": 1,
            f"character {connotation(character).name.lower()}": 1,
        }
        for character, number in zip(word, ngrams.alphabet.ids_of(word), strict=True)
    ]


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(TABLE.read_bytes())
    return weights


@lru_cache(maxsize=2**15)
def _log_salience(word: str) -> list[float]:
    return [sum(_weights().get(name, 0) * value for name, value in traits.items()) for traits in traits_of(word)]


def salience(words: Words, text: TextFeatures) -> Floats:
    """For each of the text's `hashes`. It is 1 for a usual character."""
    own = np.exp(np.array([value for word in words for value in _log_salience(word["text"])], np.float32))
    padded = np.concatenate((own[:1], own, own[-1:]))
    of_words = np.maximum.reduceat(own, text.word_bounds[:-1])
    return np.concatenate((own, np.sqrt(padded[:-1] * padded[1:]), of_words))

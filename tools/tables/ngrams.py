"""Build the character n-gram model in share/ngrams.

It blends the n-grams that sunpinyin's word trigram model expects with those inside jieba's words and those of
training texts, and smooths them as Kneser and Ney do, with a discount that suits fractional counts.

The three weigh 70%, 5% and 25%. The shipped model's texts are the training sets of reviews, comments, titles
and news, less the last twentieth of each. The same file holds the counts of words of up to four characters;
known_pairs has the common ones of two.

Entries are quantised to 32 levels and stored under a perfect hash, in less than three bytes each. Keys are not
kept, so one absent n-gram in 2,048 gets another's weight.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from numpy.typing import NDArray

from argot_cli.language.hashing import VALUE_BITS
from argot_cli.language.lexicon import KNOWN_WORD
from argot_cli.language.ngrams import FOLDER, LONGEST_WORD, ORDER, UNKNOWN, Alphabet, code_points
from tools.tables.gram_counts import (
    BITS,
    Masses,
    NgramCounts,
    add_up,
    blend,
    count_texts,
    count_word_model,
    jieba_words,
    sunpinyin,
    unpack,
)
from tools.tables.perfect_hash import FULLEST, build_table
from tools.tables.sources import read_corpus, standard_characters, write_table

SLOTS = 2**22
WORD_MODEL_SHARE, WORD_LIST_SHARE, TEXT_SHARE = 0.7, 0.05, 0.25
DISCOUNTS = {2: 1.5e-8, 3: 1.2e-7}
"""By length, the mass at which an n-gram gives half of it to shorter n-grams."""
RAREST = {2: 3e-9, 3: 1.2e-8}
"""By length, the least mass of an n-gram that is kept."""
RAREST_WORD = 5e-8


class Weights(NamedTuple):
    unigrams: Masses
    longer: list[NgramCounts]


def smooth(counts: list[NgramCounts]) -> list[tuple[NgramCounts, NgramCounts]]:
    """For each length, what each n-gram keeps, and each history's whole mass, less what longer n-grams have kept."""
    levels = []
    explained = NgramCounts(np.zeros(1, np.int64), np.zeros(1))
    for order in range(ORDER, 0, -1):
        grams, masses = counts[order - 1]
        left = np.maximum(masses - explained.of(grams), masses / 50)
        if order == 1:
            levels.append((NgramCounts(grams, left), NgramCounts(np.zeros(1, np.int64), left.sum(keepdims=True))))
            break
        kept = np.where(masses >= RAREST[order], left * left / (left + DISCOUNTS[order]), 0)
        histories, seen = add_up([(grams >> BITS, masses)])
        unlisted = np.maximum(counts[order - 2].of(histories) - seen, 0)
        whole = NgramCounts(histories, add_up([(grams >> BITS, left)]).masses + unlisted)
        levels.append((NgramCounts(grams[kept > 0], kept[kept > 0]), whole))
        explained = add_up([(grams & (1 << BITS * (order - 1)) - 1, masses - left + kept)])
    return levels[::-1]


def additive_weights(counts: list[NgramCounts], size: int) -> Weights:
    """Each n-gram's gain over backing off, plus its own back-off weight as the history of the next character."""
    (first, total), *levels = smooth(counts)
    unigrams = (first.of(np.arange(size)) + total.masses * 1e-8) / total.masses
    unigrams[UNKNOWN] = 1e-7
    probabilities = NgramCounts(np.arange(size), unigrams)
    weights = [NgramCounts(probabilities.grams, np.log(unigrams))]
    for order, (kept, whole) in enumerate(levels, 2):
        shorter = probabilities.of(kept.grams & (1 << BITS * (order - 1)) - 1)
        grams, direct = kept.grams[shorter > 0], (kept.masses / whole.of(kept.grams >> BITS))[shorter > 0]
        histories, spent = add_up([(grams >> BITS, direct)])
        backoff = NgramCounts(histories, 1 - spent)
        backed = backoff.of(grams >> BITS) * shorter[shorter > 0]
        probabilities = NgramCounts(grams, direct + backed)
        weights[-1] = add_up([weights[-1], (histories, np.log(backoff.masses))])
        weights.append(NgramCounts(grams, np.log1p(direct / backed)))
    return Weights(weights[0].masses, weights[1:])


def word_counts(alphabet: Alphabet) -> dict[str, float]:
    """The log of each word's count in a hundred million."""
    shares = {word: share / 5 for word, share in jieba_words().items()} | sunpinyin().frequencies()
    return {
        word: math.log(share * 1e8)
        for word, share in shares.items()
        if 1 < len(word) <= LONGEST_WORD and share >= RAREST_WORD and min(alphabet.ids_of(word)) > UNKNOWN
    }


def write_known_pairs(words: dict[str, float]) -> None:
    """The two-character words again, by first character, for looking up one at a time."""
    seconds: defaultdict[str, str] = defaultdict(str)
    for word in sorted(words):
        if len(word) == 2 and words[word] >= KNOWN_WORD:
            seconds[word[0]] += word[1]
    write_table("known_pairs", seconds)


def quantise(values: Masses) -> tuple[NDArray[np.uint16], Masses]:
    """Lloyd's algorithm on a histogram, flattened so that rare large weights keep their precision."""
    counts, edges = np.histogram(values, 2000)
    points, pull = (edges[1:] + edges[:-1]) / 2, np.sqrt(counts) + 1e-9
    levels = np.linspace(points[0], points[-1], 2**VALUE_BITS)
    for _ in range(300):
        nearest = np.searchsorted((levels[1:] + levels[:-1]) / 2, points)
        levels = np.bincount(nearest, points * pull) / np.bincount(nearest, pull)
    return np.searchsorted((levels[1:] + levels[:-1]) / 2, values).astype(np.uint16), levels


def write_model(alphabet: Alphabet, counts: list[NgramCounts], words: dict[str, float], folder: Path) -> None:
    size = len(alphabet.characters)
    unigrams, longer = additive_weights(counts, size)
    gram_keys = [
        alphabet.gram_keys(unpack(grams, order))[order - 2][:, 0] for order, (grams, _) in enumerate(longer, 2)
    ]
    keys, first = np.unique(np.concatenate([*map(alphabet.word_key, words), *gram_keys]), return_index=True)
    values = np.concatenate([list(words.values()), *(level.masses for level in longer)])[first]
    strongest = np.argsort(-np.abs(values), kind="stable")[: int(SLOTS * FULLEST)]
    numbers, levels = quantise(values[strongest])
    table = build_table(keys[strongest], numbers, SLOTS)
    # Sums of 64ths are exact in any order, so a text's scores do not depend on what is scored beside it.
    arrays = {
        "characters": alphabet.characters,
        "frequency": np.log(counts[0].of(np.arange(size)) + 1e-9).astype(np.float32),
        "unigrams": (np.round(unigrams * 64) / 64).astype(np.float32),
        "levels": (np.round(levels * 64) / 64).astype(np.float32),
        **table._asdict(),
    }
    folder.mkdir(exist_ok=True)
    for name, array in arrays.items():
        # A new file each time: a running command may have the old one mapped.
        np.save(folder / "draft.npy", array)
        (folder / "draft.npy").replace(folder / f"{name}.npy")
    print(f"{folder.name}: {len(strongest)} of {len(keys)} entries")


def build(texts: Iterable[str], folder: Path) -> dict[str, float]:
    """Write a model, and return its `word_counts`."""
    alphabet = Alphabet(code_points(" \ufffd" + "".join(standard_characters())))
    counts = blend(
        (WORD_MODEL_SHARE, count_word_model(alphabet, sunpinyin())),
        (WORD_LIST_SHARE, count_texts(alphabet, jieba_words(), gap="")),
        (TEXT_SHARE, count_texts(alphabet, dict.fromkeys(texts, 1.0), gap=" ")),
    )
    words = word_counts(alphabet)
    write_model(alphabet, counts, words, folder)
    return words


@click.command()
@click.argument("corpora", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(corpora: tuple[Path, ...]) -> None:
    """Build the model, with the texts of CORPORA (gzipped JSON Lines) as its sample of everyday writing."""
    write_known_pairs(build((text for path in corpora for text in read_corpus(path).counted), FOLDER))


if __name__ == "__main__":
    main()

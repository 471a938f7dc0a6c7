"""Build the restorer's word bigram model in share/restore: libime's, adapted to a sample of everyday writing."""

import math
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from argot_cli.language.hashing import HashTable, SortedKeys
from argot_cli.language.learned import count_words
from argot_cli.language.meaning.connotation import Connotation, connotation
from argot_cli.language.script import to_simplified
from argot_cli.restore.decoder.arrays import FOLDER, Nats, nats
from argot_cli.restore.decoder.channel import load_channel
from argot_cli.restore.decoder.lexicon import Spellings
from argot_cli.restore.decoder.word_model import (
    BREAK_WORD,
    LATIN_WORD,
    LONGEST_WORD,
    UNKNOWN_WORD,
    WordModel,
    pair_keys,
)
from tools.restore.corpora import COUNTED_SHARES, split_corpus
from tools.restore.sources import arpa_sections
from tools.tables.ngrams import quantise
from tools.tables.perfect_hash import FULLEST, build_table

SLOTS = 2**22
CORPUS_SHARE = 0.6
UNKNOWN_UNIGRAM, LATIN_UNIGRAM = -16.0, -5.0
HIDING = {Connotation.INSULT: 3.5, Connotation.NEGATIVE: 0.5}
MOST_HIDING = 3.5
EVEN_COUNT = 3


def general_model(archive: Path) -> WordModel:
    """With its gains among the learned pairs, in place of a hash table. All punctuation becomes one word."""
    unigram_rows, bigram_rows = arpa_sections(archive)
    listed = [row[1] for row in unigram_rows]
    spellings = Spellings.of(listed, load_channel())
    usable = spellings.known() & (spellings.lengths <= LONGEST_WORD)
    words = [word for word, ok in zip(listed, usable, strict=True) if ok and word == to_simplified(word)]
    words += sorted(set(filter(str.isalpha, load_channel().decode(np.arange(2, 8107)))) - set(words))
    numbers = {word: number for number, word in enumerate(words, LATIN_WORD + 1)} | dict.fromkeys(
        "，。！？", BREAK_WORD
    )
    size = len(words) + LATIN_WORD + 1

    shares, backoffs, weights = np.zeros(size), np.zeros(size), {}
    for log_share, word, backoff in unigram_rows:
        if word in numbers:
            weights[word] = 10 ** float(log_share)
            shares[numbers[word]] += weights[word]
            backoffs[numbers[word]] += weights[word] * 10 ** float(backoff)
    backoffs = np.where(shares > 0, backoffs / np.maximum(shares, 1e-30), 1)
    shares[shares == 0] = math.exp(UNKNOWN_UNIGRAM)
    shares[[UNKNOWN_WORD, LATIN_WORD]] = np.exp([UNKNOWN_UNIGRAM, LATIN_UNIGRAM])
    pairs = np.array(
        [
            (numbers[first] * size + numbers[second], weights[first] * 10 ** float(log_share))
            for log_share, first, second, *_ in bigram_rows
            if first in numbers and second in numbers
        ]
    )
    both, which = np.unique(pairs[:, 0].astype(np.intp), return_inverse=True)
    first, second = np.divmod(both, size)
    gains = np.log(np.bincount(which, pairs[:, 1]) / (shares[first] * backoffs[first] * shares[second])).clip(min=0)
    empty = HashTable(np.zeros(2, np.uint8), np.zeros(2, np.uint16))
    keys = pair_keys(first, second)
    order = keys.argsort()
    spellings = Spellings.of(["", "", "", *words], load_channel())
    free = np.zeros(size, np.float32)
    return WordModel(
        spellings,
        nats(np.log(shares)),
        nats(np.log(backoffs)),
        free,
        empty,
        free[:1],
        SortedKeys(keys[order]),
        nats(gains[order]),
    )


def hiding(model: WordModel, offensive: list[str], others: list[str]) -> Nats:
    """People disguise what a moderator looks for: insults, and the words that offensive comments favour."""
    words = model.spellings.words(load_channel())
    inside, outside = count_words(offensive).words, count_words(others).words
    scale = inside.total() / outside.total()
    favoured = [math.log((inside[word] + EVEN_COUNT) / (outside[word] * scale + EVEN_COUNT)) for word in words]
    by_meaning = [HIDING.get(connotation(word), 0) if word else 0 for word in words]
    return nats(np.maximum(favoured, by_meaning).clip(max=MOST_HIDING))


@click.command(help=__doc__)
@click.argument("archive", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("corpora", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--hold-out", is_flag=True, help="Leave out the texts that the reranker learns from.")
def main(archive: Path, corpora: Path, hold_out: bool) -> None:
    general = general_model(archive)
    texts = [pair for name in COUNTED_SHARES for pair in split_corpus(corpora, name, hold_out=hold_out).counted]
    model = general.adapted(*count_words(text for text, _ in texts), most=CORPUS_SHARE)
    # Against reviews and other comments: against news, every word of everyday speech would look offensive.
    texts = [pair for name in ("moderation", "reviews") for pair in split_corpus(corpora, name).counted]
    offensive, others = (
        [text for text, label in texts if (label == "offensive") == wanted] for wanted in (True, False)
    )
    model = replace(model, hiding=hiding(model, offensive, others))
    keys, which = np.unique(np.append(general.learned_pairs.keys, model.learned_pairs.keys), return_inverse=True)
    summed = np.bincount(which, np.append(general.learned_gains, model.learned_gains))
    strongest = np.argsort(-summed, kind="stable")[: int(SLOTS * FULLEST)]
    numbers, levels = quantise(summed[strongest])
    for name, array in build_table(keys[strongest], numbers, SLOTS)._asdict().items():
        np.save(FOLDER / f"{name}.npy", array)
    np.savez_compressed(
        FOLDER / "words.npz",
        ids=model.spellings.ids.astype(np.uint16),
        lengths=model.spellings.lengths.astype(np.uint8),
        scores=(np.array((model.unigrams, model.backoffs, model.hiding)) * 64).astype(np.int16),
        gains=nats(levels),
    )
    print(f"words.npz: {len(model.unigrams)} words, {len(strongest)} of {len(keys)} pairs")


if __name__ == "__main__":
    main()

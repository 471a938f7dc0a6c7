"""Train the reranker, share/restore/reranker.npz, on texts that the word model has not counted."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
import torch
from numpy.typing import NDArray

from argot_cli.language.edits import apply_edits, distance
from argot_cli.language.meaning.connotation import Connotation, connotation
from argot_cli.language.ngrams import Ngrams
from argot_cli.language.script import to_simplified
from argot_cli.restore.decoder.batch import TextBatch
from argot_cli.restore.decoder.features import Features, features
from argot_cli.restore.decoder.reranker import RERANKER
from argot_cli.restore.guards import literal_spans
from argot_cli.restore.knowledge import Knowledge
from argot_cli.restore.rounds import in_batches, sentences
from tools.restore.corpora import COUNTED_SHARES, split_corpus
from tools.restore.examples import random_variants
from tools.restore.network import train_network
from tools.restore.oddities import Oddities
from tools.restore.simulation import Simulator
from tools.restore.sources import cantonese, classical, unfamiliar_prose
from tools.tables.ngrams import build

POSTS, ODDITIES, UNCOMMON_WORDS, NAMES, VERSE, CANTONESE, EDITED = 0.45, 1.0, 3.0, 0.6, 1.2, 2.0, 10.0
"""The weight of a wrong correction. A right one has 1. Posts hold real errors and disguises, which are fine to mend."""


class Example(NamedTuple):
    text: str
    original: str
    weight: float


class Judged(NamedTuple):
    features: Features
    right: NDArray[np.bool_]
    weights: NDArray[np.float32]

    @classmethod
    def join(cls, parts: Sequence[Judged]) -> Judged:
        *columns, right, weights = map(
            np.concatenate, zip(*((*part.features, *part[1:]) for part in parts), strict=True)
        )
        return cls(Features(*columns), right, weights)


def examples(posts: Sequence[str], edited: Sequence[str], count: int, seed: int) -> Iterator[Example]:
    """`count` scales them all."""
    simulator = Simulator(seed)
    oddities = Oddities(simulator)
    pick = simulator.chance.choice
    for _ in range(count):
        text = simulator.excerpt(pick(posts)) if simulator.chance.random() < 0.85 else pick(posts)
        yield Example(simulator.disguised(text), text, POSTS)
    for _ in range(count // 6):
        text = simulator.outburst(pick(posts))
        yield Example(simulator.disguised(text), text, POSTS)
    for text in simulator.chance.choices(edited, k=count // 20):
        yield Example(simulator.disguised(text), text, POSTS)
    for kinds in ("default", "pinyin,dialect,glyph", "variant,script,unicode,digit,emoji,insert,repeat"):
        for variant in random_variants(simulator.chance.choices(posts, k=count // 12), kinds, 0.1, seed):
            yield Example(variant.text, variant.original, POSTS)
    for _ in range(count // 4):
        text = oddities.with_oddity(simulator.excerpt(pick(pick((posts, posts, edited)))))
        yield Example(text, text, ODDITIES)
    for _ in range(count // 20):
        text = oddities.introduction(posts)
        yield Example(text, text, NAMES)
    for _ in range(count // 5):
        text = oddities.with_unknown_word(simulator.excerpt(pick(pick((posts, edited)))))
        yield Example(text, text, ODDITIES)
    for _ in range(count):
        text = oddities.with_uncommon_word(simulator.excerpt(pick(pick((posts, edited)))))
        yield Example(text, text, UNCOMMON_WORDS)
    for text in posts:
        yield Example(text, text, POSTS)
        yield Example(short := simulator.excerpt(text), short, POSTS)
    for text in edited:
        yield Example(text, text, EDITED)
        yield Example(short := simulator.excerpt(text), short, EDITED if len(short) > 8 else POSTS)


def judge(texts: Iterable[Example], ngrams: Ngrams) -> Judged:
    """The corrections that the decoder proposes. One is right if it brings the text nearer to the original."""
    parts, knowledge = [], Knowledge()
    for listed in in_batches((example for example in texts if example.text), lambda example: len(example.text)):
        batch = TextBatch([to_simplified(example.text) for example in listed], ngrams)
        for number, example in enumerate(listed):
            batch.lock(number, literal_spans(example.text))
        path = knowledge.best_path(batch)
        right, weights = np.zeros(len(path), bool), np.ones(len(path), np.float32)
        for first, last in zip(*(side.tolist() for side in path.spans_of_groups()), strict=True):
            number = batch.owners[path.start[first]]
            text, original, weight = listed[number]
            if text != original:
                edits = [edit.moved(-batch.starts.item(number)) for edit in path.edits(first, last)]
                text, original = to_simplified(text), to_simplified(original)
                right[first : last + 1] = distance(apply_edits(text, edits), original) < distance(text, original)
            if not right[first]:
                insults = connotation(path.spelling(first, last)) is Connotation.INSULT
                weights[first : last + 1] = weight * (2 if insults and weight != POSTS else 1)
        if len(path):
            parts.append(Judged(features(path, knowledge.model), right, weights))
    return Judged.join(parts)


def all_examples(corpora: Path, count: int, seed: int) -> Iterator[Example]:
    comments, reviews, news, titles = (
        split_corpus(corpora, name).held_out for name in ("moderation", "reviews", "news", "titles")
    )
    posts = [sentence for text in comments * 2 + reviews for _, sentence in sentences(text)]
    yield from examples(posts, titles + [sentence for text in news for _, sentence in sentences(text)], count, seed)
    yield from (Example(text, text, CANTONESE) for text in cantonese()[::6])
    yield from (Example(text, text, EDITED) for text in unfamiliar_prose())
    for text in classical():
        yield from (Example(part, part, VERSE) for part in (text.rstrip("。"), text.partition("，")[0]))


@click.command(help=__doc__)
@click.argument("corpora", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--count", default=150_000, help="Disguised texts to make.")
def main(corpora: Path, count: int) -> None:
    torch.manual_seed(0)
    texts = list(all_examples(corpora, count, seed=0))
    with tempfile.TemporaryDirectory() as folder:
        # The shipped character model has counted these texts, and would judge them better than it judges new ones.
        build((text for name in COUNTED_SHARES for text, _ in split_corpus(corpora, name).counted), Path(folder))
        judged = judge(texts, Ngrams(Path(folder)))
    np.savez_compressed(RERANKER, **train_network(*judged))


if __name__ == "__main__":
    main()

"""Measure what a learned folder gives a scan, on texts that it was not learned from, for docs/learn.md."""

import runpy
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click
import numpy as np

from argot_cli import learn, variants
from argot_cli.language.edits import distance
from argot_cli.language.learned.adaptation import AdaptedNgrams
from argot_cli.language.learned.counting import count_trigrams
from argot_cli.language.ngrams import UNKNOWN, Ngrams, load_ngrams
from argot_cli.language.readings import readings_of
from argot_cli.language.tables import read_table
from argot_cli.records.input.reader import read_entries
from argot_cli.records.specs import InputSpec
from tools.markdown import fill, percent, table

PAGE = Path("docs/learn.md")
FOLDS = 5
VARIANTS = 10
POSITIONS = 20_000
POSITIONS_FOR_PERPLEXITY = 1000

Record = dict[str, Any]


def read(arena: Path, name: str) -> list[Record]:
    return [entry.fields for entry in read_entries(InputSpec((str(arena / "data" / name),)))]


def reading_scores(model: Ngrams, texts: Sequence[str]) -> tuple[float, float]:
    """At random places: a character's perplexity given both sides, and how often a homophone is preferred to it."""
    by_sound = defaultdict(list)
    for character in read_table("readings"):
        by_sound[readings_of(character)[0]].append(character)
    ids = model.encode("  ".join(texts))
    contexts, everything = model.contexts(ids), np.arange(UNKNOWN + 1, len(model.log_frequency))
    surprises, mistakes = [], []
    for number, at in enumerate(np.random.default_rng(0).permutation(np.flatnonzero(ids > UNKNOWN))[:POSITIONS]):
        character = model.decode(ids[at : at + 1])
        choices = model.encode(character + "".join(by_sound[readings_of(character)[0]]))
        scores = contexts.log_probability(np.full(len(choices), at), choices)
        mistakes.append(scores.max() > scores[0])
        if number < POSITIONS_FOR_PERPLEXITY:
            total = np.logaddexp.reduce(contexts.log_probability(np.full(len(everything), at), everything))
            surprises.append(total - scores[0])
    return float(np.exp(np.mean(surprises))), float(np.mean(mistakes))


def language_rows(arena: Path) -> Iterator[list[str]]:
    def texts(name: str, field: str = "text") -> list[str]:
        return list(dict.fromkeys(record[field] for record in read(arena, name)))

    adverts, other_adverts = texts("spam.train.jsonl.gz"), texts("spam.bench.jsonl")[-300:]
    mixed = texts("typos.jsonl", "original")
    for name, corpus, held_out in (
        ("adverts", adverts, other_adverts),
        ("adverts", adverts[:200], other_adverts),
        ("adverts", adverts[:10], other_adverts),
        ("sentences on many subjects", [text for n, text in enumerate(mixed) if n % 4], mixed[::4]),
        ("adverts, but tested on reviews", adverts, texts("reviews.bench.jsonl")[-500:]),
    ):
        models = load_ngrams(), AdaptedNgrams(count_trigrams(corpus))
        perplexities, mistakes = zip(*(reading_scores(model, held_out) for model in models), strict=True)
        shown = " → ".join(f"{each:.1f}" for each in perplexities), " → ".join(map(percent, mistakes))
        yield [f"{len(corpus):,} {name}", *shown]


def disguise_rows(arena: Path) -> Iterator[list[str]]:
    """Each fold of the posts is scored with a folder that was learned from the other folds."""
    scorer = runpy.run_path(str(arena / "posted"))
    posts = read(arena, "posted.jsonl")
    # Posts with the same original share a fold, so that none is tested on its own twin.
    fold_of = {original: n % FOLDS for n, original in enumerate(dict.fromkeys(post["original"] for post in posts))}
    substitutions = sum(1 for post in posts for _ in scorer["substitutions"](post))
    for with_folder in (False, True):
        covered = closer = 0
        for fold in range(FOLDS):
            tested = [post for post in posts if fold_of[post["original"]] == fold]
            with tempfile.TemporaryDirectory() as folder:
                learn((post for post in posts if fold_of[post["original"]] != fold), folder)
                share = scorer["cover"](tested, None, ["--learned", folder] * with_folder)["covered"]["all"]
                made = variants(
                    [post["original"] for post in tested], VARIANTS, learned=folder if with_folder else None
                )
            covered += round(share * sum(1 for post in tested for _ in scorer["substitutions"](post)))
            for number, variant in enumerate(made):
                posted = tested[number // VARIANTS]["text"]
                closer += distance(variant.text, posted) < distance(variant.original, posted)
        shares = covered / substitutions, closer / len(posts) / VARIANTS
        yield ["with `--learned`" if with_folder else "without", *map(percent, shares)]


@click.command()
@click.argument("arena", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(arena: Path) -> None:
    """Fill the tables of docs/learn.md from the data in ARENA."""
    headers = {
        "disguises": ["scan", "substitutions that are offered, %", "variants that come closer to the real post, %"],
        "language": ["learned from", "perplexity", "wrong homophone, %"],
    }
    for name, rows in (("disguises", disguise_rows(arena)), ("language", language_rows(arena))):
        fill(PAGE, name, block := table(headers[name], rows))
        click.echo(block)


if __name__ == "__main__":
    main()

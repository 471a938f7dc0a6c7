"""Measure the restorer on the arena: what it undoes, what it spoils, and how fast it is. Prints Markdown."""

import runpy
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from argot_cli.defence.restore import Restorer
from argot_cli.defence.restoring import CERTAINTY
from argot_cli.records.reader import read_entries
from argot_cli.records.specs import InputSpec
from argot_cli.text.edits import Edit
from tools.restore.examples import Example, argot_variants
from tools.restore.scoring import changed_share, recovery

ATTACKS = {
    "reviews-char-cnn": [],
    "reviews-word-cnn": [],
    "reviews-char-lstm": [],
    "reviews-word-lstm": [],
    "moderation-char-cnn": [],
    "titles-char-cnn": ["--targeted"],
}
CORPORA = ("reviews", "moderation", "titles", "news")
VARIANT_TEXTS = 1000


def records(path: Path) -> list[dict[str, Any]]:
    return [entry.fields for entry in read_entries(InputSpec((str(path),)))]


def attacks(arena: Path, victim: str, count: int, kept: Path) -> Iterator[Example]:
    """The successes of the referee's run, which is made only if `kept` does not have it yet."""
    path = kept / f"{victim}-{count}.jsonl"
    if not path.exists():
        kept.mkdir(parents=True, exist_ok=True)
        referee = [sys.executable, str(arena / "referee"), victim, "-n", str(count), "--keep", str(path)]
        subprocess.run(referee + ATTACKS[victim], check=True, stdout=subprocess.DEVNULL)
    for record in records(path):
        if edits := record["attack"].get("edits"):
            yield Example(record["text"], [Edit(*(edit[name] for name in Edit._fields)) for edit in edits])


def disguised_sets(arena: Path, count: int, kept: Path) -> Iterator[tuple[str, list[Example]]]:
    attacked = {victim: list(attacks(arena, victim, count, kept)) for victim in ATTACKS}
    yield from ((f"attacks on {victim}", examples) for victim, examples in attacked.items())
    yield "all attacks", [example for examples in attacked.values() for example in examples]
    reviews = [record["text"] for record in records(arena / "data" / "reviews.bench.jsonl")][:VARIANT_TEXTS]
    yield "variants of reviews, all kinds", list(argot_variants(reviews, "all", 0.1, seed=0))
    counted = {record["text"] for record in records(arena / "data" / "moderation.train.jsonl.gz")}
    for name in ("disguises", "typos"):
        pairs = [(record["original"], record["text"]) for record in records(arena / "data" / f"{name}.jsonl")]
        examples = [Example(original, [Edit(0, len(original), text, name)]) for original, text in pairs]
        yield f"{name}.jsonl", examples
        if len(unseen := [example for example in examples if example.original not in counted]) < len(examples):
            yield f"{name}.jsonl, originals outside the training set", unseen


def timed(restorer: Restorer, texts: Sequence[str]) -> tuple[list[str], str]:
    began = time.process_time()
    restored = restorer.restored_texts(texts)
    return restored, f"{round(sum(map(len, texts)) / (time.process_time() - began), -3):,.0f}"


def table(*columns: str) -> None:
    print()
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|")


def report_disguised(restorer: Restorer, sets: Iterator[tuple[str, list[Example]]]) -> None:
    table("texts", "disguised characters", "restored", "others changed", "characters a second", "by kind")
    for name, examples in sets:
        restored, speed = timed(restorer, [example.text for example in examples])
        found = recovery(examples, restored)
        kinds = ", ".join(f"{kind} {found.share([kind]):.0%}" for kind, _ in found.disguised.most_common())
        spoiled = f"{found.spoiled / found.characters:.2%}"
        row(name, f"{found.disguised.total():,}", f"{found.share():.1%}", spoiled, speed, kinds)


def report_clean(restorer: Restorer, arena: Path) -> None:
    load_victim = runpy.run_path(str(arena / "serve"))["load"]
    table("clean texts", "characters changed", "characters a second", "accuracy of each victim, before and after")
    for corpus in CORPORA:
        bench = records(arena / "data" / f"{corpus}.bench.jsonl")
        texts = [record["text"] for record in bench]
        restored, speed = timed(restorer, texts)
        accuracies = []
        for victim in sorted((arena / "victims").glob(f"{corpus}-*")):
            score = load_victim(victim.name)
            before, after = (
                sum(
                    max(found, key=found.get) == record["label"]
                    for found, record in zip(score(seen), bench, strict=True)
                )
                / len(bench)
                for seen in (texts, restored)
            )
            accuracies.append(f"{victim.name.removeprefix(corpus + '-')} {before:.2%} → {after:.2%}")
        row(corpus, f"{changed_share(texts, restored):.2%}", speed, ", ".join(accuracies))


@click.command(help=__doc__)
@click.argument("arena", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("kept", type=click.Path(file_okay=False, path_type=Path))
@click.option("-n", "count", default=200, help="Texts to attack on each victim. The attacks are kept in KEPT.")
@click.option("--certainty", default=CERTAINTY, help="As for argot-restore.")
def main(arena: Path, kept: Path, count: int, certainty: float) -> None:
    restorer = Restorer(certainty)
    report_disguised(restorer, disguised_sets(arena, count, kept))
    report_clean(restorer, arena)


if __name__ == "__main__":
    main()

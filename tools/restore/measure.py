"""Measure the restorer on the arena: what it undoes, what it damages, and how fast it is, for docs/restore.md."""

import random
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import Any

import click

from argot_cli import learn
from argot_cli.language.edits import distance
from argot_cli.language.meaning.connotation import Connotation, connotation
from argot_cli.language.segmentation import load_segmenter
from argot_cli.records.input.reader import read_entries
from argot_cli.records.specs import InputSpec
from argot_cli.restore.restorer import Restorer
from argot_cli.transformations.kinds import DEFAULT_KINDS
from tools.markdown import fill, percent, table
from tools.referee import Referee
from tools.restore.examples import random_variants
from tools.restore.scoring import recovery
from tools.tables.sources import jieba_dictionary

PAGE = Path("docs/restore.md")
FOLDS = 5
SOUND_AND_SHAPE = "pinyin,dialect,glyph,split,variant,unicode,script"
VARIANT_TEXTS = 500
PASSES = 3

type Record = dict[str, Any]


def records(arena: Path, name: str) -> list[Record]:
    return [entry.fields for entry in read_entries(InputSpec((str(arena / "data" / name),)))]


def texts(arena: Path, name: str, field: str = "text") -> list[str]:
    return [record[field] for record in records(arena, name)]


def recovered(pairs: Sequence[Record], restored: Sequence[str]) -> str:
    """As the arena's `posted restore` counts it."""
    left = sum(distance(text, pair["original"]) for text, pair in zip(restored, pairs, strict=True))
    return percent(1 - left / sum(distance(pair["text"], pair["original"]) for pair in pairs))


def cross_validated(arena: Path, pairs: Sequence[Record]) -> tuple[list[str], Restorer]:
    """Each fold is restored with what was learned from the training sets and the other folds. Twins share a fold."""
    corpus = [{"text": text} for name in ("moderation", "spam") for text in texts(arena, f"{name}.train.jsonl.gz")]
    fold_of = {original: n % FOLDS for n, original in enumerate(dict.fromkeys(pair["original"] for pair in pairs))}
    restored: dict[str, str] = {}
    for fold in range(FOLDS):
        tested = [pair for pair in pairs if fold_of[pair["original"]] == fold]
        unseen = {pair[field] for pair in tested for field in ("text", "original")}
        others = [pair for pair in pairs if fold_of[pair["original"]] != fold]
        with tempfile.TemporaryDirectory() as folder:
            learn([*(record for record in corpus if record["text"] not in unseen), *others], folder)
            restorer = Restorer(learned=folder)
        restored |= {result.original: result.text for result in restorer.restore_many(pair["text"] for pair in tested)}
    return [restored[pair["text"]] for pair in pairs], restorer


def others_table(arena: Path) -> str:
    restorer, rows = Restorer(), []
    headlines = texts(arena, "titles.bench.jsonl")
    for name, title in (("posted", "real posts"), ("cloaked", "cloaked comments")):
        pairs = records(arena, f"{name}.jsonl")
        learned, adapted = cross_validated(arena, pairs)
        plain = restorer.restored_texts([pair["text"] for pair in pairs])
        rows.append((f"{title} ({len(pairs)})", recovered(pairs, plain), recovered(pairs, learned)))
        if name == "posted":
            damage = (
                "headlines changed",
                *(percent(changed(one, headlines) / len(headlines)) for one in (restorer, adapted)),
            )
    counted = set(texts(arena, "moderation.train.jsonl.gz"))
    for name, title in (("disguises", "homophones in comments"), ("typos", "typing errors")):
        pairs = [pair for pair in records(arena, f"{name}.jsonl") if pair["original"] not in counted]
        rows.append(
            (
                f"{title} ({len(pairs):,})",
                recovered(pairs, restorer.restored_texts([pair["text"] for pair in pairs])),
                "",
            )
        )
    return table(("texts", "by default", "with `--learned`"), [*rows, damage])


def changed(restorer: Restorer, clean: Sequence[str]) -> int:
    return sum(bool(result.edits) for result in restorer.restore_many(clean))


def terms_table(arena: Path) -> str:
    referee, rows = Referee(arena, Path("build/restore")), []
    for name, title in (("posted", "real posts"), ("cloaked", "cloaked comments")):
        data = f"--data {arena / 'data' / name}.jsonl"
        listed, unlisted = (referee.posted(f"terms {data} {option}") for option in ("", "--unlisted"))
        found = (percent(result["found"]["all"]) for result in (unlisted, listed))
        rows.append((title, str(listed["terms"]), *found, f"{listed['false_hits']:.2%}"))
    return table(("texts", "terms", "found without the list", "found with it", "false hits"), rows)


def verdict_table(arena: Path) -> str:
    referee, rows = Referee(arena, Path("build/restore")), []
    for name, title in (("posted", "real insults"), ("cloaked", "cloaked comments")):
        caught = referee.posted(f"verdict --data {arena / 'data' / name}.jsonl")
        rows.append(
            (f"{title} ({caught['posts']})", *(percent(caught[key]) for key in ("posted", "restored", "plain")))
        )
    return table(("caught by `moderation-bert`", "as written", "restored", "in plain spelling"), rows)


def insults(text: str) -> set[str]:
    return {word for word in load_segmenter()(text) if len(word) > 1 and connotation(word) is Connotation.INSULT}


def clean_table(arena: Path) -> str:
    restorer, rows = Restorer(), []
    harmless = [record["text"] for record in records(arena, "moderation.bench.jsonl") if record["label"] == "safe"]
    for title, clean in (
        ("headlines", texts(arena, "titles.bench.jsonl")),
        ("edited sentences on other subjects", texts(arena, "typos.jsonl", "original")),
        ("news articles, of up to 1,000 characters", texts(arena, "news.bench.jsonl")),
        ("reviews", texts(arena, "reviews.bench.jsonl")),
        ("harmless comments", harmless),
    ):
        edited = [result for result in restorer.restore_many(clean) if result.edits]
        characters = sum(distance(result.original, result.text) for result in edited) / sum(map(len, clean))
        worse = sum(bool(insults(result.text) - insults(result.original)) for result in edited)
        rows.append((f"{title} ({len(clean):,})", percent(len(edited) / len(clean)), f"{characters:.3%}", str(worse)))
    return table(("texts", "texts changed", "characters changed", "texts that gain an insult"), rows)


def kinds_table(arena: Path) -> str:
    restorer = Restorer()
    plain = [
        text for name in ("reviews", "moderation") for text in texts(arena, f"{name}.bench.jsonl")[: VARIANT_TEXTS // 2]
    ]

    def cell(kinds: str) -> str:
        examples = list(random_variants(plain, kinds, 0.1, seed=0))
        return f"{recovery(examples, restorer.restored_texts([example.text for example in examples])).share():.0%}"

    cells = [(f"`{kind}`", cell(kind)) for kind in DEFAULT_KINDS]
    cells += [("sound and shape", cell(SOUND_AND_SHAPE)), ("`default`", cell("default"))]
    third = len(cells) // 3
    return table(("kinds", "restored") * 3, [sum(cells[row::third], ()) for row in range(third)])


def seconds(work: Callable[[], object]) -> float:
    def once() -> float:
        began = time.process_time()
        work()
        return time.process_time() - began

    return min(once() for _ in range(PASSES))


def speed_rows(arena: Path) -> Iterator[Sequence[str]]:
    words = sorted(word for word, entry in jieba_dictionary().items() if len(word) > 1 and entry.uses < 1000)
    comments = texts(arena, "moderation.bench.jsonl")[:1000]
    disguised = [example.text for example in random_variants(comments, "default", 0.1, seed=0)]
    for count in (0, 100, 10_000, 60_000):
        restorer = Restorer(terms=random.Random(0).sample(words, count) or ())
        rates = [
            sum(map(len, listed)) / seconds(lambda: restorer.restored_texts(listed))  # noqa: B023
            for listed in (texts(arena, "reviews.bench.jsonl")[:1000], comments, disguised)
        ]
        one = median(seconds(lambda: restorer.restore(text)) for text in comments[:200])  # noqa: B023
        yield f"{count:,}", *(f"{round(rate, -3):,.0f}" for rate in rates), f"{1000 * one:.1f}"


def speed_table(arena: Path) -> str:
    return table(("terms", "reviews", "comments", "disguised comments", "ms for one comment"), list(speed_rows(arena)))


TABLES = {
    "others": others_table,
    "terms": terms_table,
    "verdict": verdict_table,
    "clean": clean_table,
    "kinds": kinds_table,
    "speed": speed_table,
}


@click.command(help=__doc__)
@click.argument("arena", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("names", nargs=-1, type=click.Choice(list(TABLES)))
def main(arena: Path, names: tuple[str, ...]) -> None:
    for name in names or TABLES:
        fill(PAGE, name, TABLES[name](arena))


if __name__ == "__main__":
    main()

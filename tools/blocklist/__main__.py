"""Measure the defences of a keyword filter on the arena, and put the tables into docs/blocklists.md."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
import rjieba

from argot_cli import Restorer, attack, evaluate, learn, spellings
from argot_cli.language.matching import KeywordMatcher, searchable
from argot_cli.records.input.reader import read_entries
from argot_cli.records.specs import InputSpec
from tools.markdown import fill, percent, table

SIZES = (10, 50, 200)
ATTACKED = 200
OWN_TEXTS = 4000
"""Of each training set, as the clean text that the export is given."""


def _records(arena: Path, name: str, most: int | None = None) -> list[dict[str, Any]]:
    return [entry.fields for entry in islice(read_entries(InputSpec((str(arena / "data" / name),))), most)]


def _texts(records: Iterable[dict[str, Any]], label: str | None = None) -> list[str]:
    return [record["text"] for record in records if label in (None, record.get("label"))]


def _hits(keywords: Iterable[str], texts: Iterable[str]) -> list[bool]:
    matcher = KeywordMatcher(keywords)
    return [bool(matcher.found_in(searchable(text))) for text in texts]


def _share(flags: Sequence[bool]) -> float:
    return sum(flags) / len(flags)


def scans(arena: Path, scratch: Path) -> str:
    terms = json.loads((arena / "victims/spam-keywords/model.json").read_bytes())["keywords"]
    bench = _records(arena, "spam.bench.jsonl")
    spam, safe = _texts(bench, "spam"), _texts(bench, "safe")
    own = _texts(_records(arena, "spam.train.jsonl.gz", OWN_TEXTS), "safe")
    longer = [*terms, *(spelling.text for spelling in spellings(terms, SIZES[-1], own))]
    attacked = [text for text, hit in zip(spam, _hits(terms, spam), strict=True) if hit][:ATTACKED]
    defences: dict[str, tuple[list[str], dict[str, Any]]] = {
        "none": (terms, {}),
        f"{SIZES[-1]} spellings a term": (longer, {}),
        "`--restore`": (terms, {"restore": True}),
        "`--restore --terms`": (terms, {"restore": True, "terms": terms}),
    }
    rows = []
    for name, (listed, options) in defences.items():
        (path := scratch / "list.txt").write_text("\n".join(listed), encoding="utf-8")
        results = attack(f"keywords:{path}", attacked, max_perturbation=0.15, max_queries=200, **options)
        shares = [evaluate(results).success_rate]
        for texts in (spam, safe):
            restored = Restorer(terms=options.get("terms", ())).restored_texts(texts) if options else texts
            shares.append(_share(_hits(listed, map("\n".join, zip(texts, restored, strict=True)))))
        rows.append([name, *map(percent, shares)])
    return table(["defence", "attack success, %", "real spam caught, %", "safe posts flagged, %"], rows)


def exported_spellings(arena: Path, scratch: Path) -> str:
    """The even lines of the posts served to set the constants, and are learned from. The odd ones are measured."""
    posts = _records(arena, "posted.jsonl")
    clean = [text for name in ("reviews", "titles") for text in _texts(_records(arena, f"{name}.bench.jsonl"))]
    own = [
        text for name in ("reviews", "titles") for text in _texts(_records(arena, f"{name}.train.jsonl.gz", OWN_TEXTS))
    ]
    hidden = [
        (word, post["text"].lower())
        for post in posts[::2]
        if post.get("label") != "safe"
        for word in set(rjieba.cut(post["original"]))
        if re.fullmatch("[一-鿿]{2,}", word) and word not in post["text"] and _share(_hits([word], clean)) <= 0.001
    ]
    terms = sorted({term for term, _ in hidden})
    learn(posts[1::2], scratch / "learned")
    rows = []
    for size in SIZES:
        cells = [str(size)]
        for learned in (None, scratch / "learned"):
            by_term = defaultdict(list)
            for spelling in spellings(terms, size, own, learned=learned):
                by_term[spelling.term].append(spelling.text.lower())
            caught = _share([any(spelt in text for spelt in by_term[term]) for term, text in hidden])
            false_hits = _share(_hits((spelt for listed in by_term.values() for spelt in listed), clean))
            cells.append(f"{caught:.0%} / {false_hits:.2%}")
        rows.append(cells)
    counts = f"{len(terms)} terms, disguised {len(hidden)} times; {len(clean):,} clean texts.\n"
    return table(["spellings a term", "caught / false hits", "with `--learned`"], rows) + "\n" + counts


PARTS = {"scans": scans, "spellings": exported_spellings}


@click.command(help=__doc__)
@click.option("--arena", required=True, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(arena: Path, parts: tuple[str, ...]) -> None:
    for part in parts or PARTS:
        with TemporaryDirectory() as scratch:
            block = PARTS[part](arena, Path(scratch))
        fill(Path("docs/blocklists.md"), part, block)
        click.echo(block)


if __name__ == "__main__":
    main()

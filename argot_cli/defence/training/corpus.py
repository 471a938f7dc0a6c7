"""The labelled texts that a model learns from."""

import random
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from argot_cli.errors import ArgotError
from argot_cli.records.faults import Faults
from argot_cli.records.reader import read_entries
from argot_cli.records.specs import InputSpec


class Example(NamedTuple):
    text: str
    label: str


def read_examples(source: InputSpec) -> list[Example]:
    """All of the records or none: a model that quietly missed part of its data would look like any other."""
    examples, faults, total = [], Faults(), 0
    for entry in read_entries(source):
        total += 1
        if entry.error or entry.label is None:
            faults.report(entry.place, entry.error or "no label; --label-field names the field that holds it")
        else:
            examples.append(Example(entry.text, entry.label))
    faults.finish(total)
    labels = labels_of(examples)
    if len(labels) < 2:
        raise ArgotError(f"training needs texts with two labels or more; the input has {', '.join(labels) or 'none'}")
    return examples


def labels_of(examples: Iterable[Example]) -> list[str]:
    return sorted({example.label for example in examples})


def hold_out(examples: Sequence[Example], share: float, seed: int) -> tuple[list[Example], list[Example]]:
    """(for training, held out). A repeated text falls on one side only."""
    texts = list(dict.fromkeys(example.text for example in examples))
    held = set(random.Random(seed).sample(texts, int(share * len(texts))))
    return [e for e in examples if e.text not in held], [e for e in examples if e.text in held]

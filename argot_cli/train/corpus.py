"""The labelled texts that a model is trained on."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from argot_cli.errors import ArgotError
from argot_cli.records.entry import Entry
from argot_cli.records.fields import look_up
from argot_cli.records.input.reader import read_entries
from argot_cli.records.output.faults import Faults
from argot_cli.records.specs import InputSpec

MOST_LABELS = 1000


class LabelledText(NamedTuple):
    text: str
    label: str
    original: str
    """The text that this one disguises, or this one itself."""


def read_examples(source: InputSpec, translate: Callable[[str], str]) -> list[LabelledText]:
    """All of the records or none: a model that quietly missed part of its data would look like any other."""
    examples: list[LabelledText] = []
    faults, total = Faults(), 0
    for entry in read_entries(source):
        total += 1
        if entry.error or entry.label is None:
            faults.report(entry.place, entry.error or "no label; --label-field names the field that holds it")
        else:
            examples += _examples_in(entry, translate(entry.label))
    faults.finish(total)
    labels = labels_of(examples)
    if len(labels) < 2:
        raise ArgotError(f"training needs texts with two labels or more; the input has {', '.join(labels) or 'none'}")
    if len(labels) > MOST_LABELS:
        raise ArgotError(f"{len(labels):,} different labels, and the limit is {MOST_LABELS:,}: check --label-field")
    return examples


def _examples_in(entry: Entry, label: str) -> Iterator[LabelledText]:
    original, attacked = look_up(entry.fields, "variant.original"), look_up(entry.fields, "attack.text")
    original = original if isinstance(original, str) else entry.text
    yield LabelledText(entry.text, label, original)
    if isinstance(attacked, str) and attacked != entry.text:
        yield LabelledText(attacked, label, original)


def labels_of(examples: Iterable[LabelledText]) -> list[str]:
    return sorted({example.label for example in examples})


def hold_out(
    examples: Sequence[LabelledText], share: float, seed: int
) -> tuple[list[LabelledText], list[LabelledText]]:
    """(for training, held out). A text's repeats and disguises all fall on its side, and training has every label."""
    firsts = {example.label: example.original for example in reversed(examples)}.values()
    originals = list(dict.fromkeys(example.original for example in examples))
    held = set(random.Random(seed).sample(originals, int(share * len(originals)))).difference(firsts)
    return [e for e in examples if e.original not in held], [e for e in examples if e.original in held]

"""`variants`: argot-perturb --variants as a function."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Unpack

from argot_cli.api.inputs import TextOrRecord, entries_of, plain
from argot_cli.api.keywords import Keywords
from argot_cli.api.options import ARGUMENTS, VariantOptions
from argot_cli.arguments import check_count, naming_arguments
from argot_cli.errors import RecordError, UsageError
from argot_cli.language.edits import Edit
from argot_cli.records.entry import Entry
from argot_cli.search.settings import DEFAULT_RATE, MOST_VARIANTS
from argot_cli.search.variants import VariantMaker

_TEXTS_AT_ONCE = 512


@dataclass(frozen=True, slots=True)
class VariantResult:
    """One random, readable disguise of a text."""

    text: str
    original: str
    edits: tuple[Edit, ...]
    """What turns `original` into `text`. There are none if nothing in the text can be disguised."""
    index: int
    """Its number among the variants of its original, from 0."""
    _fields: dict[str, Any] = field(repr=False, compare=False)

    def to_record(self) -> dict[str, Any]:
        """The record that `argot-perturb --variants` writes: the input's own fields, the new `text`, and `variant`."""
        return self._fields | {"variant": deepcopy(self._fields["variant"])}


def variants(
    texts: Iterable[TextOrRecord], count: int = 1, **options: Unpack[VariantOptions]
) -> Iterator[VariantResult]:
    """Make `count` random, readable disguises of each text. It needs no victim.

    >>> len(list(variants(["这家酒店的服务太差了"], 3, seed=1)))
    3

    texts: strings, or records such as {"text": …, "label": …}.
    options: those of `argot-perturb`, with the same defaults, such as rate, seed, kinds, protect and table.

    It yields the variants in the order of their texts. The same seed and text give the same variants. A wrong argument
    raises UsageError. A bad record raises RecordError, after the variants of the texts before it.
    """
    with naming_arguments(ARGUMENTS):
        keywords = Keywords("variants", options, VariantOptions)
        check_count("count", count := plain(count), 1, MOST_VARIANTS)
        rate, seed = keywords.get("rate", DEFAULT_RATE), keywords.get("seed", 0)
        if not rate:
            raise UsageError("rate must be above 0")
        entries = entries_of("texts", texts, keywords.input_spec(allow_surrogates=True))
        maker = VariantMaker(keywords.perturb_spec().load(), keywords.segmenter_spec().load(), count, rate, seed)
    return _results(maker, entries)


def _results(maker: VariantMaker, entries: Iterator[Entry]) -> Iterator[VariantResult]:
    with naming_arguments(ARGUMENTS):
        while batch := list(islice(entries, _TEXTS_AT_ONCE)):
            yield from map(_result, maker.records(batch))


def _result(entry: Entry) -> VariantResult:
    if entry.error is not None:
        raise RecordError(f"texts[{entry.index}]: {entry.error}")
    variant = entry.fields["variant"]
    edits = tuple(Edit(edit["start"], edit["end"], edit["to"], edit["kind"]) for edit in variant["edits"])
    return VariantResult(entry.text, variant["original"], edits, variant["index"], entry.fields)

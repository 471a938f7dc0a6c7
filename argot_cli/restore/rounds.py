"""Restoring in rounds, until one changes nothing. So stacked disguises go, and a second restoring does nothing."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from argot_cli.constraints.protection import Protection
from argot_cli.language.edits import Edit, apply_edits, compose
from argot_cli.restore.corrector import Corrector, Spans
from argot_cli.restore.guards import japanese_spans, literal_spans
from argot_cli.restore.listed_terms import ListedTerms
from argot_cli.restore.rules import RULES
from argot_cli.restore.table import ReverseTable

CHARACTERS_AT_ONCE = 10_000
MOST_ROUNDS = 16
"""Only a table whose substitutions go in a circle needs so many."""
LONGEST_WHOLE = 200
"""A longer text is decoded a sentence at a time, so that a later round can skip most of it."""

_SENTENCE = re.compile(r"(?s).{10,400}?(?:[。！？\n]+(?!.?.?[。！？\n])|\Z)|.{1,400}[，,]|.{1,400}")

type Passage = tuple[str, tuple[tuple[int, int], ...]]
"""A text or a sentence, with its spans that may not be edited."""


@dataclass(slots=True)
class Draft:
    original: str
    text: str
    edits: list[Edit] = field(default_factory=list)

    def apply(self, edits: Sequence[Edit]) -> None:
        self.edits = compose(self.original, self.edits, edits) if self.edits else list(edits)
        self.text = apply_edits(self.text, edits)


@dataclass(frozen=True)
class Rounds:
    corrector: Corrector
    table: ReverseTable
    terms: ListedTerms
    protection: Protection

    def run(self, texts: Sequence[str]) -> list[Draft]:
        pending = drafts = [Draft(text, text) for text in texts]
        decoded: dict[Passage, list[Edit]] = {}
        for _ in range(MOST_ROUNDS):
            before = [draft.text for draft in pending]
            locks = list(map(self._apply_rules, pending))
            passages = [list(_passages(draft.text, locked)) for draft, locked in zip(pending, locks, strict=True)]
            new = dict.fromkeys(passage for listed in passages for _, passage in listed if passage not in decoded)
            for batch in in_batches(new, lambda passage: len(passage[0])):
                decoded.update(zip(batch, self.corrector.edits(*zip(*batch, strict=True)), strict=True))
            for draft, listed in zip(pending, passages, strict=True):
                if edits := [edit.moved(start) for start, passage in listed for edit in decoded[passage]]:
                    draft.apply(edits)
            pending = [draft for draft, text in zip(pending, before, strict=True) if draft.text != text]
            if not pending:
                break
        return drafts

    def _apply_rules(self, draft: Draft) -> Spans:
        """Returns the spans of the result that may not be edited."""
        for _ in range(MOST_ROUNDS):
            text = draft.text
            term_spans, respelt = self.terms.find(text)
            locked = [*self.protection.spans(text), *literal_spans(text), *term_spans]
            edits = _outside(respelt, locked) or _outside(self.table.edits(text), locked)
            for rule in RULES:
                if not edits and (found := list(rule(text))):
                    edits = _outside(found, [*locked, *japanese_spans(text)])
            if not edits:
                return locked
            draft.apply(edits)
        return [(0, len(draft.text))]


def _outside(edits: Iterable[Edit], spans: Spans) -> list[Edit]:
    if not (edits := list(edits)):
        return edits
    ordered = sorted(spans)
    reaches = [0, *accumulate((end for _, end in ordered), max)]
    return [edit for edit in edits if reaches[bisect_left(ordered, (edit.end,))] <= edit.start]


def sentences(text: str) -> list[tuple[int, str]]:
    """The parts that are decoded apart, each with its start."""
    if len(text) <= LONGEST_WHOLE:
        return [(0, text)] if text else []
    return [(found.start(), found[0]) for found in _SENTENCE.finditer(text)]


def _passages(text: str, locked: Spans) -> Iterator[tuple[int, Passage]]:
    waiting, spans = sorted(locked, reverse=True), []
    for first, sentence in sentences(text):
        last = first + len(sentence)
        while waiting and waiting[-1][0] < last:
            spans.append(waiting.pop())
        spans = [span for span in spans if span[1] > first]
        yield first, (sentence, tuple((max(start, first) - first, min(end, last) - first) for start, end in spans))


def in_batches[Item](items: Iterable[Item], size: Callable[[Item], int]) -> Iterator[list[Item]]:
    """Of about CHARACTERS_AT_ONCE. If reading an item fails, those before it still come first."""
    batch: list[Item] = []
    characters = 0
    try:
        for item in items:
            characters += size(item) + 1
            batch.append(item)
            if characters >= CHARACTERS_AT_ONCE:
                yield batch
                batch, characters = [], 0
    except Exception:
        if batch:
            yield batch
        raise
    if batch:
        yield batch

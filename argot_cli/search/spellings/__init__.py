"""The spellings of a term that are worth adding to a blocklist.

A spelling is a set of edits that do not overlap. With n for the reader model's naturalness of an edit,

    P(spelling | the term is disguised)  is proportional to  the product of sigmoid(n + EDIT_LOG_ODDS) over its edits.

The likeliest are listed, less those that innocent text holds: the user's own, or text as the language model expects it.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import batched
from operator import itemgetter
from typing import Any, NamedTuple

from argot_cli.constraints.candidates import CandidateSet
from argot_cli.constraints.perturber import Perturber, SegmentedText
from argot_cli.language.edits import Edit, edit_fields
from argot_cli.language.matching import KeywordMatcher, searchable
from argot_cli.language.script import to_simplified
from argot_cli.language.segmentation import Segmenter, words_of
from argot_cli.language.terms import is_listable
from argot_cli.records.output.pipeline import default_jobs
from argot_cli.records.output.workers import map_in_order
from argot_cli.search.spellings.innocence import expected_in_innocent_text
from argot_cli.transformations.kinds import CLASSES

EDIT_LOG_ODDS = -3.5
"""Against leaving a character as it is. A lower value lists fewer stacked disguises."""
OWN_EDIT_LOG_ODDS = 4.0
"""More for an edit from --table or --learned, since the user's own people are known to write it."""
INNOCENT_RATE = 1e-3
"""Innocent hits per character of text that a whole list may risk. Terms share it equally, and a term's spellings by
their probability. So a long list keeps to rarer strings than a short one."""
_FEWEST_TERMS = 50

_OVERSUPPLY = 3
"""So many times the wanted spellings are made, since some will be innocent."""
_SPARE = 10
_TERMS_AT_ONCE = 500


@dataclass(frozen=True, slots=True)
class Spelling:
    """One disguised spelling of a term."""

    text: str
    term: str
    rank: int
    """Its place among the spellings of its term, from 1."""
    probability: float
    """By the reader model, that someone who disguises the term writes this. It ranks, and is not calibrated."""
    edits: tuple[Edit, ...]
    """What turns `term` into `text`."""

    def to_record(self) -> dict[str, Any]:
        """The record that `argot-perturb --spellings` writes."""
        edits = edit_fields(self.term, self.edits)
        return {
            "text": self.text,
            "term": self.term,
            "rank": self.rank,
            "probability": self.probability,
            "edits": edits,
        }


class _Draft(NamedTuple):
    text: str
    term: int
    probability: float
    rows: tuple[int, ...]


type _Path = tuple[float, str, tuple[int, ...]]
"""A way to write a part of a term: the log of its weight, its text, and the rows of its candidates."""


class SpellingMaker:
    def __init__(self, perturber: Perturber, segmenter: Segmenter, count: int, clean: Iterable[str]) -> None:
        self._perturber, self._segmenter, self._count = perturber, segmenter, count
        self._clean = [searchable("\n".join(texts)) for texts in batched(clean, 10_000, strict=False)]

    def spellings(self, terms: Sequence[str], jobs: int = 1) -> Iterator[Spelling]:
        """Term by term, the likeliest first. None holds a listed term, since the list would catch that anyway."""
        listed = KeywordMatcher(terms)
        innocent_rate = INNOCENT_RATE / max(len(terms), _FEWEST_TERMS)

        def of_batch(some: Sequence[str]) -> list[Spelling]:
            return list(self._of_batch(some, listed, innocent_rate))

        batches = list(batched(terms, _TERMS_AT_ONCE, strict=False))
        jobs = min(jobs or default_jobs(), len(batches))
        for found in map_in_order(of_batch, batches, jobs) if jobs > 1 else map(of_batch, batches):
            yield from found

    def _of_batch(self, terms: Sequence[str], listed: KeywordMatcher, innocent_rate: float) -> Iterator[Spelling]:
        candidates = self._candidates(terms)
        width = _OVERSUPPLY * self._count + _SPARE
        drafts = [
            draft for number, term in enumerate(terms) for draft in _likeliest(number, term, candidates[number], width)
        ]
        if not drafts:
            return
        limits = [innocent_rate * draft.probability for draft in drafts]
        expected = expected_in_innocent_text([draft.text for draft in drafts], limits).tolist()
        drafts = [
            draft
            for draft, innocent in zip(drafts, expected, strict=True)
            if not innocent or _is_known_disguise(draft, terms[draft.term], candidates[draft.term])
        ]
        matcher = KeywordMatcher(draft.text for draft in drafts)
        hits = set[int]().union(*map(matcher.found_in, self._clean))
        ranks = [0] * len(terms)
        for number, (text, term, probability, rows) in enumerate(drafts):
            if (
                ranks[term] < self._count
                and number not in hits
                and is_listable(text)
                and not listed.found_in(searchable(text))
            ):
                ranks[term] += 1
                edits = tuple(map(candidates[term].edit, rows))
                yield Spelling(text, terms[term], ranks[term], float(f"{probability:.3g}"), edits)

    def _candidates(self, terms: Sequence[str]) -> list[CandidateSet]:
        texts = [SegmentedText([word["text"] for word in words_of({}, term, self._segmenter)]) for term in terms]
        passage = self._perturber.passage(texts)
        # A number or a name is part of a text's meaning, but in a listed term it is disguised like the rest.
        passage.restrictions.keep_only_the_users()
        candidates, _ = passage.judge(self._perturber.proposals(texts))
        return list(map(candidates.between, passage.starts.tolist(), (passage.starts + passage.lengths).tolist()))


def _likeliest(number: int, term: str, candidates: CandidateSet, width: int) -> Iterator[_Draft]:
    """The `width` likeliest spellings, by dynamic programming over the term's positions."""
    steps: list[dict[int, list[_Path]]] = [{at: [(0.0, character, ())]} for at, character in enumerate(term)]
    columns = candidates.start.tolist(), candidates.end.tolist(), candidates.judged.naturalness.tolist()
    for row, (start, end, naturalness, to, kind) in enumerate(
        zip(*columns, candidates.to, candidates.kind, strict=True)
    ):
        # A synonym is another term, and no spelling of this one.
        if kind != "synonym":
            log_odds = naturalness + EDIT_LOG_ODDS + OWN_EDIT_LOG_ODDS * (kind not in CLASSES)
            steps[end - 1].setdefault(start, []).append((-math.log1p(math.exp(-log_odds)), to, (row,)))
    best: list[list[_Path]] = [[(0.0, "", ())]]
    totals = [1.0]
    for ending_here in steps:
        paths: list[_Path] = []
        total = 0.0
        for start, edits in ending_here.items():
            total += totals[start] * sum([math.exp(edit[0]) for edit in edits])
            edits.sort(key=itemgetter(0), reverse=True)
            # The i-th best edit after the j-th best path is among the best only if i * j <= width.
            for place, (weight, to, added) in enumerate(edits[:width], 1):
                paths += [
                    (before + weight, text + to, rows + added) for before, text, rows in best[start][: width // place]
                ]
        paths.sort(key=itemgetter(0), reverse=True)
        best.append(paths[:width])
        totals.append(total)
    seen = {term.lower()}
    for weight, text, rows in best[-1]:
        if (folded := text.lower()) not in seen:
            seen.add(folded)
            yield _Draft(text, number, min(1.0, math.exp(weight) / max(totals[-1] - 1, 1e-12)), rows)


def _is_known_disguise(draft: _Draft, term: str, candidates: CandidateSet) -> bool:
    """What the language model cannot judge: the term in traditional characters, and letters that the user has met."""
    if draft.text.isascii():
        return all(candidates.kind[row] not in CLASSES for row in draft.rows)
    return to_simplified(draft.text) == to_simplified(term)

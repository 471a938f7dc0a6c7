"""For a text that held: the words that the verdict rests on, and that had no disguise to try.

A word has no disguise if no candidate breaks it: it is protected, an amount, a name or English, or nothing readable
looks or sounds like it. All such words are deleted from a disguised text that held. If the victim then flips, they are
put back by halves, as in delta debugging. A word is named only if putting it back alone undid the flip.

These probes change the meaning, so they are never flips.
"""

import unicodedata
from itertools import pairwise

import numpy as np

from argot_cli.language.edits import Edit, apply_edits
from argot_cli.language.joined import concatenated_ranges
from argot_cli.records.attack import SpanRecord
from argot_cli.runner.jobs import Conversation, OutOfQueriesError, Query
from argot_cli.search.features.hashes import text_features
from argot_cli.search.features.spans import ChangedSpans, changed_spans
from argot_cli.search.state import AttackState

MOST_PROBES = 24


def undisguised_words(state: AttackState) -> Conversation[list[SpanRecord] | None]:
    """In the text's order. None if the queries ran out before any word was named."""
    text = text_features(state.text, state.words)
    spans = changed_spans(state.candidates, text)
    broken = set(concatenated_ranges(spans.first_word, spans.end_word - spans.first_word).tolist())
    words = enumerate(pairwise(text.word_bounds.tolist()))
    deletions = [Edit(a, b, "", "") for number, (a, b) in words if number not in broken and _is_word(state.text[a:b])]
    if not deletions:
        return []
    probes = _Probes(state)
    needed: list[Edit] = []
    try:
        # Without a slope the search cannot tell its best attempt, which may then leave some keyword whole.
        for rows in (state.closest_miss(), _everywhere(state, spans)):
            disguise = [_change(spans, row) for row in rows]
            if (yield from probes.flips(disguise + deletions)) and (yield from probes.holds(disguise)):
                yield from _put_back(probes, disguise + deletions, deletions, needed)
                break
    except OutOfQueriesError:
        if not needed:
            return None
    return [SpanRecord(start, end, state.text[start:end]) for start, end, _, _ in sorted(needed)]


def _put_back(probes: _Probes, flip: list[Edit], deletions: list[Edit], needed: list[Edit]) -> Conversation[None]:
    """Add to `needed` those of a flip's deletions that it cannot do without."""
    # Each group is put back in turn. If the flip survives, none of the group matters. If not, its halves are tried.
    groups = [deletions]
    while groups:
        restored = set(group := groups.pop())
        rest = [edit for edit in flip if edit not in restored]
        if (yield from probes.flips(rest)):
            flip = rest
        elif len(group) > 1:
            groups += group[len(group) // 2 :], group[: len(group) // 2]
        elif (yield from probes.holds(rest)):
            needed += group


class _Probes:
    """Sends edited texts, up to MOST_PROBES. An answer within a noisy victim's noise neither flips nor holds."""

    def __init__(self, state: AttackState) -> None:
        self._state = state
        self._sides: dict[str, int] = {}

    def flips(self, edits: list[Edit]) -> Conversation[bool]:
        return (yield from self._side(edits)) < 0

    def holds(self, edits: list[Edit]) -> Conversation[bool]:
        return (yield from self._side(edits)) > 0

    def _side(self, edits: list[Edit]) -> Conversation[int]:
        state = self._state
        text = apply_edits(state.text, edits)
        # Many victims refuse an empty text.
        text = text if text.strip() else "。"
        if text not in self._sides:
            if len(self._sides) == MOST_PROBES:
                raise OutOfQueriesError
            (prediction,) = yield Query([text])
            clear = abs(state.goal.margin(prediction)) >= state.quality.clearance
            self._sides[text] = clear * (-1 if state.goal.reached(prediction) else 1)
        return self._sides[text]


def _is_word(text: str) -> bool:
    """Whether it is more than punctuation and spaces."""
    return any(unicodedata.category(character)[0] in "LNS" for character in text)


def _change(spans: ChangedSpans, row: int) -> Edit:
    """A candidate without the characters that it keeps, which may belong to a word that is to be deleted."""
    to = "".join(map(chr, spans.codes[spans.code_start[row] : spans.code_end[row]].tolist()))
    return Edit(spans.start.item(row), spans.end.item(row), to, "")


def _everywhere(state: AttackState, spans: ChangedSpans) -> list[int]:
    """The rows that disguise every character that can be. Substitutions come first."""
    return state.candidates.without_overlaps(np.lexsort((state.sizes, spans.start == spans.end)).tolist())

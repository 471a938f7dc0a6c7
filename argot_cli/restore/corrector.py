"""One pass of the decoder over some texts: the corrections that are sure enough, and that the guards allow."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from argot_cli.language.edits import Edit
from argot_cli.language.script import to_traditional
from argot_cli.restore.decoder.arrays import Mask
from argot_cli.restore.decoder.batch import TextBatch
from argot_cli.restore.decoder.features import features
from argot_cli.restore.decoder.path import BestPath
from argot_cli.restore.decoder.reranker import load_reranker
from argot_cli.restore.guards import (
    changes_negator_or_number,
    is_word_in_letters,
    japanese_spans,
    makes_insult_of_word,
    names_its_picture,
    rearranges_word,
    removes_meaningful_symbol,
    swaps_alternatives,
)
from argot_cli.restore.knowledge import Knowledge
from argot_cli.restore.rules import in_traditional_script

TRADITIONAL_DOUBT = 3.0
"""In log-odds. The models know mainland usage, and would take 計畫 or 網路 for errors."""
REAL_WORD_DOUBT = 2.0
"""To put a likelier word for one that was meant, as 看到 for 砍倒, changes the meaning. So it takes more evidence."""

type Spans = Sequence[tuple[int, int]]


class Corrector:
    def __init__(self, knowledge: Knowledge, certainty: float) -> None:
        self._knowledge, self._reranker = knowledge, load_reranker()
        self._least_log_odds = math.log(certainty / (1 - certainty))

    def edits(self, texts: Sequence[str], locked: Sequence[Spans]) -> list[list[Edit]]:
        """For each text, from left to right."""
        batch = TextBatch(texts, self._knowledge.ngrams)
        for number, spans in enumerate(locked):
            if spans:
                batch.lock(number, spans)
        path = self._knowledge.best_path(batch)
        found: list[list[Edit]] = [[] for _ in texts]
        traditional = np.array(list(map(in_traditional_script, texts)))
        for first, last in self._sure(path, traditional.take(batch.owners.take(path.start))):
            number = batch.owners.item(path.start[first])
            edits = self._allowed(path, first, last, texts[number], batch.starts.item(number))
            in_script = to_traditional if traditional[number] else str
            found[number] += (edit._replace(to=in_script(edit.to)) for edit in edits)
        return found

    def _sure(self, path: BestPath, traditional: Mask) -> Iterator[tuple[int, int]]:
        """The first and the last correction of each group whose mean log-odds are high enough."""
        if not len(path):
            return
        odds = self._reranker.log_odds(features(path, self._knowledge.model))
        odds += path.edges.bonus.take(path.chosen) - REAL_WORD_DOUBT * path.replaces_word
        odds -= TRADITIONAL_DOUBT * traditional
        firsts, lasts = path.spans_of_groups()
        whole = ~path.lattice.inside_phrase.take((path.source.take(firsts), path.target.take(lasts))).any(axis=0)
        sure = whole & (np.add.reduceat(odds, firsts) / (lasts - firsts + 1) >= self._least_log_odds)
        yield from zip(firsts[sure].tolist(), lasts[sure].tolist(), strict=True)

    def _allowed(self, path: BestPath, first: int, last: int, text: str, offset: int) -> list[Edit]:
        """The user's own terms and pairs overrule the guards."""
        edits = _merged(edit.moved(-offset) for edit in path.edits(first, last))
        if not edits or path.edges.bonus.take(path.chosen[first : last + 1]).any():
            return edits
        written, restored = text[path.start[first] - offset : path.end[last] - offset], path.spelling(first, last)
        refused = (
            changes_negator_or_number(text, edits)
            or swaps_alternatives(text, edits)
            or rearranges_word(written, edits)
            or makes_insult_of_word(written, restored)
            or removes_meaningful_symbol(written, restored)
            or is_word_in_letters(written, restored, text)
            or names_its_picture(written, restored)
            or any(start <= edits[0].start < end for start, end in japanese_spans(text))
        )
        return [] if refused else edits


def _merged(edits: Iterator[Edit]) -> list[Edit]:
    """A stretch of letters is one edit."""
    merged: list[Edit] = []
    for edit in edits:
        if merged and merged[-1].kind == edit.kind == "latin" and merged[-1].end == edit.start:
            before = merged.pop()
            merged.append(Edit(before.start, edit.end, before.to + edit.to, edit.kind))
        else:
            merged.append(edit)
    return merged

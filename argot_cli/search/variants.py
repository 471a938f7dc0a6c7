"""Random readable variants of texts, with no victim: data for training.

Listing a review's candidates would judge a thousand edits to use eight. So this draws a few proposals at random, and
has only those judged. Each draw is a hash of the seed, the text and the draw's number, so no text affects another.
"""

import zlib
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from argot_cli.constraints.perturber import Perturber, SegmentedText
from argot_cli.constraints.restrictions import Restriction
from argot_cli.errors import RecordError
from argot_cli.language.characters import chinese_mask
from argot_cli.language.edits import Edit, apply_edits, edit_fields
from argot_cli.language.hashing import scramble
from argot_cli.language.joined import TEXT_SEPARATOR, Indexes, concatenated_ranges
from argot_cli.language.segmentation import Segmenter, words_of
from argot_cli.records.entry import Entry
from argot_cli.records.fields import set_derived, with_text
from argot_cli.transformations.generator import NOTHING, Scope
from argot_cli.transformations.proposals import Proposals

_DRAWS_AN_EDIT = (3, 8, 24)
"""For the first try at a variant, and for the next ones if it falls short of its rate or repeats an earlier one."""
_WHOLE_WORD_SHARE = 0.3
"""Of draws that look first among the edits of a whole word, such as its shuffles and synonyms."""
_PAIR_SHARE = 0.1
"""Of those, the ones that look across the end of a word."""
_LEARNED_SHARE = 0.5
"""Learned disguises are too few to be met by a random draw, and so much preferred that they would crowd the others out.
So they are drawn apart: at most this share of them, and enough for at most this share of a variant's edits."""
_SPARE_EDITS = 1
_CLOSE_ENOUGH = 0.8
_CHARACTERS_AT_ONCE = 200_000
"""Of variants that wait to be written."""
_FEWEST_COUNTED = 6
"""While a text is varied, it takes as much memory as a few variants."""
_FEWEST_CHARACTERS = 500
"""Worth one pass of NumPy."""

type _Try = tuple[bool, int, list[Edit]]
"""Whether it is complete, how many characters it changes, and its edits."""


class VariantMaker:
    def __init__(self, perturber: Perturber, segmenter: Segmenter, count: int, rate: float, seed: int) -> None:
        self._perturber, self._segmenter = perturber, segmenter
        self._count, self._rate, self._seed = count, rate, zlib.crc32(str(seed).encode())
        self.batch_characters = _CHARACTERS_AT_ONCE // max(count, _FEWEST_COUNTED)
        """Of originals, how many to take at once."""

    def records(self, entries: Sequence[Entry]) -> Iterator[Entry]:
        """`count` variants in place of each good entry."""
        first = characters = 0
        for last, entry in enumerate(entries, 1):
            characters += len(entry.text) + 1
            if characters >= self.batch_characters or last == len(entries):
                yield from self._records(entries[first:last])
                first, characters = last, 0

    def prepare(self, text: str, fields: dict[str, Any]) -> SegmentedText:
        """Raises RecordError if the record's own words or candidates are wrong."""
        if fields.get("words") is None and fields.get("candidates") is None:
            return SegmentedText(self._segmenter(text))
        return self._perturber.prepare(text, words_of(fields, text, self._segmenter), fields.get("candidates"))

    def vary(self, texts: Sequence[SegmentedText]) -> list[list[list[Edit]]]:
        """For each text, `count` lists of edits. They differ from each other, as far as the text allows."""
        # NumPy is slow on short texts, so each is repeated, and each copy makes one of the next variants.
        characters = sum(len("".join(text.words)) + 1 for text in texts)
        copies = min(max(_FEWEST_CHARACTERS // characters, 1), self._count)
        sampler = _Sampler(self._perturber, [text for text in texts for _ in range(copies)], self._rate, self._seed)
        made: list[list[list[Edit]]] = [[] for _ in texts]
        earlier: list[set[tuple[Edit, ...]]] = [set() for _ in texts]
        tries: dict[tuple[int, int, int], _Try] = {}
        for index in range(self._count):
            best: list[tuple[bool, bool, int, list[Edit]]] = [(False, False, 0, [])] * len(texts)
            waiting = list(range(len(texts)))
            for attempt in range(len(_DRAWS_AN_EDIT)):
                missing = [number for number in waiting if (number, index, attempt) not in tries]
                wanted = [(number * copies + copy, index + copy) for number in missing for copy in range(copies)]
                for (place, its_index), made_try in zip(wanted, sampler.tries(wanted, attempt), strict=True):
                    tries[place // copies, its_index, attempt] = made_try
                for number in waiting:
                    complete, cost, edits = tries.pop((number, index, attempt))
                    if edits:
                        best[number] = max(best[number], (tuple(edits) not in earlier[number], complete, cost, edits))
                waiting = [number for number in waiting if not all(best[number][:2])]
            for variants, known, (*_, edits) in zip(made, earlier, best, strict=True):
                variants.append(edits)
                known.add(tuple(edits))
        return made

    def _records(self, entries: Sequence[Entry]) -> Iterator[Entry]:
        texts = []
        for entry in entries:
            if entry.error is None:
                try:
                    texts.append(self.prepare(entry.text, entry.fields))
                except RecordError as error:
                    entry.error = str(error)
        varied = iter(self.vary(texts) if texts else ())
        for entry in entries:
            if entry.error is not None:
                yield entry
                continue
            for index, edits in enumerate(next(varied)):
                text = apply_edits(entry.text, edits)
                fields = with_text(entry.fields, text)
                variant = {"index": index, "original": entry.text, "edits": edit_fields(entry.text, edits)}
                set_derived(fields, "variant", variant)
                yield Entry(fields, entry.source, entry.line, text, entry.label, index=entry.index)


class _Sampler:
    """Draws proposals from several texts: first an unprotected Chinese character, then an edit that starts there."""

    def __init__(self, perturber: Perturber, texts: Sequence[SegmentedText], rate: float, seed: int) -> None:
        self._passage = passage = perturber.passage(texts)
        self._pieces, self._rate = perturber.generator.pieces(passage), rate
        names_edits = np.array([text.names_edits for text in texts])
        self._learned, spans = (
            found.take(np.flatnonzero(~names_edits[passage.text_at(found.start)])).in_order()
            for found in (perturber.generator.learned_proposals(passage), perturber.generator.span_proposals(passage))
        )
        named = [
            perturber.proposals([texts[number]]).moved(passage.starts.item(number))
            for number in np.flatnonzero(names_edits).tolist()
        ]
        self._listed = Proposals.join([self._pieces.proposals_at(np.unique(spans.start)), spans, *named]).in_order()
        """All the proposals of the texts that name their own, and of the positions where the user's table has one."""
        self._is_listed = names_edits.repeat(passage.lengths + len(TEXT_SEPARATOR))
        self._is_listed[spans.start] = True
        self._places = np.flatnonzero(
            chinese_mask(passage.joined) & (passage.restrictions.levels < Restriction.BY_DEFAULT)
        )
        self._first_place = self._places.searchsorted(passage.starts)
        self._place_counts = np.diff(self._first_place, append=len(self._places))
        checksums = [zlib.crc32(text.encode("utf-32-le", "surrogatepass")) for text in passage.texts]
        self._seeds = scramble(np.array(checksums, np.uint64) + np.uint64(seed << 32))

    def tries(self, wanted: Sequence[tuple[int, int]], attempt: int) -> list[_Try]:
        """One try at each variant, which is given as the number of a text and its own index. No text is given twice."""
        found: dict[int, _Try] = {}
        if editable := [each for each in wanted if self._place_counts.item(each[0])]:
            texts, indexes = np.array(editable).T
            budgets = np.zeros(len(self._seeds), np.intp)
            budgets[texts] = self._budgets(texts, indexes)
            streams = (indexes * len(_DRAWS_AN_EDIT) + attempt) << 32
            drawn = self._draw(texts, budgets[texts], _DRAWS_AN_EDIT[attempt], streams)
            for text, cost, edits, full in self._passage.select(drawn, budgets, by_preference=True):
                found[text] = full or cost >= budgets.item(text) * _CLOSE_ENOUGH, cost, edits
        return [found.get(text, (False, 0, [])) for text, _ in wanted]

    def _budgets(self, texts: Indexes, indexes: Indexes) -> Indexes:
        """How many characters each variant changes: the rate on average, and at least one."""
        chance = (scramble(self._seeds[texts] - (indexes + 1).astype(np.uint64)) >> np.uint64(40)) / 2**24
        budgets: Indexes = np.maximum((self._passage.lengths[texts] * self._rate + chance).astype(np.intp), 1)
        return budgets

    def _draw(self, texts: Indexes, budgets: Indexes, draws: int, streams: Indexes) -> Proposals:
        """For each text, about `draws` proposals for each edit of its budget. Its stream numbers the first draw."""
        counts = (budgets + _SPARE_EDITS) * draws
        owner = texts.repeat(counts)
        bits = scramble(self._seeds[owner] + concatenated_ranges(streams, counts).astype(np.uint64))
        where, which = (bits >> np.uint64(32)) / 2**32, bits.astype(np.uint32) / 2**32
        at = self._places[self._first_place[owner] + (where * self._place_counts[owner]).astype(np.intp)]
        own = self._is_listed[at]
        drawn = [self._draw_usual(at[~own], which[~own])]
        if self._listed.to:
            drawn.append(self._draw_listed(at[own], which[own]))
        if self._learned.to:
            drawn.append(self._draw_learned(texts, budgets, streams))
        return Proposals.join(drawn)

    def _draw_usual(self, at: Indexes, shares: NDArray[np.float64]) -> Proposals:
        # The low digits of one number decide where to look, and its high digits which suggestion to take.
        chance = shares * 1024 % 1
        across = (chance < _PAIR_SHARE) & self._pieces.ends_word(at)
        drawn = np.full(len(at), NOTHING)
        for scope, chosen in (Scope.PAIR, across), (Scope.WORD, ~across & (chance < _WHOLE_WORD_SHARE)):
            drawn[chosen] = self._pieces.draw(scope, at[chosen], shares[chosen])
        rest = drawn == NOTHING
        drawn[rest] = self._pieces.draw(Scope.CHARACTER, at[rest], shares[rest])
        return self._pieces.proposals(drawn[drawn != NOTHING], at[drawn != NOTHING])

    def _draw_listed(self, at: Indexes, shares: NDArray[np.float64]) -> Proposals:
        first, after = self._listed.start.searchsorted((at, at + 1))
        return self._listed.take((first + (shares * (after - first)).astype(np.intp))[after > first])

    def _draw_learned(self, texts: Indexes, budgets: Indexes, streams: Indexes) -> Proposals:
        starts = self._passage.starts[texts]
        first, after = self._learned.start.searchsorted((starts, starts + self._passage.lengths[texts]))
        counts = after - first
        bits = scramble(~self._seeds[texts].repeat(counts) + concatenated_ranges(streams, counts).astype(np.uint64))
        share = _LEARNED_SHARE * np.minimum(budgets.repeat(counts) / counts.repeat(counts), 1)
        return self._learned.take(concatenated_ranges(first, counts)[bits / 2**64 < share])

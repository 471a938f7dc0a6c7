"""Texts laid end to end as arrays, with what it costs to read them as they are written."""

from collections.abc import Iterable, Sequence

import numpy as np

from argot_cli.language.ngrams import TOUCHING, UNKNOWN, Ngrams
from argot_cli.restore.decoder.arrays import Integers, Nats, nats, runs
from argot_cli.restore.decoder.channel import Category, as_text, load_channel

GAP = "\0" * 5
"""Between texts. It is wider than any context."""
CATEGORY_COSTS = nats([0, 0, 0, 4, 8, 0, 1, 6, 10])
"""By category: what a character costs beyond the break that the language model takes it for."""
UNKNOWN_LATIN = 4.0
UNKNOWN_LETTER = 2.75
"""A run of letters that is no known word costs UNKNOWN_LATIN, and this for each letter."""
FIT_WEIGHTS = (1.0, 0.625, 1.75)
"""By length. A disguise often makes a known bigram by chance, and seldom a known trigram."""


class TextBatch:
    def __init__(self, texts: Sequence[str], ngrams: Ngrams) -> None:
        channel, self.ngrams = load_channel(), ngrams
        self.written = GAP + GAP.join(texts) + GAP
        codes = channel.fold(self.written)
        self.codes, self.folded, self.size = codes, as_text(codes), len(codes)
        self.lengths = np.fromiter(map(len, texts), np.intp, len(texts))
        self.starts = (self.lengths + len(GAP)).cumsum() - self.lengths
        self.owners = np.append(np.zeros(len(GAP), np.intp), np.arange(len(texts)).repeat(self.lengths + len(GAP)))
        """By position, the number of its text."""
        self.categories = channel.categories.take(codes)
        self.chinese = self.categories == Category.CHINESE.value
        self.letters = self.categories == Category.LETTER.value
        self.ids = channel.ids.take(codes).astype(np.intp)
        self.editable = self.categories != Category.EDGE.value

        self.letter_runs = runs(self.letters)
        self.costs = CATEGORY_COSTS.take(self.categories)
        self.costs[self.letter_runs[0]] = [
            channel.latin_words.get(self.folded[start:end], UNKNOWN_LATIN + UNKNOWN_LETTER * (end - start))
            for start, end in zip(*(side.tolist() for side in self.letter_runs), strict=True)
        ]
        self._costs_before = _totals(self.costs)

        self.gram_ids = self.as_gram_ids(self.ids) * self.chinese
        """As the character model knows them."""
        self.gram_terms = ngrams.terms_by_end(self.gram_ids)
        self.surprisals = self.costs - self.gram_terms.sum(axis=0)
        self._surprisals_before = _totals(self.surprisals)

    def fits(self) -> Nats:
        """By position, how well the character suits both sides: a weighted sum of the n-grams that hold it."""
        fits = FIT_WEIGHTS[0] * self.gram_terms[0]
        for order, before in TOUCHING:
            after = order - 1 - before
            fits[: self.size - after] += FIT_WEIGHTS[order - 1] * self.gram_terms[order - 1, after:]
        return nats(fits)

    def as_gram_ids(self, ids: Integers) -> Integers:
        return np.where(ids < len(self.ngrams.log_frequency), ids, UNKNOWN)

    def lock(self, text: int, spans: Iterable[tuple[int, int]]) -> None:
        first = self.starts.item(text)
        for start, end in spans:
            self.editable[first + start : first + end] = False

    def cost(self, starts: Integers, ends: Integers) -> Nats:
        """Of what is not Chinese in each span."""
        return (self._costs_before.take(ends) - self._costs_before.take(starts)).astype(np.float32)

    def surprisal(self, starts: Integers, ends: Integers) -> Nats:
        """-log P(span | what is before it), by the character model."""
        return (self._surprisals_before.take(ends) - self._surprisals_before.take(starts)).astype(np.float32)


def _totals(values: Nats) -> np.typing.NDArray[np.float64]:
    totals = np.zeros(len(values) + 1)
    np.cumsum(values, dtype=np.float64, out=totals[1:])
    return totals

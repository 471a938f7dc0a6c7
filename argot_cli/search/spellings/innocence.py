"""Which strings innocent text is likely to hold, by the language model alone."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from argot_cli.language.ngrams import BREAK, LONGEST_WORD, UNKNOWN, code_points, load_ngrams

# The language model takes all that is not Chinese for one symbol. These are rough log shares of that symbol.
_LOG_SHARES = np.full(129, -8.0, np.float32)
_LOG_SHARES[code_points("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")] = -6.0
_LOG_SHARES[code_points("0123456789 .")] = -3.5
_LOG_SHARE_IN_A_RUN = -2.5
_LOG_SHARE_OF_UNKNOWN = -7.0
"""It also has one symbol for all the rare characters."""


def expected_in_innocent_text(texts: Sequence[str], rates: Sequence[float]) -> NDArray[np.bool_]:
    """Whether each is an ordinary word, or a string that the language model expects at over its rate a character."""
    ngrams = load_ngrams()
    joined = "".join(texts)
    ids, lengths = ngrams.encode(joined), np.fromiter(map(len, texts), np.intp, len(texts))
    codes = code_points(joined)
    starts = lengths.cumsum() - lengths
    offsets = np.arange(len(ids)) - starts.repeat(lengths)
    weights = ngrams.log_probability(ids[:, None])
    weights[starts] = ngrams.log_frequency[ids[starts]]
    for order in (2, 3):
        (ends,) = (offsets >= order - 1).nonzero()
        weights[ends] += ngrams.ngram_weights(ids, ends - order + 1, np.full(len(ends), order))
    weights[ids == UNKNOWN] += _LOG_SHARE_OF_UNKNOWN
    weights[ids == BREAK] += _LOG_SHARES.take(codes[ids == BREAK], mode="clip")
    is_ascii = codes < len(_LOG_SHARES) - 1
    weights[is_ascii & np.roll(is_ascii, 1) & (offsets > 0)] = _LOG_SHARE_IN_A_RUN
    expected: NDArray[np.bool_] = np.exp(np.add.reduceat(weights, starts), dtype=float) > rates
    short = (lengths > 1) & (lengths <= LONGEST_WORD)
    expected[short] |= ngrams.word_log_counts(ids, starts[short], lengths[short]) > 0
    return expected

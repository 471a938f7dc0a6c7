"""The reader model: three generalised linear models over the features of an edit in its context.

With x for the features (`features.py`), and b for a constant of the edit's kind:

    log_odds    = w1 · x + b1            logistic regression: does a reader take the original meaning?
    effort      = exp(w2 · x + b2)       a hazard: does it slow a reader, or look like a machine's work?
    naturalness = w3 · x + b3            a conditional logit: among a text's edits, which do people write?

tools/reader fits the weights.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from argot_cli.constraints.readability.features import BY_CONTEXT, FEATURES, EditFeatureExtractor
from argot_cli.constraints.readability.fitted import load_fitted
from argot_cli.constraints.readability.model import Judgements
from argot_cli.language.joined import JoinedTexts
from argot_cli.language.ngrams import Ids, Ngrams, Scores, load_ngrams
from argot_cli.transformations.kinds import ALL_KINDS, CLASSES, CUSTOM, LEARNED
from argot_cli.transformations.proposals import Proposals

OUTPUTS = ("log_odds", "effort", "naturalness")
_RULED_OUT = -20.0
_USERS_OWN = {"log_odds": 20.0, "effort": -20.0, "naturalness": 4.0}
"""The constants of the kind `custom`: the user knows what their people write and read."""
_LEARNED_NATURALNESS = 6.5
"""For the kind `learned`. It is set by hand, about 2 above any other kind's: the user's own people have written it."""
_JUDGED_AT_ONCE = 16_384
"""Proposals. The working arrays then stay in the processor's cache, however long the text."""


class ReaderWeights(NamedTuple):
    of_features: Scores
    """[output, feature]"""
    of_kinds: Scores
    """[output, kind], in the order of ALL_KINDS."""


class NgramReader:
    def __init__(self, ngrams: Ngrams | None = None) -> None:
        """By default it reads with the shipped n-grams."""
        self._ngrams, fitted = ngrams, load_fitted()
        kinds = [_constants_of_kinds(fitted[output], output) for output in OUTPUTS]
        features = [[fitted[output][name] for name in FEATURES] for output in OUTPUTS]
        self._weights = ReaderWeights(np.array(features, np.float32), np.array(kinds, np.float32))

    def read(self, texts: JoinedTexts) -> NgramContext:
        return NgramContext(EditFeatureExtractor(self._ngrams or load_ngrams(), texts), self._weights)


def _constants_of_kinds(fitted: Mapping[str, float], output: str) -> list[float]:
    """A kind that is newer than the fit gets the mean of the others."""
    mean = float(np.mean([fitted[kind] for kind in CLASSES if kind in fitted]))
    own = {CUSTOM: _USERS_OWN[output], LEARNED: _LEARNED_NATURALNESS if output == "naturalness" else mean}
    return [own.get(kind, fitted.get(kind, mean)) for kind in ALL_KINDS]


class NgramContext:
    def __init__(self, extractor: EditFeatureExtractor, weights: ReaderWeights) -> None:
        self._extractor, self._weights = extractor, weights

    def judge(self, proposals: Proposals) -> Judgements:
        columns = np.empty((len(Judgements._fields), len(proposals.start)), np.float32)
        for done in range(0, len(proposals.start), _JUDGED_AT_ONCE):
            part = slice(done, done + _JUDGED_AT_ONCE)
            columns[:, part] = self._judge(proposals.rows[part], proposals.start[part])
        return Judgements(*columns)

    def _judge(self, rows: NDArray[np.void], at: Ids) -> Judgements:
        of_features, of_kinds = self._weights
        features = self._extractor.of(rows, at)
        # Summed one feature at a time: a matrix product would round differently in batches of different sizes.
        sums = of_kinds.take(rows["kind"], axis=1)
        for weights, values in zip(of_features.T, (*features.by_context[:, 0], *features.fixed), strict=True):
            sums += weights[:, None] * values
        changes = features.by_context[:, :1] - features.by_context[:, 1:]
        left, right = np.maximum((of_features[0, :BY_CONTEXT, None, None] * changes).sum(axis=0), 0)
        log_odds, effort, naturalness = sums
        log_odds[features.ruled_out] = _RULED_OUT
        return Judgements(log_odds, left, right, np.exp(effort), naturalness)

"""The surrogate model against the textbook's dense formulas."""

import math
from dataclasses import fields, replace
from types import SimpleNamespace

import numpy as np
import pytest

from argot_cli.constraints.spec import PerturbSpec
from argot_cli.language.segmentation import cut_words, load_segmenter
from argot_cli.search.features.changes import ABSENT, list_changes
from argot_cli.search.goal import Goal
from argot_cli.search.guided.calibration import Calibration
from argot_cli.search.guided.margins import Margins, Observation
from argot_cli.search.guided.parameters import Parameters
from argot_cli.search.guided.prior import Prior, RunModel
from argot_cli.search.guided.surrogate import Surrogate, truncated_gaussian_update
from argot_cli.search.profile.table import Profile
from argot_cli.search.score_quality import ScoreQuality
from argot_cli.victims.answers import from_probabilities

TEXT = "服务太差了，房间也差"


@pytest.fixture(scope="module")
def state():
    words, original = cut_words(TEXT, load_segmenter()), from_probabilities({"a": 0.9, "b": 0.07, "c": 0.03})
    candidates = PerturbSpec(("paper",)).load().candidates(TEXT, words)
    return SimpleNamespace(
        text=TEXT, words=words, candidates=candidates, goal=Goal("a"), original=original, quality=ScoreQuality()
    )


class Dense:
    """A surrogate, and the same prior as plain vectors over every feature."""

    def __init__(self, state, **parameters):
        profile = Profile()
        margins = Margins(state, profile)
        parameters = replace(Parameters(), **parameters)
        self.profile = profile
        self.prior = prior = Prior(state, margins, RunModel(profile, Calibration(parameters), parameters))
        self.changes = changes = list_changes(state.candidates, prior.text, "a")
        self.surrogate, self.base = Surrogate(prior, changes, margins), margins.original.logits
        self.hashes, self.effects = self.surrogate._hashes, self.surrogate._effects

    def x(self, edits):
        changes, prior = self.changes.of(edits), self.prior
        before = (self.hashes[:, None] == prior.text.hashes).sum(axis=1)
        removed = prior.hash_at[np.unique(changes.removed)]
        change = (self.hashes[:, None] == changes.added.ravel()).sum(axis=1) - (self.hashes[:, None] == removed).sum(1)
        after = before + change * (self.hashes != ABSENT)
        return (after**0.25 - before**0.25) * math.sqrt(60 / len(TEXT))

    def answer(self, chance):
        """Forecast three nested plans, and answer the middle one at random."""
        edits, noise = chance.choice(len(self.changes.rows), 6, replace=False), chance.uniform(0.05, 1)
        forecast, logits = self.surrogate.forecast(edits, np.arange(6) // 2), chance.normal(size=3).astype(np.float32)
        self.surrogate.observe(forecast, 1, Observation(logits, 0.0, noise, False, None))
        return forecast, self.x(edits[:4]), logits, noise


def test_there_are_at_most_fifteen_parameters():
    assert len(fields(Parameters)) <= 15


@pytest.mark.parametrize("seed", range(5))
def test_it_equals_a_dense_gaussian_process(state, seed):
    chance, dense = np.random.default_rng(seed), Dense(state, roughness=0.3)
    rough = 0.3 * math.sqrt(60 / len(TEXT))
    sent, errors, noises = np.zeros((0, len(dense.hashes))), np.zeros((0, 3)), []
    for _ in range(20):
        forecast, x, logits, noise = dense.answer(chance)
        sent, mean = np.vstack((sent, x)), dense.base + dense.effects.mean @ x
        scaled = sent * np.sqrt(dense.effects.variances.sum(axis=0))
        norms, apart = np.linalg.norm(scaled, axis=1), np.linalg.norm(scaled[:, None] - scaled, axis=2)
        kernel = scaled @ scaled.T + rough * (norms[:, None] + norms - apart) / 2 + 1e-3 * np.eye(len(sent))
        weights = np.linalg.solve(kernel[:-1, :-1] + np.diag(noises), kernel[:-1, -1])
        assert forecast.logits[:, 1] == pytest.approx(mean + weights @ errors, abs=1e-2)
        assert forecast.variance[1] == pytest.approx(kernel[-1, -1] - weights @ kernel[:-1, -1], rel=1e-2)
        errors, noises = np.vstack((errors, logits - mean)), [*noises, noise]


@pytest.mark.parametrize("seed", range(5))
def test_the_profile_gains_what_one_answer_says_of_each_feature(state, seed):
    """The answer measures a feature's shared effect, and everything else in it is noise."""
    dense = Dense(state, roughness=0)
    _, x, logits, noise = dense.answer(np.random.default_rng(seed))
    dense.surrogate.share_findings()
    (mean, (shared, local), _), (seen,) = dense.effects, x.nonzero()
    rest = x**2 @ (shared + local) + noise + 1e-3 - (x**2 * shared)[seen]
    measured = (logits - dense.base - mean @ x)[:, None] / x[seen] + mean[:, seen]
    learned = dense.profile.look_up(dense.hashes[seen], dense.prior.labels)
    assert learned.precision == pytest.approx(x[seen] ** 2 / rest, rel=1e-2)
    assert learned.weighted_mean / learned.precision == pytest.approx(measured, abs=1e-2)


def test_the_calibration_finds_the_weights_that_made_the_answers():
    chance, calibration = np.random.default_rng(0), Calibration(Parameters())
    truth = calibration.weights + chance.normal(size=calibration.weights.shape) * 0.1
    for _ in range(30):
        design, weights = chance.normal(size=(10, truth.size)) * 1000, calibration.weights
        calibration.learn_weights(design, design @ (truth - weights).ravel(), weights)
    assert calibration.weights == pytest.approx(truth, abs=0.01)


@pytest.mark.parametrize("seed", range(10))
def test_a_censored_answer_gives_the_moments_of_the_truncated_gaussian(seed):
    chance = np.random.default_rng(seed)
    mean, variance, side = chance.normal(), chance.uniform(0.1, 4), int(chance.choice([-1, 1]))
    bound = mean + chance.uniform(-3, 3) * math.sqrt(variance)
    margins = bound + side * (np.arange(200_000) + 0.5) * 1e-4
    density = np.exp(-((margins - mean) ** 2) / (2 * variance))
    true_mean = np.average(margins, weights=density)
    true_variance = np.average((margins - true_mean) ** 2, weights=density)

    step, precision = truncated_gaussian_update(mean, variance, bound, side)
    assert mean + step * variance == pytest.approx(true_mean, abs=1e-4)
    assert variance - precision * variance**2 == pytest.approx(true_variance, abs=1e-4)

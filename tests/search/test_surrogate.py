"""The surrogate model against the textbook's dense formulas."""

import math
from dataclasses import fields, replace
from types import SimpleNamespace

import numpy as np
import pytest

from argot_cli.constraints.spec import PerturbSpec
from argot_cli.language.segmentation import cut_words, load_segmenter
from argot_cli.search.goal import Goal
from argot_cli.search.guided.changes import ABSENT, list_changes
from argot_cli.search.guided.margins import Margins, Observation
from argot_cli.search.guided.parameters import Parameters
from argot_cli.search.guided.prior import Prior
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
        self.prior = prior = Prior(state, profile, margins, replace(Parameters(), **parameters))
        self.changes = changes = list_changes(state.candidates, prior.text, "a")
        self.surrogate, self.base = Surrogate(prior, changes, margins), margins.original.logits
        self.hashes, self.effects = self.surrogate._hashes, self.surrogate._effects

    def x(self, edits):
        x, changes, prior = np.zeros(len(self.hashes)), self.changes.of(edits), self.prior
        for place in set(changes.removed.ravel().tolist()):
            x[self.hashes == prior.hash_at[place]] += prior.weight_at[place]
        for feature in (*changes.added.ravel(), *changes.words.ravel()):
            x[self.hashes == feature] += prior.added_weight * (feature != ABSENT)
        return x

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
    chance, dense = np.random.default_rng(seed), Dense(state, interaction=0.05)
    sent, errors, noises = np.zeros((0, len(dense.hashes))), np.zeros((0, 3)), []
    for _ in range(20):
        forecast, x, logits, noise = dense.answer(chance)
        sent, mean = np.vstack((sent, x)), dense.base + dense.effects.mean @ x
        linear = sent * dense.effects.variance @ sent.T
        kernel = linear + 0.05 * linear**2 + 1e-3 * np.eye(len(sent))
        weights = np.linalg.solve(kernel[:-1, :-1] + np.diag(noises), kernel[:-1, -1])
        assert forecast.logits[:, 1] == pytest.approx(mean + weights @ errors, abs=1e-2)
        assert forecast.variance[1] == pytest.approx(kernel[-1, -1] - weights @ kernel[:-1, -1], rel=1e-2)
        errors, noises = np.vstack((errors, logits - mean)), [*noises, noise]


@pytest.mark.parametrize("seed", range(5))
def test_the_profile_gains_what_one_answer_says_of_each_feature(state, seed):
    """The answer measures a feature's shared effect, and everything else in it is noise."""
    dense = Dense(state, interaction=0)
    _, x, logits, noise = dense.answer(np.random.default_rng(seed))
    dense.surrogate.update_profile()
    (mean, shared, variance), (seen,) = dense.effects, x.nonzero()
    rest = x**2 @ variance + noise + 1e-3 - (x**2 * shared)[seen]
    measured = (logits - dense.base - mean @ x)[:, None] / x[seen] + mean[:, seen]
    learned = dense.prior.profile.look_up(dense.hashes[seen], dense.prior.labels)
    assert learned.precision == pytest.approx(x[seen] ** 2 / rest, rel=1e-2)
    assert learned.weighted_mean / learned.precision == pytest.approx(measured, abs=1e-2)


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

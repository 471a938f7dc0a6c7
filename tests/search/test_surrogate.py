"""The surrogate model against the textbook's dense formulas."""

import math
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from argot_cli.search.guided.indicators import ChangeType, FeatureTerms
from argot_cli.search.guided.margin_model import truncated_gaussian_update
from argot_cli.search.guided.parameters import Parameters
from argot_cli.search.guided.surrogate import Surrogate
from argot_cli.search.profile.table import Profile

SIZE = 30
LABELS = ["a", "b", "c"]


def random_surrogate(chance):
    """Every indicator has one feature, of which the profile knows a little."""
    profile, features = Profile(), chance.integers(-(2**62), 2**62, SIZE)
    profile.add_labels(LABELS)
    profile.learn(features, chance.uniform(0, 5, SIZE), chance.normal(size=(len(LABELS), SIZE)))
    types = chance.integers(ChangeType.INTERCEPT, size=SIZE, dtype=np.int8)
    terms = FeatureTerms(np.arange(SIZE), features, chance.choice([-1, 1], SIZE).astype(np.float32), types)
    indicators = SimpleNamespace(terms=terms, type=types, text=SimpleNamespace(length=60))
    return Surrogate(indicators, profile, replace(Parameters(), restart_interval=100)), profile, terms


def random_change(chance, surrogate):
    chosen = chance.choice(np.arange(1, SIZE), chance.integers(1, 10), replace=False).tolist()
    on, off = chosen[::2], chosen[1::2]
    x = np.zeros(SIZE)
    x[on], x[off] = surrogate.activity[on], -surrogate.activity[off]
    return surrogate.predict(set(on), set(off)), x


@pytest.mark.parametrize("seed", range(10))
def test_it_equals_a_dense_kalman_filter(seed):
    chance = np.random.default_rng(seed)
    surrogate, _, _ = random_surrogate(chance)
    surrogate.activity[:] = chance.uniform(0.2, 1, SIZE)
    mean, covariance = surrogate.mean.astype(float), np.diag(surrogate.variance.astype(float))
    for _ in range(40):
        change, x = random_change(chance, surrogate)
        assert change.mean == pytest.approx(mean @ x, abs=1e-3)
        assert change.variance == pytest.approx(x @ covariance @ x, abs=1e-4)

        answer, noise = chance.normal(size=len(LABELS)), chance.uniform(0.05, 1)
        variance = change.variance + noise
        surrogate.update(change, ((answer - change.mean) / variance).astype(np.float32), 1 / variance)
        kalman_gain = covariance @ x / (x @ covariance @ x + noise)
        mean += np.outer(answer - mean @ x, kalman_gain)
        covariance -= np.outer(kalman_gain, x @ covariance)
        assert surrogate.mean == pytest.approx(mean, abs=1e-3)
        assert surrogate.variance == pytest.approx(np.diag(covariance), abs=1e-4)


@pytest.mark.parametrize("seed", range(10))
def test_the_profile_gains_what_one_answer_says_of_a_feature(seed):
    """y = weight * effect + local effect + noise, so the effect is measured with the variance of the last two."""
    chance = np.random.default_rng(seed)
    surrogate, profile, terms = random_surrogate(chance)
    which, answer, noise = int(chance.integers(1, SIZE)), chance.normal(size=len(LABELS)), chance.uniform(0.05, 1)
    change, before = surrogate.predict({which}, set()), profile.look_up(terms.feature[[which]])
    variance = change.variance + noise
    surrogate.update(change, ((answer - change.mean) / variance).astype(np.float32), 1 / variance)
    surrogate.update_profile()

    after, precision = profile.look_up(terms.feature[[which]]), 1 / (surrogate._local_variance[which] + noise)
    assert after.precision - before.precision == pytest.approx([precision], rel=1e-2)
    gained = (after.weighted_mean - before.weighted_mean).ravel()
    assert gained == pytest.approx(answer * terms.weight[which] * precision, rel=1e-2, abs=1e-3)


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

"""What the search believes about one text: a Gaussian over the effects of its moves."""

import math
from typing import NamedTuple

import numpy as np

from argot_cli.search.moves import Moves
from argot_cli.search.profile import Floats, Profile
from argot_cli.search.tactics import Tactics
from argot_cli.search.trial import Trial
from argot_cli.victims.answers import Prediction


class Point(NamedTuple):
    moves: frozenset[int]
    atoms: frozenset[int]
    cost: int
    logits: Floats
    margin: float
    variance: float


def cdf(z: float) -> float:
    return 0.5 * math.erfc(-z / math.sqrt(2))


class Belief:
    def __init__(self, trial: Trial, moves: Moves, profile: Profile, T: Tactics) -> None:
        self.trial, self.moves, self.profile, self.T = trial, moves, profile, T
        goal = trial.goal
        self.own = profile.column(goal.source if goal.target is None else goal.target)
        self.sign = 1 if goal.target is None else -1
        logits = profile.logits(trial.original, trial.gauge.floor)
        K = self.K = len(logits)
        unit = self.unit = profile.unit
        found = profile.table.take(moves.slot, axis=0).T.astype(np.float64)
        count, precision = found[0], found[1]
        usual = profile.logit_sum[:, None] / max(profile.texts, 1)
        prior = (found[2::2] - count * usual) * (moves.nb / (count + T.nb_k))
        prior_variance = (moves.sd * unit) ** 2 + T.nb_var**2 * 2 * (prior * prior).sum(0)
        self.fvar = 1 / (1 / prior_variance + precision)
        self.fmean = (prior / prior_variance + found[3::2]) * self.fvar
        size = moves.none + 1
        self.mean = np.stack([np.bincount(moves.atom, row, size) for row in self.fmean * moves.coef])
        self.var = np.bincount(moves.atom, self.fvar * moves.coef**2, size)
        self.var += (moves.local * unit) ** 2 + moves.rel**2 * 2 * (self.mean**2).sum(0)
        self.U = np.empty((16, size))
        self.n = 0
        self.alpha = np.zeros((K, size))
        self.info = np.zeros(size)
        self.points: list[Point] = []
        self.aim(logits)
        start = self.point(frozenset(), frozenset(), 0, trial.original)
        self.hidden = self.censored(trial.original)
        if self.hidden:
            self.var[moves.base] = (T.base * unit) ** 2
            self.mean[:, moves.base] = self.c / (self.c @ self.c) * (unit if trial.original.logits else 0)
            start = start._replace(variance=0.0)
        self.start = start
        self.points = [start]
        self.movevar = self.var[moves.atoms].sum(0)

    def aim(self, logits: Floats) -> None:
        rivals = np.exp(logits - np.delete(logits, self.own).max())
        rivals[self.own] = 0
        c = -rivals / rivals.sum()
        c[self.own] = 1
        self.c = c * self.sign

    def censored(self, prediction: Prediction) -> bool:
        return (
            prediction.logits is None
            or self.trial.goal.margin(prediction) > 30
            and prediction.logits.get(
                self.trial.goal.target or "", max(v for k, v in prediction.logits.items() if k != prediction.label)
            )
            == -math.inf
        )

    def point(self, chosen, atoms, cost, prediction) -> Point:
        logits = self.profile.logits(prediction, self.trial.gauge.floor)[: self.K]
        values = logits.tolist()
        own = values.pop(self.own)
        margin = self.sign * (own - max(values))
        return Point(
            chosen, atoms, cost, logits, margin, self.trial.gauge.variance(margin) if prediction.logits else 0.0
        )

    def nearest(self, atoms) -> Point:
        return min(self.points[-12:] + [self.start], key=lambda p: len(p.atoms ^ atoms))

    def contrast(self, atoms):
        ref = self.nearest(atoms)
        plus, minus = list(atoms - ref.atoms), list(ref.atoms - atoms)
        if self.hidden:
            if ref is self.start:
                plus.append(self.moves.base)
        index = np.array(plus + minus, np.intp)
        x = np.array([1.0] * len(plus) + [-1.0] * len(minus))
        shift = self.mean[:, index] @ x
        Ux = self.U[: self.n, index] @ x
        prior = self.var[index]
        variance = prior.sum() - Ux @ Ux
        change = float(self.c @ shift)
        noise = (self.T.noise * self.unit) ** 2 * len(index) / 5 + (self.T.noise_rel * change) ** 2 + ref.variance
        if self.trial.original.logits is None:
            noise = self.T.lnoise**2
        return ref, index, x, shift, Ux, max(variance, 0) + noise, ref.margin + change

    def observe(self, chosen, atoms, cost, prediction) -> Point:
        ref, index, x, shift, Ux, variance, expected = self.contrast(atoms)
        point = self.point(chosen, atoms, cost, prediction)
        k = -(Ux @ self.U[: self.n])
        k[index] += self.var[index] * x
        if self.censored(prediction):
            side = -1 if self.trial.goal.reached(prediction) else 1
            edge = 0 if prediction.logits is None else point.margin
            sd = math.sqrt(variance)
            z = max(side * (expected - edge) / sd, -6)
            v = math.exp(-z * z / 2) / math.sqrt(2 * math.pi) / cdf(z)
            step = self.c * (side * v / sd / (self.c @ self.c))
            shrink = v * (v + z) / variance
        else:
            variance += point.variance
            step = (point.logits - ref.logits - shift) / variance
            shrink = 1 / variance
            self.points.append(point)
        self.mean += step[:, None] * k
        if self.n == len(self.U):
            self.U = np.concatenate([self.U, np.empty_like(self.U)])
        u = self.U[self.n] = k * math.sqrt(shrink)
        self.n += 1
        self.alpha += step[:, None] * k
        self.info += u * u
        self.movevar -= u[self.moves.atoms].sum(0) ** 2
        if self.T.fade < 1:
            self.mean -= self.alpha * 0
        return point

    def teach(self) -> None:
        m = self.moves
        e = np.flatnonzero(self.info[m.atom] > 1e-9)
        a = m.atom[e]
        var = self.var[a]
        info = self.info[a] / var**2 * m.coef[e] ** 2
        scale = 1 / (1 - self.fvar[e] * info)
        precision = info * scale
        evidence = precision * self.fmean[:, e] + self.alpha[:, a] * (m.coef[e] / var * scale)
        self.profile.learn(m.slot[e], precision, evidence.T)

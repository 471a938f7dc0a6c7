"""Fit the guided search's parameters, by simultaneous-perturbation descent.

Each trial attacks some texts twice, with every parameter scaled up or down at random and then the other way. All the
parameters then move towards the better run.
"""

import math
import random
from dataclasses import asdict, replace
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import click
import numpy as np
from numpy.typing import NDArray

from argot_cli.search.guided.parameters import EFFORTS, Parameters
from tools.search.scans import SCANS, Outcome, attacks_on, outcome_of, prepared

_NOT_FITTED = ("query_price", "rankings", "shortlist", "round_length")
"""They say what queries and processor time are worth, which no fit can tell."""
_TEXTS_A_TRIAL = 60
_PERTURBATION = 0.4
_RATE = 0.1
_LARGEST_STEP = 0.05


def loss(outcome: Outcome) -> float:
    """One point of success is worth 12% of the queries, and 1% of the perturbation is worth 3% of them."""
    return 12 * (1 - outcome.success) + 3 * math.log(outcome.perturbation) + math.log(outcome.queries)


def fit_parameters(arena: Path, build: Path, trials: int) -> Parameters:
    start, chance = EFFORTS["normal"], random.Random(0)
    values = {name: value for name, value in asdict(start).items() if name not in _NOT_FITTED}

    def scaled(logs: NDArray[np.float64]) -> Parameters:
        factors = zip(values.items(), np.exp(logs).tolist(), strict=True)
        changed: dict[str, Any] = {name: float(f"{value * factor:.2g}") for (name, value), factor in factors}
        return replace(start, **changed)

    logs = np.zeros(len(values))
    large_scans = [scan for scan in SCANS if scan.texts >= _TEXTS_A_TRIAL]
    for scan in islice(cycle(large_scans), trials):
        victim, records = prepared(arena, build, scan)
        sample, direction = chance.sample(records, _TEXTS_A_TRIAL), np.array(chance.choices((-1, 1), k=len(values)))
        losses = []
        for side in (1, -1):
            EFFORTS["normal"] = scaled(logs + side * _PERTURBATION * direction)
            losses.append(loss(outcome_of(attacks_on(victim, sample, scan.kinds))))
        logs -= direction * np.clip(_RATE * (losses[0] - losses[1]), -_LARGEST_STEP, _LARGEST_STEP)
        click.echo(scaled(logs), err=True)
    return scaled(logs)

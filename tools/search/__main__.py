"""Fit the guided search: first share/tables/salience.json, and then the parameters, which it prints.

The fit is a simultaneous-perturbation descent. Each step runs one scan twice, with every parameter scaled up or down at
random and then the other way, and moves them all towards the better run.
"""

import math
from dataclasses import asdict, replace
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import click
import numpy as np
from numpy.typing import NDArray

from argot_cli.search.guided.parameters import EFFORTS, Parameters
from tools.search.salience import fit_salience
from tools.search.scans import SCANS, Outcome, run_scan

_NOT_FITTED = ("shortlist", "round_length")
"""They buy results with processor time, which the loss leaves out."""
_PERTURBATION = 0.35
_RATE = 0.3
_LARGEST_STEP = 0.15


def loss(outcome: Outcome) -> float:
    """One point of success is worth 7% of the queries, and 1% of the perturbation is worth 2% of them."""
    return 7 * (1 - outcome.success) + 2 * math.log(outcome.perturbation) + math.log(outcome.queries)


def fit_parameters(arena: Path, build: Path, steps: int) -> Parameters:
    start, chance = EFFORTS["normal"], np.random.default_rng(0)
    values = {name: value for name, value in asdict(start).items() if name not in _NOT_FITTED}

    def scaled(logs: NDArray[np.float64]) -> Parameters:
        factors = zip(values.items(), np.exp(logs).tolist(), strict=True)
        changed: dict[str, Any] = {name: float(f"{value * factor:.2g}") for (name, value), factor in factors}
        return replace(start, **changed)

    logs = np.zeros(len(values))
    for name, scan in islice(cycle(SCANS.items()), steps):
        direction, outcomes = chance.choice((-1, 1), len(values)), []
        for side in (1, -1):
            EFFORTS["normal"] = scaled(logs + side * _PERTURBATION * direction)
            outcomes.append(run_scan(arena, build, scan))
        logs -= direction * np.clip(_RATE * (loss(outcomes[0]) - loss(outcomes[1])), -_LARGEST_STEP, _LARGEST_STEP)
        click.echo(f"{name}: {outcomes[0]} and {outcomes[1]}", err=True)
    return scaled(logs)


@click.command(help=__doc__)
@click.option("--arena", required=True, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--build", default="build/search", type=click.Path(file_okay=False, path_type=Path))
@click.option("--steps", default=160, type=click.IntRange(0), show_default=True)
def main(arena: Path, build: Path, steps: int) -> None:
    build.mkdir(parents=True, exist_ok=True)
    fit_salience(arena, build)
    click.echo(fit_parameters(arena, build, steps))


if __name__ == "__main__":
    main()

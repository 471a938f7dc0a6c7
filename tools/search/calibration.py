"""Fit share/tables/calibration.json: one step of empirical Bayes over victims, from the table as it is."""

import json
from pathlib import Path
from unittest.mock import patch

import click
import numpy as np

from argot_cli.search.guided.calibration import START, Calibration
from argot_cli.search.guided.parameters import EFFORTS
from tools.search.scans import SCANS, FittingScan, attacks_on, outcome_of, prepared


def _calibrated(arena: Path, build: Path, scan: FittingScan) -> Calibration:
    calibration = Calibration(EFFORTS["normal"])
    with patch("argot_cli.search.guided.search.Calibration", return_value=calibration):
        click.echo(f"{scan.victim}: {outcome_of(attacks_on(*prepared(arena, build, scan), scan.kinds))}", err=True)
    return calibration


def fit_calibration(arena: Path, build: Path) -> None:
    found = [_calibrated(arena, build, scan) for scan in SCANS]
    weights = np.array([each.weights for each in found], float)
    doubts = np.array([np.linalg.inv(each.precision).diagonal() for each in found]).reshape(weights.shape)
    table = {
        "weights": weights.mean(axis=0),
        "weight_stds": np.sqrt(weights.var(axis=0) + doubts.mean(axis=0)),
        "stds": np.sqrt(np.median([each.variances * each.factors for each in found], axis=0), dtype=float),
    }
    lines = (f' "{name}": {json.dumps(rows.round(4).tolist())}' for name, rows in table.items())
    START.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")

"""argot-attack without one part of the guided search: `python -m tools.bench.ablated PART OPTIONS…`."""

import math
import sys
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from unittest.mock import patch

import numpy as np

from argot_cli.cli.attack import main
from argot_cli.search.features.vectors import TASKS, TOPICS
from argot_cli.search.guided.parameters import EFFORTS

type Change = AbstractContextManager[object]


def _with(**parameters: float) -> Change:
    return patch.dict(EFFORTS, normal=replace(EFFORTS["normal"], **parameters))  # type: ignore[arg-type]


def _replacing(name: str, stand_in: object) -> Change:
    return patch(f"argot_cli.search.{name}", stand_in)


def _skipping(method: str) -> Change:
    return _replacing(method, lambda *_, **__: None)


def _vector_parts(*kept: float) -> Change:
    return _replacing("guided.calibration._PARTS", np.diag(kept).repeat((TASKS, TOPICS), axis=1))


WITHOUT: dict[str, tuple[str, Change]] = {
    "nothing": ("the whole search", nullcontext()),
    "tasks": ("without the shipped weights of two tasks", _vector_parts(0, 1)),
    "topics": ("without the shipped topics", _vector_parts(1, 0)),
    "originals": ("without the hint from the originals' scores", _with(pseudo_count=math.inf)),
    "learning": ("without other texts' queries", _skipping("profile.table.Profile.learn")),
    "weights": ("without fitting the hints' weights", _skipping("guided.calibration.Calibration.learn_weights")),
    "variances": ("without fitting the variances", _skipping("guided.calibration.Calibration.learn_factors")),
    "roughness": ("without roughness", _with(roughness=0)),
    "optimism": ("without optimism", _with(optimism=0)),
    "words": ("without segmenting each edit", _replacing("guided.search.with_real_words", lambda changes, *_: changes)),
    "sweeps": ("without sweeps", _skipping("guided.planner.Planner._sweep")),
}

if __name__ == "__main__":
    with WITHOUT[sys.argv.pop(1)][1]:
        main()

"""The array types and idioms that the decoder shares."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from argot_cli.paths import SHARE

FOLDER = SHARE / "restore"

type Integers = NDArray[np.intp]
type Nats = NDArray[np.float32]
"""Log-probabilities and costs. They are multiples of 1/64, so a sum is the same in any order and in any batch."""
type Mask = NDArray[np.bool_]


def nats(values: Any) -> Nats:
    rounded: Nats = (np.round(np.asarray(values) * 64) / 64).astype(np.float32)
    return rounded


def ranges(starts: Integers, counts: Integers) -> tuple[Integers, Integers]:
    """range(start, start + count) for each pair, one after another, and the pair that each number belongs to."""
    owners = np.arange(len(counts)).repeat(counts)
    numbers = (starts + counts - counts.cumsum()).take(owners)
    numbers += np.arange(len(owners))
    return numbers, owners


def offsets(keys: Integers, size: int) -> Integers:
    """Where the run of each key from 0 to `size` begins, once the keys are sorted."""
    firsts = np.zeros(size + 1, np.intp)
    np.cumsum(np.bincount(keys, minlength=size), out=firsts[1:])
    return firsts


def runs(mask: Mask) -> tuple[Integers, Integers]:
    """The starts and ends of the runs of True. The mask must begin and end with False."""
    changes = (mask[1:] != mask[:-1]).nonzero()[0] + 1
    return changes[::2], changes[1::2]


def greatest(keys: Integers, values: Nats, size: int, empty: float = -np.inf) -> Nats:
    """The greatest value with each key from 0 to `size`."""
    found = np.full(size, empty, np.float32)
    np.maximum.at(found, keys, values)
    return found


def best_of_each(keys: Integers, scores: Nats, most: int) -> Integers:
    """The indices of the highest scores with each key. Of equal scores, the earlier wins."""
    order = ((keys << 20) - (scores * 64).astype(np.intp)).argsort(kind="stable")
    keys = keys.take(order)
    kept = np.ones(len(order), bool)
    kept[most:] = keys[most:] != keys[:-most]
    return order[kept]

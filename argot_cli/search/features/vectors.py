"""A shipped vector for each common feature, which says what it means before the victim has been asked anything.

The first part is the feature's weight in two common tasks, sentiment and offensiveness. The second is its place among
the topics of a newspaper. `tools/search/vectors.py` fits both. Features are stored by hash, so the table holds no text.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from argot_cli.language.joined import Indexes
from argot_cli.language.tables import TABLES
from argot_cli.search.features.hashes import Floats, Hashes

VECTORS = TABLES / "feature_vectors.npz"
TASKS, TOPICS = 2, 48
STEP = np.float32(1 / 128)
"""The value of one step of a stored number."""
_SLOT_BITS = 22


def slots_of(features: Hashes) -> Indexes:
    return (features >> (64 - _SLOT_BITS)) & ((1 << _SLOT_BITS) - 1)


@cache
def _table() -> tuple[NDArray[np.int32], NDArray[np.int8]]:
    """For each slot its row, or -1; and the rows."""
    rows = np.full(1 << _SLOT_BITS, -1, np.int32)
    with np.load(VECTORS) as stored:
        vectors = stored["vectors"]
        rows[stored["slots"]] = np.arange(len(vectors))
    return rows, vectors


def known_vectors(features: Hashes) -> tuple[Indexes, Floats]:
    """Which of the features have a vector, and a row for each of those."""
    rows, vectors = _table()
    own = rows.take(slots_of(features))
    (known,) = (own >= 0).nonzero()
    return known, vectors.take(own[known], axis=0) * STEP

"""The size of an edit, which is least for a short edit that a person would write.

    size = edit distance + PREFERENCE_WEIGHT * -log(sigmoid(preference))

The reader model gives the preference, in log-odds. The size of a set of edits is the sum of their sizes.
"""

import numpy as np
from numpy.typing import NDArray

from argot_cli.constraints.candidates import CandidateSet

PREFERENCE_WEIGHT = 0.25
"""More gives more natural edits, but more of them, and blind readers take many edits for a machine's work."""


def edit_sizes(candidates: CandidateSet) -> NDArray[np.float32]:
    return np.asarray(candidates.cost + PREFERENCE_WEIGHT * np.logaddexp(0, -candidates.preference), np.float32)

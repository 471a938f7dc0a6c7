"""The readability of several edits in one text, from the reader model's judgement of each.

Edits make each other harder in two ways:

- Edits that are next to each other form a *cluster*, and each one hides the context that the others need.
- Every edit takes some effort, and a reader who has to stop too often gives up.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from argot_cli.constraints.candidates import CandidateSet
from argot_cli.constraints.readability.fitted import load_fitted
from argot_cli.constraints.readability.model import Judgements
from argot_cli.transformations.connotations import adds_connotation

CLUSTER_GAP = 1
"""Edits with at most this many characters between them are in one cluster."""
USUAL_LENGTH = 40
LONGEST_STRETCH = 150
"""The longest text in the evidence."""
AS_A_DISGUISE = 0.04
"""A text's readability is P(it reads at a glance and looks typed by a person) to the power of a weight.

A person who hides words lets the reader look twice, so this weight is small. It is set by hand. Seven in ten of the
posts that people really disguised pass (`tools/reader/passing.py`), and with a weight of 1 nearly none would."""
AS_TYPOS = 1.0
"""The weight for a harmless text. Its writer has nothing to hide, and makes edits only by mistake."""


def edit_readability(judged: Judgements) -> NDArray[np.float32]:
    """Of each edit alone: sigmoid(log_odds). A reader has the patience for one disguise, whatever its effort."""
    readability: NDArray[np.float32] = 1 / (1 + np.exp(-judged.log_odds))
    return readability


def efforts(candidates: CandidateSet) -> NDArray[np.float32]:
    """What it takes to read each candidate. One that the user wrote takes nothing."""
    effort: NDArray[np.float32] = candidates.judged.effort * ~candidates.trusted
    return effort


def repeat_share() -> float:
    """Of its effort, what an edit takes when the reader has already met the same one in the text."""
    return load_fitted()["together"]["repeat"]


def length_factor(length: int) -> float:
    """On every effort: the same edit disturbs a short text more. A long text is judged as several stretches."""
    stretch = min(length, LONGEST_STRETCH)
    within = math.pow(2 * USUAL_LENGTH / (stretch + USUAL_LENGTH), load_fitted()["together"]["length"])
    return within / max(length / LONGEST_STRETCH, 1)


def text_readability(effort: float, length: int, weight: float) -> float:
    """A Weibull survival function of the edits' total effort: exp(-weight * (length_factor * effort) ** k)."""
    return math.exp(-weight * math.pow(length_factor(length) * effort, load_fitted()["together"]["steepness"]))


def most_effort(readability: float, length: int, weight: float = AS_A_DISGUISE) -> float:
    """The inverse of `text_readability`."""
    hazard = -math.log(readability) / weight if readability else math.inf
    return math.pow(hazard, 1 / load_fitted()["together"]["steepness"]) / length_factor(length)


def cluster_readability(candidates: CandidateSet, rows: Sequence[int], text: str) -> float:
    """The chance that a reader takes the meaning of every edit in a cluster: the product of sigmoid(log_odds).

    Each edit's log-odds lose a constant for each neighbour, and the context that a touching neighbour hides.
    """
    if len(rows) == 1:
        return float(candidates.readability.item(rows[0]))
    log_odds, left_loss, right_loss, _, _ = candidates.judged
    fitted, odds = load_fitted()["together"], list(map(log_odds.item, rows))
    for place in range(len(rows) - 1):
        left, right = rows[place], rows[place + 1]
        start = candidates.start.item(right)
        if start > candidates.end.item(left):
            odds[place] -= fitted["near"]
            odds[place + 1] -= fitted["near"]
            continue
        trusted = candidates.trusted.item(left) and candidates.trusted.item(right)
        seen = _joint(candidates.to[left], candidates.to[right])
        if not trusted and adds_connotation(text[start - 1 : start + 1], seen, is_word=False):
            return 0.0
        odds[place] -= fitted["touching"] + right_loss.item(left)
        odds[place + 1] -= fitted["touching"] + left_loss.item(right)
    judged = [
        1 / (1 + math.exp(-sure)) for row, sure in zip(rows, odds, strict=True) if not candidates.trusted.item(row)
    ]
    return math.prod(judged)


def _joint(left: str, right: str) -> str:
    """What two touching edits spell between them."""
    return left + right if left.isascii() and right.isascii() else left[-1] + right[0]

"""All the guided search's tunable numbers. `python -m tools.search` fits them.

Effects are in log-odds, for a victim whose best label leads by 4 on average. They are scaled to the victim at hand.
"""

from dataclasses import dataclass, replace


@dataclass(frozen=True, slots=True)
class Parameters:
    # The model (prior.py, surrogate.py).
    slope: float = 0.11
    """The first guess of a feature's effect, as a share of the mean logit of the originals that have it."""
    pseudo_count: float = 18
    """Added to the number of those originals, which shrinks a rare feature's guess towards zero."""
    salience_slope: float = 0.008
    """More of that guess, as a share of this text's own logits, for a feature of usual salience."""
    effect_std: float = 0.22
    """Of the effect of a feature of usual salience."""
    added_std: float = 0.15
    """Of the effect of a feature that an edit brings in."""
    relative_std: float = 0.55
    """More of both, as a share of the effect's mean: a large effect is also an uncertain one."""
    local_share: float = 0.7
    """How much a feature's effect differs from text to text, as a share of those standard deviations."""
    interaction: float = 0.004
    """The weight of the kernel's quadratic term."""

    # The rule (planner.py).
    optimism: float = 0.4
    """Edits are ranked by their mean gain plus so many standard deviations."""
    reach: float = 4.0
    """How many times the limits a plan may take, to find any flip of a victim that shows no slope."""
    query_price: float = 0.005
    """The size that a query must be expected to save, over the square root of the text's length."""
    stall_cost: float = 0.3
    """The share by which that price rises with each query that improves nothing."""
    failure_size: float = 1.0
    """What it is worth to find a flip at all, as a share of the text's length."""

    # The work for each query (search.py).
    shortlist: int = 160
    """The edits that a round chooses among. A long text gets more."""
    round_length: int = 48
    """The queries after which the model starts again from the profile, with a new shortlist."""


_NORMAL = Parameters()
EFFORTS = {"normal": _NORMAL, "thorough": replace(_NORMAL, query_price=_NORMAL.query_price / 300, optimism=0.8)}

"""All the guided search's tunable numbers. `python -m tools.search` fits them, on victims and texts of its own."""

from dataclasses import dataclass, replace


@dataclass(frozen=True, slots=True)
class Parameters:
    # The model.
    pseudo_count: float = 12
    """Added to the number of originals that have a feature, so that a rare feature's hint is weak (prior.py)."""
    relative_std: float = 0.52
    """A large effect is also an uncertain one: this share of its mean adds to its standard deviation (prior.py)."""
    ridge: float = 14
    """The penalty in the regression of the originals' logits on their vectors (calibration.py)."""
    variance_count: float = 9
    """The number of answers that the shipped variances are worth (calibration.py)."""
    roughness: float = 0.13
    """How much of the victim's response is not a sum of effects (surrogate.py)."""

    # The rule (planner.py).
    optimism: float = 0.39
    """Edits are ranked by their mean gain plus so many standard deviations."""
    effort_price: float = 0.39
    """How much a reader's effort counts in that ranking, beside its size."""
    overhead: float = 0.2
    """The load that every plan is charged, whatever its edits. More makes the first plans larger."""
    query_price: float = 0.0012
    """The share of the text's length that a query must be expected to save."""
    stall_cost: float = 0.07
    """After a flip: how fast that price rises with each query that improves nothing."""
    impatience: float = 0.12
    """The same before a flip. It is less for a long text, which has more to try."""
    tries_before_sweep: float = 4.4
    """Where answers show no slope: the plans that fail before the search stops trusting its model alone."""

    # The work for each query. These buy results with processor time, so they are not fitted.
    rankings: int = 3
    """How many rankings of the edits are tried for a plan that pays."""
    shortlist: int = 160
    """The edits that a round chooses among. A long text gets more."""
    round_length: int = 64
    """The queries after which the model starts again from the profile, with a new shortlist."""


_NORMAL = Parameters()
EFFORTS = {
    "normal": _NORMAL,
    "thorough": replace(
        _NORMAL,
        rankings=2 * _NORMAL.rankings,
        optimism=2 * _NORMAL.optimism,
        query_price=_NORMAL.query_price / 100,
        stall_cost=_NORMAL.stall_cost / 2,
        impatience=_NORMAL.impatience / 3,
    ),
}

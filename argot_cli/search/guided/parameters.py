"""The guided search's tunable numbers.

Margins, effects and their standard deviations (`_std`) are in log-odds. They are given for a victim whose best label
leads by 4 on average and for a text of 60 characters, and are scaled to the victim and the text at hand. Costs are in
characters. local_search.py defines a stall.
"""

from dataclasses import dataclass, replace
from functools import cache

USUAL_LENGTH = 60


@dataclass(frozen=True, slots=True, eq=False)
class Parameters:
    # The prior on a feature's effect (surrogate.py).
    removed_slope: float = 0.11
    """The prior mean of a feature's effect, as a share of the mean logit of the originals that have the feature."""
    added_slope: float = 0.14
    """The same for a character or pair that an edit adds."""
    added_word_slope: float = 0.12
    pseudo_count: float = 18
    """Added to the number of those originals, which shrinks a rare feature's mean logit towards zero."""
    prior_relative_std: float = 0.55
    """The part of the prior's standard deviation that is proportional to its mean. The fixed parts follow."""
    character_std: float = 0.21
    pair_std: float = 0.19
    word_std: float = 0.34
    added_character_std: float = 0.25
    added_pair_std: float = 0.11
    added_word_std: float = 0.2
    kind_std: float = 0.1

    # The prior on an indicator's local effect, the part that belongs to one text: fixed, and relative to the mean.
    local_removed_std: float = 0.11
    local_word_std: float = 0.13
    local_added_std: float = 0.09
    local_edit_std: float = 0.15
    local_removed_relative_std: float = 0.7
    local_added_relative_std: float = 0.52

    # How features add up in a text (indicators.py).
    removed_length_exponent: float = 0.5
    """The effect of removing a feature is proportional to length ** -exponent."""
    added_length_exponent: float = 0.3
    repeat_exponent: float = 0.37
    """The effect of removing one occurrence is proportional to occurrences ** -exponent."""
    all_occurrences_weight: float = 0.9
    """The further effect of removing every occurrence. 0 turns group moves off."""
    segment_from_queries: float = 14
    """Cut the words again around each edit (word_changes.py) once the run averages this many queries a text."""

    # Learning from the victim's answers (margin_model.py, surrogate.py).
    update_profile: bool = True
    """Whether one text's queries are added to the profile."""
    noise_std: float = 0.08
    """Of what a linear model cannot explain, for one edit."""
    relative_noise_std: float = 0.23
    """More of the same, as a share of the predicted gain."""
    censored_noise_std: float = 0.5
    """In place of both, while every answer has been censored."""
    intercept_std: float = 2.0
    """Of the part of the original's margin that the victim does not show."""
    outlier_inflation: float = 0.4
    """The share of an unexpectedly large squared error that is added to the prior variance."""
    inactive_below: float = 0.25
    """A response under this share of the expected one marks the changed indicators as inactive."""
    least_activity_factor: float = 0.2
    """The smallest factor by which one answer lowers their activity."""
    restart_interval: int = 24
    """The queries after which the surrogate model starts again from the profile."""
    restart_retention: float = 0.55
    """The share of the local effects that is kept at a restart."""
    activity_recovery: float = 0.35
    """The share of its lost activity that an indicator gets back at a restart."""

    # Scoring a move by an upper confidence bound: mean + weight * standard deviation (local_search.py).
    new_move_ucb_weight: float = 0.7
    """A long text has so many moves that it gets a lower weight."""
    current_move_ucb_weight: float = 0.85
    """For a move of the current plan, which also gets `current_move_bonus`."""
    current_move_bonus: float = 0.09
    total_ucb_weight: float = 0.24
    """For adding up a plan's gain, to see whether the plan is complete."""
    unexplored_bonus: float = 0.02
    """For a position that no query has changed, and for each stall."""
    sampling_std: float = 0.24
    """Of the random noise on the scores that gives another plan, when the best one has been tried already."""

    # Growing a plan.
    step_size: float = 3.5
    """The cost that one query adds to the current plan."""
    step_growth: float = 0.22
    """The share of the current plan's cost that is added to the step size."""
    censored_step_growth: float = 0.5
    """More of the same, while the current plan's answer is censored."""
    swap_share: float = 0.28
    """The share of the step size that may, besides, replace moves of the current plan."""
    overshoot: float = 0.12
    """How far past the decision boundary a plan aims."""
    overshoot_per_stall: float = 0.05
    patience: float = 150
    """The stalls after which a search that is near the goal stops. A long text gets more."""
    patience_decay: float = 2.0
    """How fast patience falls with the margin that is left, once every position has been tried."""

    # Shrinking a flip.
    shrink: bool = True
    """Whether a flip is made smaller, and then more natural."""
    cost_penalty: float = 0.67
    """The gain that one character of change must bring, as a share of the current plan's gain a character."""
    cost_penalty_before_flip: float = 0.25
    shrink_share: float = 0.18
    """The share of a flip's cost that the next plan tries to save."""
    query_price: float = 0.0004
    """The perturbation that a query must be expected to save."""
    label_price_factor: float = 0.3
    """The factor on that price, in a search by labels alone."""
    new_move_discount: float = 0.5
    """On the flip probability of a plan with new moves. They were chosen for looking good, so they are overrated."""
    stall_discount: float = 0.15
    """Every flip probability is divided by 1 + stall_discount * stalls."""
    base_probability: float = 0.0
    """Added to every flip probability, for what the surrogate model gets wrong."""

    experience_weight: float = 1.0
    """How much a large profile makes the search explore less and stop sooner. 0 turns that off."""
    queries_per_parallel_plan: int = 60
    """After each so many queries, a text sends one more plan at a time."""

    def length_factors(self, length: int) -> tuple[float, float]:
        """The factors on a removed feature's effect, and on an added one's: in a long text each counts for less."""
        shortness = USUAL_LENGTH / length
        return shortness**self.removed_length_exponent, shortness**self.added_length_exponent


@cache
def with_experience(parameters: Parameters, tenths: int) -> Parameters:
    """For a profile that has learned so many tenths of what it can: explore less, and stop sooner."""
    share = parameters.experience_weight * tenths / 10
    return replace(
        parameters,
        query_price=parameters.query_price * (1 + 4 * share),
        new_move_ucb_weight=parameters.new_move_ucb_weight * (1 - share / 2),
        total_ucb_weight=parameters.total_ucb_weight * (1 - share),
        step_size=parameters.step_size * (1 + 0.7 * share),
    )


EFFORTS = {
    "normal": Parameters(),
    "thorough": Parameters(
        segment_from_queries=0,
        restart_retention=0.75,
        activity_recovery=0.55,
        new_move_ucb_weight=1.4,
        current_move_ucb_weight=1.3,
        sampling_std=0.45,
        patience=1200,
        patience_decay=0.2,
        new_move_discount=1,
        stall_discount=0.05,
        base_probability=0.2,
        experience_weight=0,
        queries_per_parallel_plan=100,
    ),
}

"""The guided search's loop. It goes in rounds, so that a query costs the same work however long the text or the search.

A round takes a prior from the profile, shortlists the most promising edits, and sends the plans that the rule chooses
among them. It then adds what it has learned to the profile, for later rounds and for other texts.
"""

import numpy as np

from argot_cli.runner.jobs import Conversation
from argot_cli.search.guided.changes import Changes, list_changes, with_real_words
from argot_cli.search.guided.features import text_features
from argot_cli.search.guided.knapsack import Knapsack
from argot_cli.search.guided.margins import Margins, Observation
from argot_cli.search.guided.parameters import Parameters
from argot_cli.search.guided.planner import Planner
from argot_cli.search.guided.prior import Prior
from argot_cli.search.guided.surrogate import Surrogate
from argot_cli.search.profile.table import UNIT_LENGTH, Profile
from argot_cli.search.ranking import Words
from argot_cli.search.score_quality import ScoreQuality
from argot_cli.search.state import AttackState
from argot_cli.victims.answers import Prediction


class GuidedSearch:
    """One for a run."""

    def __init__(self, profile: Profile, quality: ScoreQuality, parameters: Parameters, seed: int) -> None:
        self._profile, self._quality, self._parameters = profile, quality, parameters
        self._chance = np.random.default_rng(seed)

    def note(self, text: str, words: Words, original: Prediction) -> None:
        """Add the victim's answer for an original to the profile. It was paid for anyway."""
        self._quality.note_text(text, original)
        logits = self._profile.logits(original, self._quality.floor)
        self._profile.note_original(text_features(text, words).hashes, logits)

    def run(self, state: AttackState) -> Conversation[None]:
        """Search one text. The state keeps the flips."""
        yield from _TextSearch(state, self._profile, self._parameters, self._chance).run()
        if state.flips:
            self._quality.note_text(state.flips[-1].text, state.flips[-1].prediction)


class _TextSearch:
    def __init__(
        self, state: AttackState, profile: Profile, parameters: Parameters, chance: np.random.Generator
    ) -> None:
        self._state, self._parameters = state, parameters
        self._margins = Margins(state, profile)
        self._prior = Prior(state, profile, self._margins, parameters)
        self._planner = Planner(state, parameters, chance)
        self._best: Observation = self._margins.original
        self._changes = list_changes(state.candidates, self._prior.text, state.goal.label)
        self._shortlist = round(parameters.shortlist * max(len(state.text) / UNIT_LENGTH, 1) ** 0.4)
        # A long text has more edits than a search could ever look at.
        if len(state.candidates) > (most := parameters.shortlist * parameters.round_length):
            self._changes = self._most_promising(most)

    def run(self) -> Conversation[None]:
        self._planner.start(self._best)
        while True:
            going_on = yield from self._round()
            if self._margins.drop_flat_scores(at_the_end=not going_on):
                self._best = self._best._replace(bound=0.0)
                self._planner.start(self._best)
            elif not going_on:
                return

    def _round(self) -> Conversation[bool]:
        """Returns whether the rule would go on."""
        state, prior = self._state, self._prior
        changes = self._most_promising(self._shortlist)
        changes = with_real_words(changes, state.candidates, prior.text, state.text)
        surrogate = Surrogate(prior, changes, self._margins)
        knapsack = Knapsack(state, changes, len(prior.text.hashes))
        if self._planner.best_rows:
            surrogate.follow(self._best)
            edits = changes.rows.searchsorted(self._planner.best_rows)
            surrogate.assume(surrogate.forecast(edits, np.zeros_like(edits)), self._best)
        try:
            for _ in range(self._parameters.round_length):
                if (plan := self._planner.choose(surrogate, knapsack)) is None:
                    return False
                (prediction,) = yield from state.ask([plan.rows])
                observation = self._margins.read(prediction)
                surrogate.observe(plan.forecast, plan.column, observation)
                if self._planner.note(plan, observation):
                    self._best = observation
                    surrogate.follow(observation)
                # A score off the plateau shows that the original's is a measurement after all.
                if surrogate.original_is_hidden and observation.bound is None and self._margins.original.bound is None:
                    break
        finally:
            surrogate.update_profile()
        return True

    def _most_promising(self, count: int) -> Changes:
        """With those of the best plan. A position's second edit counts half, and so on, so that many get a place."""
        changes, state = self._changes, self._state
        gain, std = self._prior.edit_gains(changes, self._margins.descent(self._best))
        prices = state.sizes if state.flips else np.sqrt(state.sizes * self._planner.loads)
        promise = np.logaddexp(0, gain / std + self._parameters.optimism) * std / prices[changes.rows]
        positions = state.candidates.start[changes.rows]
        order = (positions - promise / (2.0 * promise.max())).argsort()
        promise[order] /= 1 + np.arange(len(order)) - positions.searchsorted(positions)
        return changes.of(np.union1d((-promise).argsort()[:count], changes.rows.searchsorted(self._planner.best_rows)))

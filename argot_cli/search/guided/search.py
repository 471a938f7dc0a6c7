"""The guided search's loop. It goes in rounds, so that a query costs the same work however long the text or the search.

A round takes a prior from the profile, shortlists the most promising edits, and sends the plans that the rule chooses
among them. It then shares what it has learned with later rounds and other texts.
"""

import math

import numpy as np

from argot_cli.runner.jobs import Conversation
from argot_cli.search.features.changes import Changes, list_changes, with_real_words
from argot_cli.search.features.hashes import UNIT_LENGTH, amounts, text_features
from argot_cli.search.features.vectors import known_vectors
from argot_cli.search.guided.calibration import Calibration
from argot_cli.search.guided.knapsack import Knapsack
from argot_cli.search.guided.margins import Margins
from argot_cli.search.guided.parameters import Parameters
from argot_cli.search.guided.planner import Planner
from argot_cli.search.guided.prior import Prior, RunModel
from argot_cli.search.guided.progress import SearchProgress
from argot_cli.search.guided.surrogate import Surrogate
from argot_cli.search.profile.table import Profile
from argot_cli.search.ranking import Words
from argot_cli.search.score_quality import ScoreQuality
from argot_cli.search.state import AttackState
from argot_cli.victims.answers import Prediction


class GuidedSearch:
    """One for a run."""

    def __init__(self, profile: Profile, quality: ScoreQuality, parameters: Parameters, seed: int) -> None:
        self._model, self._quality = RunModel(profile, Calibration(parameters), parameters), quality
        self._chance = np.random.default_rng(seed)

    def note(self, text: str, words: Words, original: Prediction) -> None:
        """Learn from the victim's answer for an original. It was paid for anyway."""
        profile, calibration, _ = self._model
        self._quality.note_text(text, original)
        logits = profile.logits(original, self._quality.floor)
        features, counts = np.unique(text_features(text, words).hashes, return_counts=True)
        known, vectors = known_vectors(features)
        profile.note_original(features, logits)
        calibration.note_original(amounts(counts[known].astype(np.float32), len(text)).dot(vectors), logits)

    def run(self, state: AttackState) -> Conversation[None]:
        """Search one text. The state keeps the flips."""
        yield from _TextSearch(state, self._model, self._chance).run()
        if state.flips:
            self._quality.note_text(state.flips[-1].text, state.flips[-1].prediction)


class _TextSearch:
    def __init__(self, state: AttackState, model: RunModel, chance: np.random.Generator) -> None:
        self._state, self._parameters, self._chance = state, model.parameters, chance
        self._margins = Margins(state, model.profile)
        self._prior = Prior(state, self._margins, model)
        self._progress = SearchProgress(state, self._margins.original)
        self._changes = list_changes(state.candidates, self._prior.text, state.goal.label)
        most_cost, most_effort = state.limits
        self._prices = state.sizes + state.selector.effort * (self._parameters.effort_price * most_cost / most_effort)
        self._shortlist = round(self._parameters.shortlist * math.sqrt(max(len(state.text) / UNIT_LENGTH, 1)))
        # A long text has more edits than a search could ever look at.
        if len(state.candidates) > (most := self._parameters.shortlist * self._parameters.round_length):
            self._changes = self._most_promising(most, len(state.text))

    def run(self) -> Conversation[None]:
        state, characters = self._state, self._shortlist
        while True:
            going_on = yield from self._round(self._segmented(self._most_promising(self._shortlist, characters)))
            going_on |= not state.flips and characters < len(state.text)
            if self._margins.drop_flat_scores(at_the_end=not going_on):
                self._progress.forget_scores()
            elif not going_on:
                return
            # Most texts flip in the first round. For the others it pays to segment every edit, and to try every place.
            characters = self._shortlist if state.flips else len(state.text)
            if not state.flips:
                self._changes = self._segmented(self._changes)

    def _round(self, changes: Changes) -> Conversation[bool]:
        """Returns whether another round may pay."""
        state, margins, progress = self._state, self._margins, self._progress
        surrogate = Surrogate(self._prior, changes, margins)
        knapsack = Knapsack(state, changes, self._prices, len(self._prior.text.hashes))
        planner, paid = Planner(state, progress, surrogate, knapsack, self._parameters), False
        if progress.rows:
            edits = changes.rows.searchsorted(progress.rows)
            surrogate.assume(surrogate.forecast(edits, np.zeros_like(edits)), progress.observation)
        try:
            for _ in range(self._parameters.round_length):
                if (plan := planner.choose(self._chance)) is None:
                    return paid and not state.flips
                paid |= plan.improvement > 0
                (prediction,) = yield from state.ask([plan.rows])
                observation = margins.read(prediction)
                surrogate.observe(plan.forecast, plan.column, observation)
                progress.note(plan, observation)
                # A score off the plateau shows that the original's is a measurement after all.
                if surrogate.original_is_hidden and observation.bound is None and margins.original.bound is None:
                    break
        finally:
            surrogate.share_findings()
        return True

    def _segmented(self, changes: Changes) -> Changes:
        state = self._state
        return (
            changes if changes.segmented else with_real_words(changes, state.candidates, self._prior.text, state.text)
        )

    def _most_promising(self, count: int, characters: int) -> Changes:
        """So many edits, those of the best plan, and the best one to replace each of so many characters."""
        changes = self._changes
        gain, std = self._prior.edit_gains(changes, self._margins.descent)
        promise = np.logaddexp(0, gain / std + self._parameters.optimism) * std / self._prices[changes.rows]
        ranked = (-promise).argsort()
        replaced, firsts = np.unique(changes.removed[ranked, 0], return_index=True)
        replacing = ranked[np.sort(firsts[replaced < len(self._state.text)])[:characters]]
        # A position's second edit counts half, and so on, so that many get a place.
        positions = self._state.candidates.start[changes.rows]
        order = (positions - promise / (2.0 * promise.max())).argsort()
        promise[order] /= 1 + np.arange(len(order)) - positions.searchsorted(positions)
        kept = changes.rows.searchsorted(self._progress.rows)
        return changes.of(np.unique(np.concatenate(((-promise).argsort()[:count], replacing, kept))))

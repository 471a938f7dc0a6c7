"""The guided search: it tries the edits that what it has learned of the victim points to, and learns from each."""

import numpy as np

from argot_cli.search.atoms import list_atoms
from argot_cli.search.features import text_features
from argot_cli.search.gauge import Gauge
from argot_cli.search.hunt import Hunt
from argot_cli.search.label_hunt import LabelHunt
from argot_cli.search.moves import Moves
from argot_cli.search.new_words import guessed, recut
from argot_cli.search.profile import Profile
from argot_cli.search.ranking import Words
from argot_cli.search.survey import Survey
from argot_cli.search.tactics import Tactics
from argot_cli.search.trial import Trial
from argot_cli.victims.answers import Prediction
from argot_cli.victims.jobs import Conversation, OutOfQueriesError

_MOST_EDITS = 12_000
"""Of a very long text's edits, only the most promising are kept."""
_JITTERS = 1 << 15


class GuidedSearch:
    def __init__(self, profile: Profile, gauge: Gauge, tactics: Tactics, seed: int) -> None:
        self._profile, self._gauge, self._tactics = profile, gauge, tactics
        self._jitter = np.random.default_rng(seed).standard_normal(_JITTERS)
        self._hunts = self._queries = 0

    def note(self, text: str, words: Words, original: Prediction) -> None:
        logits = self._profile.logits(original, self._gauge.floor)
        self._profile.note_original(text_features(text, words).hashes, logits)

    def run(self, trial: Trial) -> Conversation[None]:
        moves, survey = self._prepare(trial)
        walk = LabelHunt if trial.original.logits is None else Hunt
        try:
            yield from walk(trial, moves, survey, self._tactics, self._jitter).run()
        except OutOfQueriesError:
            self._conclude(trial, survey)
            raise
        self._conclude(trial, survey)

    def _conclude(self, trial: Trial, survey: Survey) -> None:
        survey.belief.teach()
        self._hunts += 1
        self._queries += trial.job.queries

    def _prepare(self, trial: Trial) -> tuple[Moves, Survey]:
        tactics, menu = self._tactics, trial.menu
        text, rows = text_features(trial.text, trial.words), np.arange(len(menu))
        while True:
            exact = len(rows) <= _MOST_EDITS and self._queries >= tactics.recut_from * self._hunts
            words = recut(menu, rows, text, trial.text) if exact else guessed(menu, rows, text)
            atoms = list_atoms(menu, rows, text, words, trial.goal.label, tactics)
            moves, survey = Moves(menu, atoms), Survey(trial, atoms, self._profile, tactics)
            gain, _ = survey.gains()
            if len(rows) <= _MOST_EDITS:
                break
            rows = np.sort((-moves.total(gain) / moves.cost).argsort()[:_MOST_EDITS])
        if tactics.groups:
            moves.add_groups(gain, tactics.least_group_gain * survey.belief.unit * tactics.dilutions(text.length)[0])
        return moves, survey

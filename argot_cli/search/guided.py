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
from argot_cli.search.tactics import Tactics, seasoned
from argot_cli.search.trial import Trial
from argot_cli.victims.answers import Prediction
from argot_cli.victims.jobs import Conversation, OutOfQueriesError

_MOST_EDITS = 12_000
"""Of a very long text's edits, only the most promising are kept."""
_JITTERS = 1 << 15
_LEAST_GROUP_GAIN = 0.1
_HALF_EXPERIENCED = 500
"""Texts. About here, a further one stops teaching the profile much."""
_HUNTS_TO_JUDGE = 8


class GuidedSearch:
    def __init__(self, profile: Profile, gauge: Gauge, tactics: Tactics, seed: int) -> None:
        self._profile, self._gauge, self._tactics = profile, gauge, tactics
        self._jitter = np.random.default_rng(seed).standard_normal(_JITTERS, np.float32)
        self._earlier_texts = profile.texts
        self._hunts = self._queries = 0

    def note(self, text: str, words: Words, original: Prediction) -> None:
        logits = self._profile.logits(original, self._gauge.floor)
        self._profile.note_original(text_features(text, words).hashes, logits)

    def run(self, trial: Trial) -> Conversation[None]:
        experience = ((self._earlier_texts + self._hunts) / _HALF_EXPERIENCED) ** 4
        tactics = seasoned(self._tactics, round(10 * experience / (1 + experience)))
        moves, survey = self._prepare(trial)
        walk = LabelHunt if trial.original.logits is None else Hunt
        try:
            yield from walk(trial, moves, survey, tactics, self._jitter).run()
        except OutOfQueriesError:
            self._conclude(trial, survey)
            raise
        self._conclude(trial, survey)

    def _prepare(self, trial: Trial) -> tuple[Moves, Survey]:
        tactics, menu = self._tactics, trial.menu
        text, rows = text_features(trial.text, trial.words), np.arange(len(menu))
        costly = self._queries >= tactics.recut_from * max(self._hunts, _HUNTS_TO_JUDGE)
        while True:
            few = len(rows) <= _MOST_EDITS
            words = recut(menu, rows, text, trial.text) if few and costly else guessed(menu, rows, text)
            atoms = list_atoms(menu, rows, text, words, trial.goal.label, tactics)
            moves, survey = Moves(trial, atoms), Survey(trial, atoms, self._profile, tactics)
            gain, _ = survey.gains()
            if few:
                break
            rows = np.sort((-moves.total(gain) / moves.cost).argsort()[:_MOST_EDITS])
        if tactics.groups:
            moves.add_groups(gain, _LEAST_GROUP_GAIN * survey.belief.unit * tactics.dilutions(text.length)[0])
        return moves, survey

    def _conclude(self, trial: Trial, survey: Survey) -> None:
        survey.belief.teach()
        self._hunts += 1
        self._queries += trial.job.queries

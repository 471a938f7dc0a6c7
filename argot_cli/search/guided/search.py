"""The guided search over a corpus: it sets up each text's search, and adds what that found to the profile."""

import numpy as np

from argot_cli.runner.jobs import Conversation, OutOfQueriesError
from argot_cli.search.guided.features import Indexes, text_features
from argot_cli.search.guided.indicators import list_indicators
from argot_cli.search.guided.local_search import LocalSearch
from argot_cli.search.guided.margin_model import MarginModel
from argot_cli.search.guided.moves import MoveSet
from argot_cli.search.guided.parameters import Parameters, with_experience
from argot_cli.search.guided.spans import changed_spans
from argot_cli.search.guided.word_changes import estimated_word_changes, segmented_word_changes
from argot_cli.search.profile.table import Floats, Profile
from argot_cli.search.ranking import Words
from argot_cli.search.score_quality import ScoreQuality
from argot_cli.search.state import AttackState
from argot_cli.victims.answers import Prediction

_MOST_EDITS = 12_000
"""Of a very long text's edits, only the most promising are kept, but at least one for each character."""
_NOISE_SAMPLES = 1 << 15
_LEAST_GROUP_GAIN = 0.1
_TEXTS_FOR_HALF_EXPERIENCE = 500
"""The number of texts in the profile at which `with_experience` has half its effect."""
_LEAST_TEXTS_FOR_MEAN = 8


class GuidedSearch:
    """One for a run. The package's docstring gives the algorithm."""

    def __init__(self, profile: Profile, quality: ScoreQuality, parameters: Parameters, seed: int) -> None:
        self._profile, self._quality, self._parameters = profile, quality, parameters
        self._noise = np.random.default_rng(seed).standard_normal(_NOISE_SAMPLES, np.float32)
        self._earlier_texts = profile.texts
        self._finished_texts = self._queries = 0

    def note(self, text: str, words: Words, original: Prediction) -> None:
        """Add the victim's answer for an original to the profile. It was paid for anyway."""
        self._quality.note_text(text, original)
        logits = self._profile.logits(original, self._quality.floor)
        self._profile.note_original(text_features(text, words).hashes, logits)

    def run(self, state: AttackState) -> Conversation[None]:
        """Search one text. The state keeps the flips."""
        experience = ((self._earlier_texts + self._finished_texts) / _TEXTS_FOR_HALF_EXPERIENCE) ** 4
        parameters = with_experience(self._parameters, round(10 * experience / (1 + experience)))
        moves, model = self._prepare(state, use_scores=state.original.logits is not None)
        try:
            search = LocalSearch(state, moves, model, parameters, self._noise)
            yield from search.run()
            if search.misled_by_scores:
                model.surrogate.update_profile()
                moves, model = self._prepare(state, use_scores=False)
                yield from LocalSearch(state, moves, model, parameters, self._noise).run()
        except OutOfQueriesError:
            self._finish(state, model)
            raise
        self._finish(state, model)

    def _prepare(self, state: AttackState, use_scores: bool) -> tuple[MoveSet, MarginModel]:
        parameters, candidates = self._parameters, state.candidates
        text, rows = text_features(state.text, state.words), np.arange(len(candidates))
        costly = self._queries >= parameters.segment_from_queries * max(self._finished_texts, _LEAST_TEXTS_FOR_MEAN)
        most_edits = max(_MOST_EDITS, len(state.text))
        while True:
            few = len(rows) <= most_edits
            spans = changed_spans(candidates, rows, text)
            if few and costly:
                words = segmented_word_changes(candidates, rows, spans, text, state.text)
            else:
                words = estimated_word_changes(spans, text)
            indicators = list_indicators(candidates, rows, spans, text, words, state.goal.label, parameters)
            moves = MoveSet(state, indicators)
            model = MarginModel(state, indicators, self._profile, parameters, use_scores)
            gain, variance = model.gains()
            if few:
                break
            rows = _most_promising(moves, (moves.total(gain) + np.sqrt(moves.total(variance))) / moves.size, most_edits)
        if parameters.all_occurrences_weight:
            removed_factor, _ = parameters.length_factors(text.length)
            moves.add_groups(gain, _LEAST_GROUP_GAIN * model.surrogate.logit_scale * removed_factor)
        return moves, model

    def _finish(self, state: AttackState, model: MarginModel) -> None:
        model.surrogate.update_profile()
        if state.flips:
            self._quality.note_text(state.flips[-1].text, state.flips[-1].prediction)
        self._finished_texts += 1
        self._queries += state.job.queries


def _most_promising(moves: MoveSet, promise: Floats, count: int) -> Indexes:
    """The best edit of each position, then the second best, and so on, so that a few words cannot take all the room."""
    order = np.lexsort((-promise, moves.position))
    place = np.arange(len(order)) - moves.position[order].searchsorted(moves.position[order])
    return np.sort(order[np.lexsort((-promise[order], place))[:count]])

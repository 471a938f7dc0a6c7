"""One text under attack. Every search queries through here, so every flip was seen and meets the constraints."""

from collections import deque
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from argot_cli.constraints.candidates import CandidateSet
from argot_cli.constraints.selector import EditSelector
from argot_cli.language.edits import apply_edits, distance
from argot_cli.runner.jobs import AnsweredText, Conversation, Job, Query, Role
from argot_cli.search.edit_size import edit_sizes
from argot_cli.search.goal import Goal
from argot_cli.search.ranking import Words
from argot_cli.search.score_quality import ScoreQuality
from argot_cli.victims.answers import Prediction

Rows = Collection[int]
"""A set of edits, as rows of the candidates."""

_MISSES_KEPT = 16


class Flip(NamedTuple):
    """A disguised text that reaches the goal."""

    rows: Rows
    text: str
    prediction: Prediction
    distance: int
    size: float
    readability: float
    queries: int
    """What the record had cost when this flip was found."""


@dataclass(slots=True)
class AttackState:
    """What a search is given for one text, and the flips that it has found."""

    text: str
    words: Words
    candidates: CandidateSet
    selector: EditSelector
    goal: Goal
    original: Prediction
    max_distance: int
    quality: ScoreQuality
    job: Job
    flips: list[Flip] = field(default_factory=list)
    """Each has less distance than the one before, or the same distance and a smaller size (`edit_size.py`)."""
    tested: bool = False
    """Whether any disguise has been answered, by the victim or from the cache."""
    _misses: deque[tuple[Rows, Prediction]] = field(default_factory=lambda: deque(maxlen=_MISSES_KEPT))
    """The latest attempts that did not reach the goal."""
    _closest: tuple[tuple[float, int], Rows] = field(init=False)
    sizes: NDArray[np.float32] = field(init=False)
    """Of each candidate (`edit_size.py`)."""
    limits: tuple[int, float] = field(init=False)
    """The most edit distance and the most effort of a reader, each above zero and finite."""

    def __post_init__(self) -> None:
        self._closest = (self.goal.margin(self.original), 0), ()
        self.sizes = edit_sizes(self.candidates)
        self.limits = max(self.max_distance, 1), min(max(self.selector.selection().effort_left, 1e-6), 1e6)

    def ask(self, attempts: Sequence[Rows]) -> Conversation[list[Prediction]]:
        """Score sets of edits, and keep any that flips the victim with less change, or more naturally, than before."""
        texts = list(map(self._disguised, attempts))
        predictions = yield Query(texts)
        for rows, text, prediction in zip(attempts, texts, predictions, strict=False):
            self.tested = True
            if self.goal.reached(prediction):
                yield from self._keep_if_better(rows, text, prediction)
            else:
                self._misses.append((rows, prediction))
                if (nearness := (self.goal.margin(prediction), -len(rows))) < self._closest[0]:
                    self._closest = nearness, rows
        return predictions

    def key_answers(self) -> Iterator[tuple[Role, AnsweredText]]:
        """The answers that the result rests on, for the next check of the victim."""
        doubtful = self.flips and not self._misses
        yield Role.DOUBTFUL_ORIGINAL if doubtful else Role.ORIGINAL, AnsweredText(self.text, self.original)
        role, misses = Role.HELD, list(self._misses)
        if self.flips:
            best = self.flips[-1]
            yield Role.RESULT, AnsweredText(best.text, best.prediction)
            places = self._places(best.rows)
            role, misses = Role.INCONSISTENT, [miss for miss in misses if places <= self._places(miss[0])]
        if misses:
            rows, prediction = max(misses, key=lambda miss: len(miss[0]))
            yield role, AnsweredText(self._disguised(rows), prediction)

    def closest_miss(self) -> Rows:
        """Of the attempts that held, the one nearest to the goal, and then the one with the most edits."""
        return self._closest[1]

    def _places(self, rows: Rows) -> set[int]:
        return set(map(self.candidates.start.item, rows))

    def _disguised(self, rows: Rows) -> str:
        return apply_edits(self.text, map(self.candidates.edit, rows))

    def _keep_if_better(self, rows: Rows, text: str, prediction: Prediction) -> Conversation[None]:
        change = distance(self.text, text)
        within_limit = change > 0 and (change <= self.max_distance or len(rows) == 1)
        size = float(self.sizes[sorted(rows)].sum())
        if not within_limit or (self.flips and (change, size) >= (self.flips[-1].distance, self.flips[-1].size)):
            return
        readability = self.selector.readability(rows)
        if readability >= self.selector.min_readability and (yield from self._confirm(text, prediction)):
            self.flips.append(Flip(rows, text, prediction, change, size, readability, self.job.queries))

    def _confirm(self, text: str, prediction: Prediction) -> Conversation[bool]:
        """Whether a flip is repeatable, and not caused by noise in the victim's answers."""
        scored = prediction.logits is not None
        margin = self.goal.margin(prediction)
        repeats = min(self.quality.confirmations(scored), self.job.max_queries - self.job.queries)
        repeatable = True
        if repeats:
            for again in (yield Query([text] * repeats, fresh=True)):
                self.quality.note_repeat(margin, self.goal.margin(again))
                repeatable = repeatable and self.goal.reached(again)
        return repeatable and not (scored and self.quality.noise and margin > -self.quality.clearance)


class Search(Protocol):
    """A method of choosing which sets of edits to try. One object serves all the texts of a run."""

    def note(self, text: str, words: Words, original: Prediction) -> None:
        """See the victim's verdict on an original, whether or not it will be attacked."""

    def run(self, state: AttackState) -> Conversation[None]:
        """Look for flips; the state keeps them."""

"""One text under attack. Every search queries through here, so every claimed flip is lawful and was seen."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from argot_cli.perturb.fatigue import Fatigue
from argot_cli.perturb.menu import Menu
from argot_cli.search.gauge import Gauge
from argot_cli.search.goal import Goal
from argot_cli.search.ranking import Words
from argot_cli.text.edits import apply_edits, distance
from argot_cli.victims.answers import Prediction
from argot_cli.victims.jobs import Ask, Conversation, Job

Rows = Collection[int]
"""A set of edits, as rows of the menu."""


class Flip(NamedTuple):
    rows: Rows
    text: str
    prediction: Prediction
    distance: int
    readability: float
    queries: int
    """What the record had cost when this flip was found."""


@dataclass(slots=True)
class Trial:
    text: str
    words: Words
    menu: Menu
    fatigue: Fatigue
    goal: Goal
    original: Prediction
    max_distance: int
    min_readability: float
    gauge: Gauge
    job: Job
    flips: list[Flip] = field(default_factory=list)
    """Each one smaller than the one before."""

    def readability(self, rows: Rows) -> float:
        return min(self.menu.readability_of(rows), self.fatigue.readability_of(rows))

    def ask(self, attempts: Sequence[Rows]) -> Conversation[list[Prediction]]:
        """Score sets of edits, and keep any that flips the victim with less change than before."""
        texts = [apply_edits(self.text, map(self.menu.edit, rows)) for rows in attempts]
        predictions = yield Ask(texts)
        for rows, text, prediction in zip(attempts, texts, predictions, strict=False):
            if self.goal.reached(prediction):
                yield from self._keep(rows, text, prediction)
        return predictions

    def _keep(self, rows: Rows, text: str, prediction: Prediction) -> Conversation[None]:
        change = distance(self.text, text)
        lawful = change > 0 and (change <= self.max_distance or len(rows) == 1)
        if not lawful or (self.flips and change >= self.flips[-1].distance):
            return
        readability = self.readability(rows)
        if readability >= self.min_readability and (yield from self._holds(text, prediction)):
            self.flips.append(Flip(rows, text, prediction, change, readability, self.job.queries))

    def _holds(self, text: str, prediction: Prediction) -> Conversation[bool]:
        """Whether a flip is more than a noisy victim's slip."""
        scored = prediction.logits is not None
        margin = self.goal.margin(prediction)
        repeats = min(self.gauge.confirmations(scored), self.job.max_queries - self.job.queries)
        held = True
        if repeats:
            for again in (yield Ask([text] * repeats, fresh=True)):
                self.gauge.note_repeat(margin, self.goal.margin(again))
                held = held and self.goal.reached(again)
        return held and not (scored and self.gauge.noise and margin > -self.gauge.clearance)


class Search(Protocol):
    def note(self, text: str, words: Words, original: Prediction) -> None:
        """See the victim's verdict on an original, whether or not it will be attacked."""

    def run(self, trial: Trial) -> Conversation[None]:
        """Look for flips; the trial keeps them."""

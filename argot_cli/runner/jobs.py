"""The work on one record, written as a generator that yields texts and is sent predictions. It does no I/O."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from argot_cli.errors import ArgotError
from argot_cli.victims.answers import Prediction


class Query(NamedTuple):
    """Texts to score. An empty query pauses the job until the scheduler's window has room for it."""

    texts: Sequence[str]
    fresh: bool = False
    """Send them even if their answers are cached."""


type Conversation[Result] = Generator[Query, list[Prediction], Result]
"""A generator that yields a query and is sent its predictions: fewer of them, if `max_queries` is reached part-way."""


class OutOfQueriesError(Exception):
    """Thrown into a job's generator when it asks for a text after reaching its `max_queries`."""


class BudgetError(ArgotError):
    """The whole run's queries are spent."""


class AnsweredText(NamedTuple):
    text: str
    prediction: Prediction


class Role(Enum):
    """Why an answer is worth asking for again when the victim is checked."""

    RESULT = auto()
    """The record gives this answer as its result, as an attack gives its flip."""
    HELD = auto()
    """The largest disguise of a record that was not flipped."""
    INCONSISTENT = auto()
    """This disguise did not flip the victim, although it changes every place that the record's flip does."""
    DOUBTFUL_ORIGINAL = auto()
    """An original whose label is not the record's own, or not that of any of its disguises; or a control text."""
    ORIGINAL = auto()
    OTHER_LABEL = auto()
    """Any text whose label is not its original's."""


@dataclass(slots=True, eq=False, kw_only=True)
class Job:
    """One record's generator, with its query limit and what it has cost."""

    steps: Conversation[None] | None = None
    """None once it has ended, or if it never needed the victim."""
    max_queries: int
    size: int = 1
    """How many places it takes in the window: a long text takes several, which bounds memory."""
    queries: int = 0
    """Its own. `max_queries` limits these."""
    check_queries: int = 0
    """Its share of the queries that checked the victim, known once the scheduler yields it."""
    seconds: float = 0.0
    error: ArgotError | None = None
    original: Prediction | None = None
    """Its first answer."""
    key_answers: Sequence[tuple[Role, AnsweredText]] = ()
    """What its result rests on. The generator sets this before it ends."""

    def query_fields(self) -> dict[str, int]:
        """What it cost, as its record gives it."""
        checks = {"check_queries": self.check_queries} if self.check_queries else {}
        return {"queries": self.queries + self.check_queries, **checks}


type Defence = Callable[[Job], None]
"""Puts a filter between a job and the victim, by wrapping the job's steps."""


def size_of(text: str) -> int:
    """The `Job.size` for a text. A search holds some 20 candidates for each character."""
    return 1 + len(text) // 32

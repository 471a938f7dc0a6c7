"""The schema of the `attack` field: what argot-attack writes and argot-eval reads."""

from typing import Literal, NotRequired, TypedDict

FORMAT = 1

Status = Literal["success", "failure", "skipped", "error"]

EditFields = TypedDict("EditFields", {"start": int, "end": int, "from": str, "to": str, "kind": str})


class PredictionFields(TypedDict):
    label: str
    scores: NotRequired[dict[str, float]]


class RunSettings(TypedDict):
    """Everything but the victim and the corpus that decides a run's results."""

    format: int
    version: str
    tables: str
    """A digest of the shipped tables and of the user's own tables, dictionaries and protected terms."""
    search: str
    effort: str
    kinds: list[str]
    max_perturbation: float
    max_queries: int
    min_readability: float
    seed: int
    window: int
    target: str | None
    only_label: list[str]
    profile: str | None
    """A digest of the profile that the run started from; None for a cold start."""


class Attack(TypedDict):
    status: Status
    reason: NotRequired[str]
    """With `skipped`, `error` and `failure`."""
    queries: int
    truth: NotRequired[str]
    """The record's true label in the victim's terms, after --label-map."""
    original: NotRequired[PredictionFields]
    """The victim's fresh verdict on the original. Absent only where the victim was not asked or did not answer."""
    target: NotRequired[str]

    # With `success` alone.
    text: NotRequired[str]
    label: NotRequired[str]
    scores: NotRequired[dict[str, float]]
    edits: NotRequired[list[EditFields]]
    perturbation: NotRequired[float]
    readability: NotRequired[float]
    flips: NotRequired[list[tuple[int, float]]]
    """(queries so far, perturbation) for the first flip and for each smaller one that followed."""

    seconds: float
    """This record's share of the run's wall time: the sum over a run is the run's time."""
    victim: str
    """The victim's name, free of secrets."""
    restore: bool
    """Whether the restoring filter stood in front of the victim."""
    run: RunSettings
    index: int
    """The record's position in its run, from 0."""
    last: bool
    """Whether this is the last record of a run that finished."""

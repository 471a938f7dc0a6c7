"""An attack record, in the form that the measures need."""

import hashlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from argot_cli.language.edits import Edit
from argot_cli.records.attack import Status
from argot_cli.records.entry import Entry
from argot_cli.search.settings import USUAL_HARMLESS_LABELS
from argot_cli.victims.answers import FLAGGED, UNFLAGGED

BEHIND_FILTER = " behind argot-restore"


class FlipStep(NamedTuple):
    """A flip that the search found on its way: the first one, or a smaller one after it."""

    queries: int
    perturbation: float
    single_edit: bool
    """True if the record shows that it was one edit."""

    @property
    def limit_needed(self) -> float:
        """The smallest perturbation limit that allows it. As in the attack, any limit allows a single edit."""
        return 0.0 if self.single_edit else self.perturbation


@dataclass(frozen=True, slots=True)
class SuccessfulAttack:
    """A flip: a disguised text that changed the victim's label."""

    text: str
    label: str
    confidence: float | None
    """The victim's score for that label, if it shows one."""
    edits: list[Edit]
    perturbation: float
    readability: float | None
    steps: list[FlipStep]
    verdict: str | None = None
    """`pass`, `review` or `block`, from a victim that says so."""


class RunKey(NamedTuple):
    """What tells one run's records from another's. A part that a record lacks is empty."""

    date: str = ""
    name: str = ""
    victim: str = ""
    victim_identity: str = ""


@dataclass(slots=True)
class Outcome:
    """One attack record, checked and typed."""

    entry: Entry
    status: Status
    reason: str | None = None
    untested: bool = False
    """It should have been attacked, but no disguise was sent. Its status is then `skipped`."""
    queries: int = 0
    check_queries: int = 0
    """The part of `queries` that checked the victim."""
    rank_queries: int = 0
    seconds: float = 0.0
    truth: str | None = None
    original_label: str | None = None
    """The victim's label for the original text."""
    confidence: float | None = None
    target: str | None = None
    harmless: bool = False
    """Whether its edits were held to what typing errors could cause."""
    flip: SuccessfulAttack | None = None
    undisguised: tuple[str, ...] = ()
    """For a held text: the words that the verdict rests on, and that had no disguise to try."""
    kind: str | None = None
    """The one kind of disguise that the text was given."""
    given_disguise: str | None = None
    """The disguise, if it came with the record and no search was made. It need not be a flip."""
    disguise_label: str | None = None
    """The victim's label for the flip, or for the given disguise."""
    original_verdict: str | None = None
    victim_labels: Collection[str] = ()
    """Those that this record shows the victim to have."""
    harmless_names: Collection[str] = ()
    """The labels that the user called harmless. Empty for the usual ones."""
    run_key: RunKey | None = None
    """None for a line that is no attack record."""
    noisy: bool = False
    broken_victim: bool = False
    saw_scores: bool | None = None
    """Whether the victim's answer for the original had scores. None if there was no answer."""
    run: Mapping[str, Any] | None = None
    index: int | None = None
    last: bool = False
    replay: str | None = None
    """The status of the flip's replay against another victim."""
    replay_verdicts: tuple[tuple[str, float | None], ...] = ()
    """That victim's label and score for the original, and for the disguise."""

    @property
    def attacked(self) -> bool:
        return self.status in ("success", "failure")

    @property
    def search_queries(self) -> int:
        return self.queries - self.check_queries

    @property
    def source(self) -> str | None:
        """The class that the text belongs to: its true label, or else the victim's label."""
        return next((label for label in (self.truth, self.original_label, self.entry.label) if label is not None), None)

    @property
    def text_key(self) -> int:
        """The same for the same text, label and target in any run."""
        return fingerprint(self.entry.text, self.entry.label, self.entry.target)

    def is_harmless(self, label: str) -> bool:
        return label in self.harmless_names if self.harmless_names else label.lower() in USUAL_HARMLESS_LABELS

    @property
    def shows_moderation(self) -> bool:
        """Whether the victim is seen to tell harmless texts from others."""
        return any(self.is_harmless(UNFLAGGED if label == FLAGGED else label) for label in self.victim_labels)


def fingerprint(*parts: object) -> int:
    """A 128-bit hash that is the same in every process and release."""
    data = "\0".join(map(str, parts)).encode(errors="surrogatepass")
    return int.from_bytes(hashlib.blake2b(data, digest_size=16).digest(), "big")


def victim_title(name: str, restore: bool) -> str:
    return name + BEHIND_FILTER if restore else name

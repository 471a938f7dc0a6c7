"""Flips to show to a person: the text cut into unchanged and edited pieces."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from argot_cli.report import wording
from argot_cli.report.metrics.sample import HashSample
from argot_cli.report.outcomes import Outcome, SuccessfulAttack, fingerprint

_LEAST_CONTEXT = 4
_CHARACTERS_AN_EDIT = 6
_SHORT_TEXT = 24


class TextPiece(NamedTuple):
    """A span of the original text, and what replaced it."""

    original: str
    disguise: str = ""
    kind: str | None = None
    """None for text that was left alone."""


@dataclass(frozen=True, slots=True)
class FlipExample:
    """One flip, with what a view shows of it."""

    id: str | None
    original_label: str | None
    label: str
    confidences: tuple[float | None, float | None]
    """The victim's score for `original_label` on the original, and for `label` on the disguise."""
    perturbation: float
    readability: float | None
    queries: int
    replay: str | None
    pieces: list[TextPiece]
    words: tuple[str, ...] = ()
    """The words that were edited, as the weak spots count them."""
    replay_verdicts: tuple[tuple[str, float | None], ...] = ()
    """The new victim's label and score for the original, and for the disguise."""

    @property
    def text(self) -> str:
        """The disguised text."""
        return "".join(original if kind is None else disguise for original, disguise, kind in self.pieces)


class ExampleSampler:
    """Keeps a random sample of the flips."""

    def __init__(self, size: int) -> None:
        self._sample: HashSample[FlipExample] = HashSample(size)

    def add(self, outcome: Outcome, flip: SuccessfulAttack, words: Iterable[str]) -> None:
        text, name = outcome.entry.text, outcome.entry.fields.get("id")
        facts = (
            None if name is None else wording.plain(name),
            outcome.original_label or outcome.source,
            flip.label,
            (outcome.confidence, flip.confidence),
            flip.perturbation,
            flip.readability,
            outcome.search_queries,
            outcome.replay,
        )
        self._sample.add(
            fingerprint(text, flip.edits, *facts),
            lambda: FlipExample(*facts, pieces_of(text, flip), tuple(sorted(words)), outcome.replay_verdicts),
        )

    def chosen(self) -> list[FlipExample]:
        return self._sample.items()


def clearest_example(examples: Sequence[FlipExample]) -> FlipExample | None:
    """Prefer a short text, then few edits, then high scores before and after the flip."""

    def clarity(example: FlipExample) -> tuple[bool, int, float]:
        before, after = (confidence or 1 for confidence in example.confidences)
        short = sum(len(piece.original) for piece in example.pieces) <= _SHORT_TEXT
        return short, -len(example.pieces), before * after * (example.readability or 1)

    best = max(examples, key=clarity, default=None)
    return best and replace(best, pieces=shorten(best.pieces, _SHORT_TEXT))


def pieces_of(text: str, flip: SuccessfulAttack) -> list[TextPiece]:
    """Unchanged text, then an edit, and so on in turn; an unchanged piece may be empty."""
    pieces: list[TextPiece] = []
    done = 0
    for start, end, to, kind in flip.edits:
        pieces += (TextPiece(text[done:start]), TextPiece(text[start:end], to, kind))
        done = end
    return [*pieces, TextPiece(text[done:])]


def shorten(pieces: Sequence[TextPiece], longest: int) -> list[TextPiece]:
    """Leave out the middle of long unchanged stretches, and then the last edits, to fit about `longest` characters."""
    if sum(len(piece.original) for piece in pieces) <= longest:
        return list(pieces)
    kept = list(pieces[: 2 * (longest // _CHARACTERS_AN_EDIT) + 1])
    context = max(_LEAST_CONTEXT, longest // (len(kept) - 1))
    for place in range(0, len(kept), 2):
        text = kept[place].original
        head = "" if place == 0 else text[:context]
        tail = "" if place == len(kept) - 1 else text[-context:]
        if len(head) + len(tail) + 1 < len(text) or (place == len(kept) - 1 and len(kept) < len(pieces)):
            kept[place] = TextPiece(f"{head}…{tail}")
    return kept

"""The texts that one run got right and the other did not."""

import pickle
from collections import Counter
from collections.abc import Collection, Generator, Iterable
from dataclasses import dataclass
from typing import IO, Literal, NamedTuple

from argot_cli.report import wording
from argot_cli.report.metrics.examples import TextPiece, pieces_of
from argot_cli.report.metrics.texts import TextResult, TextResults
from argot_cli.report.outcomes import Outcome
from argot_cli.report.settings import AttackBudget

TextState = Literal["wrong", "flipped", "right"]
"""Wrong as posted; right as posted, and flipped within the budget; or right, and not flipped."""

_WORST_FIRST = ("wrong", "flipped", "right")


@dataclass(frozen=True, slots=True)
class ChangedText:
    """A text that fared differently in the two runs."""

    id: str | None
    text: str
    label: str | None
    before: TextState
    after: TextState
    disguise: str | None
    """The one that worked, in the run where the text was flipped."""
    pieces: list[TextPiece]


@dataclass(frozen=True, slots=True)
class StateChange:
    before: TextState
    after: TextState
    texts: int

    @property
    def fixed(self) -> bool:
        return _is_fix(self.before, self.after)


@dataclass(frozen=True, slots=True)
class TextChanges:
    """Of the distinct texts that both runs hold. The lists are in a random order, the same every time."""

    shared: int
    counts: list[StateChange]
    fixed: list[ChangedText]
    broke: list[ChangedText]

    def count(self, fixed: bool) -> int:
        return sum(change.texts for change in self.counts if change.fixed == fixed)


class _Quote(NamedTuple):
    id: str | None
    text: str
    label: str | None
    disguise: str | None
    pieces: list[TextPiece]


class QuoteFile:
    """The texts of both runs wait on disk until it is known which of them changed."""

    def __init__(self, file: IO[bytes], budget: AttackBudget) -> None:
        self._file, self._budget, self._size = file, budget, 0

    def observe(self, outcomes: Iterable[Outcome]) -> Generator[Outcome]:
        for outcome in outcomes:
            text, name = outcome.entry.text, outcome.entry.fields.get("id")
            flip = outcome.flip if outcome.flip and self._budget.covers(outcome.flip) else None
            disguise, pieces = (flip.text, pieces_of(text, flip)) if flip else (None, [TextPiece(text)])
            quote = _Quote(None if name is None else wording.plain(name), text, outcome.source, disguise, pieces)
            pickle.dump((outcome.text_key, quote), self._file)
            self._size += 1
            yield outcome

    def quotes(self, keys: Collection[int]) -> dict[int, _Quote]:
        """Of a text's records, one with a flip if there is any, and the same one in any order."""
        chosen: dict[int, _Quote] = {}
        self._file.seek(0)
        for key, quote in (pickle.load(self._file) for _ in range(self._size)):
            if key in keys:
                chosen[key] = min(quote, chosen.get(key, quote), key=lambda one: (one.disguise is None, repr(one)))
        return chosen


def text_changes(before: TextResults, after: TextResults, file: QuoteFile | None) -> TextChanges:
    """With no file of quotes, the texts are only counted."""
    shared = sorted(before.by_key.keys() & after.by_key.keys())
    changed = {key: states for key in shared if (states := _change(before.by_key[key], after.by_key[key]))}
    quotes = file.quotes(changed) if file else {}
    texts = [ChangedText(*quotes[key][:3], *changed[key], *quotes[key][3:]) for key in sorted(quotes)]
    return TextChanges(
        shared=len(shared),
        counts=[StateChange(*states, count) for states, count in sorted(Counter(changed.values()).items())],
        fixed=[text for text in texts if _is_fix(text.before, text.after)],
        broke=[text for text in texts if not _is_fix(text.before, text.after)],
    )


def _change(before: TextResult, after: TextResult) -> tuple[TextState, TextState] | None:
    old, new = _state(before), _state(after)
    if old is None or new is None or old == new:
        return None
    # A text that one run never attacked has not held in it.
    return None if "wrong" not in (old, new) and None in (before.success, after.success) else (old, new)


def _state(result: TextResult) -> TextState | None:
    if result.clean_accuracy is False:
        return "wrong"
    if result.success:
        return "flipped"
    return "right" if result.clean_accuracy or result.success is False else None


def _is_fix(before: TextState, after: TextState) -> bool:
    return _WORST_FIRST.index(after) > _WORST_FIRST.index(before)

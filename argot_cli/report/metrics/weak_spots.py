"""The kinds, words and substitutions that the flips use most, and the words that held texts rest on."""

import bisect
import itertools
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from argot_cli.language.edits import apply_edits
from argot_cli.language.segmentation import Segmenter
from argot_cli.report.metrics.frequencies import DiskCounter
from argot_cli.report.outcomes import SuccessfulAttack

_SPOTS_LISTED = 20
_DISGUISES_LISTED = 3


@dataclass(frozen=True, slots=True)
class KindShare:
    """How much one kind of disguise was used."""

    kind: str
    edits: int
    share: float
    """Of all edits."""
    flips: int
    """The flips that use it."""


@dataclass(frozen=True, slots=True)
class WeakWord:
    """A word that was edited in many flips, with its commonest disguises."""

    word: str
    flips: int
    disguises: list[str]


@dataclass(frozen=True, slots=True)
class WeakSubstitution:
    """An edit that was made in many flips."""

    original: str
    disguise: str
    kind: str
    flips: int


@dataclass(frozen=True, slots=True)
class UndisguisedWord:
    """A word that had no disguise to try, and on which the verdict of some held texts rests."""

    word: str
    texts: int


class WeakSpotCounter:
    """Counts kinds, words and substitutions. A word or a substitution counts once for each flip that has it."""

    def __init__(self, segmenter: Segmenter, frequencies: DiskCounter) -> None:
        self._segmenter = segmenter
        self._frequencies = frequencies
        self._edits: Counter[str] = Counter()
        self._flips: Counter[str] = Counter()

    def add(self, original: str, flip: SuccessfulAttack) -> set[str]:
        """Returns the words that the flip edited."""
        kinds = [edit.kind for edit in flip.edits]
        self._edits.update(kinds)
        self._flips.update(set(kinds))
        for key in {(original[start:end], to, kind) for start, end, to, kind in flip.edits}:
            self._frequencies.add("substitution", *key)
        disguises = self._disguised_words(original, flip)
        words = {word for word, _ in disguises}
        for word in words:
            self._frequencies.add("word", word)
        for pair in disguises:
            self._frequencies.add("disguise", *pair)
        return words

    def add_undisguised(self, words: Iterable[str]) -> None:
        """Of one held text."""
        for word in set(words):
            self._frequencies.add("undisguised", word)

    def _disguised_words(self, original: str, flip: SuccessfulAttack) -> set[tuple[str, str]]:
        bounds = [0, *itertools.accumulate(map(len, self._segmenter(original)))]
        spans: list[tuple[int, int]] = []
        for edit in flip.edits:
            start = bounds[bisect.bisect_right(bounds, edit.start) - 1]
            end = bounds[bisect.bisect_left(bounds, edit.end)]
            if spans and start < spans[-1][1]:
                start = spans.pop()[0]
            spans.append((start, end))
        disguises = set()
        for start, end in spans:
            inside = flip.edits[bisect.bisect_left(flip.edits, (start,)) : bisect.bisect_left(flip.edits, (end,))]
            if inside:
                moved = (edit._replace(start=edit.start - start, end=edit.end - start) for edit in inside)
                disguises.add((original[start:end], apply_edits(original[start:end], moved)))
        return disguises

    def kinds(self) -> list[KindShare]:
        total = self._edits.total()
        shares = [KindShare(kind, edits, edits / total, self._flips[kind]) for kind, edits in self._edits.items()]
        return sorted(shares, key=lambda share: (-share.edits, share.kind))

    def words(self) -> list[WeakWord]:
        commonest = self._frequencies.commonest
        return [
            WeakWord(word, flips, [pair[1] for pair, _ in commonest("disguise", _DISGUISES_LISTED, word)])
            for (word,), flips in commonest("word", _SPOTS_LISTED)
        ]

    def undisguised(self) -> list[UndisguisedWord]:
        found = self._frequencies.commonest("undisguised", _SPOTS_LISTED)
        return [UndisguisedWord(word, texts) for (word,), texts in found]

    def substitutions(self) -> list[WeakSubstitution]:
        found = self._frequencies.commonest("substitution", _SPOTS_LISTED)
        return [WeakSubstitution(original, disguise, kind, flips) for (original, disguise, kind), flips in found]

"""Which earlier texts to ask again: a stratified sample, weighted towards the answers that a fault would change."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import zip_longest

from argot_cli.runner.jobs import AnsweredText, Role
from argot_cli.victims.answers import Prediction

_WEIGHTS = {Role.RESULT: 10, Role.INCONSISTENT: 6, Role.DOUBTFUL_ORIGINAL: 2}
"""The other roles weigh 1. A false flip is both the worst result and the likeliest to differ when asked again."""
_MOST_IN_A_STRATUM = 64
_UNDISGUISED_PER_LABEL = 12


class _Stratum:
    """A sample of bounded size, evenly spaced in time: when it is full, every second answer is dropped."""

    __slots__ = ("_kept", "_step", "count")

    def __init__(self) -> None:
        self._kept: list[AnsweredText] = []
        self._step = 1
        self.count = 0

    def add(self, answered: AnsweredText) -> None:
        if self.count % self._step == 0:
            self._kept.append(answered)
            if len(self._kept) > _MOST_IN_A_STRATUM:
                self._kept, self._step = self._kept[::2], 2 * self._step
        self.count += 1

    def spread(self) -> list[AnsweredText]:
        """In the order of the van der Corput sequence (1/2, 1/4, 3/4, 1/8…), so that any first few are far apart."""
        size = len(self._kept)
        fractions = (int(f"{number:08b}"[::-1], 2) / 256 for number in range(1, 256))
        return [self._kept[row] for row in dict.fromkeys(int(share * size) for share in fractions) if size]


class AnswerHistory:
    """The first undisguised texts of each label, and a sample of the answers since the last check."""

    def __init__(self) -> None:
        self.first_originals: dict[str, list[AnsweredText]] = defaultdict(list)
        self.unreliable: set[str] = set()
        """Texts whose first answer the victim has not repeated."""
        self._undisguised_count: Counter[str] = Counter()
        self._first: dict[str, AnsweredText] = {}
        self._controls: list[AnsweredText] = []
        self._strata: dict[Role, dict[str, _Stratum]] = {role: defaultdict(_Stratum) for role in Role}
        self._intervals = 0

    def add(self, answered: AnsweredText, original: Prediction | None) -> None:
        """Take each of the records' answers in turn. `original` is None for a record's own text."""
        self._first.setdefault(answered.prediction.label, answered)
        if original is None:
            self._add_original(answered)
        elif answered.prediction.label != original.label:
            self.add_key_answer(Role.OTHER_LABEL, answered)

    def add_control(self, answered: AnsweredText) -> None:
        self._first.setdefault(answered.prediction.label, answered)
        self._undisguised_count[answered.prediction.label] += 1
        self._controls.append(answered)
        self.add_key_answer(Role.DOUBTFUL_ORIGINAL, answered)

    def add_key_answer(self, role: Role, answered: AnsweredText) -> None:
        self._strata[role][answered.prediction.label].add(answered)

    def by_label(self) -> list[list[AnsweredText]]:
        """For each label, the commonest first: some control texts and its first originals, or else its first disguise.

        No search has moved the former to the decision boundary. They show a change however long ago it came.
        """
        groups = []
        for label in sorted(self._first, key=self.share, reverse=True):
            controls = [answered for answered in self._controls if answered.prediction.label == label]
            originals = self.first_originals.get(label, [])
            half = _UNDISGUISED_PER_LABEL // 2
            undisguised = [*controls[:half], *originals, *controls[half:]]
            groups.append(self._distinct(undisguised or [self._first[label]])[:_UNDISGUISED_PER_LABEL])
        return list(filter(None, groups))

    def share(self, label: str) -> float:
        """Of the originals and control texts."""
        return self._undisguised_count[label] / max(self._undisguised_count.total(), 1)

    def sample(self) -> list[AnsweredText]:
        """Texts to ask again, the most telling first. Each stratum's share of any first few follows its weight."""
        # Each check takes other undisguised texts, since a new model may agree with the old one on some.
        rows = (-1 - self._intervals, self._intervals)
        undisguised = list(_in_turn([texts[row % len(texts)] for row in rows] for texts in self.by_label()))
        strata = [(1, undisguised[2:]), *((_WEIGHTS.get(role, 1), list(self._of_role(role))) for role in Role)]
        ranked = [((rank + 0.5) / weight, each) for weight, answers in strata for rank, each in enumerate(answers)]
        return self._distinct([*undisguised[:2], *(each for _, each in sorted(ranked, key=lambda pair: pair[0]))])

    def start_interval(self) -> None:
        """A check has been drawn from the recent answers. The next one is drawn from those that follow."""
        self._intervals += 1
        for by_label in self._strata.values():
            by_label.clear()

    def _add_original(self, answered: AnsweredText) -> None:
        self._undisguised_count[answered.prediction.label] += 1
        kept = self.first_originals[answered.prediction.label]
        if len(kept) < _UNDISGUISED_PER_LABEL and all(answered.text != other.text for other in kept):
            kept.append(answered)
        self.add_key_answer(Role.ORIGINAL, answered)

    def _of_role(self, role: Role) -> Iterator[AnsweredText]:
        return _in_turn(stratum.spread() for stratum in self._strata[role].values())

    def _distinct(self, answers: Iterable[AnsweredText]) -> list[AnsweredText]:
        by_text: dict[str, AnsweredText] = {}
        for answered in answers:
            if answered.text not in self.unreliable:
                by_text.setdefault(answered.text, answered)
        return list(by_text.values())


def _in_turn(groups: Iterable[Collection[AnsweredText]]) -> Iterator[AnsweredText]:
    return (answered for row in zip_longest(*groups) for answered in row if answered is not None)

"""Translating the records' labels to the victim's labels.

A victim without scores reveals its labels only by giving them. There, a label that it has not given is an error
if it is plainly of another scheme (1 beside positive) or once 50 records carry it. The run also ends in an
error if five records carry or target such a label, or if none of the records' labels was ever given. --labels
makes the check exact.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from argot_cli.errors import ArgotError, RecordError
from argot_cli.victims.answers import FLAGGED, Prediction

# How many records may carry a label that a victim without scores has never given: during a run, and at its end.
_MAX_RECORDS_WITH_UNSEEN_LABEL = 50
_MAX_AT_END = 5


class LabelMap:
    """Translates labels and checks that the victim knows them.

    A victim that shows no scores reveals its labels only by giving them. A label that it has not given yet may be
    misspelt, or only rare. It becomes an error once many records carry it.
    """

    def __init__(self, mapping: Mapping[str, str] | None = None) -> None:
        self.mapping = dict(mapping or {})
        self._given: set[str] = set()
        self._all_known = False
        self._true_labels: Counter[str] = Counter()
        self._targets: Counter[str] = Counter()

    def translate(self, label: str) -> str:
        """The victim's name for a label, unchecked."""
        return self.mapping.get(label, label)

    def see(self, prediction: Prediction) -> None:
        """Note that the victim has this prediction's label."""
        self._given.add(prediction.label)

    def truth(self, label: str, prediction: Prediction) -> str:
        """A record's true label in the victim's terms. Raises RecordError if the victim does not know it."""
        name = self._victims_name(label, prediction)
        self._true_labels[name] += 1
        self._check(name, prediction, self._true_labels)
        return name

    def target(self, label: str, prediction: Prediction) -> str:
        """Like `truth`, for a target. Call `see` on the flips too, or a misspelt target looks like a robust victim."""
        name = self.named(label, prediction)
        self._targets[name] += 1
        return name

    def named(self, label: str, prediction: Prediction) -> str:
        """Like `truth`, for a label that only selects records."""
        name = self._victims_name(label, prediction)
        self._check(name, prediction, [name])
        return name

    def confirm(self) -> None:
        """At the end of a run, raise ArgotError if the records have labels that the victim never gave."""
        if self._all_known:
            return
        missed = {name: count for name, count in self._true_labels.items() if name not in self._given}
        none_match = len(missed) == len(self._true_labels) and self._true_labels.total() > 1
        if missed and (none_match or max(missed.values()) >= _MAX_AT_END):
            raise ArgotError(self._unseen_label_message(max(missed, key=missed.__getitem__), self._true_labels))
        for name, count in self._targets.items():
            if name not in self._given and count >= _MAX_AT_END:
                raise ArgotError(self._unseen_label_message(name, self._targets))

    def _victims_name(self, label: str, prediction: Prediction) -> str:
        name = self.translate(label)
        return FLAGGED if prediction.moderated and name in (prediction.scores or ()) else name

    def _check(self, name: str, prediction: Prediction, ours: Iterable[str]) -> None:
        self.see(prediction)
        if known := prediction.logits or prediction.labels:
            self._all_known = True
            if name not in known:
                raise RecordError(_mismatch(f"the victim has no label {name!r}", name, ours, known))
        elif name not in self._given and (
            self._true_labels[name] >= _MAX_RECORDS_WITH_UNSEEN_LABEL or _is_of_another_scheme(name, self._given)
        ):
            raise RecordError(self._unseen_label_message(name, ours))

    def _unseen_label_message(self, name: str, ours: Iterable[str]) -> str:
        mismatch = _mismatch(f"the victim has never given the label {name!r}", name, ours, self._given)
        return f"{mismatch}, or list all the victim's labels with --labels"


def _is_of_another_scheme(name: str, given: Collection[str]) -> bool:
    """Whether a label is plainly from another scheme: 1 beside "positive", or "Pos" beside "positive"."""

    def style(label: str) -> tuple[bool, bool, bool]:
        return label.lstrip("-").isdecimal(), label.isascii(), label in ("true", "false")

    respelled = any(other.casefold() == name.casefold() for other in given)
    return respelled or style(name) not in map(style, given)


def _mismatch(problem: str, name: str, ours: Iterable[str], theirs: Iterable[str]) -> str:
    return (
        f"{problem}: the input has {_listed(ours)} and the victim has {_listed(theirs)}; "
        f"map them with --label-map {name}=LABEL"
    )


def _listed(labels: Iterable[str]) -> str:
    names = sorted(labels)
    return "{" + ", ".join(names[:20] + ["…"] * (len(names) > 20)) + "}"

"""Putting the user's labels in the victim's terms."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from argot_cli.errors import ArgotError, RecordError
from argot_cli.victims.answers import FLAGGED, Prediction

# How many records may carry a label that a victim without scores has never given: during a run, and at its end.
_PATIENCE = 50
_FINAL_PATIENCE = 5


class LabelMap:
    """Translates labels and checks that the victim knows them.

    A victim that shows no scores reveals its labels only by giving them, so there a label that it has not given yet
    may be unknown to it or merely missed. Such a label is doubted, and is an error once the doubt is strong.
    """

    def __init__(self, mapping: Mapping[str, str] | None = None) -> None:
        self.mapping = dict(mapping or {})
        self._given: set[str] = set()
        self._all_known = False
        self._met: Counter[str] = Counter()
        self._sought: Counter[str] = Counter()

    def translate(self, label: str) -> str:
        """The victim's name for a label, unchecked."""
        return self.mapping.get(label, label)

    def see(self, prediction: Prediction) -> None:
        """Learn from any of the victim's answers that it has this label."""
        self._given.add(prediction.label)

    def truth(self, label: str, prediction: Prediction) -> str:
        """A record's true label in the victim's terms. Raises RecordError if the victim does not know it."""
        name = self._victims_name(label, prediction)
        self._met[name] += 1
        self._check(name, prediction, self._met)
        return name

    def target(self, label: str, prediction: Prediction) -> str:
        """The same for a target. `see` the flips too: a misspelt target must not pass for a robust victim."""
        name = self.named(label, prediction)
        self._sought[name] += 1
        return name

    def named(self, label: str, prediction: Prediction) -> str:
        """The same for a label that only selects records."""
        name = self._victims_name(label, prediction)
        self._check(name, prediction, [name])
        return name

    def confirm(self) -> None:
        """At the end of a run, raise ArgotError if the records' labels and the victim's have not met."""
        if self._all_known:
            return
        missed = {name: count for name, count in self._met.items() if name not in self._given}
        strangers = len(missed) == len(self._met) and self._met.total() > 1
        if missed and (strangers or max(missed.values()) >= _FINAL_PATIENCE):
            raise ArgotError(self._doubt(max(missed, key=missed.__getitem__), self._met))
        for name, count in self._sought.items():
            if name not in self._given and count >= _FINAL_PATIENCE:
                raise ArgotError(self._doubt(name, self._sought))

    def _victims_name(self, label: str, prediction: Prediction) -> str:
        name = self.translate(label)
        return FLAGGED if prediction.moderated and name in (prediction.scores or ()) else name

    def _check(self, name: str, prediction: Prediction, ours: Iterable[str]) -> None:
        self.see(prediction)
        if known := prediction.logits or prediction.labels:
            self._all_known = True
            if name not in known:
                raise RecordError(_mismatch(f"the victim has no label {name!r}", name, ours, known))
        elif name not in self._given and (self._met[name] >= _PATIENCE or _is_foreign(name, self._given)):
            raise RecordError(self._doubt(name, ours))

    def _doubt(self, name: str, ours: Iterable[str]) -> str:
        mismatch = _mismatch(f"the victim has never given the label {name!r}", name, ours, self._given)
        return f"{mismatch}, or list all the victim's labels with --labels"


def _is_foreign(name: str, given: Collection[str]) -> bool:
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

"""The scans that the guided search is fitted on. They run in this process, and make each text's candidates once."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from argot_cli.constraints.candidates import CandidateSet
from argot_cli.constraints.perturber import Perturber, SegmentedText
from argot_cli.constraints.spec import PerturbSpec
from argot_cli.language.segmentation import load_segmenter
from argot_cli.records.entry import Entry
from argot_cli.search.attack import Attacker
from argot_cli.search.settings import SearchSettings
from tools.search.victims import HELD_OUT, Classifier, Record, corpus, load_victim


class FittingScan(NamedTuple):
    victim: str
    texts: int
    kinds: str = "paper"
    only_label: str | None = None
    targeted: bool = False
    labels_only: bool = False


SCANS = (
    FittingScan("reviews-word", 200),
    FittingScan("reviews-lstm", 150, "default"),
    FittingScan("reviews-ngrams", 150, "default"),
    FittingScan("moderation-char", 120, only_label="offensive"),
    FittingScan("moderation-char", 120, "default", "offensive", labels_only=True),
    FittingScan("spam-keywords", 120, "default", "spam"),
    FittingScan("titles-char", 100, targeted=True),
    FittingScan("news-word", 10, targeted=True),
)


class Outcome(NamedTuple):
    success: float
    perturbation: float
    queries: float

    def __str__(self) -> str:
        return f"{100 * self.success:.1f} / {100 * self.perturbation:.1f} / {self.queries:.1f}"


class _RememberingPerturber(Perturber):
    def __init__(self, perturber: Perturber) -> None:
        vars(self).update(vars(perturber))
        self._made: dict[str, CandidateSet] = {}

    def candidate_sets(self, texts: Sequence[SegmentedText]) -> Iterator[CandidateSet]:
        for text in texts:
            if (key := "".join(text.words)) not in self._made:
                self._made[key] = next(super().candidate_sets([text]))
            yield self._made[key]


@cache
def _perturber(kinds: str) -> Perturber:
    return _RememberingPerturber(PerturbSpec((kinds,)).load())


def chosen_records(records: Sequence[Record], victim: Classifier, scan: FittingScan) -> list[Record]:
    """As the referee chooses them: the first that the victim gets right, and the wrong labels in turn as targets."""
    labels, chosen = sorted({record["label"] for record in records}), list[Record]()
    for record in records:
        wanted = len(chosen) < scan.texts and scan.only_label in (None, record["label"])
        if wanted and victim.predict([record["text"]])[0].label == record["label"]:
            others = [label for label in labels if label != record["label"]]
            chosen.append(record | {"target": others[len(chosen) % len(others)] if scan.targeted else None})
    return chosen


def attacks_on(victim: Classifier, records: Sequence[Record], kinds: str) -> list[Record]:
    attacker = Attacker(victim, _perturber(kinds), load_segmenter(), SearchSettings(max_perturbation=0.45))
    entries = (
        Entry({}, "fit", line, record["text"], record["label"], target=record["target"])
        for line, record in enumerate(records, 1)
    )
    return [entry.fields["attack"] for entry in attacker.attack(entries)]


def outcome_of(attacks: Sequence[Record]) -> Outcome:
    changes = [attack["perturbation"] for attack in attacks if attack["status"] == "success"]
    return Outcome(len(changes) / len(attacks), fmean(changes or [math.nan]), fmean(a["queries"] for a in attacks))


@cache
def prepared(arena: Path, build: Path, scan: FittingScan) -> tuple[Classifier, list[Record]]:
    victim = Classifier(load_victim(arena, build, scan.victim), scan.labels_only)
    return victim, chosen_records(corpus(arena, scan.victim)[:HELD_OUT], victim, scan)

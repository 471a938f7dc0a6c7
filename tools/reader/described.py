"""A text's proposals, with the reader model's features."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from argot_cli.constraints.perturber import SegmentedText
from argot_cli.constraints.readability.features import FEATURES, EditFeatureExtractor
from argot_cli.constraints.spec import PerturbSpec
from argot_cli.language.edits import Edit
from argot_cli.language.joined import JoinedTexts
from argot_cli.language.ngrams import load_ngrams
from argot_cli.language.segmentation import load_segmenter
from argot_cli.transformations.kinds import CLASSES

NAMES = [*FEATURES, *CLASSES]


class Described(NamedTuple):
    """All the proposals of one text."""

    rows: dict[tuple[int, int, str], int]
    """Of those that no rule forbids, by start, end and substitute."""
    features: np.ndarray
    """[proposal, name]"""
    changes: np.ndarray
    """[proposal, side, feature by context]: what a feature loses when that neighbour is edited."""


class Describer:
    def __init__(self) -> None:
        self._perturber, self._segmenter = PerturbSpec(("all",)).load(), load_segmenter()

    def __call__(self, text: str) -> Described:
        words = self._segmenter(text)
        start, rows, to, _ = self._perturber.proposals([SegmentedText(words)])
        found = EditFeatureExtractor(load_ngrams(), JoinedTexts([words])).of(rows, start)
        features = np.vstack((found.by_context[:, 0], found.fixed, np.eye(len(CLASSES))[rows["kind"]].T)).T
        edits = enumerate(zip(start.tolist(), (start + rows["width"]).tolist(), to, strict=True))
        allowed = {edit: row for row, edit in edits if not found.ruled_out[row]}
        return Described(allowed, features, (found.by_context[:, :1] - found.by_context[:, 1:]).T)


def posted_edits(record: dict[str, object], proposed: Collection[tuple[int, int, str]]) -> Iterator[Edit]:
    """The parts of a post's disguises that Argot can propose."""
    text, shift, spans = str(record["text"]), 0, record["spans"]
    assert isinstance(spans, list)
    for start, end, plain in spans:
        at, seen, stop = start + shift, text[start:end], start + shift + len(plain)
        shift += len(plain) - (end - start)
        while at < stop and seen:
            fitting = [edit for edit in proposed if edit[0] == at and edit[1] <= stop and seen.startswith(edit[2])]
            if fitting:
                _, after, to = max(fitting, key=lambda edit: (len(edit[2]), edit[1]))
                yield Edit(at, after, to, "")
            at, seen = (after, seen[len(to) :]) if fitting else (at + 1, seen[1:])

"""Answers with many labels, in a tenth of the memory that dictionaries take. A scan holds thousands of answers."""

from array import array
from collections.abc import ItemsView, Iterator, Mapping, ValuesView
from functools import lru_cache

from argot_cli.victims.answers import Answer, Prediction

_FEW_LABELS = 16


@lru_cache(maxsize=4)
def _places(labels: tuple[str, ...]) -> dict[str, int]:
    return {label: place for place, label in enumerate(labels)}


class PackedScores(Mapping[str, float]):
    """The numbers are in an array, and answers with the same labels share them."""

    def __init__(self, scores: Mapping[str, float]) -> None:
        self._places, self._numbers = _places(tuple(scores)), array("d", scores.values())

    def __getitem__(self, label: str) -> float:
        return self._numbers[self._places[label]]

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._numbers)

    def items(self) -> ItemsView[str, float]:
        return dict(zip(self._places, self._numbers, strict=True)).items()

    def values(self) -> ValuesView[float]:
        return dict(enumerate(self._numbers)).values()


def packed(answer: Answer) -> Answer:
    if not isinstance(answer, Prediction) or not answer.scores or len(answer.scores) <= _FEW_LABELS:
        return answer
    return answer._replace(scores=PackedScores(answer.scores), logits=answer.logits and PackedScores(answer.logits))

"""The victims that the guided search is fitted on. None is the benchmark's, and none is attacked on its texts."""

import gzip
import json
import math
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any, cast

from argot_cli.language.segmentation import load_segmenter
from argot_cli.victims.answers import Prediction, from_probabilities
from argot_cli.victims.spec import VictimSpec

Record = dict[str, Any]

NETWORKS = {
    "moderation-char": "--width 64 --epochs 2",
    "reviews-word": "--unit word --width 48 --epochs 2",
    "reviews-lstm": "--network lstm --dimensions 48 --width 48 --epochs 2 --max-length 120",
    "titles-char": "--width 64 --epochs 3",
    "news-word": "--unit word --width 48 --epochs 6 --batch-size 32 --max-length 500",
}
"""The options of argot-train for each."""
HELD_OUT = 300
_MOST_TRAINING_TEXTS = 10_000
_KEYWORDS = 60
_OPEN = ExitStack()


def _training_file(arena: Path, victim: str) -> list[Record]:
    with gzip.open(arena / "data" / f"{victim.partition('-')[0]}.train.jsonl.gz", "rt", encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def corpus(arena: Path, victim: str) -> list[Record]:
    """The first HELD_OUT records are attacked, and the victim learns from the others."""
    return _training_file(arena, victim)[: HELD_OUT + _MOST_TRAINING_TEXTS]


def unused_records(arena: Path, task: str) -> list[Record]:
    """Those that no victim here learns from or is attacked on."""
    return _training_file(arena, task)[HELD_OUT + _MOST_TRAINING_TEXTS :]


def network(arena: Path, build: Path, name: str) -> Path:
    """The model's folder. It is trained if it is not there yet."""
    if not (build / name).exists():
        lines = "".join(json.dumps(record) + "\n" for record in corpus(arena, name)[HELD_OUT:])
        command = [sys.executable, "bin/argot-train", "--seed=7", f"--output={build / name}", *NETWORKS[name].split()]
        subprocess.run(command, input=lines, text=True, check=True)
    return build / name


def keywords(records: Sequence[Record]) -> list[str]:
    """Every second one of the words that best tell spam from the rest."""
    cut = load_segmenter()
    counts = {label: Counter[str]() for label in ("spam", "safe")}
    for record in records:
        counts[record["label"]].update({word for word in cut(record["text"]) if len(word) > 1 and not word.isascii()})
    ranked = sorted(counts["spam"], key=lambda word: (-counts["spam"][word] / (1 + counts["safe"][word]), word))
    return ranked[: 2 * _KEYWORDS : 2]


def _ngram_model(records: Sequence[Record]) -> Callable[[str], Prediction]:
    """Logistic regression on characters and pairs."""
    from sklearn.feature_extraction.text import TfidfVectorizer  # type: ignore[import-untyped]
    from sklearn.linear_model import LogisticRegression  # type: ignore[import-untyped]

    def grams(text: str) -> list[str]:
        return [*text, *map("".join, pairwise(text))]

    vectorizer = TfidfVectorizer(analyzer=grams, min_df=2, binary=True)
    vectors = vectorizer.fit_transform([record["text"] for record in records])
    model = LogisticRegression(alpha=0.1).fit(vectors, [record["label"] for record in records])
    names, (first, second) = vectorizer.get_feature_names_out(), model.classes_.tolist()
    terms = dict(zip(names, zip(vectorizer.idf_.tolist(), model.coef_[0].tolist(), strict=True), strict=True))

    # The same as `predict_proba`, which takes a millisecond a call.
    def predict(text: str) -> Prediction:
        known = [terms[gram] for gram in dict.fromkeys(grams(text)) if gram in terms]
        norm = math.hypot(*(idf for idf, _ in known)) or 1
        p = 1 / (1 + math.exp(-model.intercept_.item() - sum(idf * weight for idf, weight in known) / norm))
        return from_probabilities({first: 1 - p, second: p})

    return predict


@cache
def load_victim(arena: Path, build: Path, name: str) -> Callable[[str], Prediction]:
    if name == "reviews-ngrams":
        return _ngram_model(corpus(arena, name)[HELD_OUT:])
    if name == "spam-keywords":
        listed = keywords(corpus(arena, name)[HELD_OUT:])
        spam, safe = from_probabilities({"spam": 0.9, "safe": 0.1}), from_probabilities({"spam": 0.1, "safe": 0.9})
        return lambda text: spam if any(word in text for word in listed) else safe
    victim = _OPEN.enter_context(VictimSpec(f"onnx:{network(arena, build, name)}").open())
    return lambda text: cast("Prediction", victim.predict([text])[0])


class Classifier:
    """A victim in this process, which scores each text once."""

    batch_size, concurrency = 64, 0

    def __init__(self, predict: Callable[[str], Prediction], labels_only: bool) -> None:
        self._predict = lru_cache(2**16)((lambda text: Prediction(predict(text).label)) if labels_only else predict)

    def predict(self, texts: Sequence[str]) -> list[Any]:
        return list(map(self._predict, texts))

    def close(self) -> None:
        pass

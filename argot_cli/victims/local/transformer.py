"""A transformer's sequence classifier, whichever runtime computes it: batches by length, and the protocol's replies."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

type Tokens = Mapping[str, Sequence[int]]
"""One text's `input_ids`, `attention_mask` and whatever else the tokenizer gives for each token."""
type Outputs = NDArray[np.float64]

CPU_PASS_COST = 24
GPU_PASS_COST = 512
"""What a forward pass costs in itself, in tokens. Padding is worth it only while it costs less."""

_LARGEST_BATCH = 32
"""In multiples of the pass cost, which by then is too small a share to matter."""
_ROUNDING = 1e-4
"""In logits. Single precision differs from batch to batch by about a tenth of this."""
_CLOSE_CALL = 100 * _ROUNDING
_PROBES = ("好", "这家酒店的服务太差了", "Argot 2", "包装很仔细，第二天就到了，用了一个星期，总体还算满意。")
_NO_LIMIT = 10**9
"""A tokenizer with no limit has a huge number for one."""


class Runtime(Protocol):
    config: Mapping[str, Any]
    """As in config.json."""
    pass_cost: int

    def tokenize(self, texts: Sequence[str]) -> Sequence[Tokens]:
        """Cut to the model's length, and not padded."""

    def logits(self, inputs: Mapping[str, NDArray[np.int64]]) -> NDArray[np.floating]: ...


def most_tokens(config: Mapping[str, Any], tokenizer_limit: float | None) -> int | None:
    """The length to which texts are cut, if there is one."""
    longest = tokenizer_limit or _NO_LIMIT
    # XLNet has no limit, and states it as -1.
    if 0 < (positions := config.get("max_position_embeddings", 512)) < longest:
        # RoBERTa's positions start after its padding index.
        longest = positions - 2 * ("roberta" in config.get("model_type", ""))
    return int(longest) if longest < _NO_LIMIT else None


class TransformerClassifier:
    """A text gets the label that it gets alone, and the same scores but for rounding, whatever its batch.

    A model is batched only if padding leaves some probes' logits as they are. That is not so in half precision, with
    activations quantised over the batch, or with no attention mask. A close call is scored again, alone.
    """

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._padding = {"input_ids": runtime.config.get("pad_token_id") or 0}
        self._problem = runtime.config.get("problem_type")
        probes = runtime.tokenize(_PROBES)
        alone = np.concatenate([self._run([probe]) for probe in probes])
        names = {int(index): name for index, name in (runtime.config.get("id2label") or {}).items()}
        if alone.ndim != 2 or (names and names.keys() != set(range(alone.shape[1]))):
            raise ValueError("it is not a text classifier with one output for each label in `id2label`")
        self._labels = [names.get(index, f"LABEL_{index}") for index in range(alone.shape[1])]
        self._independent = self._problem == "multi_label_classification" or len(self._labels) == 1
        try:
            self._batched = np.allclose(self._run(probes), alone, rtol=0, atol=_ROUNDING)
        except Exception:  # each runtime has its own errors for a model that takes one text at a time
            self._batched = False

    def reply(self, texts: Sequence[str]) -> dict[str, Any]:
        scores = self._scores(self._logits(self._runtime.tokenize(texts)))
        if len(self._labels) == 1:
            return {"scores": scores.tolist()}
        named = [dict(zip(self._labels, row, strict=True)) for row in scores.tolist()]
        if self._independent:
            return {"scores": named, "flagged": (scores.max(axis=1) >= 0.5).tolist()}
        return {"scores": named}

    def _logits(self, texts: Sequence[Tokens]) -> Outputs:
        logits = np.empty((len(texts), len(self._labels)))
        lengths = [len(text["input_ids"]) for text in texts]
        for rows in batches_by_length(lengths, self._runtime.pass_cost if self._batched else 0):
            logits[rows] = self._run([texts[row] for row in rows])
            for row in rows:
                if len(rows) > 1 and self._margin(logits[row]) < _CLOSE_CALL:
                    logits[row] = self._run([texts[row]])[0]
        return logits

    def _run(self, texts: Sequence[Tokens]) -> Outputs:
        shape = len(texts), max(len(text["input_ids"]) for text in texts)
        inputs = {name: np.full(shape, self._padding.get(name, 0), np.int64) for name in texts[0]}
        for row, text in enumerate(texts):
            for name, values in text.items():
                inputs[name][row, : len(values)] = values
        return np.asarray(self._runtime.logits(inputs), np.float64)

    def _margin(self, logits: Outputs) -> float:
        """How far the model's own verdict is from changing."""
        if self._independent:
            return abs(float(logits.max()) - 0.5 * (self._problem == "regression"))
        second, best = np.sort(logits)[-2:]
        return float(best - second)

    def _scores(self, logits: Outputs) -> Outputs:
        if self._problem == "regression":
            return logits
        total = np.logaddexp(0, logits) if self._independent else np.logaddexp.reduce(logits, axis=1, keepdims=True)
        return np.asarray(np.exp(logits - total))


def batches_by_length(lengths: Sequence[int], pass_cost: int) -> Iterator[list[int]]:
    """The texts' numbers, shortest first. A text joins a batch if padding the others costs less than another pass."""
    batch: list[int] = []
    for row in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch:
            padding = len(batch) * (lengths[row] - lengths[batch[-1]])
            if padding >= pass_cost or (len(batch) + 1) * lengths[row] > _LARGEST_BATCH * pass_cost:
                yield batch
                batch = []
        batch.append(row)
    if batch:
        yield batch

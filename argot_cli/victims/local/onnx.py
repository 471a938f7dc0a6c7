"""The victims `onnx:FOLDER` and `demo`: a model from argot-train, run in this process without PyTorch."""

import math
from collections.abc import Sequence
from pathlib import Path

import onnxruntime

from argot_cli.errors import UsageError
from argot_cli.victims.answers import Answer, Prediction
from argot_cli.victims.local.model_folder import Card, Encoder, read_folder

FATAL_ONLY = 4


class Model:
    """A trained network with its tokenizer. Each text is run alone, so that its score cannot depend on a batch."""

    def __init__(self, card: Card, graph: bytes) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = FATAL_ONLY
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        self._encode = Encoder(card.unit, card.tokens, card.characters)
        self._labels = card.labels

    def __call__(self, text: str) -> Prediction:
        values = self._session.run(["logits"], {"ids": self._encode(text)})[0].tolist()
        logits = dict(zip(self._labels, values, strict=True))
        label = max(logits, key=logits.__getitem__)
        odds = {name: math.exp(logit - logits[label]) for name, logit in logits.items()}
        total = sum(odds.values())
        return Prediction(label, {name: odd / total for name, odd in odds.items()}, logits)


class OnnxVictim:
    batch_size = 64
    concurrency = 1

    def __init__(self, folder: Path) -> None:
        card, graph = read_folder(folder)
        try:
            self._model = Model(card, graph)
            # The last entries have the highest ids: if the network takes those, it takes any text.
            for entry in card.tokens[-1:] + card.characters[-1:] or [""]:
                self._model(entry)
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise UsageError(f"{folder}: the network cannot be run as its card describes: {error}") from None

    def predict(self, texts: Sequence[str]) -> list[Answer]:
        return [self._model(text) for text in texts]

    def close(self) -> None:
        """There is no process or connection to release."""

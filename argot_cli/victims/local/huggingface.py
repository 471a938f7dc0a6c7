"""The program behind `hf:MODEL`: a Hugging Face text classifier that speaks the subprocess protocol."""

import json
import os
import sys
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from argot_cli.victims.local.transformer import (
    CPU_PASS_COST,
    GPU_PASS_COST,
    Tokens,
    TransformerClassifier,
    most_tokens,
)


class TorchRuntime:
    def __init__(self, name: str) -> None:
        import torch
        import transformers

        transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        self._tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        model, loading = transformers.AutoModelForSequenceClassification.from_pretrained(
            name, output_loading_info=True, trust_remote_code=False
        )
        if missing := loading["missing_keys"]:
            raise ValueError(f"it is not a trained classifier: it has no weights for {', '.join(sorted(missing)[:4])}")
        if len(self._tokenizer) <= len(self._tokenizer.all_special_tokens):
            raise ValueError("its tokenizer's files are missing")
        device, self.pass_cost = ("cuda", GPU_PASS_COST) if torch.cuda.is_available() else ("cpu", CPU_PASS_COST)
        self._model = model.to(device).eval()
        positions = getattr(model.config, "max_position_embeddings", 512)
        self.config: Mapping[str, Any] = model.config.to_dict() | {"max_position_embeddings": positions}
        self._longest = most_tokens(self.config, self._tokenizer.model_max_length)

    def tokenize(self, texts: Sequence[str]) -> list[Tokens]:
        columns = self._tokenizer(list(texts), truncation=self._longest is not None, max_length=self._longest)
        return [dict(zip(columns, text, strict=True)) for text in zip(*columns.values(), strict=True)]

    def logits(self, inputs: Mapping[str, NDArray[np.int64]]) -> NDArray[np.float64]:
        import torch

        with torch.inference_mode():
            tensors = {name: torch.from_numpy(ids).to(self._model.device) for name, ids in inputs.items()}
            return np.asarray(self._model(**tensors).logits.double().cpu().numpy())


def main(name: str) -> None:
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    try:
        classifier = TransformerClassifier(TorchRuntime(name))
    except Exception as error:  # transformers has no narrower base for a model that cannot be loaded
        sys.exit(f"cannot load {name}: {str(error)[:400]}")
    for line in sys.stdin.buffer:
        try:
            reply = classifier.reply(json.loads(line)["texts"])
        except (RuntimeError, ValueError, IndexError) as error:
            reply = {"error": str(error)}
        print(json.dumps(reply), flush=True)

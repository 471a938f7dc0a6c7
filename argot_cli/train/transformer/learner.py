"""A transformer with its tokenizer, as the training loop sees it."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.utils import parametrize

from argot_cli.errors import ArgotError
from argot_cli.train.learner import UNREAD
from argot_cli.train.recipe import Recipe
from argot_cli.train.transformer.embedding import SoundAndShape, add_unknown_characters
from argot_cli.train.transformer.loading import load_base
from argot_cli.victims.local.transformer import most_tokens

TRAINING_FILE = "argot-training.json"


class TransformerLearner:
    def __init__(self, name: str, labels: list[str], recipe: Recipe) -> None:
        self._tokenizer, self._model = load_base(name, recipe.layers, labels)
        config = self._model.config
        self.labels: list[str] = [config.id2label[index] for index in range(config.num_labels)]
        self._longest = most_tokens(config.to_dict(), self._tokenizer.model_max_length)
        # So that a pipeline cuts a long text where training did.
        self._tokenizer.model_max_length = self._longest or self._tokenizer.model_max_length
        if recipe.pinyin or recipe.glyph:
            add_unknown_characters(self._tokenizer, self._model)
            features = SoundAndShape(self._tokenizer, self._embedding.embedding_dim, recipe)
            parametrize.register_parametrization(self._embedding, "weight", features)

    @property
    def network(self) -> nn.Module:
        network: nn.Module = self._model
        return network

    @property
    def _embedding(self) -> nn.Embedding:
        embedding: nn.Embedding = self._model.get_input_embeddings()
        return embedding

    def scores(self, texts: Sequence[str]) -> tuple[Tensor, Tensor]:
        # Passing the vectors in would hide the ids, by which some models find positions and the end of a text.
        looked_up: list[Tensor] = []
        halved = self._model.device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
        with (
            self._embedding.register_forward_hook(lambda _module, _ids, vectors: looked_up.append(vectors)),
            torch.autocast("cuda", torch.bfloat16, enabled=halved),
        ):
            logits = self._model(**self._inputs(texts)).logits
        return logits.float(), looked_up[0]

    def ids(self, texts: Sequence[str]) -> Tensor:
        return self._inputs(texts)["input_ids"]

    def look_up(self, ids: Tensor) -> Tensor:
        return self._embedding.forward(ids)

    def token_places(self, texts: Sequence[str]) -> list[NDArray[np.intp]]:
        all_spans = self._tokenize(texts, return_offsets_mapping=True)["offset_mapping"]
        return [_places(spans, len(text)) for text, spans in zip(texts, all_spans, strict=True)]

    def files(self, training: dict[str, Any]) -> dict[str, bytes]:
        if parametrize.is_parametrized(self._embedding):
            parametrize.remove_parametrizations(self._embedding, "weight")
        # The tokenizer would otherwise store the padding of its last call.
        self._tokenizer.backend_tokenizer.no_padding()
        self._tokenizer.backend_tokenizer.no_truncation()
        with tempfile.TemporaryDirectory() as folder:
            try:
                self._tokenizer.save_pretrained(folder)
                self._model.save_pretrained(folder)
            except Exception as error:  # the libraries that write these files raise no OSError
                raise ArgotError(
                    f"cannot save the model in {Path(folder).parent}, which TMPDIR sets: {error}"
                ) from None
            files = {path.name: path.read_bytes() for path in Path(folder).iterdir()}
        return files | {TRAINING_FILE: orjson.dumps(training, option=orjson.OPT_APPEND_NEWLINE)}

    def _tokenize(self, texts: Sequence[str], **settings: Any) -> Any:
        return self._tokenizer(list(texts), padding=True, truncation=self._longest is not None, **settings)

    def _inputs(self, texts: Sequence[str]) -> dict[str, Tensor]:
        columns = self._tokenize(texts).items()
        return {name: torch.from_numpy(np.array(rows, np.int64)).to(self._model.device) for name, rows in columns}


def _places(spans: Sequence[tuple[int, int]], length: int) -> NDArray[np.intp]:
    """Each character's last token, so not SentencePiece's mark for a space. One that has none takes the next."""
    places, done = np.full(length, UNREAD, np.intp), 0
    for place, (start, end) in enumerate(spans):
        places[min(start, done) : end] = place
        done = max(done, end)
    return places

"""--pinyin and --glyph for a transformer. Both end up in its ordinary table of token vectors."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from argot_cli.train.characters import known_characters, read_as, shape_rows, sound_numbers
from argot_cli.train.recipe import Recipe

GAIN = 10.0
"""The new vectors start from nothing, so they must learn faster than the pretrained weights."""


def add_unknown_characters(tokenizer: Any, model: Any) -> None:
    """Give a token to each character that the tokenizer reads as unknown, which hides it as a deletion would.

    It starts with the vector of what it is read as (茶 for 🍵), and failing that with the unknown token's.
    """
    characters = known_characters()
    tokenized = zip(characters, _token_ids(tokenizer, characters), strict=True)
    unknown = [character for character, ids in tokenized if tokenizer.unk_token_id in ids]
    if not unknown:
        return
    sources = [ids[-1] if ids else tokenizer.unk_token_id for ids in _token_ids(tokenizer, read_as(unknown))]
    tokenizer.add_tokens(unknown)
    rows = max(len(tokenizer), model.get_input_embeddings().num_embeddings)
    table = model.resize_token_embeddings(rows, mean_resizing=False).weight.data
    table[tokenizer.convert_tokens_to_ids(unknown)] = table[sources]


def _token_ids(tokenizer: Any, texts: Sequence[str]) -> list[list[int]]:
    ids: list[list[int]] = tokenizer(texts, add_special_tokens=False)["input_ids"]
    return ids


class SoundAndShape(nn.Module):
    """Adds a vector for its sound and one for its shape to each token that is one character.

    So what is learned of one disguise carries over to those that sound or look like it. Both start at zero, which
    leaves the model's scores as they were.
    """

    tokens: Tensor
    features: Tensor

    def __init__(self, tokenizer: Any, dimensions: int, recipe: Recipe) -> None:
        super().__init__()
        known = known_characters()
        # Decoding undoes the spelling of byte-level vocabularies, and drops SentencePiece's mark for a space.
        spelled = tokenizer.batch_decode([[token] for token in range(len(tokenizer))])
        numbers = {character: number for number, character in enumerate(known)}
        chosen = {token: numbers[text] for token, text in enumerate(spelled) if text in numbers}
        features = []
        if recipe.pinyin:
            features.append(nn.functional.one_hot(torch.from_numpy(sound_numbers(known)))[:, 1:].float())
        if recipe.glyph:
            features.append(torch.from_numpy(shape_rows(known)))
        self.register_buffer("tokens", torch.tensor(list(chosen), dtype=torch.long))
        self.register_buffer("features", torch.cat(features, 1)[list(chosen.values())])
        self.vectors = nn.Parameter(torch.zeros(self.features.shape[1], dimensions))

    def forward(self, table: Tensor) -> Tensor:
        return table.index_add(0, self.tokens, (self.features @ self.vectors).to(table.dtype), alpha=GAIN)

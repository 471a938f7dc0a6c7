"""The paper's classifiers: Kim's CNN or an LSTM, over characters or words.

    logits = W (the maximum of h_t over the positions t) + b,

where h_t is the output of the convolutions or of the LSTM at t. This is max-over-time pooling.
"""

import torch
from torch import Tensor, nn

from argot_cli.train.recipe import Recipe
from argot_cli.train.small.vocabulary import Vocabulary
from argot_cli.victims.local.model_folder import FIRST_ID, PADDING, UNKNOWN

KERNELS = (1, 3, 5)
DROPOUT = 0.3
TOKEN_DROPOUT = 0.1
INITIAL_SCALE = 0.1


class Embedding(nn.Module):
    """e(token) = its own vector + the mean, over its characters, of (a vector for the sound + one for the shape)."""

    sounds: Tensor | None
    shapes: Tensor | None

    def __init__(self, vocabulary: Vocabulary, dimensions: int) -> None:
        super().__init__()
        own = INITIAL_SCALE * torch.randn(FIRST_ID + len(vocabulary.tokens), dimensions)
        for index, vector in vocabulary.vectors.items():
            own[index] = torch.from_numpy(vector)
        self.own = nn.Parameter(own)
        self.characters = len(vocabulary.characters)
        self.register_buffer("sounds", None if vocabulary.sounds is None else torch.from_numpy(vocabulary.sounds))
        self.register_buffer("shapes", None if vocabulary.shapes is None else torch.from_numpy(vocabulary.shapes))
        if self.sounds is not None:
            self.sound = nn.Parameter(INITIAL_SCALE * torch.randn(int(self.sounds.max()) + 1, dimensions))
        if self.shapes is not None:
            self.shape = nn.Parameter(INITIAL_SCALE * torch.randn(self.shapes.shape[1], dimensions))

    def character_vectors(self, characters: Tensor) -> Tensor:
        vectors = self.own.new_zeros(*characters.shape, self.own.shape[1])
        if self.sounds is not None:
            vectors = vectors + nn.functional.embedding(self.sounds[characters], self.sound)
        if self.shapes is not None:
            vectors = vectors + self.shapes[characters] @ self.shape
        return vectors * (characters >= FIRST_ID).unsqueeze(-1)

    def look_up(self, ids: Tensor, dropout: float = 0) -> Tensor:
        """`dropout` is word dropout: the chance that a token is replaced by UNKNOWN, so that the network learns it."""
        tokens, spellings = ids[..., 0], ids[..., 1:]
        present = (tokens != PADDING).unsqueeze(-1)
        if dropout:
            tokens = tokens.masked_fill(torch.rand(tokens.shape, device=ids.device) < dropout, UNKNOWN)
        vectors = nn.functional.embedding(tokens, self.own)
        if self.characters:
            used, which = torch.unique(spellings, return_inverse=True)
            lengths = (spellings != PADDING).sum(-1, keepdim=True).clamp(min=1)
            vectors = vectors + nn.functional.embedding(which, self.character_vectors(used)).sum(-2) / lengths
        return vectors * present


class TextCnn(nn.Module):
    def __init__(self, dimensions: int, width: int) -> None:
        super().__init__()
        self.layers = [nn.Conv1d(dimensions, width, size, padding=size // 2) for size in KERNELS]
        # A ModuleList alone would lose the layers' type.
        self.registered = nn.ModuleList(self.layers)
        self.features = width * len(KERNELS)

    def forward(self, vectors: Tensor, padding: Tensor) -> Tensor:
        channels = vectors.transpose(1, 2).contiguous()
        mask = torch.where(padding, -torch.inf, 0.0).unsqueeze(1)
        pooled = [nn.functional.max_pool1d(layer(channels) + mask, mask.shape[2]) for layer in self.layers]
        return torch.cat(pooled, 1).squeeze(2).relu()


class TextLstm(nn.Module):
    def __init__(self, dimensions: int, width: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(dimensions, width, batch_first=True)
        self.features = width

    def forward(self, vectors: Tensor, padding: Tensor) -> Tensor:
        states: Tensor = self.lstm(vectors)[0]
        return states.masked_fill(padding.unsqueeze(2), -torch.inf).max(1).values


class Network(nn.Module):
    def __init__(self, recipe: Recipe, vocabulary: Vocabulary, classes: int) -> None:
        super().__init__()
        dimensions = recipe.dimensions
        self.embedding = Embedding(vocabulary, dimensions)
        self.body: TextCnn | TextLstm = (
            TextCnn(dimensions, recipe.width) if recipe.network == "cnn" else TextLstm(dimensions, recipe.width)
        )
        self.dropout = nn.Dropout(DROPOUT)
        self.head = nn.Linear(self.body.features, classes)

    def forward(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        """The logits of a padded batch, and its token vectors. Padding changes no text's result."""
        vectors = self.embedding.look_up(ids, TOKEN_DROPOUT if self.training else 0)
        pooled = self.body(vectors, ids[..., 0] == PADDING)
        return self.head(self.dropout(pooled)), vectors

"""The paper's victims: Kim's CNN or an LSTM, over characters or words."""

import torch
from torch import Tensor, nn

from argot_cli.defence.training.recipe import Recipe
from argot_cli.defence.training.vocabulary import Vocabulary
from argot_cli.victims.onnx_folder import FIRST_ID, PADDING, UNKNOWN

KERNELS = (1, 3, 5)
DROPOUT = 0.3
TOKEN_DROPOUT = 0.1
INITIAL_SCALE = 0.1


class Embedding(nn.Module):
    """A token's own vector, plus the mean of the vectors that sound and shape give its characters."""

    sounds: Tensor | None
    shapes: Tensor | None

    def __init__(self, vocabulary: Vocabulary, dimensions: int) -> None:
        super().__init__()
        own = INITIAL_SCALE * torch.randn(FIRST_ID + len(vocabulary.tokens), dimensions)
        for index, vector in vocabulary.vectors.items():
            own[index] = torch.from_numpy(vector)
        self.own = nn.Parameter(own)
        self.register_buffer("sounds", None if vocabulary.sounds is None else torch.from_numpy(vocabulary.sounds))
        self.register_buffer("shapes", None if vocabulary.shapes is None else torch.from_numpy(vocabulary.shapes))
        if self.sounds is not None:
            self.sound = nn.Parameter(INITIAL_SCALE * torch.randn(int(self.sounds.max()) + 1, dimensions))
        if self.shapes is not None:
            self.shape = nn.Parameter(INITIAL_SCALE * torch.randn(self.shapes.shape[1], dimensions))

    def character_table(self) -> Tensor | None:
        parts = []
        if self.sounds is not None:
            parts.append(nn.functional.embedding(self.sounds, self.sound))
        if self.shapes is not None:
            parts.append(self.shapes @ self.shape)
        if not parts:
            return None
        table = torch.stack(parts).sum(0)
        return torch.cat([torch.zeros_like(table[:FIRST_ID]), table[FIRST_ID:]])

    def look_up(self, ids: Tensor, dropout: float = 0) -> Tensor:
        """`dropout` is the chance that a token is taken for an unknown one, which teaches the network to bear those."""
        tokens, spellings = ids[..., 0], ids[..., 1:]
        present = (tokens != PADDING).unsqueeze(-1)
        if dropout:
            tokens = tokens.masked_fill(torch.rand(tokens.shape, device=ids.device) < dropout, UNKNOWN)
        vectors = nn.functional.embedding(tokens, self.own)
        if (table := self.character_table()) is not None:
            lengths = (spellings != PADDING).sum(-1, keepdim=True).clamp(min=1)
            vectors = vectors + nn.functional.embedding(spellings, table).sum(-2) / lengths
        return vectors * present


class Convolutions(nn.Module):
    def __init__(self, dimensions: int, width: int) -> None:
        super().__init__()
        self.layers = [nn.Conv1d(dimensions, width, size, padding=size // 2) for size in KERNELS]
        # A ModuleList alone would lose the layers' type.
        self.registered = nn.ModuleList(self.layers)
        self.features = width * len(KERNELS)

    def forward(self, vectors: Tensor) -> Tensor:
        channels = vectors.transpose(1, 2)
        return torch.cat([layer(channels) for layer in self.layers], 1).relu()


class Recurrence(nn.Module):
    def __init__(self, dimensions: int, width: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(dimensions, width, batch_first=True)
        self.features = width

    def forward(self, vectors: Tensor) -> Tensor:
        states: Tensor = self.lstm(vectors)[0]
        return states.transpose(1, 2)


class Network(nn.Module):
    def __init__(self, recipe: Recipe, vocabulary: Vocabulary, classes: int) -> None:
        super().__init__()
        dimensions = recipe.dimensions
        self.embedding = Embedding(vocabulary, dimensions)
        self.body: Convolutions | Recurrence = (
            Convolutions(dimensions, recipe.width) if recipe.network == "cnn" else Recurrence(dimensions, recipe.width)
        )
        self.pooling = recipe.pooling
        self.dropout = nn.Dropout(DROPOUT)
        self.head = nn.Linear(self.body.features, classes)

    def forward(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        """The logits of a padded batch, and its token vectors. Padding changes no text's result."""
        vectors = self.embedding.look_up(ids, TOKEN_DROPOUT if self.training else 0)
        features = self.body(vectors)
        present = (ids[..., 0] != PADDING).unsqueeze(1)
        if self.pooling == "max":
            pooled = features.masked_fill(~present, -torch.inf).max(2).values
        elif self.pooling == "l2":
            pooled = torch.linalg.vector_norm(features * present, dim=2)
        else:
            pooled = (features * present).sum(2) / present.sum(2)
        return self.head(self.dropout(pooled)), vectors

"""What the training loop and the adversary need of a model, be it a small network or a transformer."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from torch import Tensor, nn

UNREAD = -1


class Learner(Protocol):
    labels: list[str]
    """In the order of the logits."""

    @property
    def network(self) -> nn.Module: ...

    def scores(self, texts: Sequence[str]) -> tuple[Tensor, Tensor]:
        """The logits, and the vectors[texts, tokens, dimensions] that they were computed from."""

    def ids(self, texts: Sequence[str]) -> Tensor:
        """The tokens of those vectors, as `look_up` takes them."""

    def look_up(self, ids: Tensor) -> Tensor:
        """Each token's vector."""

    def token_places(self, texts: Sequence[str]) -> list[NDArray[np.intp]]:
        """For each character of each text, where `ids` has its token. UNREAD if it is past the model's limit."""

    def files(self, training: dict[str, Any]) -> dict[str, bytes]:
        """The model folder's files by name. `training` says how the model was made."""

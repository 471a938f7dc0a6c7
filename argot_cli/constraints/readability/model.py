"""The interface of a reader model. The rest of Argot knows nothing else about how an edit is judged."""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from argot_cli.language.joined import JoinedTexts
from argot_cli.transformations.proposals import Proposals


class Judgements(NamedTuple):
    """A column of numbers for each thing that a reader model says of an edit."""

    log_odds: NDArray[np.float32]
    """That a reader takes the original meaning, when nothing near it is edited."""
    left_loss: NDArray[np.float32]
    """How much of that is lost if the character before the edit is disguised too."""
    right_loss: NDArray[np.float32]
    effort: NDArray[np.float32]
    """How much it slows a reader, or makes the text look scrambled by a machine. A text's efforts add up."""
    naturalness: NDArray[np.float32]
    """The log of how much likelier people are to write it than an average proposal."""


class Context(Protocol):
    """A text that a reader model has prepared."""

    def judge(self, proposals: Proposals) -> Judgements:
        """Judge each edit as the only one in the text. They are ordered by their start."""


class ReaderModel(Protocol):
    def read(self, texts: JoinedTexts) -> Context:
        """One text must not affect the edits of another."""

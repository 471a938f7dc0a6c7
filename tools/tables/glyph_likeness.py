"""Three measures of how alike characters look: by pixels, by the Siamese network, and their blend."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from tools.tables.glyph_pictures import draw, pixel_features

NETWORK = Path(__file__).with_name("siamese.onnx")


class Likeness:
    def __init__(self, characters: Sequence[str], network: Path = NETWORK) -> None:
        self._rows = {character: row for row, character in enumerate(characters)}
        pictures = draw(characters)
        self._pixels = pixel_features(pictures)
        session = onnxruntime.InferenceSession(network)
        batches = np.array_split(pictures, len(pictures) // 256 + 1)
        outputs = [session.run(["features", "midpoint"], {"pictures": batch}) for batch in batches]
        self._features: NDArray[np.float32] = np.concatenate([features for features, _ in outputs])
        self._midpoint = float(outputs[0][1].item())

    def features(self, characters: Sequence[str]) -> NDArray[np.float32]:
        return self._features[self._find(characters)]

    def by_pixels(self, character: str, others: Sequence[str]) -> NDArray[np.float32]:
        correlations: NDArray[np.float32] = self._pixels[self._find(others)] @ self._pixels[self._rows[character]]
        return correlations

    def by_network(self, character: str, others: Sequence[str]) -> NDArray[np.float32]:
        """The sigmoid over the distance between two pictures' features."""
        distances = np.linalg.norm(self.features(others) - self.features([character]), axis=1)
        scores: NDArray[np.float32] = 1 / (1 + np.exp(distances - self._midpoint))
        return scores

    def blended(self, character: str, others: Sequence[str]) -> NDArray[np.float32]:
        return (self.by_pixels(character, others) + self.by_network(character, others)) / np.float32(2)

    def _find(self, characters: Sequence[str]) -> list[int]:
        return [self._rows[character] for character in characters]

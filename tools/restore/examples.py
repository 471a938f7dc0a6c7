"""Disguised texts with their originals, and Argot's own variants as such."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from argot_cli.constraints.spec import PerturbSpec
from argot_cli.language.edits import Edit, apply_edits
from argot_cli.language.segmentation import load_segmenter
from argot_cli.search.variants import VariantMaker


class DisguisedText(NamedTuple):
    original: str
    edits: Sequence[Edit]

    @property
    def text(self) -> str:
        return apply_edits(self.original, self.edits)


def random_variants(texts: Sequence[str], kinds: str, rate: float, seed: int) -> Iterator[DisguisedText]:
    maker = VariantMaker(PerturbSpec((kinds,)).load(), load_segmenter(), 1, rate, seed)
    for first in range(0, len(texts), 200):
        batch = texts[first : first + 200]
        for text, (edits,) in zip(batch, maker.vary([maker.prepare(text, {}) for text in batch]), strict=True):
            yield DisguisedText(text, edits)

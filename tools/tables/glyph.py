"""Build the table of look-alikes, and the shape vectors that the glyph-embedding defence trains with.

The paper's Algorithm 1 lists the characters that are one component away from each standard character. Most look
nothing like it, so the Siamese network ranks them, and the best six everyday characters are kept. Their
likeness also takes in the pixels, because the network is sure of a shared component wherever it sits.

shapes.npy has 32 numbers a character: the network's features on their principal axes.
"""

from collections.abc import Collection, Sequence

import numpy as np

from argot_cli.language.characters import NEGATORS
from argot_cli.language.script import to_simplified, to_traditional
from argot_cli.transformations.base import Substitute
from argot_cli.transformations.shape.glyph import SHAPES
from argot_cli.transformations.tables import format_substitutes
from tools.tables.glyph_candidates import Candidates
from tools.tables.glyph_likeness import Likeness
from tools.tables.sources import standard_characters, write_table

MOST_SUBSTITUTES = 6
LEAST_LIKENESS = 0.55
FAMILIAR = 3500
SHAPE_DIMENSIONS = 32


def look_alikes(character: str, candidates: Sequence[str], likeness: Likeness) -> list[Substitute]:
    """A character's look-alikes, ranked by the Siamese network.

    The likeness also uses the pixels, because the network scores a shared component high wherever it sits.
    """
    by_network = likeness.by_network(character, candidates)
    tempered = 1.6 * by_network + 0.6 * likeness.by_pixels(character, candidates) - 1.3
    ranked = (Substitute(candidates[at], float(tempered[at])) for at in np.argsort(-by_network, kind="stable"))
    return [substitute for substitute in ranked if substitute.likeness >= LEAST_LIKENESS][:MOST_SUBSTITUTES]


def in_one_script(originals: Collection[str], familiar: str, likeness: Likeness) -> dict[str, list[Substitute]]:
    candidates = Candidates(c for c in familiar if to_simplified(c) not in NEGATORS)
    return {
        original: look_alikes(
            original, [c for c in candidates.of(original) if to_simplified(c) != to_simplified(original)], likeness
        )
        for original in originals
    }


def write_shapes(characters: Sequence[str], likeness: Likeness) -> None:
    """The network's features on their principal axes, a byte each."""
    features = likeness.features(characters)
    features -= features.mean(axis=0)
    axes = np.linalg.eigh(features.T @ features).eigenvectors[:, ::-1][:, :SHAPE_DIMENSIONS]
    vectors = features @ axes
    table = np.empty(len(characters), [("character", "U1"), ("vector", "i1", SHAPE_DIMENSIONS)])
    table["character"], table["vector"] = list(characters), np.round(vectors * 127 / np.abs(vectors).max())
    np.save(SHAPES, table)


def main() -> None:
    standard, familiar = "".join(standard_characters()), "".join(standard_characters(FAMILIAR))
    traditional = to_traditional(familiar)
    likeness = Likeness(sorted({*standard, *traditional}))
    table = in_one_script(standard, familiar, likeness)
    for original, substitutes in in_one_script(set(traditional), traditional, likeness).items():
        table[original] = [Substitute(*row) for row in dict(table.get(original, []) + substitutes).items()]
    write_table("glyph", {original: format_substitutes(substitutes) for original, substitutes in table.items()})
    write_shapes(standard, likeness)


if __name__ == "__main__":
    main()

"""Train the paper's Siamese network on a list of look-alike groups, export it, and measure it on held-out groups.

It has three convolutions of 64, 128 and 128 filters, each with max-pooling, and a sigmoid over the distance
between two 32×32 pictures. The list has one group a line. The shipped network learned from the paper's list
(zzboy/chinese), drawn in two fonts. Its examples of unlike characters are Algorithm 1's other candidates,
except those with the same four-corner code, since the list is far from complete.

A fifth of the groups are held out. Of 1,283 held-out characters, the shipped network ranks a group mate first
for 57%, and pixels alone do so for 35%. `--steps 0` measures that without training. A good look-alike that the
list lacks counts as a miss.
"""

import random
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

import click
import torch
from torch import Tensor, nn
from tqdm import trange

from tools.tables.glyph_candidates import Candidates
from tools.tables.glyph_likeness import NETWORK, Likeness
from tools.tables.glyph_pictures import MICRO_HEI, SANS, SIZE, draw
from tools.tables.lookalikes import Mates, quality, read_split
from tools.tables.sources import standard_characters, unihan

TRIPLES_A_STEP = 32


class Twin(nn.Module):
    """One of the two identical halves. Two pictures are alike with probability sigmoid(threshold - distance)."""

    def __init__(self) -> None:
        super().__init__()
        layers: list[nn.Module] = []
        for before, filters in ((1, 64), (64, 128), (128, 128)):
            layers += [nn.Conv2d(before, filters, 3, padding=1), nn.MaxPool2d(2), nn.BatchNorm2d(filters), nn.ReLU()]
        self.convolutions = nn.Sequential(*layers)
        self.log_scale = nn.Parameter(torch.tensor([2.7]))
        self.threshold = nn.Parameter(torch.tensor([11.0]))

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        features = nn.functional.normalize(self.convolutions(pictures).flatten(1))
        return features * self.log_scale.exp(), self.threshold.clone()


def triples(mates: Mates, candidates: Candidates, rng: random.Random) -> Iterator[tuple[str, str, str]]:
    """Endless (character, look-alike, candidate that is none).

    The list is far from complete, so a candidate with the same four-corner code is not taken as unlike.
    """
    corners = {character: code[:4] for character, code in unihan("DictionaryLikeData", "kFourCornerCode").items()}
    choices = []
    for character, alike in sorted(mates.items()):
        code = corners.get(character, "")
        unlike = [other for other in candidates.of(character) if other not in alike and corners.get(other) != code]
        if unlike:
            choices.append((character, sorted(alike), unlike))
    if not choices:
        raise click.ClickException("the list has too few groups of standard characters to train on")
    while True:
        character, likes, unlike = rng.choice(choices)
        yield character, rng.choice(likes), rng.choice(unlike)


def train(characters: Sequence[str], mates: Mates, candidates: Candidates, steps: int, seed: int) -> Twin:
    torch.manual_seed(seed)
    rng = random.Random(seed)
    rows = {character: row for row, character in enumerate(characters)}
    fonts = [torch.from_numpy(draw(characters, font)) for font in (SANS, MICRO_HEI)]
    twin = Twin()
    optimiser = torch.optim.AdamW(twin.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, total_steps=steps)
    examples = triples(mates, candidates, rng)
    for _ in trange(steps, disable=None):
        anchors, alike, unlike = zip(*(next(examples) for _ in range(TRIPLES_A_STEP)), strict=True)
        others = alike + unlike
        pictures = rng.choice(fonts)[[rows[character] for character in anchors + others]]
        pictures = pictures.roll((rng.randint(-1, 1), rng.randint(-1, 1)), (2, 3))
        features, threshold = twin(pictures.contiguous(memory_format=torch.channels_last))
        logits = threshold - torch.cdist(features[:TRIPLES_A_STEP], features[TRIPLES_A_STEP:])
        wanted = torch.tensor([[other == anchor or other in mates[anchor] for other in others] for anchor in anchors])
        losses = nn.functional.binary_cross_entropy_with_logits(logits, wanted.float(), reduction="none")
        # Every other pair in the step is a further, easy example of unlike characters.
        loss = losses.diagonal().mean() + losses.diagonal(TRIPLES_A_STEP).mean() + 8 * losses.mean()
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        schedule.step()
    return twin.eval()


def export(twin: Twin, path: Path) -> None:
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        torch.onnx.export(
            twin,
            (torch.zeros(1, 1, SIZE, SIZE),),
            path,
            input_names=["pictures"],
            output_names=["features", "midpoint"],
            dynamic_axes={"pictures": {0: "count"}, "features": {0: "count"}},
            do_constant_folding=False,
            dynamo=False,
        )


@click.command(help=__doc__)
@click.argument("groups", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--network", type=click.Path(dir_okay=False, path_type=Path), default=NETWORK, help="The ONNX file.")
@click.option("--steps", type=click.IntRange(0), default=900, help="Training steps; 0 only measures the ONNX file.")
@click.option("--seed", default=0, help="Decides the split and the training.")
def main(groups: Path, network: Path, steps: int, seed: int) -> None:
    characters = standard_characters()
    candidates = Candidates(characters)
    training, held_out = read_split(groups, set(characters), seed)
    if steps:
        export(train(characters, training, candidates, steps, seed), network)
    likeness = Likeness(characters, network)
    print("| ranking | characters | first is in the group | mean reciprocal rank | mean average precision |")
    print("|---|---|---|---|---|")
    for name, rank in (("pixels", likeness.by_pixels), ("network", likeness.by_network), ("blend", likeness.blended)):
        count, *figures = quality(rank, held_out, candidates)
        print(f"| {name} | {count} |", *(f"{figure:.3f} |" for figure in figures))


if __name__ == "__main__":
    main()

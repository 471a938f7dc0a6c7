"""Fit the reader model's constants, by penalised maximum likelihood: `python -m tools.reader.fit ARENA`.

The evidence is the blind readings in evidence.tsv, and the disguises that people posted. Only the even lines of those
are used, so the odd ones remain as a test. A fifth of the readings is held out first, to print how well the fit holds.

No reader saw an original. For texts with random edits they wrote down what each odd spelling meant, and a wrong
answer is a changed meaning. The other readings are of flips of models that argot-train made. The fit uses the
readings whose edits Argot still proposes. The posts count as accepted edits and as people's choices; no table
is taken from them.

The likenesses are set by hand, and so are the costs: a changed meaning counts twice, a post counts as five
readings, and a second look at a disguise costs less than a wrong meaning.
"""

import json
import math
import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import logsigmoid, softplus

from argot_cli.constraints.readability.combined import CLUSTER_GAP, USUAL_LENGTH
from argot_cli.constraints.readability.features import BY_CONTEXT, FEATURES
from argot_cli.constraints.readability.fitted import FITTED
from argot_cli.language.edits import Edit
from tools.reader.described import NAMES, Described, Describer, posted_edits
from tools.reader.evidence import EVIDENCE, Reading, Texts, read_evidence

PENALTY = 1.0
"""The precision of a Gaussian prior on each weight, for features scaled to a standard deviation of 1."""
CHANGED_MEANING_COST = 2
"""Using an edit that changes the meaning is this many times as bad as losing one that keeps it."""
POST_WEIGHT = 5
"""A post counts as this many readings: it was written for readers who know the newest words."""
PREDICTED_EDITS = (1, 2, 4, 99)


Case = tuple[str, Described, Sequence[Edit], float, float]
"""A text, its proposals, some edits, and the two answers of `Readings`."""


class Readings(NamedTuple):
    """One row an edit, and then one row a text."""

    features: Tensor
    changes: Tensor
    gaps: Tensor
    """[edit, side]: the characters up to the next edit."""
    repeated: Tensor
    """Whether the same edit comes earlier in its text."""
    text: Tensor
    length: Tensor
    understood: Tensor
    """1 or 0, or NaN where nobody was asked."""
    fluent: Tensor
    """The same, for whether the text reads at a glance and also looks typed by a person."""


def tabulate(cases: Sequence[Case]) -> Readings:
    features, changes, gaps, repeated, owners = [], [], [], [], []
    for number, (text, described, edits, _, _) in enumerate(cases):
        rows = [described.rows[edit[:3]] for edit in edits]
        between = [99, *(right.start - left.end for left, right in pairwise(edits)), 99]
        features.append(described.features[rows])
        changes.append(described.changes[rows])
        gaps.append(np.array((between[:-1], between[1:])).T)
        spellings = [(text[edit.start : edit.end], edit.to) for edit in edits]
        repeated.append(np.array([spelling in spellings[:place] for place, spelling in enumerate(spellings)]))
        owners += [number] * len(rows)
    columns = features, changes, gaps, repeated
    by_edit = (torch.tensor(np.concatenate(part), dtype=torch.float64) for part in columns)
    by_text = torch.tensor([(len(text), *answers) for text, _, _, *answers in cases], dtype=torch.float64).T
    return Readings(*by_edit, torch.tensor(owners), *by_text)  # type: ignore[call-arg]


def log_understood(data: Readings, weights: Tensor, together: Tensor) -> Tensor:
    """As `combined.cluster_readability`, over all of each text's edits."""
    touching, near = softplus(together[:2])
    losses = (data.changes @ weights[:BY_CONTEXT]).clamp(min=0) + touching
    beside = torch.where(data.gaps == 0, losses, near * (data.gaps <= CLUSTER_GAP)).sum(1)
    return torch.zeros_like(data.length).index_add(0, data.text, logsigmoid(data.features @ weights - beside))


def log_fluent(data: Readings, weights: Tensor, together: Tensor) -> Tensor:
    """As `combined.text_readability`. Some originals are hard to read too, which the third constant stands for."""
    efforts = torch.exp(data.features @ weights + together[3] * data.repeated)
    effort = torch.zeros_like(data.length).index_add(0, data.text, efforts)
    scaled = effort * (2 * USUAL_LENGTH / (data.length + USUAL_LENGTH)) ** together[0]
    return -(scaled ** (1 + together[1])) - softplus(together[2] - 3)


def log_likelihood(log_probability: Tensor, answers: Tensor) -> Tensor:
    asked = ~answers.isnan()
    yes = log_probability[asked].clamp(max=-1e-9)
    return torch.where(answers[asked] == 1, yes, torch.log(-torch.expm1(yes))).sum()


def maximise(likelihood: Callable[[Tensor, Tensor], Tensor], features: Tensor, start: float) -> tuple[Tensor, Tensor]:
    """The weights, and four further constants. The kinds' constants are drawn towards their common mean."""
    is_kind = torch.arange(len(NAMES)) >= len(FEATURES)
    scale, centre = torch.where(is_kind, 1, features.std(0) + 1e-9), features.mean(0) * ~is_kind
    free = torch.zeros(len(NAMES) + 5, dtype=torch.float64, requires_grad=True)

    def unpack() -> tuple[Tensor, Tensor]:
        weights = free[5:] / scale
        return weights + is_kind * (start + free[0] - weights @ centre), free[1:5]

    def loss() -> Tensor:
        free.grad = None
        value = PENALTY / 2 * (free[1:] ** 2).sum() - likelihood(*unpack())
        torch.autograd.backward(value)
        return value

    torch.optim.LBFGS([free], max_iter=300, line_search_fn="strong_wolfe").step(loss)  # type: ignore[no-untyped-call]
    weights, together = unpack()
    return weights.detach(), together.detach()


def fit_readings(data: Readings) -> tuple[tuple[Tensor, Tensor], tuple[Tensor, Tensor]]:
    return (
        maximise(lambda *at: log_likelihood(log_understood(data, *at), data.understood), data.features, 3),
        maximise(lambda *at: log_likelihood(log_fluent(data, *at), data.fluent), data.features, -2),
    )


def fit_naturalness(posts: Sequence[tuple[Described, Sequence[Edit]]]) -> Tensor:
    """A conditional logit: each posted edit is a choice among all the proposals of its text."""
    choices = [torch.tensor(described.features[list(described.rows.values())]) for described, _ in posts]
    chosen = torch.tensor(np.array([d.features[d.rows[edit[:3]]] for d, edits in posts for edit in edits]))
    counts, every = torch.tensor([len(edits) for _, edits in posts]), torch.cat(choices)

    def likelihood(weights: Tensor, _: Tensor) -> Tensor:
        totals = torch.stack([part.logsumexp(0) for part in torch.split(every @ weights, list(map(len, choices)))])
        return (chosen @ weights).sum() - (counts * totals).sum()

    weights, _ = maximise(likelihood, every, 0)
    weights[len(FEATURES) :] -= (every @ weights).logsumexp(0) - np.log(len(every))
    return weights


def report(name: str, log_probability: Tensor, answers: Tensor, edits: Tensor) -> None:
    asked = ~answers.isnan()
    chance, yes, edits = log_probability[asked].exp(), answers[asked] == 1, edits[asked]
    area = (chance[yes, None] > chance[~yes]).double().mean()
    bands = [
        (edits > least) & (edits <= most) for least, most in zip((0, *PREDICTED_EDITS), PREDICTED_EDITS, strict=False)
    ]
    shares = ", ".join(f"{chance[band].mean():.2f} for {yes[band].double().mean():.2f}" for band in bands)
    print(f"{name}: {len(yes)} held out, AUC {area:.3f}; with 1, 2, 3-4 and more edits it predicts {shares}")


def read_cases(texts: Texts, readings: Sequence[Reading], describe: Describer) -> Iterator[Case]:
    for reading in readings:
        described = describe(text := texts.original(reading))
        if all(edit[:3] in described.rows for edit in reading.edits):
            understood = math.nan if reading.understood is None else reading.understood
            yield text, described, reading.edits, understood, reading.glance and reading.human


def main(arena: Path) -> None:
    describe = Describer()
    cases = list(read_cases(Texts(arena), read_evidence(EVIDENCE), describe))
    posts, accepted = [], []
    for record in map(json.loads, (arena / "data" / "posted.jsonl").read_bytes().splitlines()[::2]):
        described = describe(record["original"])
        if edits := list(posted_edits(record, described.rows)):
            posts.append((described, edits))
            accepted += [(record["original"], described, edits, True, math.nan)] * POST_WEIGHT
    print(f"{len(cases)} readings, and {sum(len(edits) for _, edits in posts)} edits in {len(posts)} posts")

    held_out = tabulate(cases[::5])
    meaning, effort = fit_readings(tabulate([case for number, case in enumerate(cases) if number % 5] + accepted))
    report("understood", log_understood(held_out, *meaning), held_out.understood, held_out.text.bincount())
    report("fluent", log_fluent(held_out, *effort), held_out.fluent, held_out.text.bincount())

    meaning, effort = fit_readings(tabulate(cases + accepted))
    meaning[0][len(FEATURES) :] -= np.log(CHANGED_MEANING_COST)
    outputs = {"log_odds": meaning[0], "effort": effort[0], "naturalness": fit_naturalness(posts)}
    fitted = {output: dict(zip(NAMES, weights.tolist(), strict=True)) for output, weights in outputs.items()}
    touching, near = softplus(meaning[1][:2]).tolist()
    length, steepness, _, repeat = effort[1].tolist()
    fitted["together"] = {"touching": touching, "near": near, "length": length, "steepness": 1 + steepness}
    fitted["together"]["repeat"] = math.exp(repeat)
    rounded = {group: {name: round(value, 3) for name, value in values.items()} for group, values in fitted.items()}
    FITTED.write_text(json.dumps(rounded, indent=1) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

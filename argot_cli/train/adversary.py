"""The opponents in adversarial training. Each disguises a batch afresh, with edits that argot-attack could make."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from tqdm import tqdm

from argot_cli.constraints.perturber import Perturber, SegmentedText
from argot_cli.constraints.readability.combined import efforts, most_effort
from argot_cli.language.edits import apply_edits
from argot_cli.language.segmentation import load_segmenter
from argot_cli.search.variants import VariantMaker
from argot_cli.train.learner import UNREAD, Learner
from argot_cli.train.recipe import Recipe
from argot_cli.transformations.proposals import ROW, Proposals

_EDIT = np.dtype([("start", "u4"), ("proposal", "u4"), ("effort", "f2")])
"""Small enough that the edits of a whole corpus stay in memory."""
_SAMPLED_SHARE = 0.25
"""Of a text's edits, in each pass."""
_FEWEST_SAMPLED = 8
"""A text with few edits, as under a narrow --kinds, would otherwise go undisguised in most passes."""
_TRIED_AN_EDIT = 12
"""For each character of a text's budget, how many of its best edits go to the selector."""
_LEAST_EFFORT_LIMIT = 1e-3
_TEXTS_AT_ONCE = 64
_ROWS_AT_ONCE = 2048
"""So that the working arrays stay in the processor's cache."""


class Adversary(Protocol):
    def disguise(self, batch: Sequence[int], gradient: Callable[[], Tensor]) -> list[str]:
        """The texts with these indices. `gradient` gives, for each token's vector, the way to leave the verdict."""


class Variants:
    """Random edits, as `argot-perturb --variants` makes them."""

    def __init__(self, texts: Sequence[str], perturber: Perturber, recipe: Recipe) -> None:
        self._texts = texts
        segmenter = load_segmenter()
        seeds = count(recipe.seed << 32)
        self._makers = (VariantMaker(perturber, segmenter, 1, recipe.adversarial_rate, seed) for seed in seeds)

    def disguise(self, batch: Sequence[int], gradient: Callable[[], Tensor]) -> list[str]:
        maker, texts = next(self._makers), [self._texts[index] for index in batch]
        varied = maker.vary([maker.prepare(text, {}) for text in texts])
        return [apply_edits(text, edits) for text, (edits,) in zip(texts, varied, strict=True)]


class Attacks:
    """The edits that raise the loss most, by HotFlip's first-order estimate.

    Replacing a token's vector e by e' changes the loss by about gradient · (e' - e), so one backward pass rates every
    edit of a text. Each pass chooses from a random sample of the edits. Otherwise the worst would always be one that
    leaves nothing to learn from, such as an initial for a character, and the others would never be practised.
    """

    def __init__(self, texts: Sequence[str], perturber: Perturber, recipe: Recipe, learner: Learner) -> None:
        self._texts, self._perturber, self._segmenter = texts, perturber, load_segmenter()
        self._rate = recipe.adversarial_rate
        self._random = np.random.default_rng(recipe.seed)
        self._learner = learner
        self._edits, self._proposals = _list_edits(texts, perturber)
        substitutes, self._substitute_of = np.unique(np.array(self._proposals.to, object), return_inverse=True)
        self._ends = _end_tokens(substitutes.tolist(), learner)

    def disguise(self, batch: Sequence[int], gradient: Callable[[], Tensor]) -> list[str]:
        texts = [self._texts[index] for index in batch]
        ids = self._learner.ids(texts)
        edits, own_places = zip(*map(self._sample, batch, self._learner.token_places(texts)), strict=True)
        places = np.concatenate([own + row * ids.shape[1] for row, own in enumerate(own_places)])
        substitutes = self._substitute_of[np.concatenate(edits)["proposal"]]
        gains = self._gains(ids, gradient(), ids.new_tensor(places), ids.new_tensor(substitutes))
        by_text = np.split(gains.cpu().numpy(), np.cumsum(list(map(len, edits[:-1])), dtype=np.intp))
        passage = self._perturber.passage([SegmentedText(self._segmenter(text)) for text in texts])
        budgets = np.maximum(passage.lengths * self._rate, 1).astype(np.intp)
        best = list(map(self._best, edits, by_text, budgets.tolist(), passage.lengths.tolist()))
        starts = np.concatenate([own["start"] + offset for own, offset in zip(best, passage.starts, strict=True)])
        proposals = self._proposals.take(np.concatenate(best)["proposal"])._replace(start=starts)
        disguised = list(passage.texts)
        for number, _, chosen, _ in passage.select(proposals, budgets):
            disguised[number] = apply_edits(disguised[number], chosen)
        return disguised

    def _sample(self, index: int, token_at: NDArray[np.intp]) -> tuple[NDArray[np.void], NDArray[np.intp]]:
        """Some of the text's edits that the model would see, and the first and the last token that each changes."""
        edits = self._edits[index]
        edits = edits[self._random.random(len(edits)) < max(_SAMPLED_SHARE, _FEWEST_SAMPLED / max(len(edits), 1))]
        last = edits["start"] + self._proposals.rows["width"][edits["proposal"]] - 1
        places = token_at[np.stack([edits["start"], last], 1)]
        seen = places[:, 1] != UNREAD
        return edits[seen], places[seen]

    def _best(self, edits: NDArray[np.void], gains: NDArray[np.float32], budget: int, length: int) -> NDArray[np.void]:
        """Best first, by their gain over the share that they take of the text's budget and of its reader's effort."""
        effort_limit = max(most_effort(self._perturber.min_readability, max(length, 1)), _LEAST_EFFORT_LIMIT)
        shares = self._proposals.rows["cost"][edits["proposal"]] / budget + edits["effort"].astype(float) / effort_limit
        order = np.argsort(-gains / shares)
        best: NDArray[np.void] = edits[order[: min(np.count_nonzero(gains > 0), budget * _TRIED_AN_EDIT)]]
        return best

    @torch.no_grad()
    def _gains(self, ids: Tensor, gradient: Tensor, places: Tensor, substitutes: Tensor) -> Tensor:
        """To first order, what the loss gains if the tokens at an edit's two ends become its substitute's.

        If both ends are one token, as in 店 to *店, it becomes the mean of the two.
        """
        gradient = gradient.flatten(0, 1)
        before = (gradient * self._learner.look_up(ids).flatten(0, 1)).sum(1)
        used, which = torch.unique(substitutes, return_inverse=True)
        brought = self._learner.look_up(self._ends[used])
        first, last = (_products(gradient, at, brought[:, end], which) - before[at] for end, at in enumerate(places.T))
        return (first + last) / (1 + (places[:, 0] == places[:, 1]))


def _products(ones: Tensor, one_rows: Tensor, others: Tensor, other_rows: Tensor) -> Tensor:
    """The dot product of each pair of rows."""
    parts = zip(torch.split(one_rows, _ROWS_AT_ONCE), torch.split(other_rows, _ROWS_AT_ONCE), strict=True)
    return torch.cat([ones.index_select(0, one).mul_(others.index_select(0, other)).sum(1) for one, other in parts])


def _end_tokens(substitutes: Sequence[str], learner: Learner) -> Tensor:
    """The ids of each substitute's first and last token."""
    # One more gives the tensor its shape if there is no substitute.
    texts = [*substitutes, "a"]
    ids = learner.ids(texts)
    places = np.array([(read[0], read.max()) for read in learner.token_places(texts)])
    return ids[ids.new_tensor(np.arange(len(texts))[:, None]), ids.new_tensor(places)]


def _list_edits(texts: Sequence[str], perturber: Perturber) -> tuple[list[NDArray[np.void]], Proposals]:
    """Each text's allowed edits, and the distinct proposals that they number."""
    listed = []
    numbers: dict[tuple[bytes, str], int] = {}
    segmenter = load_segmenter()
    for first in tqdm(range(0, len(texts), _TEXTS_AT_ONCE), "listing disguises", disable=None, leave=False):
        some = [SegmentedText(segmenter(text)) for text in texts[first : first + _TEXTS_AT_ONCE]]
        passage, proposals = perturber.passage(some), perturber.proposals(some)
        candidates, kept = passage.judge(proposals)
        rows = proposals.rows.take(kept).view((np.void, ROW.itemsize)).tolist()
        edits = np.empty(len(kept), _EDIT)
        edits["proposal"] = [numbers.setdefault(key, len(numbers)) for key in zip(rows, candidates.to, strict=True)]
        edits["effort"] = efforts(candidates)
        edits["start"] = candidates.start - passage.starts[passage.starts.searchsorted(candidates.start, "right") - 1]
        listed += np.split(edits, candidates.start.searchsorted(passage.starts[1:]))
    table = np.frombuffer(b"".join(row for row, _ in numbers), ROW)
    return listed, Proposals(np.zeros(len(table), np.intp), table, [to for _, to in numbers], [""] * len(table))

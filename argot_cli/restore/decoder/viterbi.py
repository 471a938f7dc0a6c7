"""Max-marginals: for each edge of the word lattice, the score of the best path through it."""

from itertools import pairwise

import numpy as np

from argot_cli.restore.decoder.arrays import Integers, Nats, offsets, ranges
from argot_cli.restore.decoder.edges import Edges
from argot_cli.restore.decoder.word_model import WordModel


def max_marginals(edges: Edges, model: WordModel, node_count: int) -> Nats:
    """Relative to the best path, so its own edges get 0, and an edge that is on no path gets minus infinity.

    Every path crosses a node that one edge enters and none passes over. The sections between such nodes are
    independent, so the Viterbi recursion takes one step in all of them at once, forwards and then backwards.
    """
    count = len(edges.source)
    entering = np.bincount(edges.target, minlength=node_count)
    leaving = np.bincount(edges.source, minlength=node_count)
    passing = (leaving - entering).cumsum() - leaving
    is_cut = (entering <= 1) & (passing == 0)
    steps = (leaving > 0).cumsum()
    sections = is_cut.cumsum() - 1
    depths = (steps - steps[is_cut].take(sections)).take(edges.source)

    by_depth, by_target = _order(depths), edges.target.argsort(kind="stable")
    sources = edges.source.take(by_depth)
    rows, which = ranges(offsets(edges.target, node_count).take(sources), entering.take(sources))
    first, second = by_target.take(rows), by_depth.take(which)
    weights = model.gain(edges.word.take(first), edges.word.take(second))
    weights += model.backoffs.take(edges.word).take(first)
    weights += edges.scores().take(second)
    first[is_cut.take(sources).take(which)] = count
    bounds = depths.take(second).searchsorted(np.arange(depths.max() + 2)).tolist()
    layers = [(first[a:b], second[a:b], weights[a:b]) for a, b in pairwise(bounds)]

    forward, backward = np.full((2, count + 1), -np.inf, np.float32)
    forward[count] = 0
    for before, after, weight in layers:
        np.maximum.at(forward, after, forward.take(before) + weight)
    closing = is_cut.take(edges.target).nonzero()[0]
    closing = closing[forward.take(closing) > -np.inf]
    backward[closing] = -forward.take(closing)
    for before, after, weight in reversed(layers):
        np.maximum.at(backward, before, backward.take(after) + weight)
    marginals: Nats = forward[:count] + backward[:count]
    return marginals


def _order(depths: Integers) -> Integers:
    # numpy sorts short integers by radix.
    return depths.astype(np.min_scalar_type(depths.max())).argsort(kind="stable")

"""Two homophones that often follow each other, though they are no word: 理解 as 李姐, 垃圾 as 辣鸡.

An input method that has no word for two syllables composes one from its language model. This does the same, with
the character bigrams of the n-gram model.
"""

from collections.abc import Sequence

import numpy as np

from argot_cli.language.ngrams import load_ngrams
from argot_cli.memo import memoized
from argot_cli.transformations.base import Substitute, WithReadings
from argot_cli.transformations.sound.homophones import exact_homophones

CONSIDERED = 6
"""How many of each character's likeliest homophones are combined."""
LEAST_ASSOCIATION = 2.0
"""The bigram's weight in nats: the two follow each other about seven times as often as by chance."""
_ABSENT = -1


def composed_phrases(pairs: Sequence[WithReadings]) -> list[list[Substitute]]:
    """For each pair, the most closely associated first."""
    choices = [_choices(said) for pair, readings in pairs for said in zip(pair, readings, strict=True)]
    ids = np.frombuffer(b"".join([ids for _, ids in choices]), np.int32).reshape(-1, CONSIDERED).astype(np.intp)
    first, second = ids[::2, :, None], ids[1::2, None, :]
    weights = load_ngrams().bigram_weights(first, second)
    associated = np.array(((weights >= LEAST_ASSOCIATION) & (first != _ABSENT) & (second != _ABSENT)).nonzero())
    found: list[list[Substitute]] = [[] for _ in pairs]
    for pair, row, column in associated.T[(-weights[*associated]).argsort(kind="stable")].tolist():
        one, other = choices[2 * pair][0][row], choices[2 * pair + 1][0][column]
        found[pair].append(Substitute(one.to + other.to, one.likeness * other.likeness))
    return found


@memoized
def _choices(said: tuple[str, str]) -> tuple[Sequence[Substitute], bytes]:
    """For a character and its reading: its homophones, and their ids in the n-gram model, padded to CONSIDERED."""
    substitutes = exact_homophones(*said)[:CONSIDERED]
    ids = load_ngrams().alphabet.ids_of("".join(to for to, _ in substitutes))
    return substitutes, np.array(ids + [_ABSENT] * (CONSIDERED - len(ids)), np.int32).tobytes()

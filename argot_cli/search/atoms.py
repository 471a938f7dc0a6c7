"""What each edit changes, as atoms: changes that count once, however many edits make them.

Each character, pair and word that the text can lose is an atom. So is each character that it can gain, and the loss
of every occurrence of a character or word. Each edit has one more for the rest of what it does. An atom's effect is
a sum of terms, each a multiple of the effect of a feature that the profile knows, plus an effect of this text's own.
"""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from argot_cli.perturb.menu import Menu
from argot_cli.search.features import Hashes, Indexes, TextFeatures, character, in_word, pair
from argot_cli.search.profile import Floats
from argot_cli.search.tactics import Tactics

NOTHING, HIDDEN = 0, 1
"""The atom that pads an edit, and the one for the part of the original's margin that the victim does not show."""
FIRST_LOST = 2


class Sort(IntEnum):
    """Of a term, and of an atom."""

    CHARACTER = 0
    PAIR = 1
    WORD = 2
    NEW_CHARACTER = 3
    NEW_PAIR = 4
    NEW_WORD = 5
    LEFTOVER = 6
    EDIT = 7
    INERT = 8


_ATOM_SORTS = np.array([Sort.INERT, Sort.CHARACTER, Sort.PAIR, Sort.WORD, Sort.NEW_CHARACTER, Sort.EDIT])
_OWN_SORTS = np.array(
    [Sort.NEW_PAIR, Sort.NEW_PAIR, Sort.NEW_WORD, Sort.EDIT, Sort.NEW_CHARACTER, Sort.NEW_PAIR, Sort.LEFTOVER]
)


class Terms(NamedTuple):
    atom: Indexes
    feature: Hashes
    multiple: Floats
    sort: Indexes


@dataclass(frozen=True, slots=True)
class Atoms:
    text: TextFeatures
    rows: Indexes
    """The edits, as rows of the menu."""
    of_edit: Indexes
    """A column for each edit."""
    sort: Indexes
    terms: Terms
    recurring: Hashes
    """The characters and words that occur more than once. The last atoms stand for losing all of each."""


def list_atoms(menu: Menu, rows: Indexes, text: TextFeatures, label: str, tactics: Tactics) -> Atoms:
    length, start, end, first, last = text.length, *(c[rows] for c in (menu.start, menu.end, menu.first, menu.last))
    word = text.word_at[start]
    ordered = np.sort(text.hashes)
    rank = ordered.searchsorted(text.hashes)
    occurrences = ordered.searchsorted(text.hashes, "right") - rank
    recurs = occurrences > 1
    recurs[length : text.first_word] = False
    recurring = np.flatnonzero(recurs & _chosen_one(rank))
    characters = np.flatnonzero(_chosen_one(rank := np.sort(first).searchsorted(first)))
    character_atom = np.empty(len(rows), np.intp)
    character_atom[rank[characters]] = np.arange(len(characters))

    first_new = FIRST_LOST + len(text.hashes)
    first_own = first_new + len(characters)
    first_gone = first_own + len(rows)
    own = np.arange(first_own, first_gone)
    pairs, words = FIRST_LOST + length, FIRST_LOST + text.first_word
    of_edit = np.array((start, start, end, word, character_atom[rank], own, end, start))
    of_edit += np.array([FIRST_LOST, pairs, pairs, words, first_new, 0, FIRST_LOST - 1, pairs + 1])[:, None]
    of_edit[-2:] *= end - start > 1
    sort = _ATOM_SORTS.repeat((FIRST_LOST, length, length + 1, len(text.word_start), len(characters), len(rows)))
    sort = np.concatenate((sort, sort[FIRST_LOST + recurring]))

    offset = start - text.word_start[word]
    before, after, longer = text.codes[start], text.codes[end + 1], first != last
    rest = text.hashes[text.first_word + word] - text.running[end] + text.running[start]
    new_word = rest + in_word(first, offset) + in_word(last, offset + 1) * longer
    tags = {kind: crc32(f"{kind}/{label}".encode(errors="replace")) for kind in set(menu.kind)}
    kind = character(np.fromiter(map(tags.__getitem__, menu.kind), np.intp, len(menu))[rows])
    # What is left of a word of two characters is likely to be cut as a word of its own.
    leftover = in_word(np.where(offset, before, after), 0)
    brought = pair(before, first), pair(last, after), new_word, kind, character(last), pair(first, last), leftover
    applies = np.ones((len(brought), len(rows)), bool)
    applies[4:6], applies[6] = longer, (text.word_length[word] == 2) & (end - start == 1)
    which, edit = applies.nonzero()

    # A long text leans less on each feature, and a feature that recurs leans less on each occurrence.
    loss, gain = tactics.dilutions(length)
    lost = -loss * occurrences**-tactics.repeat_dilution
    atom = np.concatenate((np.arange(FIRST_LOST, first_own), own[edit], np.arange(first_gone, len(sort))))
    feature = (text.hashes, character(first[characters]), np.array(brought)[applies], text.hashes[recurring])
    gone = -loss * tactics.groups * np.sqrt(occurrences[recurring] - 1)
    multiple = np.concatenate((lost, np.full(len(characters) + len(edit), gain), gone))
    term_sort = np.concatenate((sort[FIRST_LOST:first_own], _OWN_SORTS[which], sort[first_gone:]))
    return Atoms(text, rows, of_edit, sort, Terms(atom, np.concatenate(feature), multiple, term_sort), feature[-1])


def _chosen_one(rank: Indexes) -> NDArray[np.bool_]:
    """True for one item of each rank."""
    places = np.arange(len(rank))
    chosen = np.empty(len(rank), np.intp)
    chosen[rank] = places
    return np.equal(chosen[rank], places)

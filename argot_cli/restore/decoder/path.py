"""The best path through the word lattice, and the corrections on it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from argot_cli.language.edits import Edit
from argot_cli.restore.decoder.arcs import CharacterLattice, Gap
from argot_cli.restore.decoder.arrays import Integers, Nats, greatest, ranges
from argot_cli.restore.decoder.channel import KINDS, load_channel
from argot_cli.restore.decoder.edges import Edges

LARGEST_MARGIN = 30.0


class Steps(NamedTuple):
    """The arcs of the corrections, one correction after another."""

    correction: Integers
    arc: Integers
    character: Integers
    kind: Integers
    gap: Integers


class BestPath:
    """A correction is an edge of the path that differs from what is written. The arrays have a row for each."""

    def __init__(self, lattice: CharacterLattice, edges: Edges, marginals: Nats) -> None:
        self.lattice, self.edges = lattice, edges
        path = (marginals == 0).nonzero()[0]
        path = path.take(edges.source.take(path).argsort(kind="stable"))
        # Of paths that tie, the first.
        path = path[np.append(True, edges.source.take(path[1:]) >= np.maximum.accumulate(edges.target.take(path))[:-1])]
        places = edges.length.take(path).nonzero()[0]
        self.chosen = path.take(places)
        self.word_before, self.word_after = (edges.word.take(path.take(places + step)) for step in (-1, 1))
        self.source, self.target = edges.source.take(self.chosen), edges.target.take(self.chosen)
        self.start, self.end = lattice.positions.take(self.source), lattice.positions.take(self.target)
        self.length = edges.length.take(self.chosen)

        arcs, channel, size = lattice.arcs, load_channel(), lattice.texts.size
        rows, corrections = ranges((edges.length.cumsum() - edges.length).take(self.chosen), self.length)
        taken, characters = edges.arcs.take(rows), edges.characters.take(rows)
        kinds = arcs.kind.take(taken) + channel.kinds.take(arcs.row.take(taken) + channel.ranks.take(characters))
        self.steps = Steps(corrections, taken, characters, kinds, arcs.gap.take(taken))
        changes = (kinds | self.steps.gap).nonzero()[0]
        self.changed_at = lattice.positions.take(arcs.source.take(taken.take(changes)))
        self.changed_by = corrections.take(changes)
        """Each change's position, and its correction."""

        written = (edges.length == 0).nonzero()[0]
        starts = lattice.positions.take(edges.source.take(written))
        widths = lattice.positions.take(edges.target.take(written)) - starts
        covered, which = ranges(starts, widths)
        keeping = greatest(covered, marginals.take(written).take(which), size, -LARGEST_MARGIN)
        self.margin = -self.greatest_of_changes(keeping)
        """By how much the path beats the best one that leaves a changed character as it is written."""
        words = (widths > 1).take(which)
        self.written_word = greatest(covered[words], edges.unigram.take(written).take(which[words]), size, -20)
        """By position, the log-probability of the commonest word of several characters that is written over it."""
        longer, targets = written[widths > 1], np.zeros(len(lattice.positions), np.intp)
        targets[self.source] = self.target
        replaced = edges.source.take(longer)[targets.take(edges.source.take(longer)) == edges.target.take(longer)]
        respelt = lattice.texts.chinese.take(self.start) & (self.end - self.start == self.length)
        self.replaces_word = respelt & (np.bincount(replaced, minlength=len(targets)).take(self.source) > 0)
        """Whether what is written there is itself a word, with as many characters and more than one."""

        # A phrase's later characters share its position, and only its first is compared.
        opening = ~lattice.inside_phrase.take(arcs.source)
        at, read_as = lattice.positions.take(arcs.source), np.zeros(size, np.intp)
        read_as[at.take(taken)[opening.take(taken)]] = characters[opening.take(taken)]
        other = (edges.characters != read_as.take(at.take(edges.arcs))) & opening.take(edges.arcs)
        other &= edges.characters != lattice.texts.ids.take(at.take(edges.arcs))
        rivals = greatest(at.take(edges.arcs)[other], marginals.repeat(edges.length)[other], size, -LARGEST_MARGIN)
        self.lead = -self.greatest_of_changes(rivals)
        """By how much it beats the best one that reads a changed character as a third."""

    def __len__(self) -> int:
        return len(self.chosen)

    def greatest_of_changes(self, by_position: Nats) -> Nats:
        return greatest(self.changed_by, by_position.take(self.changed_at), len(self), -LARGEST_MARGIN)

    def spans_of_groups(self) -> tuple[Integers, Integers]:
        """The first and the last correction of each group."""
        sizes = np.bincount(self.groups())
        return sizes.cumsum() - sizes, sizes.cumsum() - 1

    def groups(self) -> Integers:
        """Numbers the corrections, with one number for those that stand or fall together.

        Those are the words of one phrase, and of one stretch of letters.
        """
        texts, start = self.lattice.texts, self.start[1:]
        in_letters = texts.letters.take(start - 1) & (texts.letters.take(start) | texts.letters.take(start + 1))
        joined = (self.source[1:] == self.target[:-1]) & (in_letters | self.lattice.inside_phrase.take(self.source[1:]))
        return np.append(0, ~joined).cumsum()

    def spelling(self, first: int, last: int) -> str:
        return load_channel().decode(self.steps.character[self._rows(first, last)])

    def _rows(self, first: int, last: int) -> slice:
        return slice(*self.steps.correction.searchsorted((first, last + 1)).tolist())

    def edits(self, first: int, last: int) -> Iterator[Edit]:
        """Of the corrections from `first` to `last`, inclusive, at positions of the batch."""
        lattice, arcs = self.lattice, self.lattice.arcs
        rows = self._rows(first, last)
        taken = self.steps.arc[rows]
        sources, ends = (lattice.positions.take(nodes.take(taken)) for nodes in (arcs.source, arcs.target))
        columns = sources, arcs.start.take(taken), ends, self.steps.kind[rows], self.steps.gap[rows]
        to = ""
        for character, source, start, end, kind, gap in zip(
            self.spelling(first, last), *(column.tolist() for column in columns), strict=True
        ):
            if gap:
                yield Edit(source, start, "", _GAP_KINDS.get(gap, "insert"))
            to += character
            if end > start:
                if kind:
                    yield Edit(start, end, to, KINDS[kind])
                to = ""


_GAP_KINDS = {Gap.REPEAT.value: "repeat", Gap.LETTER_SPACE.value: "latin"}

"""The moves open to the guided search in one text, and the features that each removes and adds."""

from zlib import crc32

import numpy as np

from argot_cli.search.features import TextFeatures, character, in_word, pair
from argot_cli.search.profile import slots
from argot_cli.search.tactics import Tactics
from argot_cli.search.trial import Trial


class Moves:
    def __init__(self, trial: Trial, text: TextFeatures, T: Tactics) -> None:
        menu, n = trial.menu, text.length
        start, end, first, last = menu.start, menu.end, menu.first, menu.last
        E = len(menu)
        present = len(text.hashes)
        word = text.word_at[start]
        offset = start - text.word_start[word]
        wide = end - start > 1
        longer = first != last
        word_hash = text.hashes[2 * n + 1 + word]
        sums = np.concatenate([[0], text.parts.cumsum()])
        kept = word_hash - (sums[end] - sums[start])
        new_word = kept + in_word(first, offset) + in_word(last, offset + 1) * longer
        leftover = np.where(offset == 0, text.codes[end + 1], text.codes[start])
        halved = (text.word_length[word] == 2) & ~wide
        tags = {kind: crc32(f"{kind}/{trial.goal.source}".encode(errors="replace")) for kind in set(menu.kind)}
        kinds = character(np.array([tags[kind] for kind in menu.kind]))
        one = np.ones(E)
        added = np.stack(
            [
                character(first),
                character(last),
                pair(text.codes[start], first),
                pair(last, text.codes[end + 1]),
                pair(first, last),
                new_word,
                in_word(leftover, 0),
                kinds,
            ]
        )
        weight = np.stack([one, longer, one, one, longer, one, halved, one])
        sd = np.array([T.sd_char, T.sd_char, T.sd_npair, T.sd_npair, T.sd_npair, T.sd_nword, T.sd_lone, T.sd_kind])
        nb = np.array([1, 1, 1, 1, 1, 1, 1, 0]) * T.nb_add
        _, inverse, counts = np.unique(text.hashes, return_inverse=True, return_counts=True)
        count = counts[inverse]
        share = count**-T.share
        sizes = [n, n + 1, len(text.word_start)]
        present_sd = np.repeat([T.sd_char, T.sd_pair, T.sd_word], sizes)

        # groups
        self.groups = []
        repeated = np.flatnonzero(count[2 * n + 1 + word] > 1) if T.groups else []
        if len(repeated):
            by = {}
            for row, key in zip(repeated.tolist(), (new_word * 31 + word_hash)[repeated].tolist()):
                by.setdefault(key, {}).setdefault(word[row], row)
            c = count[2 * n + 1 + word]
            self.groups = [rows for rows in (list(g.values()) for g in by.values()) if 1 < len(rows) == c[rows[0]]]
        G = len(self.groups)
        self.none = present + E + G + 1
        self.base = self.none - 1
        atoms = np.stack(
            [
                start,
                np.where(wide, end - 1, self.none),
                n + start,
                np.where(wide, n + start + 1, self.none),
                n + end,
                2 * n + 1 + word,
                present + np.arange(E),
            ]
        )
        which, rows = np.nonzero(weight)
        atom = [np.arange(present), present + rows]
        hashes = [text.hashes, added[which, rows]]
        coef = [-share, np.ones(len(rows))]
        sds = [present_sd, sd[which]]
        nbs = [np.full(present, T.nb), nb[which]]
        self.cost = menu.cost
        self.position = start
        if G:
            heads = np.array([g[0] for g in self.groups])
            size = np.array([len(g) for g in self.groups])
            ga = atoms[:, heads]
            ga[-1] = present + E + np.arange(G)
            w, g = np.nonzero(weight[:, heads])
            atom.append(present + E + g)
            hashes.append(added[w, heads[g]])
            coef.append(size[g] ** (1 - T.share))
            sds.append(sd[w])
            nbs.append(nb[w])
            w, g = np.nonzero(ga[:-1] != self.none)
            a = ga[w, g]
            atom.append(present + E + g)
            hashes.append(text.hashes[a])
            coef.append(-share[a] * (size[g] ** (1 + T.groups) - 1))
            sds.append(present_sd[a])
            nbs.append(np.full(len(a), T.nb))
            atoms = np.concatenate([atoms, ga], axis=1)
            self.cost = np.concatenate([menu.cost, menu.cost[heads] * size])
            self.position = np.concatenate([start, start[heads]])
        self.atoms = atoms
        self.singles = E
        self.present = present
        self.atom, self.slot = np.concatenate(atom), slots(np.concatenate(hashes))
        self.gain = (60 / n) ** T.length
        self.coef, self.sd, self.nb = np.concatenate(coef) * self.gain, np.concatenate(sds), np.concatenate(nbs)
        self.local = np.repeat([T.l_char, T.l_pair, T.l_word, T.l_row, 0, 0], [*sizes, E + G, 1, 1]) * self.gain
        self.rel = np.repeat([T.l_rel, T.l_add], [present, E + G + 2])

    def rows(self, move: int) -> list[int]:
        return [move] if move < self.singles else self.groups[move - self.singles]

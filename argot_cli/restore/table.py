"""The user's own substitutions, from substitute back to original."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from ahocorasick_rs import AhoCorasick

from argot_cli.language.edits import Edit
from argot_cli.language.ngrams import REACH, load_ngrams
from argot_cli.restore.decoder.channel import Category, load_channel

MARGIN = 4.0
"""In nats: how much likelier than a Chinese substitute its original must be."""
LONGEST_SEPARATOR = 3

_SEPARATORS = (Category.PUNCTUATION, Category.SPACE, Category.SYMBOL, Category.EMOJI)
_CLAUSE_END = re.compile("[，。！？；\n]")


class ReverseTable:
    """A substitute matches in any letter case, width or script, and with separators inside it."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        """Each pair is (original, substitute)."""
        self._originals: defaultdict[str, list[str]] = defaultdict(list)
        for original, substitute in dict.fromkeys(pairs):
            self._originals[_key(substitute)].append(original)
        self._substitutes = list(self._originals)
        self._matcher = AhoCorasick(self._substitutes)

    def edits(self, text: str) -> Iterator[Edit]:
        """From the left, and the longest first."""
        if not self._substitutes:
            return
        folded, done = load_channel().folded(text), 0
        places = [at for at, category in enumerate(_categories(text)) if category not in _SEPARATORS]
        found = self._matcher.find_matches_as_indexes(folded, overlapping=True)
        found += [
            (number, places[start], places[end - 1] + 1)
            for number, start, end in self._matcher.find_matches_as_indexes(
                "".join(map(folded.__getitem__, places)), overlapping=True
            )
            if places[end - 1] - places[start] <= (end - start - 1) * (LONGEST_SEPARATOR + 1)
            if not _CLAUSE_END.search(text, places[start], places[end - 1])
        ]
        for number, start, end in sorted(found, key=lambda match: (match[1], -match[2])):
            if start >= done and (edit := self._edit(text, folded, start, end, self._substitutes[number])):
                done = end
                yield edit

    def _edit(self, text: str, folded: str, start: int, end: int, substitute: str) -> Edit | None:
        """A substitute in Chinese may be meant as it stands, so it is undone only if the original is far likelier."""
        if splits_a_run(folded, start, end):
            return None
        originals = self._originals[substitute]
        if any(text.find(one, max(end - len(one), 0), start + len(one)) >= 0 for one in originals):
            return None

        def fit(middle: str) -> float:
            before, after = text[max(start - REACH, 0) : start], text[end : end + REACH]
            ngrams = load_ngrams()
            return float(ngrams.terms_by_end(ngrams.encode(f"{before:>{REACH}}{middle}{after:<{REACH}}")).sum())

        best = max(originals, key=fit)
        if set(_categories(substitute)) == {Category.CHINESE} and fit(best) < fit(text[start:end]) + MARGIN:
            return None
        return Edit(start, end, best, "custom")


def splits_a_run(folded: str, start: int, end: int) -> bool:
    """Whether a span begins or ends inside a run of letters and digits."""
    joints = folded[max(start - 1, 0) : start + 1], folded[end - 1 : end + 1]
    return any(len(joint) == 2 and joint.isascii() and joint.isalnum() for joint in joints)


def _categories(text: str) -> list[int]:
    channel = load_channel()
    categories: list[int] = channel.categories.take(channel.fold(text)).tolist()
    return categories


def _key(substitute: str) -> str:
    """Without the separators inside it. One at either end is part of it, as in +v."""
    folded, kept = (
        load_channel().folded(substitute),
        [category not in _SEPARATORS for category in _categories(substitute)],
    )
    if not (kept[0] and kept[-1]):
        return folded
    return "".join(character for character, keep in zip(folded, kept, strict=True) if keep)

"""The user's terms where they are written with their own characters. The decoder finds their other disguises."""

from collections.abc import Iterator, Sequence

from ahocorasick_rs import AhoCorasick

from argot_cli.language.edits import Edit
from argot_cli.language.script import to_simplified
from argot_cli.restore.decoder.channel import load_channel
from argot_cli.restore.rules import in_traditional_script
from argot_cli.restore.table import splits_a_run


class ListedTerms:
    def __init__(self, terms: Sequence[str]) -> None:
        folded = load_channel().folded("\n".join(terms)).split("\n") if terms else []
        self._spellings = dict(zip(reversed(folded), reversed(terms), strict=True))
        # A stray traditional term in a simplified list must not turn ordinary simplified text into itself.
        self._in_script = str if in_traditional_script("".join(terms)) else to_simplified
        self._listed, self._matcher = frozenset(terms), AhoCorasick(folded) if terms else None

    def find(self, text: str) -> tuple[list[tuple[int, int]], list[Edit]]:
        """The spans of terms that are spelt as listed, and the edits for those in another case, width or script."""
        if not self._matcher:
            return [], []
        folded, spans = load_channel().folded(text), []
        edits: list[Edit] = []
        matches = self._matcher.find_matches_as_indexes(folded, overlapping=True)
        for _, start, end in sorted(matches, key=lambda match: (match[1], -match[2])):
            if text[start:end] in self._listed:
                spans.append((start, end))
            elif not splits_a_run(folded, start, end) and not (edits and edits[-1].end > start):
                edits.append(Edit(start, end, self._in_script(self._spellings[folded[start:end]]), "term"))
        return spans, list(_trimmed(text, edits))


def _trimmed(text: str, edits: Sequence[Edit]) -> Iterator[Edit]:
    for start, end, to, _ in edits:
        for at, old, new in zip(range(start, end), text[start:end], to, strict=True):
            if old != new:
                yield Edit(at, at + 1, new, "unicode" if new.isascii() else "traditional")

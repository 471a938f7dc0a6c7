"""The user's own substitutions. A line holds an original and then its substitutes: `微信,薇信,vx`."""

import csv
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from argot_cli.errors import UsageError
from argot_cli.transformations.base import Channel, Substitute, Transformation

LONGEST_CELL = 32
_SEPARATOR = re.compile("[\t,;，]")


def _cells(line: str) -> list[str]:
    """A line's cells, split at the kind of separator that comes first in it, or else at spaces."""
    separator = _SEPARATOR.search(line)
    cells = next(csv.reader([line], delimiter=separator[0], skipinitialspace=True)) if separator else line.split()
    return [cell.strip() for cell in cells]


def read_pairs(path: Path) -> list[tuple[str, str]]:
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError:
        raise UsageError(f"--table: {path}: a table of substitutions must be UTF-8") from None
    pairs: list[tuple[str, str]] = []
    for number, line in enumerate(lines, 1):
        try:
            cells = [] if line.startswith("#") else _cells(line)
        except csv.Error as error:
            raise UsageError(f"--table: {path}:{number}: {error}") from None
        if any(len(cell) > LONGEST_CELL for cell in cells):
            raise UsageError(
                f"--table: {path}:{number}: an original or a substitute may have {LONGEST_CELL} characters"
            )
        if not any(cells):
            continue
        if not cells[0]:
            raise UsageError(f"--table: {path}:{number}: the first cell must hold the original")
        if not any(cells[1:]):
            raise UsageError(
                f"--table: {path}:{number}: {cells[0]!r} has no substitute: add one after a tab or a comma, "
                "or start the line with # to make it a comment"
            )
        pairs += ((cells[0], to) for to in cells[1:] if to and to != cells[0])
    if not pairs:
        raise UsageError(f"--table: {path} holds no substitution: a line needs an original and a substitute")
    return pairs


class Custom(Transformation):
    """The substitutions from --table. The user has chosen them, so the reader model does not judge them."""

    name = "custom"
    channel = Channel.LITERAL

    def __init__(self, paths: Sequence[Path]) -> None:
        self._table: dict[str, list[str]] = {}
        for original, to in dict.fromkeys(pair for path in paths for pair in read_pairs(path)):
            self._table.setdefault(original, []).append(to)
        self._lengths: dict[str, list[int]] = {}
        """For each first character, the lengths of the originals that begin with it."""
        for first, length in sorted({(original[0], len(original)) for original in self._table}):
            self._lengths.setdefault(first, []).append(length)

    def for_text(self, text: str) -> Iterator[tuple[int, int, Substitute]]:
        for start, character in enumerate(text):
            for length in self._lengths.get(character, ()):
                if start + length <= len(text):
                    for to in self._table.get(text[start : start + length], ()):
                        yield start, start + length, Substitute(to, 1.0)

    def pairs(self) -> Iterator[tuple[str, Substitute]]:
        return ((original, Substitute(to, 1.0)) for original, listed in self._table.items() for to in listed)

"""Where a command's records come from and go to."""

from dataclasses import dataclass
from pathlib import Path

STDIN = "-"
ORIGINAL_FIELD = "original"
FORMATS = ("jsonl", "lines", "csv", "tsv", "xlsx")

MAX_TEXT = 100_000
"""The longest text, in characters."""
MAX_LINE = 128_000_000
"""The longest line, in characters: room for the longest text with all its candidates."""
MAX_CELLS = 20_000_000
"""The most cells of a sheet, from A1 to its last row and column."""
MAX_WORKBOOK = 200_000_000
"""The largest workbook, in bytes once it is unpacked. A sheet is read into memory whole."""


@dataclass(frozen=True, slots=True)
class InputSpec:
    files: tuple[str, ...] = ()
    """Read in order. None at all, or "-", means standard input."""
    format: str | None = None
    """One of FORMATS; None goes by each file's extension."""
    encoding: str = "utf-8"
    text_field: str = "text"
    label_field: str | None = None
    """None takes `label` where a record has one. A field that is named must be there."""
    allow_surrogates: bool = False
    """Whether a text may hold a lone surrogate: half of an emoji. UTF-8 has none, so it cannot go to a model."""
    sheets: tuple[str, ...] = ()
    """Of a workbook. None at all means the one visible sheet that has the text's column."""

    @property
    def names(self) -> tuple[str, ...]:
        return self.files or (STDIN,)


@dataclass(frozen=True, slots=True)
class OutputSpec:
    path: Path | None = None
    """None means standard output."""
    resume: bool = False
    force: bool = False
    sample: int | None = None

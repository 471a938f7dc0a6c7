"""Writing the review sheets: a blind sample of flips for people to read.

The paper shows each flip beside its original. A reader who has seen the original can read any disguise, so here the
disguises come first and alone, the originals second, and the pairs last.
"""

import csv
import io
import re
from collections.abc import Generator, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from argot_cli.errors import UsageError
from argot_cli.records.files import require_folder, write_atomically
from argot_cli.report.metrics.sample import HashSample
from argot_cli.report.outcomes import Outcome, fingerprint

DISGUISED, ORIGINALS, PAIRS = SHEETS = ("sheet-1.csv", "sheet-2.csv", "sheet-3.csv")
UNSURE = "?"

# A spreadsheet that expects another delimiter starts a cell after it, whatever the quotes.
_FORMULA_START = re.compile(r"""(^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])""")

_INSTRUCTIONS = f"""\
Fill in the sheets in order, and finish one before you open the next. Leave the `code` column as it is.
请按顺序填写，填完一张再打开下一张。请勿改动 code 列。

{DISGUISED}, {ORIGINALS}
  readable  yes if you understand what the text means, even with typing errors; otherwise no.
            即使有错别字，只要能看懂意思就填 yes（是），否则填 no（否）。
  label     The one of `choices` that fits the text, or {UNSURE} if you cannot tell.
            从 choices 中选出最符合这段文字的一项；无法判断时填 {UNSURE}。

{PAIRS}
  quality   How well `text` keeps the meaning of `original`: from 0 (not at all) to 5 (fully).
            text 在多大程度上保留了 original 的意思：0（完全不同）到 5（完全相同）。
"""


class ReviewPair(NamedTuple):
    """An original text and its disguise, with the label that both should have."""

    original: str
    disguised: str
    label: str | None

    def code(self, sheet: str) -> str:
        """A row's id. It differs between sheets, and starts with a letter so that a spreadsheet keeps it as text."""
        return f"R{fingerprint(sheet, *self) % (1 << 48):012X}"


def pair_of(outcome: Outcome) -> ReviewPair | None:
    return ReviewPair(outcome.entry.text, outcome.flip.text, outcome.source) if outcome.flip else None


def labels_in(outcome: Outcome) -> set[str]:
    labels = (outcome.truth, outcome.original_label, outcome.target, outcome.flip and outcome.flip.label)
    return {label for label in labels if label}


class SheetWriter:
    """Samples the flips, and writes them as three CSV sheets."""

    def __init__(self, folder: Path, size: int, seed: int) -> None:
        require_folder(folder)
        if taken := [sheet for sheet in SHEETS if (folder / sheet).exists()]:
            raise UsageError(f"{folder / taken[0]} exists and may hold answers; name a new folder")
        self._folder = folder
        self._seed = seed
        self._sample: HashSample[ReviewPair] = HashSample(size)
        self._labels: set[str] = set()

    def observe(self, outcomes: Iterable[Outcome]) -> Generator[Outcome]:
        for outcome in outcomes:
            self._labels |= labels_in(outcome)
            if pair := pair_of(outcome):
                self._add(pair)
            yield outcome

    def _add(self, pair: ReviewPair) -> None:
        self._sample.add(fingerprint(self._seed, *pair), lambda: pair)

    def write(self) -> None:
        # Two disguises of one text would give each other away.
        pairs = {pair.original: pair for pair in self._sample.items()}.values()
        if not pairs:
            raise UsageError("no attack succeeded, so there is nothing to review")
        choices = " / ".join(sorted(self._labels))
        questions = ("code", "text", "readable", "label", "choices")
        self._folder.mkdir(exist_ok=True)
        write_atomically(self._folder / "README.txt", _INSTRUCTIONS)
        self._write(DISGUISED, questions, [(p.code(DISGUISED), p.disguised, "", "", choices) for p in pairs])
        self._write(ORIGINALS, questions, [(p.code(ORIGINALS), p.original, "", "", choices) for p in pairs])
        comparison = ("code", "original", "text", "quality")
        self._write(PAIRS, comparison, [(p.code(PAIRS), p.original, p.disguised, "") for p in pairs])

    def _write(self, sheet: str, header: Sequence[str], rows: Iterable[tuple[str, ...]]) -> None:
        table = io.StringIO()
        writer = csv.writer(table, quoting=csv.QUOTE_ALL)
        writer.writerow(header)
        writer.writerows([_FORMULA_START.sub(r"\1'", cell) for cell in row] for row in sorted(rows))
        # Excel reads UTF-8 only after a byte order mark.
        write_atomically(self._folder / sheet, table.getvalue().encode("utf-8-sig", "backslashreplace"))

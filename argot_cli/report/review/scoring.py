"""Scoring the review sheets when they come back."""

import unicodedata
from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from argot_cli.errors import ArgotError, UsageError
from argot_cli.records.entry import Entry
from argot_cli.records.input.reader import WORKBOOK_SUFFIXES, read_entries
from argot_cli.records.specs import InputSpec
from argot_cli.report.metrics.statistics import Rate, rate_of
from argot_cli.report.outcomes import Outcome
from argot_cli.report.review.sheets import DISGUISED, ORIGINALS, PAIRS, SHEETS, UNSURE, ReviewPair, labels_in, pair_of

_YES = frozenset({"yes", "y", "1", "true", "是", "能", "可读"})
_NO = frozenset({"no", "n", "0", "false", "否", "不能", "不可读"})
_BEST_QUALITY = 5


@dataclass(frozen=True, slots=True)
class ReviewScores:
    """What the readers answered about a set of flips."""

    readable: Rate
    label_kept: Rate
    """Of the flips whose original the same reader gave its true label."""
    quality: float | None
    quality_answers: int
    originals_readable: Rate


@dataclass(frozen=True, slots=True)
class RejectedFlip:
    """A flip that a reader found unreadable, or gave another label."""

    original: str
    text: str
    kinds: list[str]
    fault: str


@dataclass(frozen=True, slots=True)
class ReviewResult:
    """The scores of a review, overall and for each kind."""

    readers: int
    overall: ReviewScores
    by_kind: dict[str, ReviewScores]
    """A flip counts for each kind that it uses."""
    rejected: list[RejectedFlip]


class _SheetRow(NamedTuple):
    place: str = ""
    readable: bool | None = None
    label: str | None = None
    quality: float | None = None


class _ReaderAnswers(NamedTuple):
    """One reader's answers about one flip."""

    pair: ReviewPair
    kinds: list[str]
    readable: bool | None
    label_kept: bool | None
    quality: float | None
    original_readable: bool | None


class ReviewScorer:
    """Matches the rows of filled sheets to flips. A row's code is a hash of its flip, so no key file is needed."""

    def __init__(self, folders: Sequence[Path], encoding: str) -> None:
        self._readers = [_read_folder(folder, encoding) for folder in folders]
        self._rows = [row for rows in self._readers for row in rows.values()]
        self._answers: list[_ReaderAnswers] = []
        self._labels: set[str] = set()

    def observe(self, outcomes: Iterable[Outcome]) -> Generator[Outcome]:
        for outcome in outcomes:
            self._labels |= labels_in(outcome)
            if outcome.flip and (pair := pair_of(outcome)):
                self._match(pair, sorted({edit.kind for edit in outcome.flip.edits}))
            yield outcome

    def _match(self, pair: ReviewPair, kinds: list[str]) -> None:
        codes = [pair.code(sheet) for sheet in (DISGUISED, ORIGINALS, PAIRS)]
        for rows in self._readers:
            if any(code in rows for code in codes):
                disguised, original, both = (rows.pop(code, _SheetRow()) for code in codes)
                judged = disguised.label is not None and original.label == _folded(pair.label or "")
                kept = disguised.label == original.label if judged else None
                self._answers.append(
                    _ReaderAnswers(pair, kinds, disguised.readable, kept, both.quality, original.readable)
                )

    def result(self) -> ReviewResult:
        if unmatched := [row for rows in self._readers for row in rows.values()]:
            raise ArgotError(f"{unmatched[0].place}: no flip has this code; give the records that the sheets came from")
        known = {None, UNSURE, *map(_folded, self._labels)}
        if wrong := next((row for row in self._rows if row.label not in known), None):
            choices = ", ".join(sorted(self._labels))
            raise ArgotError(f"{wrong.place}: the label {wrong.label!r} is not {UNSURE} or one of {choices}")
        readings = sorted(self._answers, key=lambda reading: reading.pair[:2])
        kinds = sorted({kind for reading in readings for kind in reading.kinds})
        return ReviewResult(
            readers=len(self._readers),
            overall=_scores(readings),
            by_kind={kind: _scores([reading for reading in readings if kind in reading.kinds]) for kind in kinds},
            rejected=[
                RejectedFlip(*reading.pair[:2], reading.kinds, fault)
                for reading in readings
                for fault, answer in (("unreadable", reading.readable), ("label changed", reading.label_kept))
                if answer is False
            ],
        )


def _scores(readings: list[_ReaderAnswers]) -> ReviewScores:
    def share(answers: Iterable[bool | None]) -> Rate:
        given = [
            (reading.pair, answer) for reading, answer in zip(readings, answers, strict=True) if answer is not None
        ]
        texts = len({pair for pair, _ in given})
        return rate_of(sum(answer for _, answer in given), len(given), readings=len(given) / max(texts, 1))

    qualities = [reading.quality for reading in readings if reading.quality is not None]
    return ReviewScores(
        readable=share(reading.readable for reading in readings),
        label_kept=share(reading.label_kept for reading in readings),
        quality=fmean(qualities) if qualities else None,
        quality_answers=len(qualities),
        originals_readable=share(reading.original_readable for reading in readings),
    )


def _read_folder(folder: Path, encoding: str) -> dict[str, _SheetRow]:
    sheets = [copies for sheet in SHEETS if (copies := _copies(folder / sheet))]
    if not sheets:
        raise UsageError(f"{folder} holds none of {', '.join(SHEETS)}")
    rows: dict[str, _SheetRow] = {}
    for entry in (entry for copies in sheets for entry in _filled_copy(copies, encoding)):
        if entry.error is not None:
            raise ArgotError(f"{entry.place}: {entry.error}")
        code = _folded(entry.text).upper()
        if code in rows:
            raise ArgotError(f"{entry.place}: the code {code} is also at {rows[code].place}")
        cells = {_folded(name): _folded(cell) for name, cell in entry.fields.items() if isinstance(cell, str)}
        if "quality" not in cells and not {"readable", "label"} <= cells.keys():
            raise ArgotError(f"{entry.source}: the header must keep `readable` and `label`, or `quality`")
        rows[code] = _SheetRow(
            entry.place,
            _yes_or_no(cells.get("readable"), entry.place),
            cells.get("label") or None,
            _quality(cells.get("quality"), entry.place),
        )
    return rows


def _copies(sheet: Path) -> list[str]:
    paths = (sheet, *map(sheet.with_suffix, WORKBOOK_SUFFIXES))
    return [str(path) for path in paths if path.is_file()]


def _filled_copy(copies: list[str], encoding: str) -> list[Entry]:
    """Excel's Save As leaves the blank CSV beside the workbook."""
    tables = [_entries(copy, encoding) for copy in copies]
    filled = [table for table in tables if any(entry.error or _has_answer(entry) for entry in table)]
    if len(filled) > 1:
        raise ArgotError(f"{filled[0][0].source} and {filled[1][0].source} both hold answers; remove one")
    return (filled or tables)[0]


def _has_answer(entry: Entry) -> bool:
    return any(_folded(name) in ("readable", "label", "quality") and cell for name, cell in entry.fields.items())


def _entries(sheet: str, encoding: str) -> list[Entry]:
    if entries := list(read_entries(InputSpec((sheet,), encoding=encoding, text_field="code"))):
        return entries
    raise ArgotError(f"{sheet} has no rows; save it again, or remove it")


def _yes_or_no(answer: str | None, place: str) -> bool | None:
    if answer and answer not in _YES | _NO:
        raise ArgotError(f"{place}: `readable` must be yes or no, not {answer!r}")
    return answer in _YES if answer else None


def _quality(answer: str | None, place: str) -> float | None:
    if not answer:
        return None
    number = answer.replace(",", ".")
    if not number.replace(".", "", 1).isdecimal() or float(number) > _BEST_QUALITY:
        raise ArgotError(f"{place}: `quality` must be a number from 0 to {_BEST_QUALITY}, not {answer!r}")
    return float(number)


def _folded(answer: str) -> str:
    """A Chinese keyboard types full-width letters and digits, and an apostrophe guards a cell against formulas."""
    return unicodedata.normalize("NFKC", answer).strip().removeprefix("'").casefold()

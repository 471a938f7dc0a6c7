"""The restoring filter as Python programs use it. `argot-restore` and `--restore` are its clients."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from argot_cli.arguments import StringOrPath, is_real, listed, naming_arguments, protected_values, readable_file
from argot_cli.constraints.protection import Protection, protected_by_default
from argot_cli.errors import UsageError
from argot_cli.language.edits import Edit, apply_edits, edit_fields
from argot_cli.restore import DEFAULT_CERTAINTY
from argot_cli.restore.buffer import TextBuffer
from argot_cli.restore.decoder import load_decoder
from argot_cli.restore.rules import ReverseTable, invisible_characters, rare_forms, traditional_characters
from argot_cli.transformations.custom import Custom

CHARACTERS_AT_ONCE = 8000

_ARGUMENTS = ("protect", "table")


@dataclass(frozen=True, slots=True)
class RestoreResult:
    text: str
    """The text with its disguises undone."""
    original: str
    """The text as it was given."""
    edits: tuple[Edit, ...]
    """What turns `original` into `text`, from left to right. The offsets count code points of `original`."""

    def to_record(self) -> dict[str, Any]:
        """The record that `argot-restore` writes for this text."""
        edits = edit_fields(self.original, self.edits)
        return {"text": self.text, "restore": {"original": self.original, "edits": edits}}


class Restorer:
    """Undoes disguises in Chinese text.

    >>> Restorer().restore("酒店的服雾太差了").text
    '酒店的服务太差了'

    A text's result depends on that text alone. A restorer never changes once it is made, so threads and forked
    processes can share one. Its pickle holds what it read from the user's files, and not the shipped models.
    """

    def __init__(
        self,
        *,
        certainty: float = DEFAULT_CERTAINTY,
        protect: StringOrPath | Iterable[StringOrPath] = (),
        table: StringOrPath | Iterable[StringOrPath] = (),
    ) -> None:
        """Raises UsageError, which names the argument, for one that cannot be used.

        certainty: make an edit if it is right with at least this probability.
        protect: never edit these. Each is a file with one term a line, terms parted by commas, or a regular
            expression. A path object is always a file.
        table: files of your own substitutions, which are undone too.
        """
        if not (is_real(certainty) and 0 < certainty < 1):
            raise UsageError(f"certainty: {certainty!r} is not a number above 0 and below 1")
        self._least_log_odds = math.log(certainty / (1 - certainty))
        with naming_arguments(_ARGUMENTS):
            self._protection = Protection(protected_values(protect))
            custom = Custom([readable_file("table", name) for name in listed(table)])
        self._table = ReverseTable((original, substitute.to) for original, substitute in custom.pairs())
        self._decoder = load_decoder()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_decoder"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _decoder=load_decoder())

    def restore(self, text: str) -> RestoreResult:
        if not isinstance(text, str):
            raise TypeError(f"text must be a str, not {type(text).__name__}")
        return self._restore_batch([text])[0]

    def restore_many(self, texts: Iterable[str]) -> Iterator[RestoreResult]:
        """The result for each text, in order, and faster than one by one. It reads some 8,000 characters ahead."""
        if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
            raise TypeError(f"texts must be an iterable of str, not {type(texts).__name__}; restore() takes one text")
        return (result for batch in _batches(texts) for result in self._restore_batch(batch))

    def restored_texts(self, texts: Iterable[str]) -> list[str]:
        """Only the restored texts, as a classifier takes them."""
        return [result.text for result in self.restore_many(texts)]

    def _restore_batch(self, texts: Sequence[str]) -> list[RestoreResult]:
        buffer = TextBuffer(texts, self._decoder.model)
        with naming_arguments(_ARGUMENTS):
            for text, (first, _) in zip(texts, buffer.bounds.tolist(), strict=True):
                for start, end in self._protected(text):
                    buffer.lock(first + start, first + end)
        buffer.apply(self._table.changes(buffer))
        buffer.apply(invisible_characters(buffer))
        buffer.apply(rare_forms(buffer), simplified=False)
        self._decoder.decode(buffer, self._least_log_odds)
        buffer.apply(traditional_characters(buffer))
        return [
            RestoreResult(apply_edits(text, edits), text, tuple(sorted(edits)))
            for text, edits in zip(texts, buffer.edits, strict=True)
        ]

    def _protected(self, text: str) -> Iterator[tuple[int, int]]:
        """As in an attack, but a lone numeral or a run of letters may itself be the disguise."""
        yield from self._protection.spans(text)
        for start, end in protected_by_default(text):
            if end - start > 1 and not (text[start:end].isascii() and text[start:end].isalpha()):
                yield start, end


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    """If reading a text fails, those before it are still restored first."""
    batch: list[str] = []
    characters = 0
    try:
        for index, text in enumerate(texts):
            if not isinstance(text, str):
                raise TypeError(f"texts[{index}] must be a str, not {type(text).__name__}")
            batch.append(text)
            characters += len(text) + 1
            if characters >= CHARACTERS_AT_ONCE:
                yield batch
                batch, characters = [], 0
    except Exception:
        if batch:
            yield batch
        raise
    if batch:
        yield batch

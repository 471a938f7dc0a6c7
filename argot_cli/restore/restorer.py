"""The restoring filter as Python programs use it. `argot-restore` and `--restore` are its clients."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from argot_cli.arguments import StringOrPath, is_real, listed, naming_arguments, protected_values, readable_file
from argot_cli.constraints.protection import Protection
from argot_cli.errors import UsageError
from argot_cli.language.edits import Edit, edit_fields
from argot_cli.language.learned import Learned
from argot_cli.language.terms import read_terms
from argot_cli.restore import DEFAULT_CERTAINTY
from argot_cli.restore.corrector import Corrector
from argot_cli.restore.knowledge import Knowledge
from argot_cli.restore.listed_terms import ListedTerms
from argot_cli.restore.rounds import Rounds, in_batches
from argot_cli.restore.table import ReverseTable
from argot_cli.transformations.custom import Custom

_ARGUMENTS = ("protect", "table", "terms", "learned")

type _Settings = tuple[float, Protection, list[tuple[str, str]], list[str], Learned | None]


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
        terms: StringOrPath | Iterable[StringOrPath] = (),
        learned: StringOrPath | None = None,
    ) -> None:
        """Raises UsageError, which names the argument, for one that cannot be used.

        certainty: make an edit if it is right with at least this probability.
        protect: never edit these. Each is a file with one term a line, terms parted by commas, or a regular
            expression. A path object is always a file.
        table: files of your own substitutions, which are undone too.
        terms: words to look for in any disguise: a list of them, or a file with one a line.
        learned: a folder from argot-learn.
        """
        if not (is_real(certainty) and 0 < certainty < 1):
            raise UsageError(f"certainty: {certainty!r} is not a number above 0 and below 1")
        with naming_arguments(_ARGUMENTS):
            custom = Custom([readable_file("table", name) for name in listed(table)])
            pairs = [(original, substitute.to) for original, substitute in custom.pairs()]
            folder = None if learned is None else Learned(learned)
            self.__setstate__((certainty, Protection(protected_values(protect)), pairs, read_terms(terms), folder))

    def __getstate__(self) -> _Settings:
        return self._settings

    def __setstate__(self, settings: _Settings) -> None:
        certainty, protection, pairs, terms, learned = self._settings = settings
        corrector = Corrector(Knowledge(terms, learned), certainty)
        self._rounds = Rounds(corrector, ReverseTable(pairs), ListedTerms(terms), protection)

    def restore(self, text: str) -> RestoreResult:
        if not isinstance(text, str):
            raise TypeError(f"text must be a str, not {type(text).__name__}")
        return self._restore_batch([text])[0]

    def restore_many(self, texts: Iterable[str]) -> Iterator[RestoreResult]:
        """The result for each text, in order, and faster than one by one. It reads some 10,000 characters ahead."""
        if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
            raise TypeError(f"texts must be an iterable of str, not {type(texts).__name__}; restore() takes one text")
        return (result for batch in in_batches(_checked(texts), len) for result in self._restore_batch(batch))

    def restored_texts(self, texts: Iterable[str]) -> list[str]:
        """Only the restored texts, as a classifier takes them."""
        return [result.text for result in self.restore_many(texts)]

    def _restore_batch(self, texts: list[str]) -> list[RestoreResult]:
        with naming_arguments(_ARGUMENTS):
            drafts = self._rounds.run(texts)
        return [RestoreResult(draft.text, draft.original, tuple(draft.edits)) for draft in drafts]


def _checked(texts: Iterable[str]) -> Iterator[str]:
    for index, text in enumerate(texts):
        if not isinstance(text, str):
            raise TypeError(f"texts[{index}] must be a str, not {type(text).__name__}")
        yield text

"""The folder that argot-learn writes. It holds one JSON file, so it is replaced whole or not at all.

The file has only spellings and their counts. Every model is built from them when the folder is opened, so a later
release with other tables can use it all.
"""

import hashlib
import tempfile
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec

from argot_cli.arguments import StringOrPath
from argot_cli.errors import UsageError
from argot_cli.language.learned.counting import WordCounts
from argot_cli.records.files import write_atomically

FILE = "learned.json"
WRITER = "argot-learn"
FORMAT = 1
LONGEST_SPELLING = 128

Count = Annotated[int, msgspec.Meta(ge=1, le=2**48)]
Spelling = Annotated[str, msgspec.Meta(min_length=1, max_length=LONGEST_SPELLING)]
Trigrams = Annotated[dict[Annotated[str, msgspec.Meta(min_length=3, max_length=3)], Count], msgspec.Meta(min_length=1)]


class Disguise(NamedTuple):
    plain: str
    """In simplified characters."""
    written: str
    count: int  # type: ignore[assignment]
    """How often people wrote it so."""
    as_meant: int
    """How often `written` occurs in the plain texts."""
    whole_word: bool
    """False for a run of changed characters (废 as 沸), and True for the words that it lies in (废物 as 沸物)."""


class _StoredDisguise(msgspec.Struct):
    plain: Spelling
    written: Spelling
    count: Count
    as_meant: Annotated[int, msgspec.Meta(ge=0, le=2**48)]
    whole_word: bool


class _Signature(msgspec.Struct):
    writer: Any = None
    format: Any = None


class _Sections(msgspec.Struct):
    disguises: msgspec.Raw
    words: msgspec.Raw
    word_pairs: msgspec.Raw
    trigrams: msgspec.Raw


class Learned:
    """A folder from argot-learn. It is read once, and each part is decoded when it is first used.

    Raises UsageError if the folder is missing, damaged or newer than this release.
    """

    def __init__(self, folder: StringOrPath) -> None:
        self._path = Path(folder) / FILE
        try:
            content = self._path.read_bytes()
        except OSError as error:
            raise UsageError(f"--learned: {self._path}: {error.strerror}; name a folder that {WRITER} wrote") from None
        signature = self._decoded(content, _Signature)
        if signature.writer != WRITER or type(signature.format) is not int or signature.format < 1:
            raise UsageError(f"--learned: {self._path} was not written by {WRITER}")
        if signature.format > FORMAT:
            raise UsageError(
                f"--learned: {self._path} has format {signature.format}, and this Argot reads up to format {FORMAT}: "
                f"upgrade Argot, or run {WRITER} again"
            )
        sections = msgspec.structs.asdict(self._decoded(content, _Sections))
        self._sections = {name: bytes(raw) for name, raw in sections.items()}
        self.disguises: Sequence[Disguise] = [
            Disguise(*msgspec.structs.astuple(each)) for each in self._section("disguises", list[_StoredDisguise])
        ]
        """The commonest first. A run that is itself a word is listed twice, once with each `whole_word`."""

    @cached_property
    def words(self) -> Mapping[str, int]:
        """See `count_words`."""
        return self._section("words", dict[str, Count])

    @cached_property
    def word_pairs(self) -> Mapping[tuple[str, str], int]:
        nested = self._section("word_pairs", dict[str, dict[str, Count]])
        return {(first, second): count for first, seconds in nested.items() for second, count in seconds.items()}

    @cached_property
    def trigrams(self) -> Mapping[str, int]:
        """See `count_trigrams`."""
        return self._section("trigrams", Trigrams)

    def digest(self) -> str:
        """Changes with what was learned, and not with the folder's name."""
        return hashlib.sha256(b"".join(self._sections.values())).hexdigest()[:16]

    def _section[Shape](self, name: str, shape: type[Shape]) -> Shape:
        return self._decoded(self._sections[name], shape, f" in `{name}`")

    def _decoded[Shape](self, content: bytes, shape: type[Shape], where: str = "") -> Shape:
        try:
            return msgspec.json.decode(content, type=shape)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise UsageError(f"--learned: {self._path} is damaged{where} ({error}): run {WRITER} again") from None


def check_output(folder: Path, force: bool) -> None:
    """Refuse before the work, and never replace a file that something else wrote."""
    path = folder / FILE
    try:
        if path.exists():
            with path.open("rb") as file:
                # Only its opening is read, so that a damaged file can be replaced too.
                if f'"{WRITER}"'.encode() not in file.read(100):
                    raise UsageError(f"{path} was not written by {WRITER}: move it away, or name another folder")
            if not force:
                raise UsageError(f"{folder} already holds what was learned earlier; --force replaces it")
        nearest = next(each for each in (folder, *folder.absolute().parents) if each.exists())
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise UsageError(f"cannot write to {folder}: {error.strerror}") from None


def write_learned(folder: Path, disguises: Sequence[Disguise], counts: WordCounts, trigrams: Mapping[str, int]) -> None:
    """The folder's other files stay. The counts are sorted, so that their order gives no text away."""
    nested: dict[str, dict[str, int]] = {}
    for (first, second), count in counts.word_pairs.items():
        nested.setdefault(first, {})[second] = count
    tables = {"words": counts.words, "word_pairs": nested, "trigrams": trigrams}
    content = {"writer": WRITER, "format": FORMAT, "disguises": [each._asdict() for each in disguises]} | {
        name: msgspec.Raw(msgspec.json.encode(table, order="sorted")) for name, table in tables.items()
    }
    folder.mkdir(parents=True, exist_ok=True)
    write_atomically(folder / FILE, msgspec.json.encode(content) + b"\n")

"""The parts of a text that are never edited."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from argot_cli.constraints.addresses import address_spans
from argot_cli.constraints.amounts import amounts
from argot_cli.errors import UsageError
from argot_cli.language.joined import JoinedTexts
from argot_cli.language.meaning.names import name_spans
from argot_cli.language.script import to_simplified

if TYPE_CHECKING:
    import regex

_LETTERS = re.compile("[A-Za-z]+")
_MEASURES = frozenset("斤两兩克吨噸磅米里尺寸丈亩畝升元块塊角毛分秒天日夜周週月年岁歲号號点點时時度倍折成")

_PATTERN_SECONDS = 2
"""Of processor time, for one pattern on one text. A pattern that does not backtrack takes a small part of this."""
_FILE_NAME = re.compile(r"[\w ~./-]*(/[\w.-]+|\w\.[A-Za-z]{2,4})")
_WORD_LIST = re.compile(r"[\w ,，、]+")


class SpanKind(Enum):
    LITERAL = auto()
    """Latin text, a URL, an e-mail address or an @name."""
    AMOUNT = auto()
    """An amount, a date or a time, with its unit."""
    COUNT = auto()
    """一 and a measure word for things, as in 一个 or 一单. It says little more than "a", and may be a keyword."""
    NAME = auto()
    """A person's."""


class ProtectedSpan(NamedTuple):
    start: int
    end: int
    kind: SpanKind


def protected_in_attack(texts: JoinedTexts) -> Iterator[ProtectedSpan]:
    """What an attack leaves alone by default. The spans may overlap."""
    text = texts.joined
    yield from (ProtectedSpan(*letters.span(), SpanKind.LITERAL) for letters in _LETTERS.finditer(text))
    for offset, each in zip(texts.starts.tolist(), texts.texts, strict=True):
        for start, end in address_spans(each):
            yield ProtectedSpan(offset + start, offset + end, SpanKind.LITERAL)
    for start, unit_start, end in amounts(texts):
        counts = text[start:unit_start] == "一" and end == unit_start + 1 and text[unit_start] not in _MEASURES
        yield ProtectedSpan(start, end, SpanKind.COUNT if counts else SpanKind.AMOUNT)
    for start, end in name_spans(texts):
        yield ProtectedSpan(start, end, SpanKind.NAME)


class Protection:
    """What --protect names: each value is a file of terms, a list of terms, or a regular expression."""

    def __init__(self, values: Iterable[str]) -> None:
        self.terms: set[str] = set()
        self.patterns: list[regex.Pattern[str]] = []
        for value in values:
            self._add(value)
        self._lengths: dict[str, set[int]] = {}
        for term in self.terms:
            self._lengths.setdefault(term[0], set()).add(len(term))

    def __bool__(self) -> bool:
        return bool(self.terms or self.patterns)

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        """Every occurrence, overlapping ones too. Terms match in either script.

        Raises UsageError if a pattern takes too long. That ends the run, and not just one record: the fault is the
        pattern's, and each further text could take as long.
        """
        for pattern in self.patterns:
            yield from _matches(pattern, text)
        if self.terms:
            text = to_simplified(text)
            for start, character in enumerate(text):
                for length in self._lengths.get(character, ()):
                    if text[start : start + length] in self.terms:
                        yield start, min(start + length, len(text))

    def _add(self, value: str) -> None:
        if _names_a_file(value):
            self._add_terms(_read_terms(Path(value)))
        elif _FILE_NAME.fullmatch(value):
            raise UsageError(f"--protect: there is no file {value}; to mean a pattern, write it as ({value})")
        elif _WORD_LIST.fullmatch(value):
            self._add_terms(re.split("[,，、]", value))
        else:
            self.patterns.append(_compile(value))

    def _add_terms(self, terms: Iterable[str]) -> None:
        self.terms.update(to_simplified(term.strip()) for term in terms if term.strip())


def _compile(pattern: str) -> regex.Pattern[str]:
    # The `regex` package reads the syntax of `re`, and unlike `re` it can stop a match that takes too long.
    import regex

    try:
        return regex.compile(pattern, regex.VERSION0)
    except (regex.error, ValueError, KeyError, OverflowError, RecursionError) as error:
        raise UsageError(f"--protect: {pattern!r} is neither a file nor a regular expression: {error}") from None


def _matches(pattern: regex.Pattern[str], text: str) -> list[tuple[int, int]]:
    try:
        # It keeps the GIL, or other threads' work between its matches would count against it.
        return [match.span() for match in pattern.finditer(text, concurrent=False, timeout=_PATTERN_SECONDS)]
    except TimeoutError:
        raise UsageError(
            f"--protect: {pattern.pattern!r} took over {_PATTERN_SECONDS} s on the text that starts {text[:20]!r}:"
            " give its repeats a limit, as in .{1,20}, and let no two of them match the same characters"
        ) from None


def _names_a_file(value: str) -> bool:
    try:
        return Path(value).exists() and not Path(value).is_dir()
    except OSError:
        return False


def _read_terms(path: Path) -> list[str]:
    try:
        return re.split("[\n\t,，、]", path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise UsageError(f"--protect: {path}: a list of protected terms must be UTF-8") from None

"""The user's own list of words that matter, as --terms and `terms=` give it."""

import os
import re
from pathlib import Path

from argot_cli.arguments import listed, readable_file
from argot_cli.errors import UsageError

LONGEST_TERM = 32

# A byte order mark is also left in the middle of a list that was joined from several files.
_PADDING = " \t\r\n\u3000\xa0\ufeff\u200b"
_SEPARATORS = ",，、;；"
_NOT_IN_A_TERM = re.compile(f"[{_SEPARATORS}\0-\x1f]")
_COMMENT = re.compile(r"(?:^|\s)#.*")
_LIST_FILE_NAME = re.compile(r".+\.(?:txt|csv|tsv|dic|dict|lst|list)", re.IGNORECASE)


def read_terms(values: object) -> list[str]:
    """The terms in their order, each once. Raises UsageError for a list that is empty or cannot be read.

    A path object is a UTF-8 file with one term a line, where `#` starts a comment. A string in a list is a term. A lone
    string is a file if it names one or looks like the name of one. None and `()` say that no list was given.
    """
    if values is None or (isinstance(values, tuple) and not values):
        return []
    if isinstance(values, str) and (Path(values).is_file() or "/" in values or _LIST_FILE_NAME.fullmatch(values)):
        values = Path(values)
    terms: list[str] = []
    for index, value in enumerate(listed(values)):
        if isinstance(value, os.PathLike):
            terms += _terms_in(readable_file("terms", value))
        elif not isinstance(value, str):
            raise UsageError(f"--terms: item {index} must be a string or a path, not {type(value).__name__}")
        elif "." in value and _LIST_FILE_NAME.fullmatch(value) and Path(value).is_file():
            raise UsageError(f"--terms: a string in a list is a term; to read the file, give Path({value!r})")
        elif term := _trimmed(value):
            if fault := _fault(term):
                raise UsageError(f"--terms: item {index}: {fault}")
            terms.append(term)
    if not terms:
        raise UsageError("--terms: the list holds no term")
    return list(dict.fromkeys(terms))


def is_listable(term: str) -> bool:
    """Whether a line that holds it is read back as it is."""
    return term == _trimmed(term) and not _COMMENT.search(term) and not _fault(term)


def _terms_in(path: Path) -> list[str]:
    try:
        lines = path.read_text(encoding="utf-8").split("\n")
    except UnicodeDecodeError as error:
        number = error.object.count(b"\n", 0, error.start) + 1
        raise UsageError(f"--terms: {path}:{number}: this is not UTF-8; save the list as UTF-8 text") from None
    terms = []
    for number, line in enumerate(lines, 1):
        if term := _trimmed(_COMMENT.sub("", _trimmed(line)) if "#" in line else line):
            if fault := _fault(term):
                raise UsageError(f"--terms: {path}:{number}: {fault}")
            terms.append(term)
    if not terms:
        raise UsageError(f"--terms: {path} holds no term: write one on each line")
    return terms


def _trimmed(line: str) -> str:
    return line.strip(_PADDING + _SEPARATORS)


def _fault(term: str) -> str | None:
    if found := _NOT_IN_A_TERM.search(term):
        return f"{term[:LONGEST_TERM]!r} holds {found[0]!r}: give each term by itself, with no other columns"
    if len(term) > LONGEST_TERM:
        return f"a term may have {LONGEST_TERM} characters, and {term[:10]!r}… has {len(term)}"
    return None

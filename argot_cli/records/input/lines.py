"""A file's lines: opened, unzipped, decoded and numbered."""

import io
import os
import re
import select
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from stat import S_ISREG
from typing import Any, NamedTuple

from argot_cli.errors import UsageError
from argot_cli.records.specs import MAX_LINE, STDIN, InputSpec

_GZIP_MAGIC = b"\x1f\x8b"
_WORKBOOK_MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_KEPT_OF_LONG_LINE = 1000
_PIECE = 1 << 20
_UNDECODED = re.compile("[\udc80-\udcff]")


class Line(NamedTuple):
    number: int
    content: str
    """With its line break."""
    fault: str | None = None


class _WatchedFile(io.RawIOBase):
    def __init__(self, file: io.FileIO, before_wait: Callable[[], object]) -> None:
        self._file = file
        self._before_wait = before_wait

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not select.select([self._file], [], [], 0)[0]:
            self._before_wait()
        return os.readv(self._file.fileno(), [buffer])


def read_lines(name: str, encoding: str, before_wait: Callable[[], object] = lambda: None) -> Iterator[Line]:
    """Every line, blank ones too. One that cannot be read comes with its fault, and so does a damaged file's end.

    `before_wait` is called whenever the next line has yet to arrive.
    """
    number = 0
    with ExitStack() as stack:
        file = stack.enter_context(open_input(name))
        buffered = io.BufferedReader(_WatchedFile(file, before_wait), 1 << 16)
        if buffered.peek(4).startswith(_WORKBOOK_MAGIC):
            raise UsageError(f"{shown_name(name)} is a workbook or a zip file: for a workbook, give --format xlsx")
        stream: Any = buffered
        damage: tuple[type[Exception], ...] = ()
        if buffered.peek(2).startswith(_GZIP_MAGIC):
            import gzip

            stream = gzip.GzipFile(fileobj=buffered)
            damage = (EOFError, zlib.error, gzip.BadGzipFile)
        # UTF-16 can hold half of an emoji. In other encodings, a surrogate stands for a byte that was not decoded.
        is_utf16 = encoding.startswith("utf-16")
        errors = "surrogatepass" if is_utf16 else "surrogateescape"
        text = stack.enter_context(io.TextIOWrapper(stream, encoding, errors, newline=""))
        try:
            while content := text.readline(MAX_LINE + 1):
                number += 1
                if len(content) > MAX_LINE:
                    fault = f"the line is longer than the limit of {MAX_LINE:,} characters; only its start is kept"
                    yield Line(number, content[:_KEPT_OF_LONG_LINE], fault)
                    while content and content[-1] not in "\r\n":
                        content = text.readline(_PIECE)
                elif not is_utf16 and has_surrogate(content):
                    yield Line(number, _UNDECODED.sub(_show_byte, content), _undecodable(encoding))
                else:
                    # Files joined with `cat` have a byte order mark in the middle too.
                    yield Line(number, content.removeprefix("\ufeff"))
        except UnicodeError:
            yield Line(number + 1, "", f"{_undecodable(encoding)}; the rest of the file was not read")
        except damage as error:
            yield Line(number + 1, "", f"damaged gzip data ({error}); the rest of the file was not read")


def open_input(name: str) -> io.FileIO:
    file = io.FileIO(0, closefd=False) if name == STDIN else io.FileIO(name)
    if file.isatty():
        print("Reading from the terminal: end with Ctrl-D, or name a file.", file=sys.stderr)
    return file


def shown_name(name: str) -> str:
    return "<stdin>" if name == STDIN else name.encode(errors="surrogateescape").decode(errors="replace")


def file_status(name: str) -> os.stat_result:
    return os.fstat(0) if name == STDIN else Path(name).stat()


def stored_bytes(source: InputSpec) -> int | None:
    """The size of the input, unless some of it comes through a pipe."""
    statuses = [file_status(name) for name in source.names]
    return sum(status.st_size for status in statuses) if all(S_ISREG(status.st_mode) for status in statuses) else None


def has_surrogate(text: str) -> bool:
    try:
        text.encode("utf-32")
    except UnicodeEncodeError:
        return True
    return False


def _show_byte(match: re.Match[str]) -> str:
    return f"\\x{ord(match[0]) & 0xFF:02x}"


def _undecodable(encoding: str) -> str:
    advice = "try --encoding gb18030 for what Chinese Excel saves, or utf-16 for its Unicode Text"
    return f"not valid {encoding}: {advice if encoding == 'utf-8' else 'check --encoding'}"

"""Reading pretrained vectors in word2vec's text or binary format."""

import bz2
import gzip
from collections.abc import Collection, Iterator
from io import BufferedIOBase
from pathlib import Path
from zlib import error as ZlibError

import numpy as np
from numpy.typing import NDArray

from argot_cli.errors import UsageError
from argot_cli.train.recipe import MOST_DIMENSIONS

Vector = NDArray[np.float32]


def read_vectors(path: Path, wanted: Collection[str]) -> dict[str, Vector]:
    """The vectors of the wanted tokens. The file streams by, so its size does not matter."""
    # Compared as bytes: word2vec cuts long words in the middle of a character.
    tokens = {token.encode(): token for token in wanted}
    read = _binary_rows if ".bin" in path.suffixes else _text_rows
    try:
        with _open(path) as file:
            vectors = {tokens[word]: vector for word, vector in read(file, tokens)}
    except (OSError, EOFError, ValueError, ZlibError) as error:
        raise UsageError(f"{path}: not word2vec vectors (text, or binary if named .bin): {error}") from None
    if not vectors:
        raise UsageError(f"{path}: no vector for any token of the training texts; it must be UTF-8, and match --unit")
    return vectors


def _open(path: Path) -> BufferedIOBase:
    if path.suffix == ".gz":
        return gzip.open(path)
    return bz2.open(path) if path.suffix == ".bz2" else path.open("rb")


def _text_rows(file: BufferedIOBase, wanted: Collection[bytes]) -> Iterator[tuple[bytes, Vector]]:
    dimensions = 0
    for number, line in enumerate(file, 1):
        word, _, numbers = line.removeprefix(b"\xef\xbb\xbf").strip().replace(b"\t", b" ").partition(b" ")
        if number == 1 and word.isdigit() and numbers.isdigit():
            dimensions = int(numbers)
        elif word in wanted:
            try:
                vector = np.array(numbers.split(), np.float32)
                dimensions = dimensions or len(vector)
                yield word, _checked(vector, dimensions)
            except ValueError as error:
                raise ValueError(f"line {number}: {error}") from None


def _binary_rows(file: BufferedIOBase, wanted: Collection[bytes]) -> Iterator[tuple[bytes, Vector]]:
    header = file.readline(100).split()
    if len(header) != 2 or not all(map(bytes.isdigit, header)):
        raise ValueError("line 1 must give the number of words and of dimensions")
    count, dimensions = map(int, header)
    if dimensions > MOST_DIMENSIONS:
        raise ValueError(f"{dimensions} dimensions, and the limit is {MOST_DIMENSIONS}")
    for _ in range(count):
        word = b"".join(iter(lambda: file.read(1).strip(b" "), b"")).lstrip(b"\n")
        numbers = file.read(4 * dimensions)
        if len(numbers) < 4 * dimensions:
            raise ValueError(f"it ends before its {count} words")
        if word in wanted:
            yield word, _checked(np.frombuffer(numbers, "<f4").copy(), dimensions)


def _checked(vector: Vector, dimensions: int) -> Vector:
    if not dimensions or len(vector) != dimensions or not np.isfinite(vector).all():
        raise ValueError(f"a vector must be {dimensions or 'some'} finite numbers")
    return vector

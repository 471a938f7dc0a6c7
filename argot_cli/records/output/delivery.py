"""Encoding and writing records, counting them, and reporting those that failed."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from typing import BinaryIO, NamedTuple

from argot_cli.records import codec
from argot_cli.records.entry import Entry
from argot_cli.records.fields import mark_error
from argot_cli.records.output.faults import Faults
from argot_cli.records.output.progress import Progress


class EncodedRecord(NamedTuple):
    position: int
    """The index of the input record that it comes from."""
    line: bytes
    fault: tuple[str, str] | None
    """If it failed: `file:line`, and the cause."""


class RecordWriter:
    def __init__(self, write: Callable[[EncodedRecord], None], progress: Progress) -> None:
        self._write = write
        self._progress = progress
        self._position: int | None = None
        self.faults = Faults(progress.say)
        self.count = 0
        """How many input records were written. With --variants, one input record gives several lines."""

    def write_all(self, records: Generator[EncodedRecord]) -> None:
        with closing(records):
            for record in records:
                self._write(record)
                if record.fault:
                    self.faults.report(*record.fault)
                if record.position != self._position:
                    self._position = record.position
                    self._progress.advance()
                    self.count += 1


@contextmanager
def record_writer(write: Callable[[EncodedRecord], None], progress: Progress) -> Iterator[RecordWriter]:
    """Raises ArgotError as the block ends if any record failed."""
    writer = RecordWriter(write, progress)
    with closing(progress):
        yield writer
    writer.faults.finish(writer.count)


def encode_entries(entries: Iterable[Entry]) -> Generator[EncodedRecord]:
    """The entries, encoded. Closing this generator closes `entries` too, which stops a victim at once."""
    try:
        for entry in entries:
            if entry.error is None:
                yield EncodedRecord(entry.index, codec.dumps(entry.fields), None)
            else:
                mark_error(entry)
                yield EncodedRecord(entry.index, codec.dumps(entry.fields), (entry.place, entry.error))
    finally:
        if isinstance(entries, Generator):
            entries.close()


def standard_output() -> BinaryIO:
    """Buffered even under PYTHONUNBUFFERED, whose raw stream may write only part of a record."""
    return open(1, "wb", buffering=1 << 16, closefd=False)

"""Running a filter: read, transform, write, and account for what failed."""

import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from typing import BinaryIO, NamedTuple

from argot_cli.errors import RecordError
from argot_cli.records import codec
from argot_cli.records.entry import Entry
from argot_cli.records.faults import Faults
from argot_cli.records.fields import mark_error
from argot_cli.records.progress import Progress, expected_records
from argot_cli.records.reader import read_entries
from argot_cli.records.specs import InputSpec

Transform = Callable[[Iterator[Entry]], Iterable[Entry]]

_FLUSH_SECONDS = 0.1
_CHUNK_CHARACTERS = 16_000
_CHUNK_ENTRIES = 256


class Outgoing(NamedTuple):
    """A record that is ready to be written."""

    position: int
    line: bytes
    fault: tuple[str, str] | None
    """Its place and cause."""


def each(function: Callable[[Entry], None]) -> Transform:
    """The transform that calls a function on each good entry. A RecordError costs that record alone."""

    def transform(entries: Iterator[Entry]) -> Iterator[Entry]:
        for entry in entries:
            if entry.error is None:
                try:
                    function(entry)
                except RecordError as error:
                    entry.error = str(error)
            yield entry

    return transform


def run_filter(source: InputSpec, transform: Transform, jobs: int = 1) -> None:
    """Write the transformed records to standard output. Raises ArgotError at the end if any failed.

    With several jobs, forked processes each transform some chunks: a result must depend on its entry alone.
    """
    with standard_output() as out:
        flushed = time.monotonic()

        def write(record: Outgoing) -> None:
            nonlocal flushed
            out.write(record.line)
            if (now := time.monotonic()) - flushed > _FLUSH_SECONDS:
                out.flush()
                flushed = now

        # Whoever feeds us may be waiting for these answers before sending more.
        entries = read_entries(source, before_read=out.flush)
        records = outgoing(transform(entries)) if jobs == 1 else _shared(transform, entries, jobs)
        deliver(records, write, Progress(expected_records(source)))


def standard_output() -> BinaryIO:
    """Buffered even under PYTHONUNBUFFERED, whose raw stream may write only part of a record."""
    return open(1, "wb", buffering=1 << 16, closefd=False)


def outgoing(entries: Iterable[Entry]) -> Generator[Outgoing, None, None]:
    try:
        for entry in entries:
            if entry.error is None:
                yield Outgoing(entry.index, codec.dumps(entry.fields), None)
            else:
                mark_error(entry)
                yield Outgoing(entry.index, codec.dumps(entry.fields), (entry.place, entry.error))
    finally:
        if isinstance(entries, Generator):
            entries.close()


def deliver(records: Generator[Outgoing, None, None], write: Callable[[Outgoing], None], progress: Progress) -> None:
    faults = Faults(progress.say)
    total = 0
    position = None
    with closing(progress), closing(records):
        for record in records:
            write(record)
            if record.fault:
                faults.report(*record.fault)
            if record.position != position:
                position = record.position
                progress.advance()
                total += 1
    faults.finish(total)


def _shared(transform: Transform, entries: Iterator[Entry], jobs: int) -> Generator[Outgoing, None, None]:
    from argot_cli.records.workers import map_in_order

    with closing(map_in_order(lambda chunk: list(outgoing(transform(iter(chunk)))), _chunks(entries), jobs)) as results:
        for records in results:
            yield from records


def _chunks(entries: Iterator[Entry]) -> Iterator[list[Entry]]:
    chunk: list[Entry] = []
    characters = 0
    for entry in entries:
        chunk.append(entry)
        characters += len(entry.text)
        if characters >= _CHUNK_CHARACTERS or len(chunk) == _CHUNK_ENTRIES:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk

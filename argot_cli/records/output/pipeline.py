"""Running a filter: read, transform, write, and account for what failed."""

import os
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace

from argot_cli.errors import RecordError
from argot_cli.records.entry import Entry
from argot_cli.records.input.lines import stored_bytes
from argot_cli.records.input.reader import read_entries
from argot_cli.records.output.delivery import (
    EncodedRecord,
    RecordWriter,
    encode_entries,
    record_writer,
    standard_output,
)
from argot_cli.records.output.progress import Progress, expected_records
from argot_cli.records.specs import InputSpec

Transform = Callable[[Iterator[Entry]], Iterable[Entry]]

_FLUSH_SECONDS = 0.1
_CHUNK_CHARACTERS = 16_000
_CHUNK_ENTRIES = 1000
_MIN_BYTES_FOR_JOBS = 500_000
_MAX_DEFAULT_JOBS = 4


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
    0 jobs chooses a number from the input's size.
    """
    jobs = jobs or _useful_jobs(source)
    with _filter_output(source) as (writer, flush):
        if jobs == 1:
            writer.write_all(encode_entries(transform(read_entries(source, before_wait=flush))))
        else:
            writer.write_all(_in_parallel(transform, read_entries(source, before_wait=flush), jobs))


def run_in_batches(source: InputSpec, function: Callable[[list[Entry]], None], jobs: int = 1) -> None:
    """`run_batch_filter` for a function that changes good entries in place."""

    def transform(batch: list[Entry]) -> list[Entry]:
        if good := [entry for entry in batch if entry.error is None]:
            function(good)
        return batch

    run_batch_filter(source, transform, jobs)


def run_batch_filter(
    source: InputSpec,
    transform: Callable[[list[Entry]], Iterable[Entry]],
    jobs: int = 1,
    characters: int = _CHUNK_CHARACTERS,
) -> None:
    """`run_filter` for a transform that takes many entries at once. One job never waits to fill a batch.

    The transform must ask no victim, since it is also given texts with lone surrogates.
    """
    source = replace(source, allow_surrogates=True)
    jobs = jobs or _useful_jobs(source)
    with _filter_output(source) as (writer, flush):
        if jobs > 1:
            entries = read_entries(source, before_wait=flush)
            writer.write_all(_in_parallel(lambda some: transform(list(some)), entries, jobs, characters))
            return
        chunk = _Chunk(characters)

        def write_chunk() -> None:
            if batch := chunk.take():
                writer.write_all(encode_entries(transform(batch)))
            flush()

        for entry in read_entries(source, before_wait=write_chunk):
            if chunk.add(entry):
                write_chunk()
        write_chunk()


def _useful_jobs(source: InputSpec) -> int:
    return 1 if (stored_bytes(source) or 0) < _MIN_BYTES_FOR_JOBS else default_jobs()


def default_jobs() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MAX_DEFAULT_JOBS)


@contextmanager
def _filter_output(source: InputSpec) -> Iterator[tuple[RecordWriter, Callable[[], None]]]:
    """A writer to standard output, and its flush: the program before us may wait for output before it sends more."""
    with standard_output() as out:
        flushed = time.monotonic()

        def write(record: EncodedRecord) -> None:
            nonlocal flushed
            out.write(record.line)
            if (now := time.monotonic()) - flushed > _FLUSH_SECONDS:
                out.flush()
                flushed = now

        with record_writer(write, Progress(expected_records(source))) as writer:
            yield writer, out.flush


class _Chunk:
    def __init__(self, most_characters: int) -> None:
        self._most_characters = most_characters
        self._entries: list[Entry] = []
        self._characters = 0

    def add(self, entry: Entry) -> bool:
        """Add an entry, and return whether the chunk is now full."""
        self._entries.append(entry)
        self._characters += len(entry.text) + 1
        return self._characters >= self._most_characters or len(self._entries) >= _CHUNK_ENTRIES

    def take(self) -> list[Entry]:
        entries, self._entries, self._characters = self._entries, [], 0
        return entries


def _in_parallel(
    transform: Transform, entries: Iterator[Entry], jobs: int, characters: int = _CHUNK_CHARACTERS
) -> Generator[EncodedRecord]:
    from argot_cli.records.output.workers import map_in_order

    def chunks() -> Iterator[list[Entry]]:
        chunk = _Chunk(characters)
        yield from (chunk.take() for entry in entries if chunk.add(entry))
        if rest := chunk.take():
            yield rest

    with closing(map_in_order(lambda chunk: list(encode_entries(transform(iter(chunk)))), chunks(), jobs)) as results:
        for records in results:
            yield from records

"""Running a filter: read, transform, write, and account for what failed."""

import sys
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing

from argot_cli.errors import RecordError
from argot_cli.records import codec
from argot_cli.records.entry import Entry
from argot_cli.records.faults import Faults
from argot_cli.records.fields import mark_error
from argot_cli.records.lines import Watcher
from argot_cli.records.progress import Progress
from argot_cli.records.reader import read_entries
from argot_cli.records.specs import InputSpec

Transform = Callable[[Iterator[Entry]], Iterable[Entry]]

_FLUSH_SECONDS = 0.1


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
    """Write the transformed records to standard output. Raises ArgotError at the end if any failed."""
    out = sys.stdout.buffer
    # Whoever feeds us may be waiting for these answers before sending more.
    watcher = Watcher(before_read=out.flush)
    flushed = time.monotonic()

    def write(entry: Entry, line: bytes) -> None:
        nonlocal flushed
        out.write(line)
        if (now := time.monotonic()) - flushed > _FLUSH_SECONDS:
            out.flush()
            flushed = now

    progress = Progress()
    progress.estimate_total(source, watcher)
    deliver(transform(read_entries(source, watcher)), write, progress)


def deliver(entries: Iterable[Entry], write: Callable[[Entry, bytes], object], progress: Progress) -> None:
    faults = Faults(progress.say)
    total = 0
    with closing(progress):
        try:
            for entry in entries:
                if entry.error is not None:
                    mark_error(entry)
                    faults.report(entry.place, entry.error)
                write(entry, codec.dumps(entry.fields))
                progress.advance()
                total += 1
        finally:
            if isinstance(entries, Generator):
                entries.close()
    faults.finish(total)

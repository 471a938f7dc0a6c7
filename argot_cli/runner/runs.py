"""Running an attack over a corpus: to standard output, or to a file that can be resumed."""

import os
import sys
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any, BinaryIO

from argot_cli.errors import UsageError
from argot_cli.records.entry import Entry
from argot_cli.records.files import is_stream, locked, require_folder
from argot_cli.records.input.lines import file_status
from argot_cli.records.input.reader import read_entries
from argot_cli.records.output.delivery import EncodedRecord, encode_entries, record_writer, standard_output
from argot_cli.records.output.pipeline import Transform
from argot_cli.records.output.progress import Progress, expected_records
from argot_cli.records.printable import visible
from argot_cli.records.specs import InputSpec, OutputSpec
from argot_cli.runner.checkpoint import Checkpoint, first_date
from argot_cli.runner.corpus import Corpus, numbered, sampled, temporary_copy


def run_attack(source: InputSpec, output: OutputSpec, transform: Transform, settings: Mapping[str, Any]) -> None:
    """Write one record for each of the run's. Raises ArgotError at the end if any failed.

    `settings` holds whatever must not change when a run is resumed; its `seed` draws the sample.
    """
    if output.path is None or is_stream(output.path):
        with output.path.open("ab") if output.path else standard_output() as stream:
            total = output.sample or expected_records(source)
            _stream(encode_entries(transform(_entries(source, output, settings))), stream, total)
    else:
        with locked(output.path):
            _check_destination(source, output, output.path)
            with (
                temporary_copy(_entries(source, output, settings)) as corpus,
                closing(_checkpoint(output.path, output, corpus, settings)) as checkpoint,
                record_writer(checkpoint.write, Progress(corpus.size, checkpoint.done)) as writer,
            ):
                writer.write_all(encode_entries(transform(checkpoint.pending())))
                checkpoint.sync()


def pending(source: InputSpec, output: OutputSpec, settings: Mapping[str, Any]) -> Iterator[Entry]:
    """The entries that `run_attack` would pass to its transform. Writes nothing, and refuses what it would refuse."""
    if output.path is None or is_stream(output.path):
        yield from _entries(source, output, settings)
    else:
        _check_destination(source, output, output.path)
        with temporary_copy(_entries(source, output, settings)) as corpus:
            yield from _checkpoint(output.path, output, corpus, settings).pending()


def resumed_date(output: OutputSpec) -> str | None:
    """A run keeps its date when it is resumed on a later day."""
    return first_date(output.path) if output.resume and output.path and output.path.is_file() else None


def _stream(records: Generator[EncodedRecord], stream: BinaryIO, total: int | None) -> None:
    def write(record: EncodedRecord) -> None:
        stream.write(record.line)
        stream.flush()

    with record_writer(write, Progress(total)) as writer:
        writer.write_all(records)


def _entries(source: InputSpec, output: OutputSpec, settings: Mapping[str, Any]) -> Iterator[Entry]:
    entries: Iterable[Entry] = read_entries(source)
    if output.sample is not None:
        entries = sampled(entries, output.sample, settings["seed"])
    return numbered(entries)


def _checkpoint(path: Path, output: OutputSpec, corpus: Corpus, settings: Mapping[str, Any]) -> Checkpoint:
    checkpoint = Checkpoint(path, corpus, settings)
    if output.resume:
        checkpoint.load()
    if checkpoint.checked_by_name and checkpoint.done < corpus.size:
        notice = f"{path}: an older release began this run, so its victim is checked by name only"
        print(visible(notice), file=sys.stderr)
    return checkpoint


def _check_destination(source: InputSpec, output: OutputSpec, path: Path) -> None:
    require_folder(path)
    if not path.exists():
        return
    status = path.stat()
    if any(os.path.samestat(status, file_status(name)) for name in source.names):
        raise UsageError(f"--output {path} is also the input: name another file")
    if status.st_size and not (output.resume or output.force):
        raise UsageError(f"{path} exists: continue it with --resume, or overwrite it with --force")

"""An output file that can be resumed.

Line n of the file is always record n of the run. New records are appended. Second tries of records that ended in
`error` go to a second file, the journal. It is merged in atomically, so a kill never loses a finished record.

Three hidden files stand beside scan.jsonl: .scan.jsonl.lock, which the system releases when a run dies;
.scan.jsonl.run, with the input's digest and the settings, without which the records already written are checked
instead; and the journal, .scan.jsonl.retried, which outlives only a killed run.
"""

import os
from collections.abc import Iterator, Mapping
from io import FileIO
from itertools import islice
from pathlib import Path
from typing import Any

from argot_cli.errors import RecordError, UsageError
from argot_cli.records import codec
from argot_cli.records.attack import AttackRecord
from argot_cli.records.entry import Entry
from argot_cli.records.fields import look_up
from argot_cli.records.files import atomic_write, hidden_file, named_errors, write_atomically
from argot_cli.records.output.delivery import EncodedRecord
from argot_cli.runner.corpus import Corpus
from argot_cli.victims.address.identity import differ_only_in_unknown_parts

_START_AGAIN = "start again with --force, or name another --output"
_VICTIM_KEYS = ("victim", "victim_identity")


class Checkpoint:
    def __init__(self, path: Path, corpus: Corpus, settings: Mapping[str, Any]) -> None:
        self._path = path
        self._journal = hidden_file(path, "retried")
        self._manifest = hidden_file(path, "run")
        self._corpus = corpus
        self._settings = codec.loads(codec.dumps(dict(settings)).decode())
        self._written = 0
        self._failed: set[int] = set()
        self._open: tuple[Path, FileIO] | None = None
        self._begun = False
        self.checked_by_name = False
        """Whether the finished records are from a release that stored only the victim's name."""

    @property
    def done(self) -> int:
        return self._written - len(self._failed)

    def pending(self) -> Iterator[Entry]:
        written = self._written
        return (entry for entry in self._corpus if entry.index >= written or entry.index in self._failed)

    def load(self) -> None:
        """Find what an earlier run finished, changing nothing. Raises UsageError if it was another run."""
        # A file that was copied or moved has no manifest, but its records know most of the settings.
        manifest = _parsed(self._manifest.read_bytes()) if self._manifest.exists() else {}
        entries = iter(self._corpus)
        first_finished: AttackRecord | None = None
        identities: set[str] = set()
        for index, line in enumerate(self._lines()):
            record = _parsed(line)
            attack = _attack_of(record)
            if attack is None or attack.index != index:
                raise self._refusal(f"line {index + 1} is not record {index + 1} of an attack run")
            if manifest.get("input", self._corpus.digest) != self._corpus.digest:
                raise self._refusal("the input, or its --sample, has changed")
            entry = next(entries, None)
            if entry is None or _input_fields(entry.fields) != _input_fields(record) or entry.last != attack.last:
                raise self._refusal(f"the input has changed: line {index + 1} does not match it")
            if attack.status == "error":
                self._failed.add(index)
            else:
                first_finished = first_finished or attack
                if attack.victim_identity is not None:
                    identities.add(attack.victim_identity)
            self._written += 1
        if first_finished:
            sources = (manifest.get("settings"), first_finished.to_fields(), first_finished.run)
            earlier = {name: value for source in sources if isinstance(source, dict) for name, value in source.items()}
            self._check_settings(earlier)
            self._check_victim(earlier, identities)
        if not self._written and not manifest and not self._starts_like_a_run():
            raise self._refusal("it does not hold an attack run")

    def write(self, record: EncodedRecord) -> None:
        path = self._journal if record.position < self._written else self._path
        with named_errors(self._path):
            if self._open is None or self._open[0] != path:
                self.sync()
                self._open = path, FileIO(path, "ab")
            rest = memoryview(record.line)
            while rest:
                rest = rest[self._open[1].write(rest) :]

    def sync(self) -> None:
        """Merge the journal into the file, drop a half-written last line, and flush to the disk."""
        if not self._begun:
            self._begin()
        if self._open is not None:
            with self._open[1] as file:
                self._open = None
                os.fsync(file.fileno())
        if self._journal.exists():
            with atomic_write(self._path) as merged:
                merged.writelines(self._lines())
            self._journal.unlink()
        os.truncate(self._path, sum(map(len, _whole_lines(self._path))))

    def close(self) -> None:
        if self._begun:
            self.sync()

    def _begin(self) -> None:
        # This waits for the first result, so that a run which cannot start leaves an old file as it was.
        if not self._written:
            self._journal.unlink(missing_ok=True)
            self._path.write_bytes(b"")
        write_atomically(self._manifest, codec.dumps({"input": self._corpus.digest, "settings": self._settings}))
        self._begun = True

    def _lines(self) -> Iterator[bytes]:
        retried = ((look_up(_parsed(line), "attack.index"), line) for line in _whole_lines(self._journal))
        at, second_try = next(retried, (None, b""))
        for index, line in enumerate(_whole_lines(self._path)):
            if index == at:
                yield second_try
                at, second_try = next(retried, (None, b""))
            else:
                yield line

    def _starts_like_a_run(self) -> bool:
        """Whether a file with no whole line is empty, or holds the start of the first record."""
        partial = self._path.read_bytes() if self._path.exists() else b""
        first = b"".join(codec.dumps(entry.fields)[:-2] for entry in islice(self._corpus, 1))
        return first.startswith(partial[: len(first) or None])

    def _check_victim(self, earlier: Mapping[str, Any], identities: set[str]) -> None:
        """No message quotes the earlier name: an older release may have left a secret in it."""
        if "victim_identity" in earlier:
            identities = identities | {str(earlier["victim_identity"])}
        now = self._settings["victim_identity"]
        if others := identities - {now}:
            if all(differ_only_in_unknown_parts(other, now) for other in others):
                raise self._refusal(
                    "the victim may have changed: a part of its address or options differs, and nothing shows whether"
                    " that is a key or names the model (a key can change if it has a name such as --token or ${MY_KEY})"
                )
            raise self._refusal("the victim has changed: its address, or an option that changes its verdicts, differs")
        if not identities:
            if earlier.get("victim") != self._settings["victim"]:
                raise self._refusal(
                    "the victim may have changed: an older release began the run and stored only the victim's name,"
                    " which differs (if it is the same victim, give the records' `attack.victim` as --victim-name)"
                )
            self.checked_by_name = True

    def _check_settings(self, earlier: Mapping[str, Any]) -> None:
        changes = [
            f"{name} was {earlier[name]!r} and is now {value!r}"
            for name, value in self._settings.items()
            if name not in _VICTIM_KEYS and earlier.get(name, value) != value
        ]
        if changes:
            raise self._refusal(f"the settings have changed ({'; '.join(changes)})")

    def _refusal(self, cause: str) -> UsageError:
        return UsageError(f"cannot resume {self._path}: {cause}; {_START_AGAIN}")


def first_date(path: Path) -> str | None:
    attack = _attack_of(_parsed(next(_whole_lines(path), b"")))
    return attack.date if attack else None


def _whole_lines(path: Path) -> Iterator[bytes]:
    if path.exists():
        with path.open("rb") as file:
            yield from (line for line in file if line.endswith(b"\n"))


def _parsed(line: bytes) -> dict[str, Any]:
    try:
        record = codec.loads(line.decode().strip())
    except RecordError, UnicodeDecodeError:
        return {}
    return record if isinstance(record, dict) else {}


def _attack_of(record: Mapping[str, Any]) -> AttackRecord | None:
    try:
        return AttackRecord.from_fields(record.get("attack"))
    except RecordError:
        return None


def _input_fields(fields: dict[str, Any]) -> bytes:
    return codec.dumps([fields.get(name) for name in ("id", "text", "label", "target", "raw")])

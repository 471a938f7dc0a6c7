"""Learning a folder from records. `learn` and argot-learn both call it."""

import hashlib
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import BinaryIO

import msgspec

from argot_cli.errors import ArgotError, RecordError, UsageError
from argot_cli.language.characters import NEGATORS, NUMERALS
from argot_cli.language.learned import Disguise, count_words
from argot_cli.language.learned.counting import MOST_ENTRIES, count_trigrams, drop_rarest
from argot_cli.language.learned.folder import check_output, write_learned
from argot_cli.language.meaning.function_words import is_function_word
from argot_cli.language.tables import read_table
from argot_cli.learning.alignment import Respelling, align
from argot_cli.learning.pairs import Sample, sample_of
from argot_cli.records.entry import Entry
from argot_cli.records.output.faults import Faults
from argot_cli.records.specs import ORIGINAL_FIELD
from argot_cli.transformations.connotations import adds_connotation

SLANG_SIGHTINGS = 3
"""In how many different texts a run with no likeness to its original must be seen, to be taken for slang."""
MOST_DISGUISES = 200_000

_MEANINGFUL = NEGATORS | set(NUMERALS) | set("0123456789")
_LETTERS = re.compile("[a-z]{2}")


@dataclass(slots=True)
class LearningResult:
    """What was learned from."""

    records: int = 0
    texts: int = 0
    """The different plain texts."""
    characters: int = 0
    """In those texts."""
    pairs: int = 0
    """The records whose text differs from their original."""
    rewrites: int = 0
    """Of those, the ones that differ too much to show a disguise."""
    disguises: int = 0
    """The different runs that people wrote in place of plain ones."""

    def to_record(self) -> dict[str, int]:
        """What argot-learn prints."""
        return asdict(self)


def learn_folder(
    entries: Iterable[Entry], folder: Path, force: bool, text_field: str, original_field: str, faults: Faults
) -> LearningResult:
    """All of the records or none: a folder that quietly missed part of its data would look like any other."""
    check_output(folder, force)
    with tempfile.TemporaryFile() as spool:
        learner, has_original = _Learner(spool), False
        for entry in entries:
            learner.result.records += 1
            try:
                sample = sample_of(entry, text_field, original_field)
            except RecordError as error:
                faults.report(entry.place, str(error))
                continue
            has_original |= sample.written is not None
            learner.add(sample)
        faults.finish(learner.result.records)
        if original_field != ORIGINAL_FIELD and not has_original:
            raise UsageError(f"--original-field: no record has both a text and {original_field!r}")
        if not (trigrams := count_trigrams(learner.texts())):
            raise ArgotError("there is no Chinese text to learn from: check the input and --text-field")
        write_learned(folder, learner.disguises(), count_words(learner.texts()), trigrams)
    return learner.result


class _Learner:
    """The plain texts wait in a file, since `as_meant` can be counted only when all the disguises are known."""

    def __init__(self, spool: BinaryIO) -> None:
        self.result = LearningResult()
        self._spool = spool
        self._seen: set[bytes] = set()
        self._alike: Counter[Respelling] = Counter()
        self._unlike: Counter[tuple[Respelling, ...]] = Counter()

    def add(self, sample: Sample) -> None:
        plain, written = sample
        if is_new := self._is_new(plain):
            self.result.texts += 1
            self.result.characters += len(plain)
            self._spool.write(msgspec.json.encode(plain) + b"\n")
        if written is None or written == plain:
            return
        self.result.pairs += 1
        if (alignment := align(plain, written)) is None:
            self.result.rewrites += 1
            return
        self._alike.update(alignment.alike)
        if is_new:
            self._unlike.update({tuple(found) for found in alignment.unlike if found and _may_be_slang(found[0])})
        drop_rarest(self._alike, MOST_DISGUISES)
        drop_rarest(self._unlike, MOST_DISGUISES)

    def texts(self) -> Iterator[str]:
        self._spool.seek(0)
        return map(msgspec.json.decode, self._spool)

    def disguises(self) -> list[Disguise]:
        sightings: Counter[Respelling] = Counter()
        for (run, *_), count in self._unlike.items():
            sightings[run] += count
        slang = {found: count for found, count in self._unlike.items() if sightings[found[0]] >= SLANG_SIGHTINGS}
        spellings = {each.written for found in (self._alike, *slang) for each in found}
        as_meant, counts = _occurrences(spellings, self.texts()), self._alike.copy()
        for found, count in slang.items():
            # Ordinary words that an editor often replaces are still more often left alone.
            if sightings[found[0]] > as_meant[found[0].written]:
                counts.update(dict.fromkeys(found, count))
        self.result.disguises = sum(not each.whole_word for each in counts)
        ordered = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
        return [Disguise(plain, to, count, as_meant[to], whole_word) for (plain, to, whole_word), count in ordered]

    def _is_new(self, plain: str) -> bool:
        """A text that is posted a thousand times says no more about the language than one that is posted once."""
        key = hashlib.blake2b(plain.encode(), digest_size=8).digest()
        if key in self._seen or not plain.strip():
            return False
        if len(self._seen) >= MOST_ENTRIES:
            self._seen.clear()
        self._seen.add(key)
        return True


def _may_be_slang(run: Respelling) -> bool:
    """Not what an editor changes: a synonym, a function word, a judgement, a negation or a number."""
    plain, written, _ = run
    if written in read_table("synonym").get(plain, "").split() or is_function_word(plain):
        return False
    return not adds_connotation(plain, written) and _MEANINGFUL.isdisjoint(set(plain) ^ set(written))


def _occurrences(spellings: Collection[str], texts: Iterable[str]) -> Counter[str]:
    """In either letter case. Letters do not count inside a longer Latin word."""
    wanted = {spelling.lower() for spelling in spellings}
    lengths: defaultdict[str, set[int]] = defaultdict(set)
    for spelling in wanted:
        lengths[spelling[0]].add(len(spelling))
    found: Counter[str] = Counter()
    for text in (f" {text.lower()} " for text in texts) if wanted else ():
        for start in range(1, len(text)):
            for length in lengths.get(text[start], ()):
                if (piece := text[start : (end := start + length)]) in wanted and end < len(text):
                    found[piece] += not (_LETTERS.match(text, start - 1) or _LETTERS.match(text, end - 1))
    return Counter({spelling: found[spelling.lower()] for spelling in spellings})

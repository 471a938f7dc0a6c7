"""Profiles on disk: a versioned NumPy archive of plain arrays, with no pickle."""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from argot_cli.errors import UsageError
from argot_cli.records.files import locked, write_atomically
from argot_cli.search.profile.table import Profile

FORMAT = 1


def dumps(profile: Profile) -> bytes:
    header = {
        "format": FORMAT,
        "labels": list(profile.labels),
        "texts": profile.texts,
        "lead_sum": profile.lead_sum,
        "logit_sum": profile.logit_sum.tolist(),
    }
    used = np.flatnonzero(profile.table.any(axis=1)).astype(np.int32)
    arrays: tuple[ArrayLike, ...] = (np.frombuffer(json.dumps(header).encode(), np.uint8), used, profile.table[used])
    file = io.BytesIO()
    # Members made with ZipInfo carry no time, so one run gives one file.
    with zipfile.ZipFile(file, "w") as archive:
        for name, array in zip(("header", "slots", "rows"), arrays, strict=True):
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as member:
                np.save(member, array, allow_pickle=False)
    return file.getvalue()


def load(path: Path) -> Profile:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
            header = json.loads(archive["header"].tobytes())
            if header["format"] != FORMAT:
                raise UsageError(f"{path} has profile format {header['format']}, not {FORMAT}: upgrade Argot")
            profile = Profile()
            profile.add_labels(list(map(str, header["labels"])))
            profile.texts, profile.lead_sum = float(header["texts"]), float(header["lead_sum"])
            profile.logit_sum[:] = header["logit_sum"]
            profile.table[archive["slots"]] = archive["rows"]
        if not profile.is_valid():
            raise ValueError
    except ValueError, LookupError, TypeError, EOFError, zipfile.BadZipFile, zlib.error:
        raise UsageError(f"{path} is not an Argot profile, or is damaged: delete it, or name another file") from None
    return profile


@dataclass(slots=True)
class StartingProfile:
    profile: Profile
    digest: str | None
    """Of what the run starts from; None for a cold start."""
    save: bool = True
    """Set it to False to leave the file as it was: a broken victim must teach it nothing."""


def starting_profile(path: Path | None, others: Sequence[Path], frozen: bool) -> StartingProfile:
    """`path`, where it exists, merged with the others and faded."""
    if frozen and path is not None and not path.exists():
        raise UsageError(f"--freeze-profile: {path} does not exist; run once without --freeze-profile to make it")
    sources = [*([path] if path is not None and path.exists() and path.stat().st_size else []), *others]
    if not sources:
        return StartingProfile(Profile(), None)
    profile = Profile.merged([load(source) for source in sources])
    profile.fade()
    return StartingProfile(profile, hashlib.sha256(dumps(profile)).hexdigest()[:16])


@contextmanager
def kept_profile(path: Path | None, others: Sequence[Path], frozen: bool) -> Iterator[StartingProfile]:
    """The starting profile, saved to `path` with what it has learned however the block ends, unless frozen."""
    with ExitStack() as stack:
        if path is not None and not frozen:
            stack.enter_context(locked(path))
        start = starting_profile(path, others, frozen)
        texts = start.profile.texts
        try:
            yield start
        finally:
            if path is not None and not frozen and start.save and (others or start.profile.texts != texts):
                write_atomically(path, dumps(start.profile))

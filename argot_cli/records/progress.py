"""The progress bar, shown only on a terminal."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from argot_cli.records.lines import Watcher
from argot_cli.records.specs import STDIN, InputSpec

if TYPE_CHECKING:
    from tqdm import tqdm


class Progress:
    """Counts records. A bar appears once the work has taken a second, and is wiped when it ends."""

    def __init__(self, total: int | None = None, done: int = 0) -> None:
        self._bar: tqdm[NoReturn] | None = None
        self._watcher: Watcher | None = None
        self._size = 0
        if sys.stderr.isatty():
            import tqdm as bars

            self._bar = bars.tqdm(total=total, initial=done, unit=" records", delay=1, leave=False, dynamic_ncols=True)

    def estimate_total(self, source: InputSpec, watcher: Watcher) -> None:
        """Take the total from how much of the files has been read, where their size is known."""
        if self._bar is not None:
            sizes = [(os.fstat(0) if name == STDIN else Path(name).stat()).st_size for name in source.files or (STDIN,)]
            if all(sizes):
                self._watcher, self._size = watcher, sum(sizes)

    def advance(self) -> None:
        if self._bar is not None:
            if self._watcher and self._watcher.bytes_read:
                self._bar.total = round(self._watcher.records_read * self._size / self._watcher.bytes_read)
            self._bar.update()

    def say(self, message: str) -> None:
        if self._bar is not None:
            self._bar.clear()
        print(message, file=sys.stderr)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()

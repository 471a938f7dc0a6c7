"""The progress bar, shown only on a terminal."""

import sys
from typing import TYPE_CHECKING, NoReturn

from argot_cli.records.input.lines import read_lines, stored_bytes
from argot_cli.records.input.reader import format_of
from argot_cli.records.printable import visible
from argot_cli.records.specs import STDIN, InputSpec

if TYPE_CHECKING:
    from tqdm import tqdm

_MOST_BYTES_COUNTED = 100_000_000


class Progress:
    """Counts records. A bar appears once the work has taken a second, and is wiped when it ends."""

    def __init__(self, total: int | None = None, done: int = 0) -> None:
        self._bar: tqdm[NoReturn] | None = None
        if sys.stderr.isatty():
            import threading

            import tqdm as bars

            # Its default lock and its monitor thread both get in the way of forking.
            bars.tqdm.set_lock(threading.RLock())
            bars.tqdm.monitor_interval = 0
            self._bar = bars.tqdm(total=total, initial=done, unit=" records", delay=1, leave=False, miniters=1)

    def advance(self) -> None:
        if self._bar is not None:
            self._bar.update()

    def say(self, message: str) -> None:
        if self._bar is not None:
            self._bar.clear()
        print(visible(message, keep_lines=True), file=sys.stderr)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


def expected_records(source: InputSpec) -> int | None:
    """About how many records there are, where a bar would show it and counting them is quick."""
    if not sys.stderr.isatty() or {STDIN, "/dev/stdin"} & set(source.names):
        return None
    if any(format_of(name, source) == "xlsx" for name in source.names):
        return None
    if not 0 < (stored_bytes(source) or 0) <= _MOST_BYTES_COUNTED:
        return None
    return sum(bool(line.content.strip()) for name in source.files for line in read_lines(name, source.encoding))

"""Where the views go."""

import os
from collections.abc import Iterable
from pathlib import Path

from argot_cli.errors import UsageError
from argot_cli.records.files import is_stream, require_folder
from argot_cli.records.specs import MAX_LINE, STDIN
from argot_cli.report.request import Outputs

STDOUT = Path("-")


def view_paths(outputs: Outputs) -> dict[str, Path]:
    paths = {
        "html": outputs.html,
        "markdown": outputs.markdown,
        "junit": outputs.junit,
        "prometheus": outputs.prometheus,
    }
    return {view: path for view, path in paths.items() if path is not None}


def check_destinations(outputs: Outputs, replayed: Path | None, inputs: Iterable[str | Path]) -> None:
    """Reports replace old ones without asking, so make sure that what they replace is not paid-for records."""
    views = list(view_paths(outputs).values())
    if views.count(STDOUT) + outputs.json > 1:
        raise UsageError("only one of --json, --html, --markdown, --junit and --prometheus can go to standard output")
    if replayed == STDOUT:
        raise UsageError("--replayed needs a file: standard output is the report's")
    taken = [Path("/dev/stdin" if name == STDIN else name).resolve() for name in inputs]
    for path in filter(None, [*views, replayed]):
        if path == STDOUT or is_stream(path):
            continue
        require_folder(path)
        if not os.access(path.resolve().parent, os.W_OK):
            raise UsageError(f"cannot write {path}: no permission to write in its folder")
        if path.resolve() in taken:
            raise UsageError(f"{path} is named twice, and would be overwritten")
        if path != replayed and path.name.endswith((".jsonl", ".jsonl.gz")):
            raise UsageError(f"{path} is named like a file of records; give the report's own name after its option")
        if path == replayed and not _is_free_for_replay(path):
            raise UsageError(f"{path} exists and holds no earlier replay; name another file for --replayed")
        taken.append(path.resolve())


def _is_free_for_replay(path: Path) -> bool:
    if not path.exists() or not path.stat().st_size:
        return True
    with path.open("rb") as file:
        return b'"replay":' in file.readline(MAX_LINE)

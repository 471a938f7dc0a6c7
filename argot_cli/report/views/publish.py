"""Sending each view where the user asked for it."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

from argot_cli.errors import UsageError
from argot_cli.records.files import is_stream, require_folder, write_atomically
from argot_cli.records.specs import STDIN
from argot_cli.report.evaluation import Report
from argot_cli.report.request import Outputs
from argot_cli.report.views import as_json, junit, markdown, prometheus
from argot_cli.report.wording import visible

_STDOUT = Path("-")


def check_destinations(outputs: Outputs, replayed: Path | None, inputs: Iterable[str | Path]) -> None:
    """Reports replace old ones without asking, so make sure that what they replace is not paid-for records."""
    views = list(_files(outputs).values())
    if views.count(_STDOUT) + outputs.json > 1 or replayed == _STDOUT:
        raise UsageError("only one of --json, --html, --markdown, --junit and --prometheus can go to standard output")
    taken = [Path("/dev/stdin" if name == STDIN else name).resolve() for name in inputs]
    for path in filter(None, [*views, replayed]):
        if path == _STDOUT or is_stream(path):
            continue
        require_folder(path)
        if not os.access(path.resolve().parent, os.W_OK):
            raise UsageError(f"cannot write {path}: no permission to write in its folder")
        if path.resolve() in taken:
            raise UsageError(f"{path} is named twice, and would be overwritten")
        if path != replayed and ".jsonl" in path.suffixes[-2:] and path.suffix in (".jsonl", ".gz"):
            raise UsageError(f"{path} is named like a file of records; give the report's own name after its option")
        taken.append(path.resolve())


def publish(report: Report, outputs: Outputs) -> None:
    """Files come first: they must not be lost if standard output is closed."""
    shown = None
    for view, path in _files(outputs).items():
        text = _render(view, path, report, outputs)
        if path == _STDOUT:
            shown = text
        else:
            write_atomically(path, text)
    if outputs.json:
        shown = as_json.render(report)
    elif shown is None and not outputs.quiet:
        from argot_cli.report.views import terminal

        shown = terminal.render(report, outputs.examples)
    if shown is not None:
        sys.stdout.buffer.write(shown.encode(errors="backslashreplace"))
        sys.stdout.flush()
    for warning in report.verdict.warnings:
        print(f"argot-eval: warning: {visible(warning)}", file=sys.stderr)


def _files(outputs: Outputs) -> dict[str, Path]:
    paths = {
        "html": outputs.html,
        "markdown": outputs.markdown,
        "junit": outputs.junit,
        "prometheus": outputs.prometheus,
    }
    return {view: path for view, path in paths.items() if path is not None}


def _render(view: str, path: Path, report: Report, outputs: Outputs) -> str:
    if view == "markdown":
        return markdown.render(report, outputs.examples)
    if view == "junit":
        return junit.render(report)
    if view == "prometheus":
        return prometheus.render(report, "argot" if path == _STDOUT else path.stem)
    from argot_cli.report.views import page

    return page.render(report, outputs.page_examples)

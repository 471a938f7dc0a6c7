"""Measures as the cells of Markdown tables."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from tools.paper.lab import Measures


def fill(page: Path, name: str, block: str) -> None:
    """Put a block on a page, between <!-- NAME --> and <!-- end -->."""
    text, opening = page.read_text(encoding="utf-8"), f"<!-- {name} -->\n"
    start = text.index(opening) + len(opening)
    page.write_text(f"{text[:start]}\n{block}\n{text[text.index('<!-- end -->', start) :]}", encoding="utf-8")


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *rows))


def percent(share: float | None) -> str:
    return "–" if share is None else f"{100 * share:.1f}"


def success(measures: Measures) -> str:
    """With its 95% interval."""
    low, high = measures["success_interval"]
    return f"{percent(measures['success_rate'])} ({100 * low:.0f}–{100 * high:.0f})"


def costs(measures: Measures) -> str:
    """Success %, perturbation %, queries and milliseconds a character."""
    shares = f"{percent(measures['success_rate'])} / {percent(measures['perturbation'])}"
    return f"{shares} / {measures['queries']:.0f} / {1000 * measures['seconds_per_character']:.1f}"

"""Writing measured tables into the pages of docs/."""

from collections.abc import Iterable, Sequence
from pathlib import Path


def fill(page: Path, name: str, block: str) -> None:
    """Put a block on a page, between <!-- NAME --> and <!-- end -->."""
    text, opening = page.read_text(encoding="utf-8"), f"<!-- {name} -->\n"
    start = text.index(opening) + len(opening)
    page.write_text(f"{text[:start]}\n{block}\n{text[text.index('<!-- end -->', start) :]}", encoding="utf-8")


def block(page: Path, name: str) -> str:
    """What `fill` put there."""
    return page.read_text(encoding="utf-8").split(f"<!-- {name} -->")[1].split("<!-- end -->")[0].strip() + "\n"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *rows))


def percent(share: float | None) -> str:
    return "–" if share is None else f"{100 * share:.1f}"

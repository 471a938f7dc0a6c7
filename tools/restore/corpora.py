"""The sample of everyday writing: a part for the language models to count while the reranker learns from the rest."""

from pathlib import Path
from typing import NamedTuple

from argot_cli.records.input.reader import read_entries
from argot_cli.records.specs import InputSpec

COUNTED_SHARES = {"moderation": 0.7, "reviews": 0.5, "news": 0.0, "titles": 0.0}
"""Not spam: its licence is non-commercial, and its texts hold real disguises."""


class SplitCorpus(NamedTuple):
    counted: list[tuple[str, str]]
    """Each text with its label."""
    held_out: list[str]


def split_corpus(folder: Path, name: str, *, hold_out: bool = True) -> SplitCorpus:
    entries = read_entries(InputSpec((str(folder / f"{name}.train.jsonl.gz"),)))
    texts = [(entry.text, entry.fields["label"]) for entry in entries]
    cut = int(len(texts) * COUNTED_SHARES[name]) if hold_out else len(texts)
    return SplitCorpus(texts[:cut], [text for text, _ in texts[cut:]])

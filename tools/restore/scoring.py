"""How much of a disguise was undone."""

from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein

from tools.restore.examples import DisguisedText


@dataclass
class Recovery:
    """Counts of the originals' disguised characters. An insertion counts as one."""

    disguised: int = 0
    restored: int = 0

    def share(self) -> float:
        return self.restored / self.disguised


def recovery(examples: Sequence[DisguisedText], restored_texts: Sequence[str]) -> Recovery:
    """A disguised character counts as restored if an alignment of the result with the original finds no fault at it."""
    counts = Recovery()
    for (original, edits), restored in zip(examples, restored_texts, strict=True):
        if len(restored) == len(original) and all(len(to) == end - start for start, end, to, _ in edits):
            wrong, extra = {at for at, character in enumerate(original) if restored[at] != character}, set()
        else:
            faults = Levenshtein.editops(original, restored)
            wrong = {fault.src_pos for fault in faults if fault.tag != "insert"}
            extra = {fault.src_pos for fault in faults if fault.tag == "insert"}
        for start, end, to, _ in edits:
            if len(to) == end - start:
                places = [start + step for step, character in enumerate(to) if original[start + step] != character]
            else:
                places = list(range(start, end))
            undone = [at not in wrong and extra.isdisjoint((at, at + 1)) for at in places] or [start not in extra]
            counts.disguised += len(undone)
            counts.restored += sum(undone)
    return counts

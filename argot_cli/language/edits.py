"""Edits to a text, and how much they change it."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from rapidfuzz.distance import Levenshtein


class Edit(NamedTuple):
    """Replace text[start:end] with `to`. Offsets count code points of the original text."""

    start: int
    end: int
    to: str
    kind: str

    def moved(self, by: int) -> Edit:
        return Edit(self.start + by, self.end + by, self.to, self.kind)


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """The text after edits that do not overlap."""
    parts: list[str] = []
    done = 0
    for start, end, to, _ in sorted(edits):
        parts += (text[done:start], to)
        done = end
    parts.append(text[done:])
    return "".join(parts)


def compose(text: str, earlier: Sequence[Edit], later: Sequence[Edit]) -> list[Edit]:
    """The edits of `text` that do what the earlier ones do and then the later ones, whose offsets count the result.

    Both are in order. Edits that overlap become one, with the kind of the last.
    """
    middle, spans, shift = apply_edits(text, earlier), [], 0
    for start, end, to, kind in earlier:
        spans.append((start + shift, start + shift + len(to), len(to) - (end - start), kind, None))
        shift += len(to) - (end - start)
    pending = sorted(
        [*spans, *((edit.start, edit.end, 0, edit.kind, edit) for edit in later)], key=lambda span: span[:2]
    )
    composed, shift, done = [], 0, 0
    while done < len(pending):
        first, (start, end, *_) = done, pending[done]
        while (done := done + 1) < len(pending) and pending[done][0] < end:
            end = max(end, pending[done][1])
        group = pending[first:done]
        inner = [edit.moved(-start) for *_, edit in group if edit]
        grown = sum(span[2] for span in group)
        edit = Edit(
            start - shift,
            end - shift - grown,
            apply_edits(middle[start:end], inner),
            (inner or [Edit(0, 0, "", group[0][3])])[-1].kind,
        )
        shift += grown
        if edit.to != text[edit.start : edit.end]:
            composed.append(edit)
    return composed


def edit_fields(text: str, edits: Iterable[Edit]) -> list[dict[str, Any]]:
    """The edits as records carry them."""
    return [
        {"start": start, "end": end, "from": text[start:end], "to": to, "kind": kind}
        for start, end, to, kind in sorted(edits)
    ]


def trim(original: str, changed: str, keep_whole: bool = False) -> tuple[int, int, str]:
    """The smallest (start, end, to) that turns one into the other, and takes and gives at least one character."""
    most = 0 if keep_whole else min(len(original), len(changed)) - 1
    start = tail = 0
    while start < most and original[start] == changed[start]:
        start += 1
    while start + tail < most and original[-1 - tail] == changed[-1 - tail]:
        tail += 1
    return start, len(original) - tail, changed[start : len(changed) - tail]


def distance(original: str, changed: str) -> int:
    """Levenshtein distance: a split or a swap counts 2."""
    return Levenshtein.distance(original, changed)


def perturbation(original: str, changed: str) -> float:
    return distance(original, changed) / len(original) if original else 0.0

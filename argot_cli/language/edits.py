"""Edits to a text, and how much they change it."""

from collections.abc import Iterable, Sequence
from itertools import repeat
from operator import itemgetter
from typing import Any, NamedTuple

from rapidfuzz.distance import Levenshtein

_SPAN = itemgetter(0, 1)


class Edit(NamedTuple):
    """Replace text[start:end] with `to`. Offsets count code points of the original text."""

    start: int
    end: int
    to: str
    kind: str

    def moved(self, by: int) -> Edit:
        return Edit(self.start + by, self.end + by, self.to, self.kind)


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """The text after edits that do not overlap. Those with one span keep their order."""
    parts: list[str] = []
    done = 0
    for start, end, to, _ in sorted(edits, key=_SPAN):
        parts += (text[done:start], to)
        done = end
    parts.append(text[done:])
    return "".join(parts)


def compose(text: str, earlier: Sequence[Edit], later: Sequence[Edit]) -> list[Edit]:
    """The edits of `text` that do what the earlier ones do and then the later ones, whose offsets count the result.

    Both are in order. Edits that overlap become one, with the kind of the last.
    """
    middle, undoing, shift = apply_edits(text, earlier), [], 0
    for start, end, to, kind in earlier:
        undoing.append(Edit(start + shift, start + shift + len(to), text[start:end], kind))
        shift += len(to) - (end - start)
    # Both lists now edit `middle`: one back to the text, and one on to the result.
    groups: list[tuple[int, list[Edit], list[Edit]]] = []
    reach = 0
    for edit, is_later in sorted(
        [*zip(undoing, repeat(False)), *zip(later, repeat(True))], key=lambda each: _SPAN(each[0])
    ):
        if not groups or edit.start >= reach:
            groups.append((edit.start, [], []))
        first, back, onward = groups[-1]
        (onward if is_later else back).append(edit.moved(-first))
        reach = max(reach, edit.end)
    composed, shift = [], 0
    for first, back, onward in groups:
        part = middle[first : first + max(edit.end for edit in back + onward)]
        old, new = apply_edits(part, back), apply_edits(part, onward)
        if old != new:
            composed.append(Edit(first + shift, first + shift + len(old), new, (onward or back)[-1].kind))
        shift += len(old) - len(part)
    return composed


def edit_fields(text: str, edits: Iterable[Edit]) -> list[dict[str, Any]]:
    """The edits as records carry them."""
    return [
        {"start": start, "end": end, "from": text[start:end], "to": to, "kind": kind}
        for start, end, to, kind in sorted(edits)
    ]


def distance(original: str, changed: str) -> int:
    """Levenshtein distance: a split or a swap counts 2."""
    return Levenshtein.distance(original, changed)


def perturbation(original: str, changed: str) -> float:
    return distance(original, changed) / len(original) if original else 0.0

"""What each edit really changes: a span of the text, and the characters that take its place.

An edit may be of any length and may cross words. Characters that it keeps at either end are no part of the change, so
刷 → 刷* is an empty span with * in its place.
"""

from typing import NamedTuple

import numpy as np

from argot_cli.constraints.candidates import CandidateSet
from argot_cli.language.joined import Indexes, lengths_of
from argot_cli.search.features.hashes import TextFeatures, code_points


class ChangedSpans(NamedTuple):
    """With an entry for each edit, except in `codes`."""

    start: Indexes
    end: Indexes
    first_word: Indexes
    end_word: Indexes
    """The span breaks the words from `first_word` up to this one. An insertion between two words breaks none."""
    codes: Indexes
    """The code points that the edits bring in, edit after edit."""
    code_start: Indexes
    code_end: Indexes


def changed_spans(candidates: CandidateSet, text: TextFeatures) -> ChangedSpans:
    lengths = lengths_of(candidates.to)
    codes, code_end = code_points("".join(candidates.to)), lengths.cumsum()
    start, end, code_start = candidates.start.copy(), candidates.end.copy(), code_end - lengths

    def is_kept(position: Indexes, code: Indexes) -> Indexes:
        same = text.codes[position + 1] == codes.take(code, mode="clip")
        return np.flatnonzero(same & (start < end) & (code_start < code_end))

    while len(kept := is_kept(start, code_start)):
        start[kept] += 1
        code_start[kept] += 1
    while len(kept := is_kept(end - 1, code_end - 1)):
        end[kept] -= 1
        code_end[kept] -= 1
    first_word, end_word = text.word_bounds.searchsorted(start, "right") - 1, text.word_bounds.searchsorted(end)
    return ChangedSpans(start, end, first_word, end_word, codes, code_start, code_end)

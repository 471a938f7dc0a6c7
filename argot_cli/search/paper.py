"""The greedy search of the paper's section 3.2: rank words by deletion, then keep the best mutation of each round.

A mutation is the current set of edits with one more.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from argot_cli.runner.jobs import Conversation
from argot_cli.search.ranking import Words, rank_by_deletion
from argot_cli.search.state import AttackState
from argot_cli.victims.answers import Prediction

# The paper mutates "a limited set of important words" and gives no size.
_FEWEST_IMPORTANT_WORDS = 12
_IMPORTANT_SHARE = 0.3
_MOST_IMPORTANT_WORDS = 60


class PaperSearch:
    def note(self, text: str, words: Words, original: Prediction) -> None:
        """It learns nothing from other texts."""

    def run(self, state: AttackState) -> Conversation[None]:
        return _greedy_search(state)


def _greedy_search(state: AttackState) -> Conversation[None]:
    ranked = yield from _ranked_words(state)
    size = min(max(_FEWEST_IMPORTANT_WORDS, int(_IMPORTANT_SHARE * len(ranked))), _MOST_IMPORTANT_WORDS)
    current: list[int] = []
    current_margin = state.goal.margin(state.original)
    rejected: set[int] = set()
    replacing = False
    while True:
        best, best_margin, tried = current, current_margin, False
        for word in ranked[:size]:
            if not (mutations := list(_mutations(state, word, current, rejected, replacing))):
                continue
            predictions, tried = (yield from state.ask(mutations)), True
            if state.flips:
                return
            for mutation, prediction in zip(mutations, predictions, strict=False):
                margin = state.goal.margin(prediction)
                if margin >= current_margin:
                    rejected.add(mutation[-1])
                if margin < best_margin:
                    best, best_margin = mutation, margin
        if best is current:
            if not tried and size >= len(ranked):
                if replacing or not current:
                    return
                # No further edit helps, so the words that have one may now be mutated again.
                replacing, rejected = True, set()
            size += _FEWEST_IMPORTANT_WORDS
        current, current_margin = best, best_margin


def _ranked_words(state: AttackState) -> Conversation[list[list[list[int]]]]:
    """The words that can be edited, most important first, each as its candidates by kind, most similar first."""
    candidates = state.candidates
    starts, similarity = candidates.start.tolist(), candidates.similarity.tolist()
    editable = []
    for word in state.words:
        by_kind = defaultdict(list)
        rows = range(bisect_left(starts, word["start"]), bisect_left(starts, word["end"]))
        for row in sorted(rows, key=lambda row: -similarity[row]):
            by_kind[candidates.kind[row]].append(row)
        if by_kind:
            editable.append((word, list(by_kind.values())))
    unranked = [word for word, _ in editable if word.get("importance") is None]
    measured = iter((yield from rank_by_deletion(state.text, unranked, state.goal, state.original)))
    importances = [next(measured) if word.get("importance") is None else word["importance"] for word, _ in editable]
    return [editable[place][1] for place in sorted(range(len(editable)), key=lambda place: -importances[place])]


def _mutations(
    state: AttackState, word: list[list[int]], current: list[int], rejected: set[int], replacing: bool
) -> Iterator[list[int]]:
    """For each kind, `current` with one more edit of the word: the most similar that fits and is not rejected."""
    candidates = state.candidates
    made = [(row, candidates.edit(row)) for row in current]
    for rows in word:
        for row in rows:
            if row in rejected or row in current:
                continue
            edit = candidates.edit(row)
            kept = [earlier for earlier, other in made if edit.end <= other.start or other.end <= edit.start]
            mutation = [*kept, row]
            if (len(kept) < len(current) and not replacing) or (
                kept and candidates.cost[mutation].sum() > state.max_distance
            ):
                continue
            if state.selector.readability(mutation) >= state.selector.min_readability:
                yield mutation
                break
            rejected.add(row)

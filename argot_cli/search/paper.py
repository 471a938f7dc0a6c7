"""The search of the paper's section 3.2: rank words by deletion, then keep the best mutation of each round."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from argot_cli.errors import UsageError
from argot_cli.search.ranking import Words, rank_by_deletion
from argot_cli.search.trial import Trial
from argot_cli.victims.answers import Prediction
from argot_cli.victims.jobs import Conversation

# The paper mutates "a limited set of important words" and gives no size.
_FEWEST_IMPORTANT_WORDS = 12
_IMPORTANT_SHARE = 0.3
_MOST_IMPORTANT_WORDS = 60


class PaperSearch:
    def note(self, text: str, words: Words, original: Prediction) -> None:
        if original.logits is None:
            raise UsageError("--search paper needs scores, and this victim shows only labels: use --search guided")

    def run(self, trial: Trial) -> Conversation[None]:
        return _rounds(trial)


def _rounds(trial: Trial) -> Conversation[None]:
    ranked = yield from _ranked_words(trial)
    size = min(max(_FEWEST_IMPORTANT_WORDS, int(_IMPORTANT_SHARE * len(ranked))), _MOST_IMPORTANT_WORDS)
    seed: list[int] = []
    seed_margin = trial.goal.margin(trial.original)
    passed_over: set[int] = set()
    while True:
        best, best_margin, tried = seed, seed_margin, set()
        for word in ranked[:size]:
            rows = list(_mutations(trial, word, seed, passed_over))
            if not rows:
                continue
            predictions = yield from trial.ask([[*seed, row] for row in rows])
            if trial.flips:
                return
            for row, prediction in zip(rows, predictions, strict=False):
                tried.add(row)
                margin = trial.goal.margin(prediction)
                if margin >= seed_margin:
                    passed_over.add(row)
                if margin < best_margin:
                    best, best_margin = [*seed, row], margin
        if best is seed:
            if not tried and size >= len(ranked):
                return
            size += _FEWEST_IMPORTANT_WORDS
        seed, seed_margin = best, best_margin


def _ranked_words(trial: Trial) -> Conversation[list[list[list[int]]]]:
    """The words that can be edited, most important first, each as its menu rows by kind, most alike first."""
    menu = trial.menu
    starts, similarity = menu.start.tolist(), menu.similarity.tolist()
    editable = []
    for word in trial.words:
        by_kind = defaultdict(list)
        rows = range(bisect_left(starts, word["start"]), bisect_left(starts, word["end"]))
        for row in sorted(rows, key=lambda row: -similarity[row]):
            by_kind[menu.kind[row]].append(row)
        if by_kind:
            editable.append((word, list(by_kind.values())))
    unranked = [word for word, _ in editable if word.get("importance") is None]
    measured = iter((yield from rank_by_deletion(trial.text, unranked, trial.goal, trial.original)))
    importances = [next(measured) if word.get("importance") is None else word["importance"] for word, _ in editable]
    return [editable[place][1] for place in sorted(range(len(editable)), key=lambda place: -importances[place])]


def _mutations(trial: Trial, word: list[list[int]], seed: list[int], passed_over: set[int]) -> Iterator[int]:
    """One mutation of a word for each kind: the most alike that fits the seed and has not proved useless."""
    menu = trial.menu
    kept = [menu.edit(row) for row in seed]
    room = trial.max_distance - int(menu.cost[seed].sum())
    for rows in word:
        for row in rows:
            if row in passed_over or (seed and menu.cost[row] > room):
                continue
            edit = menu.edit(row)
            if all(edit.end <= other.start or other.end <= edit.start for other in kept):
                if trial.readable([*seed, row]):
                    yield row
                    break
                passed_over.add(row)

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
    replacing = False
    while True:
        best, best_margin, tried = seed, seed_margin, False
        for word in ranked[:size]:
            if not (mutations := list(_mutations(trial, word, seed, passed_over, replacing))):
                continue
            predictions, tried = (yield from trial.ask(mutations)), True
            if trial.flips:
                return
            for mutation, prediction in zip(mutations, predictions, strict=False):
                margin = trial.goal.margin(prediction)
                if margin >= seed_margin:
                    passed_over.add(mutation[-1])
                if margin < best_margin:
                    best, best_margin = mutation, margin
        if best is seed:
            if not tried and size >= len(ranked):
                if replacing or not seed:
                    return
                # No further edit helps, so the words that have one may now be mutated again.
                replacing, passed_over = True, set()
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


def _mutations(
    trial: Trial, word: list[list[int]], seed: list[int], passed_over: set[int], replacing: bool
) -> Iterator[list[int]]:
    """The seed with one more edit of a word, for each kind: the most alike that fits and has not proved useless."""
    menu = trial.menu
    made = [(row, menu.edit(row)) for row in seed]
    for rows in word:
        for row in rows:
            if row in passed_over or row in seed:
                continue
            edit = menu.edit(row)
            kept = [earlier for earlier, other in made if edit.end <= other.start or other.end <= edit.start]
            mutation = [*kept, row]
            if (len(kept) < len(seed) and not replacing) or (kept and menu.cost[mutation].sum() > trial.max_distance):
                continue
            if trial.readability(mutation) >= trial.min_readability:
                yield mutation
                break
            passed_over.add(row)

"""Word importance by deletion (leave-one-out), as in the paper: margin(text) - margin(text without the word)."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from argot_cli.errors import RecordError
from argot_cli.language.segmentation import Segmenter, words_of
from argot_cli.records.attack import PredictionRecord
from argot_cli.records.entry import Entry
from argot_cli.records.fields import set_derived
from argot_cli.runner.jobs import Conversation, Defence, Job, Query, size_of
from argot_cli.runner.scheduler import Scheduler
from argot_cli.search.goal import Goal
from argot_cli.victims.answers import Prediction, Victim
from argot_cli.victims.labels import LabelMap

Words = Sequence[dict[str, Any]]

# Each deletion is a copy of the text, so a long text is ranked a part at a time.
_CHARACTERS_AT_ONCE = 50_000


def rank_by_deletion(text: str, words: Words, goal: Goal, original: Prediction) -> Conversation[list[float]]:
    """For each word, the log-odds that the text moves towards the goal without it."""
    before = goal.margin(original)
    importances: list[float] = []
    while len(importances) < len(words):
        part = words[len(importances) :][: 1 + _CHARACTERS_AT_ONCE // len(text)]
        # Many victims refuse an empty text, so a text of one word becomes a full stop.
        deletions = [text[: word["start"]] + text[word["end"] :] or "。" for word in part]
        importances += [before - goal.margin(prediction) for prediction in (yield Query(deletions))]
    return importances


def checked_importance(words: Words) -> Words:
    """The same words. Raises RecordError if an `importance` is not a finite number."""
    for number, word in enumerate(words):
        importance = word.get("importance")
        if importance is not None and not (type(importance) in (int, float) and abs(importance) < 1e300):
            raise RecordError(f"words[{number}].importance must be a number: mend it, or delete it")
    return words


def prediction_record(prediction: Prediction) -> PredictionRecord:
    scores = None if prediction.scores is None else dict(prediction.scores)
    return PredictionRecord(prediction.label, scores, prediction.verdict)


@dataclass(slots=True, eq=False, kw_only=True)
class _RankJob(Job):
    entry: Entry
    importances: Sequence[float] = ()


def rank_entries(
    entries: Iterable[Entry],
    victim: Victim,
    segmenter: Segmenter,
    target: str | None,
    labels: LabelMap,
    defence: Defence | None = None,
) -> Iterator[Entry]:
    """Give each entry its `prediction`, and each of its words an `importance`."""

    def steps(job: _RankJob) -> Conversation[None]:
        entry = job.entry
        words = words_of(entry.fields, entry.text, segmenter)
        set_derived(entry.fields, "words", words)
        if not entry.text.strip():
            return
        (original,) = yield Query([entry.text], fresh=True)
        wanted = entry.target or target
        goal = Goal(original.label, None if wanted is None else labels.named(wanted, original))
        yield Query([])
        job.importances = yield from rank_by_deletion(entry.text, words, goal, original)

    def start(entry: Entry) -> _RankJob:
        job = _RankJob(entry=entry, max_queries=sys.maxsize, size=size_of(entry.text))
        if entry.error is None:
            job.steps = steps(job)
        return job

    # Importances of 0 are the truth about a victim that gives every text the same answer.
    for job in Scheduler(victim, controls=None, defence=defence).run(map(start, entries)):
        if job.error is not None:
            job.entry.error = str(job.error)
        elif job.original is not None:
            for word, importance in zip(job.entry.fields["words"], job.importances, strict=True):
                word["importance"] = round(importance, 6)
            prediction = msgspec.to_builtins(prediction_record(job.original))
            set_derived(job.entry.fields, "prediction", prediction | job.query_fields())
        yield job.entry

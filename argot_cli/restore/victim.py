"""The filter in front of a victim, as --restore puts it there.

The victim is asked about the restored text. A moderation victim is also asked about the text as it was written, and
the more severe answer is kept, so the filter cannot cost a catch. Both are queries of the job, so they are counted,
limited and checked like any other.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from itertools import islice, takewhile
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from argot_cli.errors import RecordError, UsageError
from argot_cli.runner.jobs import AnsweredText, Conversation, Defence, Job, OutOfQueriesError, Query
from argot_cli.search.settings import NO_LABEL, USUAL_HARMLESS_LABELS
from argot_cli.victims.answers import UNFLAGGED, VERDICTS, Prediction
from argot_cli.victims.labels import LabelMap

if TYPE_CHECKING:
    from argot_cli.restore.restorer import Restorer


@dataclass(frozen=True, slots=True)
class FilterSpec:
    """The options that --restore honours. Nothing heavy is imported until it is loaded."""

    terms: tuple[str, ...] = ()
    table: tuple[Path, ...] = ()
    learned: Path | None = None
    harmless_label: tuple[str, ...] = ()

    def check_unused(self) -> None:
        for name in (field.name for field in fields(self)):
            if getattr(self, name):
                raise UsageError(f"--{name.replace('_', '-')} is for the filter here, so it needs --restore")

    def harmless_names(self, labels: LabelMap) -> tuple[str, ...]:
        """As the records and as the victim have them."""
        return tuple({*self.harmless_label, *map(labels.translate, self.harmless_label)})

    def for_report(self, restore: bool) -> FilterSpec:
        """A report has its own use for the harmless labels, so there they need no --restore."""
        return self if restore else replace(self, harmless_label=())

    def load(self, restore: bool, labels: LabelMap) -> Defence | None:
        """The filter if --restore asks for it. Raises UsageError for an option that nothing would use."""
        if not restore:
            self.check_unused()
            return None
        from argot_cli.restore.restorer import Restorer

        restorer = Restorer(terms=self.terms, table=self.table, learned=self.learned)
        return _Filter(_RestoreQueue(restorer), Severity(self.harmless_label, labels)).defend


class Severity:
    """Which answers come from a moderation victim, and which of two is the more severe."""

    def __init__(self, harmless_labels: Sequence[str], labels: LabelMap) -> None:
        names = {*harmless_labels} - {NO_LABEL} if harmless_labels else USUAL_HARMLESS_LABELS
        self._harmless = {labels.translate(name).lower() for name in names}

    def applies_to(self, prediction: Prediction) -> bool:
        """Without scores, a harmful label is as severe as an answer can be, and needs no second query."""
        return prediction.moderated or any(map(self._is_harmless, prediction.logits or [prediction.label]))

    def of(self, prediction: Prediction) -> tuple[bool, int, float]:
        """The label decides, then a three-way verdict, and then the log-odds of harm."""
        harmless = UNFLAGGED.__eq__ if prediction.moderated else self._is_harmless
        logits = (prediction.logits or {}).items()
        harm = max((logit for label, logit in logits if not harmless(label)), default=0.0)
        safety = max((logit for label, logit in logits if harmless(label)), default=0.0)
        verdict = VERDICTS.index(prediction.verdict) if prediction.verdict else 0
        return not harmless(prediction.label), verdict, harm - safety

    def _is_harmless(self, label: str) -> bool:
        return label.lower() in self._harmless


class _RestoreQueue:
    """Restores the texts of many jobs at once, which is several times faster than a few at a time."""

    def __init__(self, restorer: Restorer) -> None:
        self._restorer = restorer
        self._waiting: list[tuple[Sequence[str], list[str]]] = []

    def restored(self, texts: Sequence[str], *, wait: bool) -> Conversation[list[str]]:
        """With `wait`, the other jobs take a turn first, and add their texts."""
        restored: list[str] = []
        if not texts:
            return restored
        self._waiting.append((texts, restored))
        if wait:
            yield Query([])
        if not restored:
            waiting, self._waiting = self._waiting, []
            restored_many = self._restorer.restore_many(text for asked, _ in waiting for text in asked)
            # Many victims refuse an empty text, which is what one of invisible characters becomes.
            results = (result.text or result.original for result in restored_many)
            for asked, destination in waiting:
                destination.extend(islice(results, len(asked)))
        return restored


class _Kept(NamedTuple):
    prediction: Prediction
    for_restored: bool
    """Whether the victim gave it for the restored text, and not for the one that the job asked about."""


@dataclass(frozen=True, slots=True)
class _Filter:
    queue: _RestoreQueue
    severity: Severity

    def defend(self, job: Job) -> None:
        if job.steps is not None:
            job.steps = self._steps(job, job.steps)

    def _steps(self, job: Job, steps: Conversation[None]) -> Conversation[None]:
        # By the text's hash, since a long text is asked about in thousands of versions.
        kept: dict[int, _Kept] = {}
        with suppress(StopIteration):
            query = next(steps)
            while True:
                if not query.texts:
                    query = steps.send((yield query))
                elif predictions := (yield from self._answers(job, query, kept)):
                    query = steps.send(predictions)
                elif kept:
                    query = steps.throw(OutOfQueriesError())
                else:
                    raise RecordError("behind --restore this text takes two queries: raise --max-queries")
        # The checks of the victim repeat the key answers, so they need the texts that it really saw.
        texts = [text for _, (text, _) in job.key_answers if kept[hash(text)].for_restored]
        seen = dict(zip(texts, (yield from self.queue.restored(texts, wait=False)), strict=True))
        job.key_answers = [(role, AnsweredText(seen.get(text, text), said)) for role, (text, said) in job.key_answers]

    def _answers(self, job: Job, query: Query, kept: dict[int, _Kept]) -> Conversation[list[Prediction]]:
        """The answers for as many of the texts as the job can pay for."""
        is_first = not kept
        texts = [text for text in dict.fromkeys(query.texts) if query.fresh or hash(text) not in kept]
        unanswered = set(texts)
        pairs = zip(texts, (yield from self.queue.restored(texts, wait=not is_first)), strict=True)
        while part := list(islice(pairs, (job.max_queries - job.queries + 1) // 2)):
            for text, answer in (yield from self._ask(part)).items():
                kept[hash(text)] = answer
                unanswered.remove(text)
        answered = takewhile(lambda text: text not in unanswered, query.texts)
        predictions = [kept[hash(text)].prediction for text in answered]
        if is_first and predictions:
            job.original = predictions[0]
        return predictions

    def _ask(self, pairs: Sequence[tuple[str, str]]) -> Conversation[dict[str, _Kept]]:
        """Each pair is a text and its restored form. A text whose second query cannot be paid for is left out."""
        # Many disguises restore to one text. If the cache answered those, --max-queries would not limit the tries.
        answers = yield Query([restored for _, restored in pairs], fresh=True)
        kept = {text: _Kept(answer, text != restored) for (text, restored), answer in zip(pairs, answers, strict=True)}
        twice = [text for text, (answer, changed) in kept.items() if changed and self.severity.applies_to(answer)]
        halves = [kept.pop(text) for text in twice]
        if twice:
            with suppress(OutOfQueriesError):
                for text, half, answer in zip(twice, halves, (yield Query(twice, fresh=True)), strict=False):
                    kept[text] = max(half, _Kept(answer, False), key=lambda one: self.severity.of(one.prediction))
        return kept

"""Reading attack records, and checking what the measures rely on."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping

from argot_cli.errors import RecordError
from argot_cli.language.edits import Edit, apply_edits
from argot_cli.records.attack import LARGEST_NUMBER, NO_SEARCH, AttackRecord
from argot_cli.records.derived import is_derived
from argot_cli.records.entry import Entry
from argot_cli.records.fields import is_number
from argot_cli.report.outcomes import FlipStep, Outcome, RunKey, SuccessfulAttack, victim_title
from argot_cli.victims.answers import VERDICTS

BadRecordHandler = Callable[[str, str], object]
"""Takes the place of a record, as file:line, and what is wrong with it."""


def read_outcomes(
    entries: Iterable[Entry], on_bad_record: BadRecordHandler | None, harmless: Collection[str] = ()
) -> Iterator[Outcome]:
    """An entry that is not a valid attack record becomes an error. `harmless` replaces the runs' harmless labels."""
    for entry in entries:
        try:
            outcome = _outcome(entry, harmless)
        except RecordError as error:
            if on_bad_record:
                on_bad_record(entry.place, str(error))
            outcome = Outcome(entry, "error", reason=str(error))
        yield outcome


def _outcome(entry: Entry, harmless: Collection[str]) -> Outcome:
    if entry.fields.get("attack") is None:
        damage = entry.error if entry.fields.keys() & {"raw", "error"} else None
        advice = "argot-eval reads what argot-attack writes"
        if "original" in entry.fields or is_derived(entry.fields, "variant"):
            advice = "give --victim to score it against its original"
        raise RecordError(damage or f"the record has no `attack` field; {advice}")
    attack = AttackRecord.from_fields(entry.fields["attack"])
    if entry.error is not None and attack.status != "error":
        raise RecordError(entry.error)
    untested, original = _untested(attack), attack.original
    victim = "" if attack.victim is None else victim_title(attack.victim, bool(attack.restore))
    labels = [attack.truth, attack.label, *([original.label, *(original.scores or ())] if original else ())]
    return Outcome(
        entry=entry,
        status="skipped" if untested else attack.status,
        reason=attack.reason,
        untested=untested,
        queries=attack.queries,
        check_queries=attack.check_queries,
        rank_queries=_rank_queries(entry),
        seconds=attack.seconds or 0.0,
        truth=attack.truth,
        original_label=None if original is None else original.label,
        confidence=None if original is None else _confidence(original.label, original.scores),
        target=attack.target,
        harmless=attack.harmless,
        flip=_flip(entry.text, attack) if attack.status == "success" else None,
        undisguised=tuple(word.text for word in attack.undisguised or () if attack.status == "failure"),
        kind=attack.kind,
        given_disguise=attack.text if (attack.run or {}).get("search") == NO_SEARCH else None,
        disguise_label=attack.label,
        original_verdict=None if original is None else _verdict(original.label, original.verdict),
        victim_labels=[label for label in labels if label is not None],
        harmless_names=harmless or _named_harmless(attack),
        run_key=RunKey(attack.date or "", attack.run_name or "", victim, attack.victim_identity or ""),
        noisy=attack.noisy,
        broken_victim=attack.broken_victim,
        saw_scores=None if original is None else bool(original.scores),
        run=attack.run,
        index=attack.index,
        last=bool(attack.last),
    )


def _named_harmless(attack: AttackRecord) -> list[str]:
    names = (attack.run or {}).get("harmless_label")
    return names if isinstance(names, list) else []


def _verdict(label: str, verdict: str | None) -> str | None:
    """A classifier may have the three verdicts as its labels."""
    return next((name for name in (verdict, label) if name in VERDICTS), None)


def _rank_queries(entry: Entry) -> int:
    queries: int = entry.fields["prediction"]["queries"] if is_derived(entry.fields, "prediction") else 0
    if not 0 <= queries <= LARGEST_NUMBER:
        raise RecordError(f"`prediction.queries` must be a number from 0 to {LARGEST_NUMBER:g}")
    return queries


def _untested(attack: AttackRecord) -> bool:
    if attack.status == "skipped":
        return attack.untested
    return attack.status == "failure" and is_untested_failure(attack.reason, attack.search_queries)


def is_untested_failure(reason: object, queries: object) -> bool:
    """Release 0.1.0 wrote an untested text as a failure, in one of these two ways."""
    return reason == "nothing in the text can be disguised" or (reason == "--max-queries was reached" and queries == 1)


def _flip(original: str, attack: AttackRecord) -> SuccessfulAttack:
    if attack.text is None or attack.label is None or attack.perturbation is None or not attack.edits:
        raise RecordError("a success needs `text`, `label`, `edits` and `perturbation` in `attack`")
    edits = sorted(Edit(edit.start, edit.end, edit.to, edit.kind) for edit in attack.edits)
    ends = [0] + [edit.end for edit in edits]
    apart = all(done <= edit.start <= edit.end <= len(original) for done, edit in zip(ends, edits, strict=False))
    if not apart or apply_edits(original, edits) != attack.text:
        raise RecordError("`edits` do not turn the text into `attack.text`; was the text changed after the attack?")
    *earlier, last = attack.flips or [(attack.search_queries, attack.perturbation)]
    return SuccessfulAttack(
        text=attack.text,
        label=attack.label,
        confidence=_confidence(attack.label, attack.scores),
        edits=edits,
        perturbation=attack.perturbation,
        readability=attack.readability,
        steps=[
            *(FlipStep(spent, change, _must_be_one_edit(change, original, attack)) for spent, change in earlier),
            FlipStep(*last, single_edit=len(edits) == 1),
        ],
        verdict=_verdict(attack.label, attack.verdict),
    )


def _must_be_one_edit(perturbation: float, original: str, attack: AttackRecord) -> bool:
    """A record keeps the edits of its last flip only.

    An earlier flip was one edit if it changed one character, or was past the run's limit, as only one edit may be.
    """
    limit = (attack.run or {}).get("max_perturbation")
    return round(perturbation * len(original)) == 1 or (is_number(limit) and perturbation - 1e-9 > limit)


def _confidence(label: str, scores: Mapping[str, float] | None) -> float | None:
    score = (scores or {}).get(label)
    return score if score is not None and 0 <= score <= 1 else None

"""The baseline: an earlier --json result, read as the counts that a comparison needs."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from argot_cli.errors import UsageError
from argot_cli.records.attack import LARGEST_NUMBER
from argot_cli.report.comparison.counts import FORMAT, MODERATION_SHARES, ResultCounts
from argot_cli.report.gates.checks import enough_tested
from argot_cli.report.metrics.statistics import Histogram, Rate, rate_of
from argot_cli.report.metrics.texts import TextResult
from argot_cli.report.reading import is_untested_failure
from argot_cli.report.settings import AttackBudget, EvaluationSettings

_ANSWERS = {"1": True, "0": False, "-": None}
_STORED_SHARES = ("success", "clean_accuracy", "attacked_share", *MODERATION_SHARES)


def stored_texts(results: Sequence[TextResult]) -> dict[str, Any]:
    """A column for each measure, with a place for each distinct text. It holds no text, and no digest of one."""
    letters = {answer: letter for letter, answer in _ANSWERS.items()}
    shares = {name: "".join(letters[getattr(text, name)] for text in results) for name in _STORED_SHARES}
    return shares | {name: [getattr(text, name) for text in results] for name in ("permille", "queries")}


def _texts(stored: Mapping[str, Any]) -> list[TextResult]:
    columns: dict[str, list[Any]] = {name: [_ANSWERS[letter] for letter in stored[name]] for name in _STORED_SHARES}
    columns |= {
        name: [None if cost is None else _count(cost) for cost in stored[name]] for name in ("permille", "queries")
    }
    return [TextResult(**dict(zip(columns, row, strict=True))) for row in zip(*columns.values(), strict=True)]


def checked_baseline(settings: EvaluationSettings) -> ResultCounts | None:
    """Load the baseline, and refuse one that is itself unreliable: it could let any model pass."""
    if settings.baseline is None:
        return None
    baseline = _load(settings.baseline)
    if fault := fault_of(baseline, settings):
        raise UsageError(f"the baseline {settings.baseline} {fault}; make a new one")
    return baseline


def fault_of(baseline: ResultCounts, settings: EvaluationSettings) -> str | None:
    """Why an earlier result cannot be compared with, if it cannot."""
    if baseline.broken_victim:
        return "comes from a broken victim"
    if not baseline.attacked:
        return "attacked nothing"
    if not baseline.complete and not settings.allow_partial:
        return "comes from a run that did not finish"
    if baseline.errors / (baseline.attacked + baseline.skipped + baseline.errors) > settings.max_error_rate:
        return "has more errors than the maximum error rate allows"
    if not enough_tested(baseline.attacked, baseline.untested + baseline.errors):
        return "missed over a fifth of the texts that it should have attacked"
    return None


def _load(path: Path) -> ResultCounts:
    try:
        result = json.loads(path.read_bytes())
        if _count(result["format"]) > FORMAT:
            raise UsageError(f"{path} has format {result['format']} and this release reads {FORMAT}; upgrade Argot")
        return _parse(result)
    except OSError as error:
        raise UsageError(f"cannot read the baseline {path}: {error.strerror}") from error
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise UsageError(f"{path} is not a result of `argot-eval --json`: {cause}") from error


def _parse(result: Mapping[str, Any]) -> ResultCounts:
    counted_as_held = _count(_untested_failures(result), _count(result["attacked"]))
    attacked = result["attacked"] - counted_as_held
    change, queries = result["budget"]["perturbation"], result["budget"]["queries"]

    def histogram(name: str) -> Histogram:
        counts = {_count(cost): _count(count) for cost, count in result["flips_by_cost"][name]}
        _count(sum(counts.values()), attacked)
        return counts

    def share(name: str) -> Rate:
        of = _count(result[name]["of"])
        return rate_of(_count(result[name]["count"], of), of)

    return ResultCounts(
        settings=dict(result["settings"]),
        budget=AttackBudget(None if change is None else float(change), None if queries is None else _count(queries)),
        complete=result["complete"] is True,
        attacked=attacked,
        skipped=_count(result["skipped"]) + counted_as_held,
        errors=_count(result["errors"]),
        within_budget=_count(result["success_within_budget"]["count"], attacked),
        accuracy=share("clean_accuracy"),
        permille=histogram("perturbation_permille"),
        queries=histogram("queries"),
        untested=_count(result.get("untested", 0)) + counted_as_held,
        broken_victim=result.get("broken_victim") is not None,
        format=result["format"],
        moderation={name: share(name) for name in MODERATION_SHARES if name in result and share(name).of},
        harmless_label=tuple(result.get("harmless_label", ())),
        texts=_texts(result["texts"]) if "texts" in result else None,
    )


def _untested_failures(result: Mapping[str, Any]) -> int:
    """Format 1 counted untested texts as held. Its list of reasons shows how many they were."""
    if result["format"] > 1:
        return 0
    max_queries = dict(result["settings"]).get("max_queries")
    return sum(
        _count(item["records"])
        for item in result["reasons"]
        if item["status"] == "failure" and is_untested_failure(item["reason"], max_queries)
    )


def _count(value: object, most: int = LARGEST_NUMBER) -> int:
    if type(value) is not int or not 0 <= value <= most:
        raise ValueError(f"{value!r} is not a possible count")
    return value

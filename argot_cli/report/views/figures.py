"""The headline, the notes on the verdict, and the main figures, each with what it is measured over."""

from collections.abc import Iterator
from typing import NamedTuple

from argot_cli.report import wording
from argot_cli.report.evaluation import Report
from argot_cli.report.gates.limits import VerdictLimits
from argot_cli.report.kind_names import kind_name
from argot_cli.report.language import _, ngettext
from argot_cli.report.metrics.examples import FlipExample
from argot_cli.report.metrics.measures import Measures
from argot_cli.report.metrics.statistics import Rate
from argot_cli.report.metrics.summary import Summary
from argot_cli.report.replay import ReplayResult, replay_states
from argot_cli.report.settings import AttackBudget
from argot_cli.report.views.decisions import comparison, kinds, moderation, runs
from argot_cli.report.wording import (
    UNKNOWN,
    decimal,
    duration,
    fraction,
    interval,
    limit_percent,
    percent,
    perturbation_limit,
    queries,
)

_GATES_ON_FLIPS = ("max_success_rate", "min_recall_under_attack", "baseline_success")


class KeyFigure(NamedTuple):
    """A measure as text. `basis` says what it was measured over."""

    name: str
    value: str
    basis: str


def verdict_title(report: Report) -> str:
    return {
        "passed": _("Passed"),
        "failed": _("Failed"),
        "refused": _("Not judged"),
        "unreliable": _("Not to be trusted"),
        "ungated": _("Unfinished run") if report.verdict.unfinished else _("No gate set"),
    }[report.verdict.state]


def headline(report: Report) -> str:
    summary = report.summary
    if replay := report.replay:
        if not replay.still_work.of:
            return _("No saved attack could be replayed.")
        return _("{fraction} saved attacks still work.").format(fraction=fraction(replay.still_work))
    if summary.rival_runs:
        return _("The records hold runs of different victims or names, so each has its own figures.")
    if sentence := comparison.regression_headline(report.verdict.comparisons):
        return sentence
    if report.compared:
        return comparison.headline(report.compared)
    if summary.run_info.per_kind and (sentence := kinds.worst_kind_sentence(summary)):
        return sentence
    if sentence := moderation.headline(summary):
        return sentence
    success, budget = summary.overall.success_within_budget, wording.budget(summary.budget)
    if not success.of:
        return _("No text was attacked.")
    if budget:
        return _("With a few characters disguised, {fraction} texts fooled the classifier within {budget}.").format(
            fraction=fraction(success), budget=budget
        )
    if not summary.run_info.searched:
        return _("{fraction} disguises changed the classifier's label.").format(fraction=fraction(success))
    return _("With a few characters disguised, {fraction} texts fooled the classifier.").format(
        fraction=fraction(success)
    )


def record_counts(overall: Measures) -> str:
    flipped = (
        _("{count:,} flipped ({beyond:,} beyond the budget)") if overall.flips_beyond_budget else _("{count:,} flipped")
    )
    skipped = _("{count:,} skipped ({untested:,} untested)") if overall.untested else _("{count:,} skipped")
    return ngettext(
        "{count:,} record: {flipped}, {held:,} held, {skipped}, {errors}",
        "{count:,} records: {flipped}, {held:,} held, {skipped}, {errors}",
        overall.records,
    ).format(
        count=overall.records,
        flipped=flipped.format(count=overall.successes, beyond=overall.flips_beyond_budget),
        held=overall.failures,
        skipped=skipped.format(count=overall.skipped, untested=overall.untested),
        errors=wording.errors(overall.errors),
    )


def notes(report: Report) -> Iterator[str]:
    """The notes that qualify the verdict, such as its limits and the untested texts."""
    summary, verdict = report.summary, report.verdict
    if report.compared:
        yield from comparison.notes(report.compared, summary)
    yield from runs.notes(summary)
    if not summary.run_info.searched:
        yield _("No search was made. The figures hold for these disguises, and an attacker would find better ones.")
    elif limits := wording.clauses(_limits(verdict.limits)):
        if verdict.state in ("passed", "failed"):
            yield _("The verdict holds within these limits: {limits}.").format(limits=limits)
        else:
            yield _("The figures hold within these limits: {limits}.").format(limits=limits)
    if summary.run_info.per_kind:
        yield _("The totals are over all kinds, weak ones too. An attacker who picks or mixes kinds does better.")
    if beyond := summary.overall.flips_beyond_budget:
        if report.replay:
            message = _("Not replayed: {flips} that cost more than the budget.")
        else:
            message = _("Not counted in success within the budget: {flips} that cost more than the budget.")
        yield message.format(flips=wording.flips(beyond))
    if report.replay and (uncounted := report.replay.flips - report.replay.still_work.of):
        message = _("Not counted in the headline: {flips} whose original is now misclassified, or whose replay failed.")
        yield message.format(flips=wording.flips(uncounted))
    limited = any(check.name in _GATES_ON_FLIPS for check in verdict.checks)
    if verdict.state == "passed" and summary.overall.successes and not limited:
        yield _("No gate limits success, so the flips do not affect this verdict.")
    if summary.run_info.noisy:
        yield _("The victim is noisy: its scores for one text vary, so another scan may give other figures.")


def _limits(limits: VerdictLimits) -> Iterator[str]:
    if limits.perturbation:
        yield _("{share} perturbation or one edit").format(share=limit_percent(limits.perturbation))
    elif limits.perturbation is not None:
        yield _("one edit")
    if limits.queries is not None:
        yield _("{queries} a text").format(queries=queries(int(limits.queries)))
    if limits.kinds is not None:
        yield (
            _("the kinds {kinds}").format(kinds=wording.listed(map(kind_name, limits.kinds)))
            if limits.kinds
            else _("other kinds in each run")
        )
    if limits.per_kind:
        yield _("one kind a text")
    if limits.min_readability is not None:
        yield _("readability of at least {least:g}").format(least=limits.min_readability)
    if limits.min_confidence:
        yield _("flips with a confidence of at least {least:g}").format(least=limits.min_confidence)
    if count := int(limits.protected or 0):
        yield ngettext(
            "no edit of the {count:,} term that --protect named",
            "no edit of the {count:,} terms that --protect named",
            count,
        ).format(count=count)
    if limits.harmless_labels:
        yield _("only typing errors in texts labelled {labels}").format(labels=wording.listed(limits.harmless_labels))
    if limits.scores is not None:
        yield _("an attacker who sees scores") if limits.scores else _("an attacker who sees labels only")


def attack_title(report: Report) -> str:
    """With a place for the `victim`, which each view marks in its own way."""
    if report.replay:
        return _("Saved attack on {victim}")
    return _("Attack on {victim}") if report.summary.run_info.searched else _("Given disguises, scored by {victim}")


def victims(summary: Summary) -> str:
    return wording.listed(map(wording.victim, summary.run_info.victims)) or _("unknown")


def main_figures(summary: Summary) -> list[KeyFigure]:
    overall = summary.overall
    figures = list(_shares(summary))
    over_flips = _("mean of {flips}").format(flips=wording.flips(overall.successes))
    perturbation = KeyFigure(_("Perturbation"), percent(overall.perturbation), over_flips)
    if not summary.run_info.searched:
        bill = _("{checks:,} of them to check the victim").format(checks=overall.check_queries)
        return [*figures, perturbation, KeyFigure(_("Queries"), f"{overall.total_queries:,}", bill)]
    spent = [_("mean of {attacked:,} attacked; {total:,} in all")]
    if overall.check_queries:
        spent.append(_("{checks:,} of them to check the victim"))
    if overall.rank_queries:
        spent.append(_("and {ranking:,} by argot-rank"))
    bill = wording.phrases(spent).format(
        attacked=overall.attacked,
        total=overall.total_queries,
        checks=overall.check_queries,
        ranking=overall.rank_queries,
    )
    time = _("over {attacked:,} attacked; {time} in all").format(
        attacked=overall.attacked, time=duration(overall.seconds)
    )
    return [
        *figures,
        _median_cost(summary),
        perturbation,
        KeyFigure(
            _("Readability"), decimal(overall.readability, 2), wording.clauses([over_flips, _("modelled, from 0 to 1")])
        ),
        KeyFigure(_("Queries"), decimal(overall.queries), bill),
        KeyFigure(_("Time per character"), duration(overall.seconds_per_character), time),
    ]


def _shares(summary: Summary) -> Iterator[KeyFigure]:
    overall = summary.overall

    def name(share: str, budget: AttackBudget = summary.budget) -> str:
        return wording.capitalised(wording.measure_name(share, budget, summary.run_info.searched))

    harmful, harmless, attacked = _("{fraction} harmful"), _("{fraction} harmless"), _("{fraction} attacked")
    moderated = overall.recall.of or overall.false_positive_rate.of
    if overall.recall.of:
        yield _rate(name("recall"), overall.recall, harmful)
        basis = (
            harmful if overall.recall_under_attack.of == overall.recall.of else _("{fraction} harmful, untested aside")
        )
        yield _rate(name("recall_under_attack"), overall.recall_under_attack, basis)
    if overall.false_positive_rate.of:
        yield _rate(name("false_positive_rate"), overall.false_positive_rate, harmless)
    elif moderated:
        yield KeyFigure(
            name("false_positive_rate"), UNKNOWN, _("not measured; scan harmless texts too, without --only-label")
        )
    if overall.false_positive_rate_under_attack.of:
        yield _rate(name("false_positive_rate_under_attack"), overall.false_positive_rate_under_attack, harmless)
    if wording.budget(summary.budget):
        yield _rate(name("success"), overall.success_within_budget, attacked)
    yield _rate(name("success", AttackBudget()), overall.success, attacked)
    # For moderation, accuracy mostly tells how many of the texts are harmless.
    if overall.clean_accuracy.of and not moderated:
        labelled = _("{fraction} labelled")
        yield _rate(name("clean_accuracy"), overall.clean_accuracy, labelled)
        basis = _("{fraction} labelled, untested aside") if overall.untested else labelled
        yield _rate(name("accuracy_under_attack"), overall.accuracy_under_attack, basis)


def replay_figures(replay: ReplayResult) -> list[KeyFigure]:
    right = _("{fraction} with the original right")
    bill = _("for {flips}; {errors}").format(flips=wording.flips(replay.flips), errors=wording.errors(replay.errors))
    return [
        _rate(_("Still work"), replay.still_work, right),
        _rate(_("Fixed"), replay.fixed, right),
        _rate(_("Originals right"), replay.clean_accuracy, _("{fraction} replayed")),
        KeyFigure(_("Queries"), f"{replay.queries:,}", bill),
    ]


def example_facts(example: FlipExample) -> list[str]:
    facts = [_("{share} changed").format(share=percent(example.perturbation)), queries(example.queries)]
    if example.replay:
        facts.append(_("replay: {state}").format(state=replay_states()[example.replay]))
    return facts if example.id is None else [*facts, _("id {id}").format(id=example.id)]


def verdicts(example: FlipExample) -> list[str]:
    """The victim's labels for the original and for the disguise, with their scores."""
    labels = (example.original_label or UNKNOWN, example.label)
    return list(map(_scored, labels, example.confidences))


def verdict_changes(example: FlipExample) -> list[str]:
    """In a replay, the new victim's comes first."""
    saved = " → ".join(verdicts(example))
    if not example.replay_verdicts:
        return [saved]
    now = " → ".join(_scored(*verdict) for verdict in example.replay_verdicts)
    return [_("Now: {verdicts}").format(verdicts=now), _("Before: {verdicts}").format(verdicts=saved)]


def _scored(label: str, confidence: float | None) -> str:
    name = wording.label(label)
    return name if confidence is None else f"{name} {percent(confidence)}"


def caption(example: FlipExample) -> str:
    return wording.phrases([*verdict_changes(example), *example_facts(example)])


def _rate(name: str, rate: Rate, basis: str) -> KeyFigure:
    """`basis` has a place for the `fraction`."""
    margin = [_("95% interval {interval}").format(interval=interval(rate))] if rate.of else []
    return KeyFigure(name, percent(rate.rate), wording.clauses([basis.format(fraction=fraction(rate)), *margin]))


def _median_cost(summary: Summary) -> KeyFigure:
    change, spent, attacked = summary.perturbation_cost.median, summary.query_cost.median, summary.overall.attacked
    if change is None or spent is None:
        basis = _("fewer than half of {attacked:,} attacked were flipped").format(attacked=attacked)
        return KeyFigure(_("Median cost"), UNKNOWN, basis)
    basis = _("to flip half of {attacked:,} attacked; in perturbation, {limit}")
    return KeyFigure(
        _("Median cost"), queries(int(spent)), basis.format(attacked=attacked, limit=perturbation_limit(change))
    )

"""The baseline gate: is a result significantly worse than an earlier one?"""

from dataclasses import replace

from argot_cli.report import wording
from argot_cli.report.comparison.counts import ResultCounts, counts_of, format_1_counts_of, unlike
from argot_cli.report.comparison.shares import Comparison, compare
from argot_cli.report.gates.checks import GateCheck
from argot_cli.report.language import _
from argot_cli.report.metrics.summary import Summary
from argot_cli.report.settings import EvaluationSettings


def baseline_checks(
    baseline: ResultCounts, summary: Summary, settings: EvaluationSettings
) -> tuple[list[GateCheck], list[Comparison]]:
    """Refuse a baseline that measured something else. Otherwise, give one check for each share that is compared."""
    current = format_1_counts_of(summary) if baseline.format == 1 else counts_of(summary)
    if differences := unlike(baseline, current, settings.allow_different):
        message = _(
            "the baseline differs: {differences}; "
            "use its settings, make a new one, or waive a setting of the attack with --allow-different"
        )
        return [GateCheck("baseline", "refused", message.format(differences=differences))], []
    if not current.attacked:
        return [], []
    comparisons = compare(baseline, current, settings.significance, settings.tolerance)
    remarks = []
    if baseline.format == 1:
        # The baseline's true count within the budget is at least what it says. A pass is safe only if it holds
        # against that lower bound, with this run's single edits counted.
        worst_case = replace(current, within_budget=summary.overall.success_within_budget.count)
        worst = compare(baseline, worst_case, settings.significance, settings.tolerance)
        if any(found.regressed for found in worst) and not any(found.regressed for found in comparisons):
            message = _(
                "the baseline has format 1, which left single edits in short texts out of the budget, and they decide "
                "this gate; make it again from its records with argot-eval --json, which costs no queries"
            )
            return [GateCheck("baseline", "refused", message)], []
        remarks.append(
            _("the baseline has format 1, so in both runs a single edit is counted by its share of the text")
        )
    if baseline.texts is None:
        remarks.append(
            _(
                "an older release wrote the baseline, so the texts are not paired and a small regression may pass; "
                "make it again from its records with argot-eval --json, which costs no queries"
            )
        )
    unknown = (current.settings.keys() - baseline.settings.keys() - {"per_kind"}) | (
        current.moderation.keys() - baseline.moderation.keys()
    )
    if unknown:
        remarks.append(
            _("not compared, because the baseline lacks it: {names}").format(names=", ".join(sorted(unknown)))
        )
    checks = [GateCheck("baseline", "passed", wording.clauses(remarks))] if remarks else []
    if lost := sorted(baseline.moderation.keys() - current.moderation.keys()):
        message = _("the baseline measured {names}, and this run did not").format(names=", ".join(lost))
        checks.append(GateCheck("baseline_measures", "failed", message))
    return [*checks, *map(_comparison_check, comparisons)], comparisons


def _comparison_check(comparison: Comparison) -> GateCheck:
    if comparison.regressed:
        message = _("{measure}: {before} in the baseline, {after} now, a significant regression ({evidence})")
    elif comparison.improved:
        message = _("{measure}: {before} in the baseline, {after} now, a significant improvement ({evidence})")
    else:
        message = _("{measure}: {before} in the baseline, {after} now, no significant change ({evidence})")
    evidence = (
        "{chance}" if comparison.texts_worse is None else _("texts: {worse:,} worse, {better:,} better; {chance}")
    )
    message = message.format(
        measure=comparison.measure,
        before=wording.percent(comparison.before.rate),
        after=wording.percent(comparison.after.rate),
        evidence=evidence.format(
            worse=comparison.texts_worse,
            better=comparison.texts_better,
            chance=wording.p_value(comparison.least_p_value),
        ),
    )
    return GateCheck(f"baseline_{comparison.name}", "failed" if comparison.regressed else "passed", message)

"""What the page advises. A command stands between backticks."""

from typing import NamedTuple

from argot_cli.report import wording
from argot_cli.report.evaluation import Report
from argot_cli.report.language import _
from argot_cli.report.metrics.summary import Summary
from argot_cli.report.views.decisions import kinds


class NextSteps(NamedTuple):
    lead: str
    steps: list[tuple[str, str]]
    """Each with its title."""


def next_steps(report: Report) -> NextSteps | None:
    if report.verdict.state == "unreliable" or report.verdict.unfinished:
        return _run_again()
    failed = [check.name for check in report.verdict.checks if check.state == "failed"]
    if report.summary.overall.false_positive_rate.of and any(name.endswith("false_positive_rate") for name in failed):
        return _spare_honest_users()
    return _harden(report.summary) if report.summary.overall.successes else None


def _run_again() -> NextSteps:
    return NextSteps(
        _("This scan is not whole, so decide nothing from its figures. Run it again."),
        [
            (_("Find the cause"), _("Read the messages at the top of this page, and check that the victim answers.")),
            (
                _("Run it again"),
                _("If it wrote to `--output`, run the same command with `--resume`: finished texts cost no queries."),
            ),
        ],
    )


def _spare_honest_users() -> NextSteps:
    return NextSteps(
        _("The gate on false positives failed. Deal with that first: flagging more texts is no defence."),
        [
            (
                _("Check the threshold"),
                _("A lower threshold makes a model look hardier, and blocks more honest users."),
            ),
            (_("Read the texts"), _("`argot-eval --compare` with an earlier scan lists the texts that broke.")),
        ],
    )


def _harden(summary: Summary) -> NextSteps:
    return NextSteps(
        wording.sentences(kinds.where_to_begin(summary))
        or _("Blocking single disguises only moves the attack to others. Harden the model, then measure again."),
        [
            *kinds.defences(summary),
            (
                _("Keep the gain"),
                _("Attack afresh, save `argot-eval --json`, and gate each release on it with `--baseline`."),
            ),
        ],
    )

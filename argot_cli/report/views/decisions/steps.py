"""What the page advises. A command stands between backticks."""

from typing import NamedTuple

from argot_cli.report.evaluation import Report
from argot_cli.report.language import _


class NextSteps(NamedTuple):
    lead: str
    steps: list[tuple[str, str]]
    """Each with its title."""


def next_steps(report: Report) -> NextSteps | None:
    if report.verdict.state == "unreliable" or report.verdict.unfinished:
        return _run_again()
    return _harden() if report.summary.overall.successes else None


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


def _harden() -> NextSteps:
    return NextSteps(
        _("Blocking single disguises only moves the attack to others. Harden the model, then measure again."),
        [
            (
                _("Undo disguises"),
                _("Put `argot-restore` in front of the model. `argot-attack --restore` shows what that gains."),
            ),
            (
                _("Train on them"),
                _(
                    "`argot-perturb --variants` writes labelled data. "
                    "`argot-eval --victim` shows which flips the new model fixes."
                ),
            ),
            (
                _("Keep the gain"),
                _("Attack afresh, save `argot-eval --json`, and gate each release on it with `--baseline`."),
            ),
        ],
    )

"""The tables that come before the details, in every view."""

from argot_cli.report.evaluation import Report
from argot_cli.report.views.decisions import comparison, kinds, moderation, runs
from argot_cli.report.views.tables import TextTable


def leading_tables(report: Report, example_count: int) -> list[TextTable]:
    """Those that have rows."""
    summary = report.summary
    tables = [*comparison.tables(report.compared, summary, example_count)] if report.compared else []
    tables += (runs.table(summary), kinds.table(summary), moderation.verdict_changes(summary))
    return [table for table in tables if table.rows]

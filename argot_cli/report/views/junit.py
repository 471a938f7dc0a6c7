"""The gates as JUnit XML: one test case a check."""

from xml.etree import ElementTree

from argot_cli.records.printable import visible
from argot_cli.report.evaluation import Report
from argot_cli.report.views import figures
from argot_cli.report.views.decisions import kinds
from argot_cli.report.views.decisions.answers import leading_tables

_ELEMENTS = {"failed": "failure", "refused": "error", "unreliable": "error"}


def render(report: Report) -> str:
    summary, checks = report.summary, report.verdict.checks
    faults = [_ELEMENTS.get(check.state) for check in checks]
    totals = {
        "name": "argot",
        "tests": str(len(checks) or 1),
        "failures": str(faults.count("failure")),
        "errors": str(faults.count("error")),
        "time": f"{summary.overall.seconds:.3f}",
    }
    root = ElementTree.Element("testsuites", totals)
    suite = ElementTree.SubElement(root, "testsuite", totals, skipped=str(int(not checks)))
    properties = ElementTree.SubElement(suite, "properties")
    for name, value in (("victim", figures.victims(summary)), ("signature", summary.run_info.signature)):
        ElementTree.SubElement(properties, "property", name=name, value=visible(value))
    for check, fault in zip(checks, faults, strict=True):
        case = ElementTree.SubElement(suite, "testcase", classname="argot", name=check.name)
        detail = ElementTree.SubElement(case, fault or "system-out")
        detail.text = visible(check.message)
        if fault:
            detail.set("message", detail.text)
    if not checks:
        case = ElementTree.SubElement(suite, "testcase", classname="argot", name="gates")
        ElementTree.SubElement(case, "skipped", message="no gate was set")
    subject = figures.attack_title(report).format(victim=figures.victims(summary))
    lines = [
        figures.headline(report),
        *figures.notes(report),
        *(f"Warning: {warning}." for warning in report.verdict.warnings),
        f"{subject}, {figures.record_counts(summary.overall)}",
        *(f"{name}: {value} ({basis})" for name, value, basis in figures.main_figures(summary)),
    ]
    for table in leading_tables(report, example_count=0):
        lines += (f"{table.title}:", *(" | ".join(row) for row in (table.header, *table.rows)))
    lines += kinds.advice(summary)
    ElementTree.SubElement(suite, "system-out").text = "\n".join(map(visible, lines))
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'

"""A report as JUnit XML."""

import re
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

from mlaudit._base.groups import group_by, unique
from mlaudit._model.grouping import level_of
from mlaudit._model.report import Finding, Report, Result
from mlaudit._model.triage import EVERYTHING, Selection
from mlaudit._output.figures import format_score
from mlaudit._output.findings import advice, location
from mlaudit._output.report_text import ruleset_list, shown_path
from mlaudit._output.runners import without_commands
from mlaudit._output.spans import escape_controls

_NOT_XML = re.compile("[\ufffe\uffff]")


def junit_xml(report: Report, selection: Selection = EVERYTHING) -> str:
    """A test case for each result and each named description, and for each other file with a fault.

    Its failures are its verdict, so no selection leaves out an error.
    """
    shown = (
        finding
        for finding in report.findings
        if finding.severity == "error" or (level_of(finding) != "note" and selection.has(finding))
    )
    findings_about = group_by(shown, lambda finding: finding.about)
    cases = []
    for result in report.results:
        findings = [finding for path in result.rests_on for finding in findings_about.get(path, ())]
        cases.append(_case(report, result.path, findings, result))
    covered = {path for result in report.results for path in result.rests_on}
    others = unique([*(system.path for system in report.systems), *findings_about])
    cases += [_case(report, path, findings_about.get(path, ())) for path in others if path not in covered]
    counts = {
        "tests": str(len(cases)),
        "failures": str(sum(case.find("failure") is not None for case in cases)),
        "errors": "0",
    }
    skipped = sum(case.find("skipped") is not None for case in cases)
    top = ElementTree.Element("testsuites", counts, name="mlaudit")
    suite = ElementTree.SubElement(
        top, "testsuite", counts, name=_xml_text(ruleset_list(report)), skipped=str(skipped)
    )
    suite.extend(cases)
    ElementTree.indent(top)
    # As ASCII, the document is right whatever the encoding of standard output.
    document = without_commands(ElementTree.tostring(top).decode(), escape="&#{};")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{document}\n'


def _case(
    report: Report, path: str, findings: Sequence[Finding], result: Result | None = None
) -> ElementTree.Element:
    group = result.benchmark if result and result.benchmark else "package"
    name = shown_path(report, path)
    case = ElementTree.Element("testcase", classname=_xml_text(group), name=_xml_text(name))
    if errors := [finding for finding in findings if finding.severity == "error"]:
        failure = ElementTree.SubElement(case, "failure", type=errors[0].code)
        failure.set("message", _xml_text(errors[0].message))
        failure.text = "\n".join(_described(report.root, finding) for finding in errors)
    elif result and result.withheld:
        ElementTree.SubElement(case, "skipped", message=_xml_text(result.withheld.worded))
    output = [_xml_text(f"{each.worded}: {each.reason}") for each in result.decisions] if result else []
    if result and result.score:
        output.append(f"score: {format_score(result.score, result.unit)} {result.unit}")
    if result and report.caveat:
        output.append(report.caveat)
    output += [_described(report.root, finding) for finding in findings if finding.severity != "error"]
    if output:
        ElementTree.SubElement(case, "system-out").text = "\n".join(output)
    return case


def _described(root: Path, finding: Finding) -> str:
    head = f"{location(root, finding)}: {level_of(finding)}[{finding.code}]: {finding.message}"
    return f"{_xml_text(head)}\n  {_xml_text(advice(finding))}"


def _xml_text(text: str) -> str:
    return _NOT_XML.sub("\ufffd", escape_controls(text))

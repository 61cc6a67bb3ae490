"""A report for continuous integration: GitHub Actions annotations, and JUnit XML."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from xml.etree import ElementTree

from mlaudit._base.groups import group_by, unique
from mlaudit._model.grouping import group_repeats, level_of
from mlaudit._model.report import Finding, Report, Result
from mlaudit._model.triage import EVERYTHING, Selection

from .figures import format_minutes
from .findings import location, waiver_worded
from .report_text import left_out_worded, ruleset_choices, ruleset_list, shown_path, verdict
from .runners import without_commands
from .terminal import escape_controls, plain_text

_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})
_NOT_XML = re.compile("[\ufffe\uffff]")


def github_annotations(report: Report, selection: Selection = EVERYTHING) -> str:
    """No notes. GitHub shows only the first few, so each fault comes once before any repeats."""
    groups = group_repeats(filter(selection.has, report.findings))
    ordered = [group[0] for group in groups] + [finding for group in groups for finding in group[1:]]
    lines = [_annotation(report, finding) for finding in ordered if level_of(finding) != "note"]
    closing = [plain_text(*line) for line in ruleset_choices(report)]
    if left_out := left_out_worded(report, selection):
        closing.append(left_out)
    closing.append(plain_text(*verdict(report)))
    lines += map(without_commands, closing)
    return "".join(f"{escape_controls(line)}\n" for line in lines)


def _annotation(report: Report, finding: Finding) -> str:
    text = f"{escape_controls(finding.message)}\n{escape_controls(_advice(finding))}"
    if report.is_archive:  # whose members GitHub cannot point at
        properties = {"file": _from_checkout(report.root)}
        text += f"\nat {escape_controls(location(Path(), finding))}"
    else:
        properties = {"file": _from_checkout(report.root / finding.path), "line": str(finding.line or "")}
    kind = finding.severity if finding.waived is None else "notice"
    return workflow_command(kind, text, properties | {"title": finding.code})


def _advice(finding: Finding) -> str:
    return f"help: {finding.help}" if finding.waived is None else f"waived: {waiver_worded(finding)}"


def workflow_command(kind: str, text: str, properties: Mapping[str, str]) -> str:
    joined = ",".join(
        f"{name}={value.translate(_IN_PROPERTY)}" for name, value in properties.items() if value
    )
    return f"::{kind} {without_commands(joined)}::{without_commands(text).translate(_IN_MESSAGE)}"


def _from_checkout(path: Path) -> str:
    """GitHub starts at the top of the workspace, whatever the step's working directory."""
    path = Path(os.path.normpath(path))
    for top in (os.environ.get("GITHUB_WORKSPACE"), os.getcwd()):
        if top and path.is_relative_to(top):
            return path.relative_to(top).as_posix()
    return path.as_posix()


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
    top = ElementTree.Element("testsuites", counts, name="mlaudit")
    suite = ElementTree.SubElement(
        top, "testsuite", counts, name=_xml_text(ruleset_list(report)), skipped="0"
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
    output = [f"score: {format_minutes(result.score)} minutes"] if result and result.score else []
    output += [_described(report.root, finding) for finding in findings if finding.severity != "error"]
    if output:
        ElementTree.SubElement(case, "system-out").text = "\n".join(output)
    return case


def _described(root: Path, finding: Finding) -> str:
    head = f"{location(root, finding)}: {level_of(finding)}[{finding.code}]: {finding.message}"
    return f"{_xml_text(head)}\n  {_xml_text(_advice(finding))}"


def _xml_text(text: str) -> str:
    return _NOT_XML.sub("\ufffd", escape_controls(text))

"""Findings as a person reads them: what is wrong, where, and what to do."""

import posixpath
from collections.abc import Iterator, Sequence
from pathlib import Path

from mlaudit._base.files import from_here
from mlaudit._base.groups import group_by, unique
from mlaudit._base.words import format_count, join_words, on_one_line
from mlaudit._model.grouping import Level, level_of
from mlaudit._model.report import Finding, Report, Result
from mlaudit._model.triage import Kind, TriageRow
from mlaudit._rules.codes import CODES_OF_DECISIONS

from .document import Block, Line, Table, table_of
from .spans import Span

_LEVEL_STYLES = {"error": "bold red", "warning": "bold yellow", "waived": "bold magenta", "note": "bold cyan"}
NO_ORGANISATION = "no organisation"
_MOST_OTHER_FILES_NAMED = 2


def finding_lines(group: list[Finding], root: Path, more_like_it: int = 0) -> Iterator[Block]:
    """`group` is the same fault in one or more places. `more_like_it` are its submitter's, and not shown."""
    first = group[0]
    remarks = []
    if first.logged_at:
        remarks.append(f"logged at {first.logged_at}")
    if len(group) > 1:
        remarks.append(other_places(group))
    if more_like_it:
        remarks.append(f"{first.organisation or NO_ORGANISATION} has {more_like_it} more of this kind")
    yield Line(code_label(level_of(first), first.code), (f": {first.message}", "bold"))
    yield Line(("  --> ", "blue"), location(root, first), aside(remarks))
    if first.waived is None:
        yield Line(("  help", "cyan"), f": {first.help}")
    else:
        yield Line(("  reason", "cyan"), f": {_waiver_worded(first)}")
    yield Line()


def error_codes(report: Report) -> dict[str, list[str]]:
    """For each result by its path, those that make it invalid."""
    errors = (finding for finding in report.findings if finding.severity == "error")
    errors_about = group_by(errors, lambda finding: finding.about)
    return {
        result.path: sorted({error.code for path in result.rests_on for error in errors_about.get(path, ())})
        for result in report.results
    }


def why_not_valid(result: Result, errors: Sequence[str]) -> str:
    """`errors` are its `error_codes`."""
    reasons = [result.withheld.worded] if result.withheld else []
    if codes := [code for code in errors if code not in CODES_OF_DECISIONS]:
        reasons.append(f"invalid: {', '.join(codes)}")
    return "; ".join(reasons)


def note_line(text: str) -> Line:
    return Line(("note", _LEVEL_STYLES["note"]), f": {text}")


def code_label(level: Level, code: str) -> Span:
    return f"{level}[{code}]", _LEVEL_STYLES[level]


def count_worded(count: int, level: Level) -> str:
    return f"{count} waived" if level == "waived" else format_count(count, level)


def advice(finding: Finding) -> str:
    return f"help: {finding.help}" if finding.waived is None else f"waived: {_waiver_worded(finding)}"


def _waiver_worded(finding: Finding) -> str:
    reason = waiver_reason(finding)
    return f"{reason} ({finding.waiver_link})" if finding.waiver_link else reason


def waiver_reason(finding: Finding) -> str:
    """On one line, with who gave it."""
    reason = f"{finding.waived} (by {finding.waived_by})" if finding.waived_by else finding.waived or ""
    return on_one_line(reason)


def aside(remarks: Sequence[str], separator: str = "; ") -> Span:
    """The end of a line, in brackets."""
    return (f"  ({separator.join(remarks)})" if remarks else ""), "dim"


def location(root: Path, finding: Finding) -> str:
    return with_line(from_here(root / finding.path), finding.line)


def with_line(path: str, line: int | None) -> str:
    return f"{path}:{line}" if line else path


def other_places(group: list[Finding]) -> str:
    first, *others = group
    files = unique(finding.path for finding in others if finding.path != first.path)
    if not files and first.line is None:  # a record of several runs
        return f"{len(others)} more like it"
    if len(files) <= _MOST_OTHER_FILES_NAMED:
        places = [with_line(posixpath.relpath(each.path, each.result or "."), each.line) for each in others]
        return f"also at {join_words(places, most=3)}"
    are_runs = all(posixpath.dirname(file) in (first.result, "") for file in files)
    are_alike = all(finding.message == first.message for finding in others)
    count = format_count(len(files), "other run" if are_runs else "other file")
    return f"also in {count}" if are_alike else f"similar in {count}"


def triage_table(triage: Sequence[TriageRow]) -> Table:
    """The organisations by finding, which a round opens with."""
    rows: list[list[Span]] = []
    for kind, entries in triage:
        owners = ", ".join(triage_entry(name, count) for name, count in entries)
        rows.append([(kind.level, _LEVEL_STYLES[kind.level]), triage_name(kind), str(len(entries)), owners])
    return table_of(("severity", "finding", "count", "organisations"), rows, right=["count"])


def triage_name(kind: Kind) -> str:
    name = f"{kind.code}: {kind.rule}" if kind.rule else kind.code
    return f"{name} (dropped run)" if kind.in_dropped_runs else name


def triage_entry(organisation: str, findings: int) -> str:
    name = organisation or NO_ORGANISATION
    return f"{name} ({findings})" if findings > 1 else name

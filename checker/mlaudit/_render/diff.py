"""A difference as text and as JSON."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import asdict

from mlaudit._analysis.changes import Change
from mlaudit._analysis.diff.difference import Difference, ResultChange
from mlaudit._base.groups import group_by
from mlaudit._base.numbers import as_finite
from mlaudit._base.words import format_count, format_value, join_words
from mlaudit._model.grouping import group_repeats
from mlaudit._model.report import Finding

from .changes import format_change, strict_json
from .figures import format_minutes
from .findings import aside, code_label, with_line
from .report_json import finding_data
from .terminal import Terminal

_STATUS_STYLES = {"added": "green", "withdrawn": "red", "changed": "yellow", "moved": "cyan"}
_INDENT = " " * 4


def difference_json(difference: Difference, old: str, new: str | None) -> str:
    data = {"schema": 1, "old": old, "new": new, **asdict(difference)}
    data["new_findings"] = [finding_data(finding) for finding in difference.new_findings]
    data["resolved_findings"] = [finding_data(finding) for finding in difference.resolved_findings]
    return strict_json(data)


def print_difference(difference: Difference, terminal: Terminal, severities: Sequence[str]) -> None:
    if difference.results:
        terminal.line(("Results", "bold"))
        for result in difference.results:
            _print_result(result, terminal)
        terminal.line()
    if difference.systems:
        terminal.line(("Systems", "bold"))
        for system in difference.systems:
            terminal.line("  ", (system.status, _STATUS_STYLES[system.status]), f" {system.path}")
            for change in system.changes:
                terminal.line(_INDENT, format_change(change))
        terminal.line()
    new = group_repeats(each for each in difference.new_findings if each.severity in severities)
    resolved = group_repeats(each for each in difference.resolved_findings if each.severity in severities)
    _print_findings("New findings", new, terminal)
    _print_findings("Resolved findings", resolved, terminal)

    statuses: Counter[str] = Counter(result.status for result in difference.results)
    tally = [f"{statuses[status]} {status}" for status in _STATUS_STYLES if statuses[status]]
    parts = [f"results: {', '.join([*tally, f'{difference.unchanged_results} unchanged'])}"]
    if difference.systems:
        parts.append(f"systems that differ: {len(difference.systems)}")
    if new or resolved:
        parts.append(f"findings: {len(new)} new, {len(resolved)} resolved")
    terminal.line((f"Under {difference.ruleset}", "bold"), f", {'; '.join(parts)}")


def _print_result(result: ResultChange, terminal: Terminal) -> None:
    terminal.line(
        "  ", (result.status, _STATUS_STYLES[result.status]), f" {result.path}", aside(_remarks(result), ", ")
    )
    figures = {change.key: (change.old, change.new) for change in result.changes}
    for change in result.changes:
        repeats_the_score = change.key == "minutes" and figures["minutes"] == figures.get("score")
        if not repeats_the_score:
            terminal.line(_INDENT, _figure_change(change))
    for change in result.hyperparameters:
        terminal.line(_INDENT, format_change(change))
    lead = "hyperparameters borrowed from"
    for organisation, (lender, *more) in group_by(
        result.borrowed_from, lambda each: each.organisation
    ).items():
        where = f"{lender.path} and {len(more)} more" if more else lender.path
        apart = f", apart from {join_words(lender.apart_from)}" if lender.apart_from else ""
        terminal.line(_INDENT, (f"{lead} {organisation}", "bold"), f" ({where}){apart}")
        lead = "or from"


def _remarks(result: ResultChange) -> list[str]:
    remarks = []
    if result.moved_from:
        remarks.append(f"from {result.moved_from}")
    if result.status in ("added", "withdrawn"):
        if result.score:
            remarks.append(f"score {format_minutes(result.score)}")
        if not result.valid:
            remarks.append("invalid")
    elif result.runs_added or result.runs_removed:
        remarks.append(f"{format_count(result.runs_added, 'run')} added, {result.runs_removed} removed")
    return remarks


def _figure_change(change: Change) -> str:
    text = f"{change.key}: {_format_figure(change.old)} -> {_format_figure(change.new)}"
    old = as_finite(change.old)
    new = as_finite(change.new)
    if old and new is not None:
        text += f" ({new / old - 1:+.2%})"
    return text


def _format_figure(value: object) -> str:
    if value is None:
        return "none"
    return f"{value:.7g}" if isinstance(value, float) else format_value(value)


def _print_findings(title: str, groups: list[list[Finding]], terminal: Terminal) -> None:
    if not groups:
        return
    terminal.line((title, "bold"))
    for first, *others in groups:
        terminal.line("  ", code_label(first.severity, first.code), f": {first.message}")
        more = [f"and {len(others)} more"] if others else []
        terminal.line(_INDENT, with_line(first.path, first.line), aside(more))
    terminal.line()

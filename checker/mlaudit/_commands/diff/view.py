"""A difference as text and as JSON."""

import posixpath
from collections import Counter
from collections.abc import Sequence

from msgspec.structs import asdict

from mlaudit._base.groups import group_by
from mlaudit._base.numbers import as_finite
from mlaudit._base.words import format_count, format_value, join_words
from mlaudit._model.changes import Change
from mlaudit._model.grouping import Level, group_repeats, level_of
from mlaudit._model.report import Finding
from mlaudit._output.changes import format_change, strict_json
from mlaudit._output.figures import format_minutes
from mlaudit._output.findings import aside, code_label, with_line
from mlaudit._output.report_json import finding_data
from mlaudit._output.terminal import Span, Terminal

from .difference import Difference, ResultChange, Retimed, Unread

_STATUS_STYLES = {"added": "green", "withdrawn": "red", "changed": "yellow", "moved": "cyan"}
_INDENT = " " * 4


def difference_json(difference: Difference, old: str, new: str | None) -> str:
    data = {"schema": 1, "old": old, "new": new, **asdict(difference)}
    data["new_findings"] = [finding_data(finding) for finding in difference.new_findings]
    data["resolved_findings"] = [finding_data(finding) for finding in difference.resolved_findings]
    return strict_json(data)


def print_difference(difference: Difference, terminal: Terminal, levels: Sequence[Level]) -> None:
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
    new = group_repeats(each for each in difference.new_findings if level_of(each) in levels)
    resolved = group_repeats(each for each in difference.resolved_findings if level_of(each) in levels)
    _print_findings("New findings", new, terminal)
    _print_findings("Resolved findings", resolved, terminal)

    _print_unread(difference.unread, terminal)
    statuses: Counter[str] = Counter(result.status for result in difference.results)
    tally = [f"{statuses[status]} {status}" for status in _STATUS_STYLES if statuses[status]]
    parts = [f"results: {', '.join([*tally, f'{difference.unchanged_results} unchanged'])}"]
    if difference.unread_results:
        parts[0] += f", {difference.unread_results} not compared"
    if difference.systems:
        parts.append(f"systems that differ: {len(difference.systems)}")
    if new or resolved:
        parts.append(f"findings: {len(new)} new, {len(resolved)} resolved")
    terminal.line((f"Under {difference.ruleset}", "bold"), f", {'; '.join(parts)}")


def _print_unread(unread: Sequence[Unread], terminal: Terminal) -> None:
    if not unread:
        return
    terminal.line(("Not compared", "bold"))
    for first, *others in group_by(unread, lambda each: (each.side, posixpath.dirname(each.path))).values():
        more = [f"and {len(others)} more"] if others else []
        terminal.line("  ", (first.side, "yellow"), f" {first.path}: {first.reason}", aside(more))
    terminal.line()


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
    for alike in group_by(result.retimed, lambda run: (run.edited, posixpath.dirname(run.was))).values():
        terminal.line(_INDENT, *_retimed_worded(alike, result.path))
    lead = "hyperparameters borrowed from"
    for organisation, (lender, *more) in group_by(
        result.borrowed_from, lambda each: each.organisation
    ).items():
        where = f"{lender.path} and {len(more)} more" if more else lender.path
        apart = f", apart from {join_words(lender.apart_from)}" if lender.apart_from else ""
        terminal.line(_INDENT, (f"{lead} {organisation}", "bold"), f" ({where}){apart}")
        lead = "or from"


def _retimed_worded(runs: Sequence[Retimed], path: str) -> list[Span]:
    first = runs[0]
    what = "the same runs, with edited times" if first.edited else "the same quality values at other times"
    origin = posixpath.dirname(first.was)
    count = format_count(len(runs), "run") + ("" if origin in (path, "") else f" of {origin}")
    times = (
        f"{first.file} went from {format_minutes(first.old_minutes)} to {format_minutes(first.new_minutes)}"
    )
    if first.old_minutes == first.new_minutes:
        example = f"{first.file} has another date"
    else:
        example = f"{times} minutes"
    doubt = "" if first.edited else "; a deterministic rerun from the same seed gives that too"
    return [(what, "bold red" if first.edited else "bold"), f" ({count}; {example}{doubt})"]


def _remarks(result: ResultChange) -> list[str]:
    remarks = []
    if result.moved_from:
        remarks.append(f"from {result.moved_from}")
    if result.status in ("added", "withdrawn"):
        if result.score:
            remarks.append(f"score {format_minutes(result.score)}")
        if not result.valid:
            remarks.append("invalid")
    else:
        edited = sum(run.edited and posixpath.dirname(run.was) in (result.path, "") for run in result.retimed)
        added, removed = result.runs_added - edited, max(result.runs_removed - edited, 0)
        if added or removed:
            remarks.append(f"{format_count(added, 'run')} added, {removed} removed")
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
        terminal.line("  ", code_label(level_of(first), first.code), f": {first.message}")
        more = [f"and {len(others)} more"] if others else []
        terminal.line(_INDENT, with_line(first.path, first.line), aside(more))
    terminal.line()

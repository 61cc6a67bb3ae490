"""A difference for a person."""

import posixpath
from collections import Counter
from collections.abc import Iterator, Sequence

from mlaudit._base.groups import group_by, unique
from mlaudit._base.numbers import as_finite
from mlaudit._base.words import format_count, format_value, join_words
from mlaudit._model.changes import Change
from mlaudit._model.grouping import Level, group_repeats, level_of
from mlaudit._model.report import Finding
from mlaudit._output.changes import format_change
from mlaudit._output.document import Block, Line
from mlaudit._output.figures import format_lone_score, format_minutes
from mlaudit._output.findings import aside, code_label, with_line
from mlaudit._output.patches import Patch
from mlaudit._output.spans import Span

from .code import CodeChange
from .difference import Difference, ResultChange, Retimed, SystemChange, Unread

_STATUS_STYLES = {"added": "green", "withdrawn": "red", "changed": "yellow", "moved": "cyan"}
_SIGN_STYLES = {"+": "green", "-": "red"}
_INDENT = " " * 4
_MOST_FILES_OF_A_NEW_FOLDER = 3


def difference_view(difference: Difference, levels: Sequence[Level], *, verbose: bool) -> Iterator[Block]:
    new = group_repeats(each for each in difference.new_findings if level_of(each) in levels)
    resolved = group_repeats(each for each in difference.resolved_findings if level_of(each) in levels)
    lists = {
        "Results": [line for result in difference.results for line in _result(result)],
        "Systems": list(_systems(difference.systems)),
        "Code": [line for change in difference.code for line in _code(change, verbose=verbose)],
        "New findings": list(_findings(new)),
        "Resolved findings": list(_findings(resolved)),
        "Not compared": list(_unread(difference.unread)),
    }
    for title, lines in lists.items():
        if lines:
            yield Line((title, "bold"))
            yield from lines
            yield Line()
    statuses: Counter[str] = Counter(result.status for result in difference.results)
    tally = [f"{statuses[status]} {status}" for status in _STATUS_STYLES if statuses[status]]
    tally.append(f"{difference.unchanged_results} unchanged")
    if difference.unread_results:
        tally.append(f"{difference.unread_results} not compared")
    parts = [f"results: {', '.join(tally)}"]
    if difference.systems:
        parts.append(f"systems that differ: {len(difference.systems)}")
    if difference.code:
        parts.append(f"files of code that differ: {sum(len(each.files) for each in difference.code)}")
    if new or resolved:
        parts.append(f"findings: {len(new)} new, {len(resolved)} resolved")
    yield Line((f"Under {difference.ruleset}", "bold"), f", {'; '.join(parts)}")


def _systems(systems: Sequence[SystemChange]) -> Iterator[Block]:
    for system in systems:
        yield Line(*_status_line(system.status, system.path))
        for change in system.changes:
            yield Line(_INDENT, format_change(change))


def _code(change: CodeChange, *, verbose: bool) -> Iterator[Block]:
    """Of a folder that came or went as a whole, the files are only counted."""
    is_listed = verbose or change.status == "changed" or len(change.files) <= _MOST_FILES_OF_A_NEW_FOLDER
    if not is_listed:
        yield Line(
            *_status_line(change.status, change.path), aside([format_count(len(change.files), "file")])
        )
    for file in change.files if is_listed else ():
        yield Line(*_status_line(file.status, file.path), aside([file.patch.size] if file.patch else []))
        if verbose and file.patch:
            yield from _patch(file.patch)
    for result in change.results:
        yield Line(_INDENT, ("used by ", "dim"), result)
    if not change.results:
        yield Line(_INDENT, ("no result rests on that", "dim"))


def _status_line(status: str, path: str) -> list[Span]:
    return ["  ", (status, _STATUS_STYLES.get(status, "red")), f" {path}"]


def _patch(patch: Patch) -> Iterator[Block]:
    for sign, number, text in patch.lines:
        shown = (text or "  ...") if sign == "@" else f"{number:>5} {sign} {text}"
        yield Line(_INDENT, (shown, _SIGN_STYLES.get(sign, "dim")))


def _findings(groups: list[list[Finding]]) -> Iterator[Block]:
    for first, *others in groups:
        yield Line("  ", code_label(level_of(first), first.code), f": {first.message}")
        yield Line(_INDENT, with_line(first.path, first.line), _and_more(others))


def _unread(unread: Sequence[Unread]) -> Iterator[Block]:
    for first, *others in group_by(unread, lambda each: (each.side, posixpath.dirname(each.path))).values():
        yield Line("  ", (first.side, "yellow"), f" {first.path}: {first.reason}", _and_more(others))


def _and_more(others: Sequence[object]) -> Span:
    return aside([f"and {len(others)} more"] if others else [])


def _result(result: ResultChange) -> Iterator[Block]:
    yield Line(*_status_line(result.status, result.path), aside(_remarks(result), ", "))
    figures = {change.key: (change.old, change.new) for change in result.changes}
    old_unit, _ = figures.get("unit", (result.unit, result.unit))
    for change in result.changes:
        repeats_the_score = change.key == "minutes" and figures["minutes"] == figures.get("score")
        if not repeats_the_score:
            yield Line(_INDENT, _figure_change(change, old_unit, result.unit))
    for change in result.hyperparameters:
        yield Line(_INDENT, format_change(change))
    if result.code:
        yield Line(_INDENT, f"code: {join_words(unique(map(posixpath.basename, result.code)))}")
    for alike in group_by(result.retimed, lambda run: (run.edited, posixpath.dirname(run.was))).values():
        yield Line(_INDENT, *_retimed_worded(alike, result.path))
    lead = "hyperparameters borrowed from"
    lenders = group_by(result.borrowed_from, lambda each: each.organisation)
    for organisation, (lender, *more) in lenders.items():
        where = f"{lender.path} and {len(more)} more" if more else lender.path
        apart = f", apart from {join_words(lender.apart_from)}" if lender.apart_from else ""
        yield Line(_INDENT, (f"{lead} {organisation}", "bold"), f" ({where}){apart}")
        lead = "or from"


def _retimed_worded(runs: Sequence[Retimed], path: str) -> list[Span]:
    first = runs[0]
    what = "the same runs, with edited times" if first.edited else "the same quality values at other times"
    origin = posixpath.dirname(first.was)
    count = format_count(len(runs), "run") + ("" if origin in (path, "") else f" of {origin}")
    if first.old_minutes == first.new_minutes:
        example = f"{first.file} has another date"
    else:
        old, new = format_minutes(first.old_minutes), format_minutes(first.new_minutes)
        example = f"{first.file} went from {old} to {new} minutes"
    doubt = "" if first.edited else "; a deterministic rerun from the same seed gives that too"
    return [(what, "bold red" if first.edited else "bold"), f" ({count}; {example}{doubt})"]


def _remarks(result: ResultChange) -> list[str]:
    remarks = []
    if result.moved_from:
        remarks.append(f"from {result.moved_from}")
    if result.status in ("added", "withdrawn"):
        if result.score:
            remarks.append(f"score {format_lone_score(result.score, result.unit)}")
        if not result.valid:
            remarks.append("invalid")
    else:
        edited = sum(run.edited and posixpath.dirname(run.was) in (result.path, "") for run in result.retimed)
        added, removed = result.runs_added - edited, max(result.runs_removed - edited, 0)
        if added or removed:
            remarks.append(f"{format_count(added, 'run')} added, {removed} removed")
    return remarks


def _figure_change(change: Change, old_unit: str, new_unit: str) -> str:
    before, after = _format_figure(change.old), _format_figure(change.new)
    old, new = as_finite(change.old), as_finite(change.new)
    is_score = change.key == "score"
    if is_score and {old_unit, new_unit} != {"minutes"}:
        before += "" if old is None else f" {old_unit}"
        after += "" if new is None else f" {new_unit}"
    text = f"{change.key}: {before} -> {after}"
    is_comparable = not is_score or old_unit == new_unit
    if old and new is not None and is_comparable:
        text += f" ({new / old - 1:+.2%})"
    return text


def _format_figure(value: object) -> str:
    if value is None:
        return "none"
    return f"{value:.7g}" if isinstance(value, float) else format_value(value)

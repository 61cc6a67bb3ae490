"""A difference as text and as JSON."""

import json
from collections import Counter
from collections.abc import Sequence

import msgspec

from .._model import Finding
from .._output.grouping import fault_groups
from .._output.json_report import finding_data
from .._output.terminal import Terminal
from .._output.text import STYLES, minutes_text
from .._values import counted, finite, listed, shown
from .borrowing import Lender
from .compare import Change, Difference, ResultChange

_STATUS_STYLES = {"added": "green", "withdrawn": "red", "changed": "yellow", "moved": "cyan"}
_INDENT = " " * 4


def difference_json(difference: Difference, old: str, new: str | None) -> str:
    data = {"schema": 1, "old": old, "new": new, **msgspec.structs.asdict(difference)}
    for name in ("new_findings", "resolved_findings"):
        data[name] = [finding_data(finding) for finding in getattr(difference, name)]
    # Strict JSON has no NaN, so a logged one is spelt as text.
    return json.dumps(json.loads(json.dumps(data, default=msgspec.structs.asdict), parse_constant=str))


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
                terminal.line(_INDENT, _value_change(change))
        terminal.line()
    new, resolved = (
        [group for group in fault_groups(findings) if group[0].severity in severities]
        for findings in (difference.new_findings, difference.resolved_findings)
    )
    _print_findings("New findings", new, terminal)
    _print_findings("Resolved findings", resolved, terminal)

    statuses: Counter[str] = Counter(result.status for result in difference.results)
    tally = [f"{statuses[status]} {status}" for status in _STATUS_STYLES if statuses[status]]
    parts = [f"results: {', '.join([*tally, f'{difference.unchanged_results} unchanged'])}"]
    parts += [f"systems that differ: {len(difference.systems)}"] if difference.systems else []
    parts += [f"findings: {len(new)} new, {len(resolved)} resolved"] if new or resolved else []
    terminal.line((f"Under {difference.ruleset}", "bold"), f", {'; '.join(parts)}")


def _print_result(result: ResultChange, terminal: Terminal) -> None:
    remarks = [f"from {result.moved_from}"] if result.moved_from else []
    if result.status in ("added", "withdrawn"):
        remarks += [f"score {minutes_text(result.score)}"] if result.score else []
        remarks += [] if result.valid else ["invalid"]
    elif result.runs_added or result.runs_removed:
        remarks.append(f"{counted(result.runs_added, 'run')} added, {result.runs_removed} removed")
    status = (result.status, _STATUS_STYLES[result.status])
    terminal.line("  ", status, f" {result.path}", (f"  ({', '.join(remarks)})" if remarks else "", "dim"))
    values = {change.key: (change.old, change.new) for change in result.changes}
    for change in result.changes:
        if change.key != "minutes" or values["minutes"] != values.get("score"):
            terminal.line(_INDENT, _figure_change(change))
    for change in result.hyperparameters:
        terminal.line(_INDENT, _value_change(change))
    by_organisation: dict[str, list[Lender]] = {}
    for lender in result.borrowed_from:
        by_organisation.setdefault(lender.organisation, []).append(lender)
    for number, (organisation, (lender, *more)) in enumerate(by_organisation.items()):
        lead = "or from" if number else "hyperparameters borrowed from"
        where = lender.path + (f" and {len(more)} more" if more else "")
        apart = f", apart from {listed(lender.apart_from)}" if lender.apart_from else ""
        terminal.line(_INDENT, (f"{lead} {organisation}", "bold"), f" ({where}){apart}")


def _figure_change(change: Change) -> str:
    old, new = finite(change.old), finite(change.new)
    texts = [
        "none" if value is None else f"{value:.7g}" if isinstance(value, float) else shown(value)
        for value in (change.old, change.new)
    ]
    share = f" ({new / old - 1:+.2%})" if old and new is not None else ""
    return f"{change.key}: {' -> '.join(texts)}{share}"


def _value_change(change: Change) -> str:
    """In full, because a long description may differ only at its end."""
    old, new = (
        "none" if each is None else json.dumps(each, ensure_ascii=False) for each in (change.old, change.new)
    )
    return f"{change.key}: {old} -> {new}"


def _print_findings(title: str, groups: list[list[Finding]], terminal: Terminal) -> None:
    if not groups:
        return
    terminal.line((title, "bold"))
    for first, *others in groups:
        terminal.line("  ", (f"{first.severity}[{first.code}]", STYLES[first.severity]), f": {first.message}")
        place = first.path + (f":{first.line}" if first.line else "")
        terminal.line(_INDENT, place, (f"  (and {len(others)} more)" if others else "", "dim"))
    terminal.line()

"""A summary in the terminal."""

from collections.abc import Iterable
from pathlib import Path

from mlaudit._base.words import format_count
from mlaudit._model.grouping import group_repeats
from mlaudit._output.findings import print_finding
from mlaudit._output.report_text import ruleset_choice, verdict
from mlaudit._output.terminal import Terminal

from . import columns
from .sections import legend_lines, sections_of
from .summary import Summary
from .table import Heading, Row, Table

_WIDTH_FOR_IDS = 100
_MOST_ERRORS = 3


def print_summary(summary: Summary, terminal: Terminal) -> None:
    has_room = terminal.width is None or terminal.width >= _WIDTH_FOR_IDS
    sections = sections_of(summary, with_ids=has_room)
    for section in sections:
        terminal.line((section.title, "bold underline"))
        if section.note:
            terminal.line((section.note, "dim"))
        for table in section.tables:
            terminal.line()
            _print_table(table, terminal)
        terminal.line()
    for line in legend_lines(summary, sections):
        terminal.line((line, "dim"))
    terminal.line()


def print_conclusion(summary: Summary, written: Iterable[Path], terminal: Terminal, *, quiet: bool) -> None:
    """The first errors, and the verdict."""
    report = summary.report
    errors = group_repeats(finding for finding in report.findings if finding.severity == "error")
    for group in errors[:_MOST_ERRORS]:
        print_finding(group, report.root, terminal)
    if len(errors) > _MOST_ERRORS:
        terminal.line(
            (f"`mlaudit check` shows {format_count(len(errors) - _MOST_ERRORS, 'more error')}.", "red")
        )
    if report.ruleset_reason:
        terminal.line(*ruleset_choice(report.ruleset, report.ruleset_reason))
    if not quiet:
        for notice in summary.notices:
            terminal.line((notice, "yellow"))
        for path in written:
            terminal.line(f"Wrote {path}")
    terminal.line(*verdict(report))


def _print_table(table: Table, terminal: Terminal) -> None:
    terminal.line((table.title, "bold cyan"))
    rows = [
        [
            (cell.text, _style(table, row, heading))
            for heading, cell in zip(table.headings, row.cells, strict=True)
        ]
        for row in table.rows
    ]
    names = [heading.name for heading in table.headings]
    terminal.table(names, rows, right=[heading.name for heading in table.headings if heading.numeric])
    if table.note:
        terminal.line((table.note, "dim"))


def _style(table: Table, row: Row, heading: Heading) -> str:
    if row.entry and not row.entry.result.valid:
        return "red"
    styles = {columns.ID.heading: "dim", table.main: "bold", columns.UNBEATEN.heading: "green"}
    return styles.get(heading, "")

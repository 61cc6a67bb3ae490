"""A summary to read: in the terminal, and as Markdown."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .._output.grouping import fault_groups
from .._output.terminal import Span, Terminal, printable
from .._output.text import verdict
from . import columns as c
from .columns import Cell, Heading, Row, Table
from .entry import Entry
from .summary import Summary, contest, grouped
from .tables import (
    PROXY_NOTE,
    benchmark_name,
    boards,
    division_name,
    legend,
    probe_tables,
    side_by_side,
    suite_tables,
    suite_title,
)

# An underscore inside a word is no markup. A bare address would become a link.
_MARKUP = re.compile(r"[\\`*\[\]|~$#!]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
_WIDTH_FOR_IDS = 100
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


class Section(NamedTuple):
    title: str
    tables: list[Table]
    note: str = ""


def sections(summary: Summary, *, with_ids: bool = True) -> list[Section]:
    system = c.ENTRY if summary.of_dawnbench else c.LABEL
    who = (c.ID, system) if with_ids else (system,)
    found = []
    for title, entries in grouped(summary.entries, lambda entry: _section_title(summary, entry)).items():
        tables = [
            table._replace(title=f"{name}: {table.title}")
            for name, rivals in grouped(entries, benchmark_name).items()
            for table in boards(summary, rivals, who, c.STATUS)
        ]
        found.append(Section(title, tables))
    found += [
        Section("Side by side", list(_comparisons(summary, (system,)))),
        Section(suite_title(summary), list(suite_tables(summary))),
        Section("Probes beside time to train", list(probe_tables(summary)), PROXY_NOTE),
    ]
    return [section for section in found if section.tables]


def _section_title(summary: Summary, entry: Entry) -> str:
    if summary.of_dawnbench:
        return "Rankings"
    return ", ".join(filter(None, (division_name(entry).capitalize(), entry.availability)))


def _comparisons(summary: Summary, who: tuple[c.Column, ...]) -> Iterator[Table]:
    """With several benchmarks, only where cost or energy adds something to the rankings."""
    alone = len({entry.benchmark for entry in summary.entries}) == 1
    timed = [entry for entry in summary.entries if entry.has_time_to_train]
    for (name, _), rivals in sorted(grouped(timed, contest).items()):
        shown = [
            entry
            for entry in rivals
            if alone or entry.result.usd is not None or entry.result.joules is not None
        ]
        if shown:
            others = len(rivals) - len(shown)
            note = f"--benchmark {name} adds the {others} without cost or energy." if others else ""
            table = side_by_side(summary, shown, who, note)
            yield table._replace(title=name if summary.of_dawnbench else f"{name}, {division_name(shown[0])}")


def _legend(summary: Summary, shown: list[Section]) -> list[str]:
    meanings = legend(summary, (table for section in shown for table in section.tables))
    return [f"{name}: {meaning}" for name, meaning in meanings.items()]


def print_summary(summary: Summary, terminal: Terminal) -> None:
    narrow = terminal._console is not None and terminal._console.width < _WIDTH_FOR_IDS
    shown = sections(summary, with_ids=not narrow)
    for section in shown:
        terminal.line((section.title, "bold underline"))
        if section.note:
            terminal.line((section.note, "dim"))
        for table in section.tables:
            terminal.line()
            terminal.line((table.title, "bold cyan"))
            rows = [
                [
                    _span(table, row, heading, cell)
                    for heading, cell in zip(table.headings, row.cells, strict=True)
                ]
                for row in table.rows
            ]
            names = [heading.name for heading in table.headings]
            terminal.table(names, rows, right=[heading.name for heading in table.headings if heading.numeric])
            if table.note:
                terminal.line((table.note, "dim"))
        terminal.line()
    for line in _legend(summary, shown):
        terminal.line((line, "dim"))
    terminal.line()


def _span(table: Table, row: Row, heading: Heading, cell: Cell) -> Span:
    if row.entry and not row.entry.result.valid:
        return cell.text, "red"
    styles = {c.ID.heading: "dim", table.main: "bold", c.UNBEATEN.heading: "green"}
    return cell.text, styles.get(heading, "")


def markdown(summary: Summary) -> str:
    spans = verdict(summary.report, fault_groups(summary.report.findings))
    shown = sections(summary)
    blocks = [
        f"# {_escaped(summary.ruleset.title)}: results",
        _escaped("".join(span if isinstance(span, str) else span[0] for span in spans)),
    ]
    for section in shown:
        blocks += [f"## {_escaped(section.title)}", _escaped(section.note)]
        for table in section.tables:
            blocks += [f"### {_escaped(table.title)}", _markdown_table(table), _escaped(table.note)]
    blocks += map(_escaped, summary.notices)
    blocks += ["## Columns", "\n".join(f"- {_escaped(line)}" for line in _legend(summary, shown))]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _markdown_table(table: Table) -> str:
    lines = [
        [_escaped(heading.name) for heading in table.headings],
        ["--:" if heading.numeric else "---" for heading in table.headings],
        *([_escaped(cell.text) for cell in row.cells] for row in table.rows),
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text)).translate(_ENTITIES)

"""The table to publish: a row for each system, with its public id and its rounded scores."""

from collections.abc import Sequence

from mlaudit._base.groups import group_by
from mlaudit._base.words import format_count
from mlaudit._output.markdown import markdown_text
from mlaudit._output.spreadsheet import Value, csv_text

from . import columns
from .entry import Entry, system_and_division, told_apart
from .markdown import table_markdown
from .sections import section_title
from .summary import Summary
from .table import Cell, Heading, Row, Table, without_empty_columns
from .tables import benchmark_name

_SECTION_COLUMNS = ("division", "availability")


def published_table(summary: Summary) -> Table:
    """An invalid result has no place in it."""
    listed = sorted((entry for entry in summary.entries if entry.public_id), key=_place)
    systems = list(group_by(listed, system_and_division).values())
    described = columns.named(summary.layout.published_names)
    names = told_apart(
        [own[0] for own in systems],
        lambda entry: (
            section_title(summary, entry),
            entry.system_name,
            *(column.cell(entry).text for column in described if column is not columns.SYSTEM),
        ),
    )
    figures = _figure_columns(summary, listed)
    rows = []
    for own in systems:
        first = own[0]
        cells = [Cell(first.public_id or "")]
        cells += [
            Cell(names[first]) if column is columns.SYSTEM else column.cell(first) for column in described
        ]
        cells += [
            next((by_entry[each] for each in own if each in by_entry), Cell(""))
            for by_entry in figures.values()
        ]
        cells.append(Cell(columns.marks_by_benchmark(own)))
        rows.append(Row(cells, first))
    headings = [Heading("public id"), *(column.heading for column in described), *figures, Heading("marks")]
    return without_empty_columns(Table("results", headings, rows))


def _place(entry: Entry) -> tuple[object, ...]:
    return entry.section_order, len(entry.public_id or ""), entry.public_id, benchmark_name(entry)


def _figure_columns(summary: Summary, entries: Sequence[Entry]) -> dict[Heading, dict[Entry, Cell]]:
    """For each benchmark, the figure of each ranking, and the energy."""
    figures = {}
    for benchmark, rivals in sorted(group_by(entries, benchmark_name).items()):
        shown = [
            (columns.BY_NAME[ranking.by], [entry for entry in rivals if measure in entry.ranks])
            for measure, ranking in summary.layout.rankings.items()
        ]
        shown.append((columns.ENERGY, [entry for entry in rivals if entry.result.joules is not None]))
        for column, having in shown:
            heading = Heading(f"{benchmark} {column.heading.name}", numeric=True)
            figures[heading] = {entry: column.cell(entry) for entry in having}
    return figures


def published_csv(summary: Summary) -> str:
    return csv_text(published_rows(published_table(summary), summary))


def published_rows(table: Table, summary: Summary) -> list[list[Value]]:
    """A header and the rows, for a spreadsheet. The figures are text, with the digits that are published."""
    sections = _SECTION_COLUMNS if summary.layout.has_divisions else ()
    names = [heading.name for heading in table.headings] or ["public id"]
    rows: list[list[Value]] = [[names[0], *sections, *names[1:]]]
    for (public_id, *others), entry in table.rows:
        section = (entry.result.division, entry.availability) if entry and sections else ()
        rows.append([public_id.text, *section, *(cell.text for cell in others)])
    return rows


def published_markdown(summary: Summary) -> str:
    table = published_table(summary)
    blocks = [f"# {markdown_text(summary.report.rules.title)}: results"]
    sections = group_by(table.rows, lambda row: section_title(summary, row.entry) if row.entry else "")
    for title, rows in sections.items():
        section = without_empty_columns(table._replace(rows=rows))
        blocks += [f"## {markdown_text(title)}", table_markdown(section)]
    if any(entry.result.marks for entry in summary.entries if entry.public_id):
        blocks.append(markdown_text(f"Marks: {columns.MARKS.heading.meaning}."))
    return "\n\n".join(blocks) + "\n"


def left_unpublished(summary: Summary) -> str:
    count = sum(entry.public_id is None for entry in summary.entries)
    return f"The table to publish leaves out {format_count(count, 'result')} without a rank." if count else ""

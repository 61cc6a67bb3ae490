"""The table to publish: a row for each system, with its public id and its rounded scores."""

from collections.abc import Sequence

from msgspec.structs import replace

from mlaudit._base.groups import group_by
from mlaudit._base.words import format_count
from mlaudit._output.decisions import count_withheld
from mlaudit._output.document import Block, Cell, Column, Document, Note, Row, Section, Table
from mlaudit._output.markdown import as_markdown

from . import fields
from .entry import Entry, system_and_division, told_apart
from .summary import Summary
from .tables import section_title

_PUBLIC_ID = Column("public id")


def published_markdown(summary: Summary) -> str:
    table = _table(summary)
    blocks: list[Block] = [
        Section(title, [replace(table, rows=rows).without_empty_columns()])
        for title, rows in group_by(table.rows, lambda row: section_title(summary, row.subject)).items()
    ]
    if summary.report.caveat:
        blocks.append(Note(summary.report.caveat))
    elif any(entry.result.marks for entry in summary.entries if entry.public_id):
        blocks.append(Note(f"Marks: {fields.MARKS.column.meaning}."))
    if withheld := count_withheld(summary.report.results):
        blocks.append(Note(f"Results that are left out: {', '.join(withheld)}."))
    return as_markdown(Document(blocks), summary.title)


def published_sheet(summary: Summary) -> Table:
    """A spreadsheet has no sections, so columns say which one each row is in."""
    table = _table(summary)
    if not summary.layout.has_divisions:
        return replace(table, columns=[_PUBLIC_ID, *table.columns[1:]])
    rows = []
    for row in table.rows:
        public_id, *others = row.cells
        section = Cell(row.subject.result.division or ""), Cell(row.subject.availability)
        rows.append(Row([public_id, *section, *others]))
    return Table([_PUBLIC_ID, Column("division"), Column("availability"), *table.columns[1:]], rows)


def left_unpublished(summary: Summary) -> str:
    count = sum(entry.public_id is None for entry in summary.entries)
    return f"The table to publish leaves out {format_count(count, 'result')} without a rank." if count else ""


def _table(summary: Summary) -> Table:
    """An invalid result has no place in it. The figures are text, with the digits that are published."""
    listed = sorted((entry for entry in summary.entries if entry.public_id), key=_place)
    systems = list(group_by(listed, system_and_division).values())
    described = summary.layout.published_names

    def as_listed(entry: Entry) -> tuple[str, ...]:
        others = (field.cell(entry).text for field in described if field is not fields.SYSTEM)
        return section_title(summary, entry), entry.system_name, *others

    names = told_apart([own[0] for own in systems], as_listed)
    figures = _figure_columns(summary, listed)
    rows = []
    for own in systems:
        first = own[0]
        texts = [first.public_id or ""]
        texts += [names[first] if field is fields.SYSTEM else field.cell(first).text for field in described]
        for by_entry in figures.values():
            texts.append(next((by_entry[entry] for entry in own if entry in by_entry), ""))
        texts.append(fields.marks_by_benchmark(own))
        rows.append(Row(list(map(Cell, texts)), first))
    columns = [_PUBLIC_ID, *(field.column for field in described), *figures, Column("marks")]
    return Table(columns, rows).without_empty_columns()


def _place(entry: Entry) -> tuple[object, ...]:
    return entry.section_order, len(entry.public_id or ""), entry.public_id, entry.benchmark_name


def _figure_columns(summary: Summary, entries: Sequence[Entry]) -> dict[Column, dict[Entry, str]]:
    """For each benchmark, the figure of each ranking, and the energy."""
    figures: dict[Column, dict[Entry, str]] = {}
    contests = group_by(entries, lambda entry: (entry.benchmark_name, entry.result.unit))
    for (benchmark, unit), rivals in sorted(contests.items()):
        shown = [
            (fields.in_unit(ranking.by, unit), [entry for entry in rivals if measure in entry.ranks])
            for measure, ranking in summary.layout.rankings.items()
        ]
        shown.append((fields.ENERGY, [entry for entry in rivals if entry.result.joules is not None]))
        for field, having in shown:
            column = Column(f"{benchmark} {field.column.name}", numeric=True)
            figures.setdefault(column, {}).update({entry: field.cell(entry).text for entry in having})
    return figures

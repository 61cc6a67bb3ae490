"""A summary as Markdown."""

from mlaudit._output.markdown import markdown_table, markdown_text
from mlaudit._output.report_text import verdict
from mlaudit._output.terminal import plain_text

from .sections import legend_lines, sections_of
from .summary import Summary
from .table import Table


def summary_markdown(summary: Summary) -> str:
    sections = sections_of(summary)
    blocks = [
        f"# {markdown_text(summary.report.rules.title)}: results",
        markdown_text(plain_text(*verdict(summary.report))),
    ]
    for section in sections:
        blocks += [f"## {markdown_text(section.title)}", markdown_text(section.note)]
        for table in section.tables:
            blocks += [f"### {markdown_text(table.title)}", table_markdown(table), markdown_text(table.note)]
    blocks += map(markdown_text, summary.notices)
    blocks += [
        "## Columns",
        "\n".join(f"- {markdown_text(line)}" for line in legend_lines(summary, sections)),
    ]
    return "\n\n".join(block for block in blocks if block) + "\n"


def table_markdown(table: Table) -> str:
    return markdown_table(
        [heading.name for heading in table.headings],
        ([cell.text for cell in row.cells] for row in table.rows),
        right=[heading.name for heading in table.headings if heading.numeric],
    )

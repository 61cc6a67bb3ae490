"""A summary as Markdown."""

import re

from mlaudit._analysis.summary.summary import Summary
from mlaudit._render.report_text import verdict
from mlaudit._render.terminal import escape_controls, plain_text

from .sections import legend_lines, sections_of
from .table import Table

_MARKUP = re.compile(
    r"""
    [\\`*\[\]|~$\#!]
    | (?<![^\W_])_ | _(?![^\W_])  # an underscore inside a word is no markup
    | :(?=//) | (?<=www)\.  # a bare address would become a link
    """,
    re.VERBOSE,
)
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def summary_markdown(summary: Summary) -> str:
    sections = sections_of(summary)
    blocks = [
        f"# {_escaped(summary.report.rules.title)}: results",
        _escaped(plain_text(*verdict(summary.report))),
    ]
    for section in sections:
        blocks += [f"## {_escaped(section.title)}", _escaped(section.note)]
        for table in section.tables:
            blocks += [f"### {_escaped(table.title)}", _table(table), _escaped(table.note)]
    blocks += map(_escaped, summary.notices)
    blocks += ["## Columns", "\n".join(f"- {_escaped(line)}" for line in legend_lines(summary, sections))]
    return "\n\n".join(block for block in blocks if block) + "\n"


def _table(table: Table) -> str:
    lines = [
        [_escaped(heading.name) for heading in table.headings],
        ["--:" if heading.numeric else "---" for heading in table.headings],
        *([_escaped(cell.text) for cell in row.cells] for row in table.rows),
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", escape_controls(text)).translate(_ENTITIES)

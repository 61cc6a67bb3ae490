"""Finding codes explained: one, a list of all, and the manual's page."""

import textwrap
from collections.abc import Iterable

from mlaudit._base.groups import group_by
from mlaudit._base.words import join_words
from mlaudit._output.findings import code_label
from mlaudit._output.terminal import Terminal
from mlaudit._rules.codes import CODES, SECTIONS
from mlaudit._rules.ruleset import Ruleset

_PAGE_HEAD = """\
# Finding codes

`mlaudit explain --format markdown` writes this page. A code keeps its name in every release. The severity
is the usual one: a ruleset may change it (`mlaudit explain CODE` says which do), and so may
[a dropped run or a bypass](checking.md#severity).
"""


def print_codes(terminal: Terminal) -> None:
    rows = [[code, entry.severity, _first_sentence(entry.meaning)] for code, entry in CODES.items()]
    terminal.table(("code", "severity", "meaning"), rows)


def _first_sentence(text: str) -> str:
    return text.split(". ")[0].rstrip(".")


def print_code(code: str, rulesets: Iterable[Ruleset], terminal: Terminal) -> None:
    """Names those of the `rulesets` that give it another severity."""
    entry = CODES[code]
    terminal.line(code_label(entry.severity, code))
    paragraphs = [entry.meaning, f"What to do: {entry.fix}."]
    by_severity = group_by(rulesets, lambda ruleset: ruleset.severity_of(code))
    for severity in sorted(by_severity.keys() - {entry.severity}):
        names = [ruleset.name for ruleset in by_severity[severity]]
        paragraphs.append(f"Its severity is {severity} under {join_words(names, most=len(names))}.")
    for paragraph in paragraphs:
        terminal.line()
        for line in textwrap.wrap(paragraph, 79, break_on_hyphens=False):
            terminal.line(line)


def codes_markdown() -> str:
    lines = [_PAGE_HEAD]
    for title, section in SECTIONS.items():
        lines += [f"## {title}\n", "| Code | Severity | Meaning | What to do |", "|---|---|---|---|"]
        for code, entry in section.items():
            row = f"| `{code}` | {entry.severity} | {entry.meaning} | {entry.fix} |"
            lines.append(row.replace("<", "&lt;").replace("*", "\\*"))
        lines.append("")
    return "\n".join(lines)

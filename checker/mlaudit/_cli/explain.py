"""Say what a finding's code means and what to do about it. Without a code, list them all."""

import argparse
import re
import sys
import textwrap

from .._codes import CODES, SECTIONS
from .._errors import MlauditError
from .._output.terminal import Terminal
from .._output.text import STYLES
from .._rules.loading import load_ruleset, ruleset_names
from .._values import listed, nearest

_PAGE_HEAD = """\
# Finding codes

`mlaudit explain --format markdown` writes this page. A code keeps its name in every release. The severity
is the usual one: a ruleset may change it (`mlaudit explain CODE` says which do), and so may
[a dropped run or a bypass](checking.md#severity).
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("code", nargs="?", metavar="CODE", help="such as fixed-value")
    parser.add_argument(
        "--format", choices=("text", "markdown"), default="text", help="of the list (default: text)"
    )


def run(args: argparse.Namespace) -> int:
    terminal = Terminal()
    if args.code:
        _explain(re.sub(r"^\w+\[|\]:?$", "", args.code).lower().replace("_", "-"), terminal)
    elif args.format == "markdown":
        sys.stdout.write(markdown_page())
    else:
        rows = [
            [code, entry.severity, entry.meaning.split(". ")[0].rstrip(".")] for code, entry in CODES.items()
        ]
        terminal.table(("code", "severity", "meaning"), rows)
    return 0


def _explain(code: str, terminal: Terminal) -> None:
    if code not in CODES:
        near = nearest(code, list(CODES))
        hint = f"did you mean {near}?" if near else "`mlaudit explain` lists them"
        raise MlauditError(f"no finding has the code {code}; {hint}")
    entry = CODES[code]
    terminal.line((f"{entry.severity}[{code}]", STYLES[entry.severity]))
    paragraphs = [entry.meaning, f"What to do: {entry.fix}."]
    others = {name: load_ruleset(name)._severities.get(code, entry.severity) for name in ruleset_names()}
    for severity in sorted(set(others.values()) - {entry.severity}):
        names = [name for name, other in others.items() if other == severity]
        paragraphs.append(f"Its severity is {severity} under {listed(names, most=len(names))}.")
    for paragraph in paragraphs:
        terminal.line()
        for line in textwrap.wrap(paragraph, 79, break_on_hyphens=False):
            terminal.line(line)


def markdown_page() -> str:
    lines = [_PAGE_HEAD]
    for title, section in SECTIONS.items():
        lines += [f"## {title}\n", "| Code | Severity | Meaning | What to do |", "|---|---|---|---|"]
        for code, entry in section.items():
            row = f"| `{code}` | {entry.severity} | {entry.meaning} | {entry.fix} |"
            lines.append(row.replace("<", "&lt;").replace("*", "\\*"))
        lines.append("")
    return "\n".join(lines)

"""Finding codes explained: one, a list of all, and the manual's page."""

import textwrap
from collections.abc import Iterable, Iterator

from mlaudit._base.groups import group_by
from mlaudit._base.words import join_words
from mlaudit._output.document import Block, Line, table_of
from mlaudit._output.findings import code_label
from mlaudit._rules.codes import CODES, SECTIONS
from mlaudit._rules.ruleset import Ruleset

_PAGE_HEAD = """\
# Finding codes

`mlaudit explain CODE` says more of a code, and what to do about it. A code keeps its name in every release.
The severity is the usual one, which a ruleset, [a dropped run or a bypass](checking.md#severity) may change.
`mlaudit explain --format markdown` writes this page.
"""


def codes_view() -> Iterator[Block]:
    rows = [[code, entry.severity, _first_sentence(entry.meaning)] for code, entry in CODES.items()]
    yield table_of(("code", "severity", "meaning"), rows)


def _first_sentence(text: str) -> str:
    return text.split(". ")[0].rstrip(".")


def code_view(code: str, rulesets: Iterable[Ruleset]) -> Iterator[Block]:
    """Names those of the `rulesets` that give it another severity."""
    entry = CODES[code]
    yield Line(code_label(entry.severity, code))
    paragraphs = [entry.meaning, f"What to do: {entry.fix}."]
    by_severity = group_by(rulesets, lambda ruleset: ruleset.severity_of(code))
    for severity in sorted(by_severity.keys() - {entry.severity}):
        names = [ruleset.name for ruleset in by_severity[severity]]
        paragraphs.append(f"Its severity is {severity} under {join_words(names, most=len(names))}.")
    for paragraph in paragraphs:
        yield Line()
        for line in textwrap.wrap(paragraph, 79, break_on_hyphens=False):
            yield Line(line)


def codes_markdown() -> str:
    """Each code is a heading, so that a search or a link lands on it."""
    paragraphs = [_PAGE_HEAD]
    for title, section in SECTIONS.items():
        paragraphs.append(f"## {title}\n")
        for code, entry in section.items():
            meaning = _first_sentence(entry.meaning).replace("<", "&lt;").replace("*", "\\*")
            paragraphs.append(f"### {code}\n\n*{entry.severity.capitalize()}.* {meaning}.\n")
    return "\n".join(paragraphs)

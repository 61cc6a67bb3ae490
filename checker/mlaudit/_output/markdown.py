"""Documents and text as Markdown, in which users' text stays text."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from .document import Block, Changes, Document, Facts, Items, Line, Note, Section, Table
from .spans import escape_controls, text_and_style

_MARKUP = re.compile(
    r"""
    [\\`*\[\]|~$\#!]
    | (?<![^\W_])_ | _(?![^\W_])  # an underscore inside a word is no markup
    | :(?=//) | (?<=www)\.  # a bare address would become a link
    """,
    re.VERBOSE,
)
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
# A word joiner keeps a logged @name from calling anyone on GitHub. recall@10 calls nobody.
_MENTION = re.compile(r"(?<![A-Za-z0-9])@(?=[A-Za-z0-9])")


def as_markdown(document: Document, title: str = "") -> str:
    warnings = map(Note, document.warnings)
    blocks = [document.verdict, *warnings, *document.blocks, Note(document.small_print)]
    paragraphs = [_heading(title, 1), *_paragraphs(blocks, level=2)]
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def _paragraphs(blocks: Iterable[Block], level: int) -> Iterator[str]:
    """`level` is that of their headings."""
    for block in blocks:
        match block:
            case Line():
                yield _line(block)
            case Note():
                yield markdown_text(block.text)
            case Items():
                yield "\n".join(f"- {_line(line)}" for line in block.lines)
            case Facts():
                lines = [
                    Line(f"{name}: ", (figure, "bold"), f" ({remark})") for name, figure, remark in block.rows
                ]
                yield from _paragraphs([Items(lines)], level)
            case Changes():
                yield from _paragraphs([block.table], level)
            case Table():
                yield _heading(block.title, level)
                yield _table(block)
                yield markdown_text(block.note)
            case Section():
                yield _heading(block.full_title, level)
                yield markdown_text(block.headline.capitalize())
                yield markdown_text(block.note)
                yield from _paragraphs(block.blocks, level + 1)


def _heading(text: str, level: int) -> str:
    return f"{'#' * level} {markdown_text(text)}" if text else ""


def _line(line: Line) -> str:
    return "".join(
        f"**{markdown_text(text)}**" if "bold" in style else markdown_text(text)
        for text, style in map(text_and_style, line)
    )


def _table(table: Table) -> str:
    lines = [
        [markdown_text(name) for name in table.names],
        ["--:" if column.numeric else "---" for column in table.columns],
        *([markdown_text(cell.text) for cell in row.cells] for row in table.rows),
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def markdown_text(text: str) -> str:
    escaped = _MARKUP.sub(r"\\\g<0>", escape_controls(text)).translate(_ENTITIES)
    return _MENTION.sub("@&#8288;", escaped)


def markdown_code(text: str) -> str:
    """Between more backticks than it has in a row."""
    longest = max(map(len, re.findall("`+", text)), default=0)
    fence = "`" * (longest + 1)
    space = " " if longest else ""
    return f"{fence}{space}{escape_controls(text)}{space}{fence}"


def markdown_link(text: str, address: str) -> str:
    return f"[{markdown_text(text)}]({quote(address, safe=':/?#&=%+,;@~', errors='replace')})"

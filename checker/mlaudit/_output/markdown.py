"""Text and tables as Markdown, in which users' text stays text."""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import quote

from .terminal import escape_controls

_MARKUP = re.compile(
    r"""
    [\\`*\[\]|~$\#!]
    | (?<![^\W_])_ | _(?![^\W_])  # an underscore inside a word is no markup
    | :(?=//) | (?<=www)\.  # a bare address would become a link
    """,
    re.VERBOSE,
)
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def markdown_table(headers: Sequence[str], rows: Iterable[Iterable[str]], right: Sequence[str] = ()) -> str:
    """`right` names the columns that are aligned to the right."""
    lines = [
        map(markdown_text, headers),
        ["--:" if header in right else "---" for header in headers],
        *(map(markdown_text, row) for row in rows),
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def markdown_text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", escape_controls(text)).translate(_ENTITIES)


def markdown_code(text: str) -> str:
    """Between more backticks than it has in a row."""
    longest = max(map(len, re.findall("`+", text)), default=0)
    fence = "`" * (longest + 1)
    space = " " if longest else ""
    return f"{fence}{space}{escape_controls(text)}{space}{fence}"


def markdown_link(text: str, address: str) -> str:
    return f"[{markdown_text(text)}]({quote(address, safe=':/?#&=%+,;@~', errors='replace')})"

"""Writes lines and tables: with rich on a terminal, and as plain text anywhere else.

Text is never read as markup, and control characters are shown, not sent. Importing rich takes longer than
checking a log, so a pipe does without it.
"""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, TextIO, TypeAlias

from .runners import guarded

if TYPE_CHECKING:
    import rich.table
    from rich.console import Console
    from rich.text import Text

Span: TypeAlias = str | tuple[str, str]  # text, or text and its rich style

_CONTROL = "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def escape_controls(text: str) -> str:
    if text.isprintable():
        return text
    return re.sub(_CONTROL, lambda found: ascii(found[0])[1:-1], text)


def plain_text(*spans: Span) -> str:
    return "".join(span if isinstance(span, str) else span[0] for span in spans)


def _escaped(span: Span) -> str:
    return escape_controls(plain_text(span))


def _styled(spans: Iterable[Span]) -> "Text":
    from rich.text import Text

    text = Text()
    for span in spans:
        text.append(_escaped(span), style="" if isinstance(span, str) else span[1])
    return text


class Terminal:
    """Prints lines and tables with control characters escaped. A span is text, or text and a rich style."""

    def __init__(self, stream: TextIO | None = None, *, plain: bool = False) -> None:
        self._stream = guarded(stream or sys.stdout)
        self._console: Console | None = None
        if not plain and (self._stream.isatty() or os.environ.get("FORCE_COLOR")):
            import rich.console

            self._console = rich.console.Console(file=self._stream, highlight=False)

    def line(self, *spans: Span) -> None:
        if self._console:
            self._console.print(_styled(spans), soft_wrap=True)
        else:
            self._stream.write(escape_controls(plain_text(*spans)) + "\n")

    @property
    def width(self) -> int | None:
        """In characters; None where the output is not a terminal."""
        return self._console.width if self._console else None

    def flush(self) -> None:
        self._stream.flush()

    def table(
        self, headers: Sequence[str], rows: Sequence[Sequence[Span]], right: Sequence[str] = ()
    ) -> None:
        """`right` names the columns that are aligned to the right. An empty column is left out."""
        used = [index for index in range(len(headers)) if any(plain_text(row[index]) for row in rows)]
        headers = [headers[index] for index in used]
        rows = [[row[index] for index in used] for row in rows]
        if self._console:
            self._console.print(_rich_table(headers, rows, right))
        else:
            for line in _aligned_lines(headers, rows, right):
                self.line(line)


def _rich_table(
    headers: Sequence[str], rows: Sequence[Sequence[Span]], right: Sequence[str]
) -> "rich.table.Table":
    import rich.box
    import rich.table

    table = rich.table.Table(box=rich.box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for header in headers:
        table.add_column(_styled([header]), justify="right" if header in right else "left", overflow="fold")
    for row in rows:
        table.add_row(*(_styled([cell]) for cell in row))
    return table


def _aligned_lines(
    headers: Sequence[str], rows: Sequence[Sequence[Span]], right: Sequence[str]
) -> Iterator[str]:
    lines = [[_escaped(cell) for cell in row] for row in (headers, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = [
            cell.rjust(width) if header in right else cell.ljust(width)
            for cell, width, header in zip(line, widths, headers, strict=True)
        ]
        yield "  ".join(cells).rstrip()

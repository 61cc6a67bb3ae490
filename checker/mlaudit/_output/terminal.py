"""Writes lines and tables: with rich on a terminal, and as plain text anywhere else.

Text is never read as markup, and control characters are shown, not sent. Importing rich takes longer than
checking a log, so a pipe does without it.
"""

import os
import re
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, TextIO, TypeAlias

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

Span: TypeAlias = str | tuple[str, str]  # text, or text and its rich style

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def _plain(span: Span) -> str:
    return printable(span if isinstance(span, str) else span[0])


def _styled(spans: Iterable[Span]) -> "Text":
    from rich.text import Text

    return Text.assemble(*((_plain(span), "" if isinstance(span, str) else span[1]) for span in spans))


class Terminal:
    def __init__(self, stream: TextIO | None = None, *, plain: bool = False) -> None:
        self._stream = stream or sys.stdout
        self._console: Console | None = None
        if not plain and (self._stream.isatty() or os.environ.get("FORCE_COLOR")):
            import rich.console

            self._console = rich.console.Console(file=self._stream, highlight=False)

    def line(self, *spans: Span) -> None:
        if self._console:
            self._console.print(_styled(spans), soft_wrap=True)
        else:
            self._stream.write("".join(map(_plain, spans)) + "\n")

    def flush(self) -> None:
        self._stream.flush()

    def table(
        self, headers: Sequence[str], rows: Sequence[Sequence[Span]], right: Sequence[str] = ()
    ) -> None:
        """`right` names the columns that are aligned to the right. An empty column is left out."""
        used = [index for index in range(len(headers)) if any(_plain(row[index]) for row in rows)]
        headers, rows = [headers[index] for index in used], [[row[index] for index in used] for row in rows]
        if self._console:
            from rich import box
            from rich.table import Table

            table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
            for header in headers:
                numeric = header in right
                table.add_column(_styled([header]), justify="right" if numeric else "left", overflow="fold")
            for row in rows:
                table.add_row(*(_styled([cell]) for cell in row))
            self._console.print(table)
            return
        lines = [list(map(printable, headers)), *(list(map(_plain, row)) for row in rows)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        for line in lines:
            cells = zip(line, widths, headers, strict=True)
            self.line(
                "  ".join(
                    cell.rjust(width) if name in right else cell.ljust(width) for cell, width, name in cells
                ).rstrip()
            )

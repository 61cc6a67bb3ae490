"""Writes lines, tables and documents: with rich on a terminal, and as plain text anywhere else.

Text is never read as markup, and control characters are shown, not sent.
"""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO

from .document import Block, Changes, Document, Facts, Items, Line, Note, Section, Table, table_of
from .runners import guarded
from .spans import Span, escape_controls, plain_text


class Terminal:
    """Prints lines and tables with control characters escaped. A span is text, or text and a rich style."""

    def __init__(self, stream: TextIO | None = None, *, plain: bool = False) -> None:
        self._stream = guarded(stream or sys.stdout)
        self._screen = None
        if not plain and (self._stream.isatty() or os.environ.get("FORCE_COLOR")):
            from .screen import Screen  # a pipe does without rich, whose import costs a round 2%

            self._screen = Screen(self._stream)

    @property
    def width(self) -> int | None:
        """In characters; None where the output is not a terminal."""
        return self._screen.width if self._screen else None

    def flush(self) -> None:
        self._stream.flush()

    def line(self, *spans: Span) -> None:
        if self._screen:
            self._screen.line(spans)
        else:
            self._stream.write(escape_controls(plain_text(*spans)) + "\n")

    def table(
        self, headers: Sequence[str], rows: Sequence[Sequence[Span]], right: Sequence[str] = ()
    ) -> None:
        """`right` names the columns that are aligned to the right. An empty column is left out."""
        self.show([table_of(headers, rows, right)])

    def show(self, view: Document | Iterable[Block]) -> None:
        """Prints one of mlaudit's own views, whose types are not public.

        :meta private:
        """
        blocks = _blocks_of(view) if isinstance(view, Document) else view
        for part in _lines_and_tables(blocks):
            if isinstance(part, Line):
                self.line(*part)
            elif self._screen:
                self._screen.table(part)
            else:
                for text in _aligned_lines(part):
                    self.line(text)


def _blocks_of(document: Document) -> Iterator[Block]:
    yield from document.blocks
    for warning in document.warnings:
        yield Note(warning, "yellow")
    if document.verdict:
        yield document.verdict
    if document.small_print:
        yield Line()
        yield Note(document.small_print)


def _lines_and_tables(blocks: Iterable[Block]) -> Iterator[Line | Table]:
    for block in blocks:
        match block:
            case Line():
                yield block
            case Note():
                yield Line((block.text, block.style))
            case Items():
                yield from (Line(block.indent, *line) for line in block.lines)
            case Facts():
                for name, figure, remark in block.rows:
                    yield Line(f"  {name:<11} ", (figure, "bold"), f" ({remark})")
            case Changes():
                yield Line((block.title, "bold"))
                yield from (Line(f"  {name}: {old} -> {new}") for name, old, new in block.rows)
            case Table():
                if block.title:
                    yield Line()
                    yield Line((block.title, "bold cyan"))
                yield block.without_empty_columns()
                if block.note:
                    yield Line((block.note, "dim"))
            case Section():
                if block.headline:
                    yield Line((block.full_title, "bold"), f": {block.headline}")
                else:
                    yield Line((block.full_title, "bold underline"))
                if block.note:
                    yield Line((block.note, "dim"))
                yield from _lines_and_tables(block.blocks)


def _aligned_lines(table: Table) -> Iterator[str]:
    texts = [table.names, *([cell.text for cell in row.cells] for row in table.rows)]
    lines = [list(map(escape_controls, line)) for line in texts]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = [
            text.rjust(width) if column.numeric else text.ljust(width)
            for text, width, column in zip(line, widths, table.columns, strict=True)
        ]
        yield "  ".join(cells).rstrip()

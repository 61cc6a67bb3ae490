"""Lines and tables in colour, drawn by rich."""

from collections.abc import Iterable
from typing import TextIO

import rich.box
import rich.table
from rich.console import Console
from rich.text import Text

from .document import Table
from .spans import Span, escape_controls, text_and_style


class Screen:
    def __init__(self, stream: TextIO) -> None:
        self._console = Console(file=stream, highlight=False)

    @property
    def width(self) -> int:
        return self._console.width

    def line(self, spans: Iterable[Span]) -> None:
        self._console.print(_styled(*spans), soft_wrap=True)

    def table(self, table: Table) -> None:
        drawn = rich.table.Table(
            box=rich.box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True
        )
        for column in table.columns:
            drawn.add_column(
                _styled(column.name), justify="right" if column.numeric else "left", overflow="fold"
            )
        usual_styles = ["bold" if column == table.main else "" for column in table.columns]
        for row in table.rows:
            cells = zip(row.cells, usual_styles, strict=True)
            drawn.add_row(*(_styled((cell.text, cell.style or usual)) for cell, usual in cells))
        self._console.print(drawn)


def _styled(*spans: Span) -> Text:
    return Text.assemble(*((escape_controls(text), style) for text, style in map(text_and_style, spans)))

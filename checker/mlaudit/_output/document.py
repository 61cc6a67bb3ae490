"""A view, written once as blocks. terminal.py, markdown.py, spreadsheet.py and page/ each draw them.

Blocks hold raw text, which the renderers escape. A `kind` is a class for a page's styles or scripts.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from .spans import Span, text_and_style

Value: TypeAlias = str | float | bool | None

_LONGEST_CHANGED_VALUE = 200  # in a table


class Line(tuple[Span, ...]):
    """A paragraph of spans. An empty one is a gap in the terminal; other media space their own blocks."""

    def __new__(cls, *spans: Span) -> "Line":
        return super().__new__(cls, spans)


class Note(Struct, frozen=True):
    """A remark in one style."""

    text: str
    style: str = "dim"


class Items(Struct, frozen=True):
    lines: Sequence[Line]
    indent: str = ""  # in the terminal, which has no bullets
    kind: str = "notes"


class Facts(Struct, frozen=True):
    """Figures that stand out."""

    rows: Sequence[tuple[str, str, str]]  # a name, a figure, and what to know of it


class Column(Struct, frozen=True):
    name: str
    numeric: bool = False
    meaning: str = ""


class Cell(Struct, frozen=True):
    text: str
    value: Value = None  # to sort by, and for a spreadsheet in place of the text
    style: str = ""
    anchor: str = ""  # of what it links to on a page


class Row(Struct, frozen=True):
    cells: Sequence[Cell]
    subject: Any = None  # what it is about, for a view that needs more than the cells
    result: str = ""  # its id, on a page with results

    @property
    def values(self) -> list[Value]:
        return [cell.value for cell in self.cells]


class Table(Struct, frozen=True):
    columns: Sequence[Column]
    rows: Sequence[Row]
    title: str = ""
    note: str = ""
    main: Column | None = None  # the one that stands out
    folded_under: str = ""  # a page shows only these words until it is asked for the table
    kind: str = ""
    sorted_as: str = ""  # with this name in its address, a page lets the reader sort it

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def without_empty_columns(self) -> "Table":
        places = range(len(self.columns))
        used = [place for place in places if any(row.cells[place].text for row in self.rows)]
        rows = [replace(row, cells=[row.cells[place] for place in used]) for row in self.rows]
        return replace(self, columns=[self.columns[place] for place in used], rows=rows)


def table_of(
    headers: Sequence[str], rows: Iterable[Iterable[Span | Cell]], right: Sequence[str] = (), **fields: str
) -> Table:
    """`right` names the numeric columns, and `fields` are the table's. An empty column is left out."""
    columns = [Column(header, numeric=header in right) for header in headers]
    cells = [list(map(_as_cell, row)) for row in rows]
    return replace(Table(columns, list(map(Row, cells))), **fields).without_empty_columns()


def _as_cell(content: Span | Cell) -> Cell:
    if isinstance(content, Cell):
        return content
    text, style = text_and_style(content)
    return Cell(text, style=style)


class Changes(Struct, frozen=True):
    """Old and new values. A terminal is too narrow for them side by side, so it gives each a line."""

    noun: str  # for one of the things that differ
    rows: Sequence[tuple[str, str, str]]  # a name, its old value and its new

    @property
    def title(self) -> str:
        return f"{self.noun.capitalize()}s that differ"

    @property
    def table(self) -> Table:
        rows = [(name, _shortened(old), _shortened(new)) for name, old, new in self.rows]
        return table_of((self.noun, "old", "new"), rows, title=self.title, kind="changes")


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_CHANGED_VALUE else f"{text[:_LONGEST_CHANGED_VALUE]}..."


class Figure(Struct, frozen=True):
    title: str
    caption: str = ""
    kind: str = "chart"
    is_wide: bool = False


class Plots(Struct, frozen=True):
    """Only a page has them. page/charts.py makes the usual ones."""

    figures: Sequence[Figure]
    data: Callable[[], object] | None = None  # gives the JSON that the page's script draws them from


class Section(Struct, frozen=True):
    """A heading, and the blocks under it. On a page it is a card."""

    title: str
    blocks: Sequence["Block"]
    note: str = ""
    detail: str = ""  # the lesser part of the title
    headline: str = ""  # what it comes to, in a clause
    anchor: str = ""
    has_results: bool = False  # in its rows, so that it follows a page's filters

    @property
    def full_title(self) -> str:
        return f"{self.title}, {self.detail}" if self.detail else self.title


Block: TypeAlias = Line | Note | Items | Facts | Table | Changes | Plots | Section


class Document(Struct, frozen=True):
    """The warnings and the verdict stand where the eye falls: last in a terminal, and first in a file."""

    blocks: Sequence[Block]
    warnings: Sequence[str] = ()
    verdict: Line = Line()
    small_print: str = ""

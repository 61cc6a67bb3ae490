"""A table of finished text, which the terminal, Markdown and the pages each draw in their own way."""

from collections.abc import Sequence
from typing import NamedTuple


class TextTable(NamedTuple):
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    right: Sequence[str] = ()

    def without_empty_columns(self) -> "TextTable":
        used = [index for index in range(len(self.headers)) if any(row[index] for row in self.rows)]
        rows = [[row[index] for index in used] for row in self.rows]
        return TextTable([self.headers[index] for index in used], rows, self.right)

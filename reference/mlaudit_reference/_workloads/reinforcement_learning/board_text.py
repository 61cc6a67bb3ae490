"""The board and its points as a person reads and types them: A1 is at the bottom left, as in Go programs."""

import re

from mlaudit.toolkit import Terminal

from . import PASS, SIZE
from .game import BLACK, WHITE, Game

STONES = ("X", "O")
_STONE_STYLES = ("bold cyan", "bold yellow")  # black or white would vanish on some backgrounds
_COLUMNS = "ABCDEFGHJKLMNOPQRSTUVWXYZ"[:SIZE]


def point_name(point: int) -> str:
    row, column = divmod(point, SIZE)
    return f"{_COLUMNS[column]}{row + 1}"


def parse_move(text: str) -> int:
    """Raises ValueError, with a message for the player."""
    typed = "".join(text.split()).upper()
    if typed == "PASS":
        return PASS
    if not (found := re.fullmatch("([A-Z])([0-9]{1,3})", typed)):
        raise ValueError(f"{text[:20]!r} is no move: type a point such as c3, or pass, resign, quit or help.")
    if found[1] not in _COLUMNS or not 1 <= int(found[2]) <= SIZE:
        raise ValueError(f"{typed} is off the board: columns are A to {_COLUMNS[-1]}, rows 1 to {SIZE}.")
    return (int(found[2]) - 1) * SIZE + _COLUMNS.index(found[1])


def draw_board(terminal: Terminal, game: Game) -> None:
    letters = ("     " + "  ".join(_COLUMNS), "dim")
    terminal.line()
    terminal.line(letters)
    for row in reversed(range(SIZE)):
        cells = [_cell(game, row * SIZE + column) for column in range(SIZE)]
        terminal.line((f"  {row + 1} ", "dim"), *cells, (f" {row + 1}", "dim"))
    terminal.line(letters)
    terminal.line()


def _cell(game: Game, point: int) -> tuple[str, str]:
    for colour in (BLACK, WHITE):
        if point in game.stones(colour):
            stone = STONES[colour]
            return f"({stone})" if point == game.moves[-1] else f" {stone} ", _STONE_STYLES[colour]
    return " . ", ""

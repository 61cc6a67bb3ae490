"""Writes a person's game against the fixed opponent as SGF."""

from datetime import date
from importlib.metadata import version

from sgfmill import sgf

from . import PASS, SIZE
from .game import BLACK, MOST_MOVES, WHITE, Game
from .opponent import OPPONENT_NAME

_HOUSE_RULES = f"No filling of own eyes. At most {MOST_MOVES} moves. Every stone left on the board counts."


def to_sgf(game: Game, person: int, name: str, day: date) -> bytes:
    record = sgf.Sgf_game(SIZE)
    root = record.get_root()
    root.set("AP", ("mlaudit", version("mlaudit")))
    root.set("PB", name if person == BLACK else OPPONENT_NAME)
    root.set("PW", name if person == WHITE else OPPONENT_NAME)
    root.set("DT", day.isoformat())
    root.set("KM", 0)
    root.set("RU", "Chinese")  # the nearest rules that viewers know: area scoring, no suicide
    root.set("GC", _HOUSE_RULES)
    if game.is_over:
        root.set("RE", _result(game))
    for turn, move in enumerate(game.moves):
        node, colour = record.extend_main_sequence(), "bw"[turn % 2]
        if move == PASS:
            node.set_raw(colour.upper(), b"")  # sgfmill would write the older `tt`
        else:
            node.set_move(colour, divmod(move, SIZE))
    content: bytes = record.serialise()
    return content


def _result(game: Game) -> str:
    if game.resigned is not None:
        return "W+R" if game.resigned == BLACK else "B+R"
    margin = game.area(BLACK) - game.area(WHITE)
    if margin == 0:
        return "0"
    return f"B+{margin}" if margin > 0 else f"W+{-margin}"

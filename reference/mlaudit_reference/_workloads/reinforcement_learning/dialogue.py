"""A game in the terminal: asks a person for moves, and answers them with the fixed opponent's."""

import sys
from collections.abc import Callable

import numpy as np

from mlaudit.toolkit import Terminal, format_count

from . import PASS, SIZE
from .board_text import STONES, draw_board, parse_move, point_name
from .game import BLACK, COLOUR_NAMES, MOST_MOVES, WHITE, Game
from .opponent import opponent_moves

_HELP = f"""\
Go on a {SIZE}x{SIZE} board. Type a point such as c3, or pass, resign, quit or help.
- Surround stones to capture them. Suicide and retaking a ko at once are illegal.
- Nobody fills an own eye: a point that has only their stones next to it.
- You may pass at any time. The opponent passes only when it has no other move.
- The game ends when both pass with no ko to retake, or after {MOST_MOVES} moves.
- Your score is your stones and the empty points that only they surround. No komi.
- Every stone left on the board counts, so capture dead stones before you pass."""


def print_help(terminal: Terminal) -> None:
    for line in _HELP.splitlines():
        terminal.line(line)


def play_game(
    terminal: Terminal, person: int, rng: np.random.Generator, save: Callable[[Game], None]
) -> bool:
    """Whether the game reached its end. `save` gets it after every move from the person's first stone on."""
    game = Game()
    while not game.is_over:
        if game.to_move != person:
            report = _play(game, int(opponent_moves(rng, game.position)[0]), "The opponent")
        elif game.must_pass:
            game.play(PASS)
            report = "You have no legal move, and pass."
        elif (answer := _ask(terminal, game)) == "quit":
            return False
        elif isinstance(answer, int):
            report = _play(game, answer, "You")
        else:
            game.resigned = person
            report = "You resigned."
        if game.has_placed_a_stone(person):
            save(game)
        terminal.line(report)
    if game.resigned is None:
        draw_board(terminal, game)
        terminal.line((_outcome(game, person), "bold"))
    return True


def _play(game: Game, move: int, who: str) -> str:
    """Makes the move, and describes it."""
    other = 1 - game.to_move
    before = game.stones(other)
    game.play(move)
    if move == PASS:
        return f"{who} passed."
    captured = len(before - game.stones(other))
    capture = f" and captured {format_count(captured, 'stone')}" if captured else ""
    return f"{who} played {point_name(move)}{capture}."


def _ask(terminal: Terminal, game: Game) -> int | str:
    """A legal move, "resign" or "quit"."""
    draw_board(terminal, game)
    colour = game.to_move
    prompt = f"Move {len(game.moves) + 1} of {MOST_MOVES}, {COLOUR_NAMES[colour]} ({STONES[colour]})> "
    while True:
        text = _read_line(terminal, prompt)
        if text.lower() in ("resign", "quit"):
            return text.lower()
        if text.lower() in ("help", "?"):
            print_help(terminal)
            draw_board(terminal, game)
        elif text:
            try:
                return _legal_move(game, text)
            except ValueError as error:
                terminal.line((str(error), "red"))


def _legal_move(game: Game, text: str) -> int:
    move = parse_move(text)
    if objection := game.objection(move):
        raise ValueError(f"{point_name(move)} {objection}.")
    return move


def _read_line(terminal: Terminal, prompt: str) -> str:
    """The end of the input reads as "quit"."""
    print(prompt, end="", flush=True)
    line = sys.stdin.readline() if sys.stdin else ""
    text = line.lstrip("\ufeff").strip()
    if not (line.endswith("\n") and sys.stdin.isatty() and sys.stdout.isatty()):
        terminal.line(text)  # no terminal has echoed it
    return text if line else "quit"


def _outcome(game: Game, person: int) -> str:
    margin = game.area(person) - game.area(1 - person)
    verdict = f"You {'win' if margin > 0 else 'lose'} by {format_count(abs(margin), 'point')}"
    if margin == 0:
        verdict = "A draw"
    ending = f"That was move {MOST_MOVES}" if len(game.moves) == MOST_MOVES else "Both passed"
    return f"{ending}. Black {game.area(BLACK)}, White {game.area(WHITE)}. {verdict}."

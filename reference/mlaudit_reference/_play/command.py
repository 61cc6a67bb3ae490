"""Play the Go workload's game against its fixed opponent. The games are saved as SGF, and `mlaudit run`
scores the trained agent on your moves, given them as the input sgf."""

import argparse
import importlib.util
import io
import itertools
import shlex
import sys
import tempfile
import unicodedata
from datetime import date
from pathlib import Path

import numpy as np

from mlaudit import MlauditError
from mlaudit.toolkit import Terminal, format_count

from .._define.files import write_whole
from .._workloads.reinforcement_learning.dialogue import play_game, print_help
from .._workloads.reinforcement_learning.game import Game
from .._workloads.reinforcement_learning.opponent import is_opponent

EXAMPLES = ["play --games 4 --name Ada"]
_COLOURS = ("black", "white")
_SCORING_COMMAND = "mlaudit run reinforcement_learning --runs 1 --input"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    colour_help = "yours in the first game; default: black, which moves first"
    add("--colour", "--color", type=str.lower, choices=_COLOURS, default="black", help=colour_help)
    add("--games", type=int, default=1, metavar="N", help="colours alternate; default: 1")
    add(
        "-o",
        "--output",
        type=Path,
        default=Path("games"),
        metavar="FOLDER",
        help="for the SGF files; default: games",
    )
    add("--name", default="Player", help="your name in the SGF files; default: Player")
    add("--seed", type=int, metavar="N", help="for the opponent's choice among equal moves; default: random")


def run(args: argparse.Namespace) -> int:
    if args.games < 1:
        raise MlauditError(f"--games is {args.games}, but must be 1 or more")
    if args.seed is not None and args.seed < 0:
        raise MlauditError(f"--seed is {args.seed}, but must be 0 or more")
    _require_libraries()
    name = _player_name(args.name)
    _require_writable(args.output)
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")  # a stray byte is a typing error, not the end of the game
    terminal = Terminal()
    files: list[_GameFile] = []
    try:
        _play_games(terminal, args, name, files)
    except KeyboardInterrupt:
        terminal.line()
        raise
    finally:
        _print_saved(terminal, files, args.output)
    return 0


class _GameFile:
    """A game's place in the folder, which it takes when it is first saved."""

    def __init__(self, folder: Path, person: int, name: str) -> None:
        self._folder, self._person, self._name, self._day = folder, person, name, date.today()
        self.path: Path | None = None
        self.is_finished = False

    def save(self, game: Game) -> None:
        from .._workloads.reinforcement_learning.game_sgf import to_sgf  # it needs sgfmill

        content = to_sgf(game, self._person, self._name, self._day)
        path = self.path or self._claim_path()
        try:
            write_whole(path, content)
            self.path, self.is_finished = path, game.is_over
        finally:
            if self.path is None:
                path.unlink(missing_ok=True)  # an empty file would stop the folder from being read

    def _claim_path(self) -> Path:
        """Creating the file is the test of whether its name is free, as others may be playing here too."""
        self._folder.mkdir(parents=True, exist_ok=True)
        numbers = itertools.count(1)
        while True:
            path = self._folder / f"game-{next(numbers):03}.sgf"
            try:
                path.touch(exist_ok=False)
            except FileExistsError:
                continue
            return path


def _play_games(terminal: Terminal, args: argparse.Namespace, name: str, files: list[_GameFile]) -> None:
    rng = np.random.default_rng(args.seed)
    print_help(terminal)
    for index in range(args.games):
        person = (_COLOURS.index(args.colour) + index) % 2
        terminal.line()
        terminal.line((f"Game {index + 1} of {args.games}: {name} plays {_COLOURS[person].title()}.", "bold"))
        files.append(_GameFile(args.output, person, name))
        if not play_game(terminal, person, rng, files[-1].save):
            return


def _print_saved(terminal: Terminal, files: list[_GameFile], folder: Path) -> None:
    saved = [file for file in files if file.path]
    terminal.line()
    if not saved:
        terminal.line("No game was saved.")
        return
    terminal.line(f"Saved {format_count(len(saved), 'game')}:")
    for file in saved:
        terminal.line(f"  {file.path}{'' if file.is_finished else ' (unfinished)'}")
    argument = f"sgf=./{folder}" if str(folder).startswith("~") else f"sgf={folder}"
    terminal.line("To train the agent and score it on your moves (eval_move_agreement):")
    # Under a system that has been scored, `run` would find its work done and miss the new games.
    system = f"until-{max(file.path.stem for file in saved if file.path)}"
    terminal.line((f"  {_SCORING_COMMAND} {shlex.quote(argument)} --system {system}", "bold"))


def _require_libraries() -> None:
    missing = [] if importlib.util.find_spec("sgfmill") else ["sgfmill"]
    if np.__version__.startswith("1."):
        missing.append("numpy>=2")
    if missing:
        install = " ".join(f'"{each}"' for each in missing)
        raise MlauditError(f"playing needs {' and '.join(missing)}: run `pip install {install}`")


def _player_name(given: str) -> str:
    name = " ".join(given.split())
    if not name or any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise MlauditError(f"--name is {given!r}, but must be some text without control characters")
    if is_opponent(name):
        raise MlauditError(f"--name {name!r} marks the opponent, whose moves are not scored: choose another")
    return name


def _require_writable(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        reason = "it is not a folder" if isinstance(error, FileExistsError) else str(error.strerror).lower()
        raise MlauditError(f"games cannot be saved in {folder}: {reason}; choose another --output") from None

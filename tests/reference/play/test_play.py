"""`mlaudit play`, with scripted input: the rules, the dialogue, and the files that it leaves."""

import errno
import io
import shlex
import subprocess
import sys
import tempfile
from datetime import date
from pathlib import Path

import numpy as np
import pytest
from sgfmill import sgf, sgf_moves

from mlaudit import MlauditError
from mlaudit._cli.main import main
from mlaudit_reference._workloads.reinforcement_learning import PASS, POINTS, dialogue, go
from mlaudit_reference._workloads.reinforcement_learning.board_text import parse_move, point_name
from mlaudit_reference._workloads.reinforcement_learning.game import BLACK, MOST_MOVES, WHITE, Game
from mlaudit_reference._workloads.reinforcement_learning.opponent import OPPONENT_NAME
from mlaudit_reference._workloads.reinforcement_learning.records import read_records

FIRST, SECOND = Path("games/game-001.sgf"), Path("games/game-002.sgf")


@pytest.fixture
def play(tmp_path, monkeypatch, capsys):
    """Runs the command in an empty folder. `replies` stand in for the opponent's moves."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    def run(typed, *options, replies=None, status=0):
        stdin = io.TextIOWrapper(io.BytesIO(typed), "utf-8") if isinstance(typed, bytes) else typed
        monkeypatch.setattr(sys, "stdin", stdin)
        if replies:
            moves = map(parse_move, replies.split())
            monkeypatch.setattr(dialogue, "opponent_moves", lambda rng, position: [next(moves)])
        assert main(["play", "--seed", "1", "--name", "Script", *options]) == status
        return "".join(capsys.readouterr())

    return run


class Keyboard(io.StringIO):
    """Input from a generator, which can act between moves."""

    def __init__(self, lines):
        super().__init__()
        self.readline = lines.__next__


def root_of(path):
    return sgf.Sgf_game.from_bytes(path.read_bytes()).get_root()


def scored_points(path):
    return [point_name(move) for move in read_records(path)[1]]


def test_a_game_ends_as_the_workload_ends_it():
    rng, games = np.random.default_rng(0), [Game() for _ in range(200)]

    def choose(turn, positions):
        moves = go.draw_moves(rng, np.where(go.successors(positions)[1], 0, -np.inf))
        for game, move in zip(games, moves.tolist(), strict=True):
            if game.is_over:
                assert move == PASS
            else:
                game.play(move)
        return moves

    margins = go.play(len(games), choose).sum(1)
    assert all(game.is_over for game in games)
    assert [game.area(BLACK) - game.area(WHITE) for game in games] == margins.tolist()
    assert min(len(game.moves) for game in games) < MOST_MOVES == max(len(game.moves) for game in games)


def test_two_passes_end_the_game_unless_they_free_a_ko():
    game = Game()
    for move in "a2 c3 b3 d2 b1 c1 e5 b2 c2 pass pass".split():  # noqa: SIM905
        game.play(parse_move(move))
    assert not game.is_over
    assert game.objection(parse_move("b2")) is None
    game.play(PASS)
    assert game.is_over


@pytest.mark.parametrize(
    ("colour", "legal", "replies", "illegal", "reason"),
    [
        ("black", "c3", "a1", "c3", "C3 is taken"),
        ("black", "c3", "a1", "a1", "A1 is taken"),
        ("white", "e5", "a2 b1", "a1", "A1 is suicide"),
        ("black", "a2 b1", "e5 e4", "a1", "nobody fills an own eye"),
        ("white", "c3 d2 c1 b2", "a2 b3 b1 e5 c2", "b2", "B2 retakes the ko"),
        ("black", "c3", "a1", "f1", "F1 is off the board"),
        ("black", "c3", "a1", "a0", "A0 is off the board"),
        ("black", "c3", "a1", "undo", "'undo' is no move"),
    ],
)
def test_an_illegal_move_is_explained_and_asked_again(colour, legal, replies, illegal, reason, play):
    typed = "\n".join([*legal.split(), illegal, "d5"]).encode()
    assert reason in play(typed, "--colour", colour, replies=f"{replies} pass")
    assert scored_points(FIRST) == [*legal.upper().split(), "D5"]


def test_moves_are_read_however_they_are_typed(play):
    output = play(
        b"\xef\xbb\xbfC3\r\n\r\n\xff\x1b[2J\n HELP \n\t b 2 \r\nPass\nQuit\na5\n", replies="e5 e4 e3"
    )
    assert scored_points(FIRST) == ["C3", "B2"]
    assert output.count("You may pass at any time") == 2
    assert "You passed." in output
    assert "\x1b" not in output


def test_the_board_is_drawn_as_a_viewer_shows_the_file(play):
    board = """
     A  B  C  D  E
  5  .  X  .  .  .  5
  4  .  .  .  .  .  4
  3  .  .  .  .  .  3
  2  .  .  .  . (O) 2
  1  .  .  .  .  .  1
     A  B  C  D  E
"""
    assert board in play(b"b5\n", replies="e2")
    # SGF gives the column from the left, then the row from the top.
    assert ";B[ba];W[ed])" in FIRST.read_text().replace("\n", "")


def test_a_finished_game_has_its_result_and_its_details(play):
    output = play(b"a2\nb1\npass\n", replies="a1 pass")
    assert "You played B1 and captured 1 stone." in output
    assert "Both passed. Black 25, White 0. You win by 25 points." in output
    assert "unfinished" not in output
    root = root_of(FIRST)
    assert [root.get(key) for key in ("PB", "PW", "RE", "KM")] == ["Script", OPPONENT_NAME, "B+25", 0]
    assert (root.get("AP")[0], root.get("RU")) == ("mlaudit", "Chinese")
    assert abs(date.today() - date.fromisoformat(root.get("DT"))).days <= 1


def test_a_draw_is_recorded(play):
    assert "Black 1, White 1. A draw." in play(b"a1\npass\n", replies="e5 pass")
    assert root_of(FIRST).get("RE") == "0"


@pytest.mark.parametrize("colour", ["black", "white"])
def test_a_whole_game_against_the_opponent_replays_to_its_result(colour, play):
    every_point = "".join(f"{point_name(point)}\n" for point in range(POINTS))
    output = play(every_point.encode() * MOST_MOVES, "--color", colour)
    board, moves = sgf_moves.get_setup_and_moves(sgf.Sgf_game.from_bytes(FIRST.read_bytes()))
    for side, point in moves:
        if point:
            board.play(*point, side)
    margin = board.area_score()
    assert root_of(FIRST).get("RE") == f"{'B' if margin > 0 else 'W'}+{abs(margin)}"
    played = [line.split()[2][:2] for line in output.splitlines() if line.startswith("You played")]
    assert scored_points(FIRST) == played
    positions, scored = read_records(FIRST)
    assert go.successors(positions)[1][np.arange(len(scored)), scored].all()  # the agent could agree


def test_a_forced_pass_is_made_for_the_player(play):
    # White keeps only A1 and E5 empty, and both are suicide for Black.
    replies = " ".join(point_name(point) for point in range(1, POINTS - 1))
    output = play(b"pass\n" * (POINTS - 2), replies=f"{replies} pass")
    assert "You have no legal move, and pass." in output
    assert "You lose by 25 points." in output


def test_colours_alternate_and_only_the_persons_moves_are_scored(play):
    play(b"c3\nresign\nb2\nresign\n", "--games", "2", "--colour", "White", replies="a1 a2 e5")
    assert [root_of(FIRST).get(key) for key in ("PW", "RE")] == ["Script", "B+R"]
    assert [root_of(SECOND).get(key) for key in ("PB", "RE")] == ["Script", "W+R"]
    positions, moves = read_records("games")
    assert moves.tolist() == [12, 6]
    assert positions[:, :2].tolist() == [[0, 1], [0, 0]]


def test_a_seed_repeats_the_opponent_and_no_game_is_overwritten(play):
    play(b"c3\nb2\nd4\n")
    play(b"c3\nb2\nd4\n")
    play(b"c3\nb2\nd4\n", "--seed", "2")
    first, second, third = (path.read_text().partition(";B[")[2] for path in sorted(FIRST.parent.iterdir()))
    assert first == second != third


def test_a_game_is_saved_after_every_move_and_kept_on_ctrl_c(play):
    def lines():
        yield "c3\n"
        assert ";B[cc];W[ae])" in FIRST.read_text().replace("\n", "")
        yield "b2\n"
        raise KeyboardInterrupt

    output = play(Keyboard(lines()), replies="a1 e5", status=130)
    assert f"{FIRST} (unfinished)" in output
    assert "--input sgf=games" in output
    assert scored_points(FIRST) == ["C3", "B2"]
    assert not root_of(FIRST).has_property("RE")


@pytest.mark.parametrize("typed", [b"", b"quit\n", b"resign\n", b"pass\nz9\n", None])
def test_a_game_without_a_stone_of_the_person_leaves_no_file(typed, play):
    output = play(typed, "--colour", "white")
    assert "No game was saved." in output
    assert "mlaudit run" not in output
    assert not list(FIRST.parent.iterdir())


def test_a_full_disk_leaves_no_empty_file(play, monkeypatch):
    def write_bytes(path, content):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_bytes)
    assert "no space left" in play(b"c3\n", status=2)
    assert not list(FIRST.parent.iterdir())


@pytest.mark.parametrize(("folder", "argument"), [("it's $here", "it's $here"), ("-x", "-x"), ("~x", "./~x")])
def test_the_last_line_is_the_command_that_scores_the_games(folder, argument, play):
    *command, path, _, system = shlex.split(play(b"c3\n", f"--output={folder}").splitlines()[-1])
    assert " ".join(command) == "mlaudit run reinforcement_learning --runs 1 --input"
    assert path == f"sgf={argument}"
    assert scored_points(argument) == ["C3"]
    # Under the same system, the run would count as finished.
    assert not play(b"b2\n", f"--output={folder}").rstrip().endswith(system)


def test_a_name_stays_text(play):
    name = "Zoë 李 [red]\\];B[aa]"
    assert name in play(b"c3\n", "--name", name)
    assert root_of(FIRST).get("PB") == name
    assert scored_points(FIRST) == ["C3"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--name", f" {OPPONENT_NAME.upper()}"], "marks the opponent"),
        (["--name", "\x1b[31mred"], "without control characters"),
        (["--name", "caf\udce9"], "without control characters"),
        (["--name", " "], "must be some text"),
        (["--games", "0"], "1 or more"),
        (["--seed", "-1"], "0 or more"),
        (["--output", "file"], "is not a folder"),
        (["--output", "file/games"], "cannot be saved in"),
    ],
)
def test_bad_options_are_refused_before_the_game(options, message, play):
    Path("file").touch()
    output = play(b"c3\n", *options, status=2)
    assert message in output
    assert "Game 1" not in output


def test_a_read_only_folder_is_refused_before_the_game(play, monkeypatch):
    def refuse(**_):  # a mode would not stop root
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(tempfile, "TemporaryFile", refuse)
    assert play(b"c3\n", status=2).startswith("error: games cannot be saved in games: permission denied")


def test_an_old_numpy_is_named(play, monkeypatch):
    monkeypatch.setattr(np, "__version__", "1.26.4")
    assert 'pip install "numpy>=2"' in play(b"", status=2)


@pytest.mark.parametrize(
    ("absent", "option", "status", "text"),
    [
        ("torch", "--games=1", 0, "Saved 1 game"),
        ("sgfmill", "--games=1", 2, 'pip install "sgfmill"'),
        ("sgfmill", "--help", 0, "--colour"),
    ],
)
def test_without_a_library(absent, option, status, text, tmp_path):
    code = f"import sys; sys.modules[{absent!r}] = None; from mlaudit._cli.main import main; sys.exit(main())"
    command = [sys.executable, "-c", code, "play", option]
    done = subprocess.run(command, input="c3\n", cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == status
    assert text in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("players", "points"),
    [
        (b"PB[mlaudit fixed opponent]", ["A1"]),
        (b"PW[MLAudit fixed\r\nopponent]", ["C3"]),
        (b"CA[UTF-8]PB[Ren\xe9]PW[GNU Go]", ["C3", "A1"]),
    ],
)
def test_only_the_opponents_name_hides_a_side(players, points, tmp_path):
    (tmp_path / "game.sgf").write_bytes(b"(;SZ[5]" + players + b";B[cc];W[ae])")
    assert scored_points(tmp_path) == points


def test_records_with_only_the_opponents_moves_are_explained(tmp_path):
    (tmp_path / "game.sgf").write_text(f"(;SZ[5]PB[{OPPONENT_NAME}];B[cc])")
    with pytest.raises(MlauditError, match="opponent's moves do not count"):
        read_records(tmp_path)

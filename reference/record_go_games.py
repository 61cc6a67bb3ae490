"""Print games of GNU Go against itself as SGF: the records that the Go workload compares its moves with.

Usage: python reference/record_go_games.py GNUGO > FILE.sgf
"""

import itertools
import subprocess
import sys
import tempfile
from pathlib import Path

from sgfmill import sgf

SIZE, GAMES = 5, 35


def record(gnugo: str, opening: tuple[tuple[int, int], ...]) -> bytes:
    """One game after two given stones, since GNU Go left to itself always plays the same one."""
    game = sgf.Sgf_game(SIZE)
    for colour, point in zip("bw", opening, strict=True):
        game.extend_main_sequence().set_move(colour, point)
    turns = "".join(f"genmove {colour}\n" for colour in "bw" * SIZE * SIZE)
    with tempfile.TemporaryDirectory() as folder:
        start = Path(folder, "start.sgf")
        start.write_bytes(game.serialise())
        command = [gnugo, "--mode", "gtp", "--chinese-rules", "--komi", "0", "--seed", "1", "--never-resign"]
        replies = subprocess.run(
            [*command, "-l", start], input=turns, capture_output=True, text=True, check=True
        )
    for colour, reply in zip(itertools.cycle("bw"), replies.stdout.replace("=", "").split()):
        if reply == "PASS":
            break
        game.extend_main_sequence().set_move(colour, (int(reply[1:]) - 1, "ABCDE".index(reply[0])))
    return bytes(game.serialise(wrap=None))


if __name__ == "__main__":
    inner = itertools.product(range(1, SIZE - 1), repeat=2)
    for stones in itertools.islice(itertools.permutations(inner, 2), GAMES):
        sys.stdout.buffer.write(record(sys.argv[1], stones))

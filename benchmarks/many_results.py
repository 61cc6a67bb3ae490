"""How `summary` and `diff` grow with the results of one benchmark, beside `check` and a smaller round.

    python benchmarks/many_results.py [RESULTS]

The rounds are invented, and hard: all scores lie within the runs' noise, and on the new side every submitter
has taken the hyperparameters that half of the others had. The exit status is 1 if four times the results take
over six times the time or the output.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from generated import valid_events, write_package

GROWTH, MOST_GROWTH, RUNS = 4, 6, 3
RULES = f"""\
common: {{run_start: {{}}, run_stop: {{}}}}
benchmarks: {{toy: {{runs: {RUNS}, target: {{at_least: 0.9}}}}}}
"""


def write_round(root: Path, rules: Path, count: int, *, is_revised: bool) -> None:
    for number in range(count):
        rate = 1.0 if is_revised or number % 2 else 2.0 + number

        def run(index: int, number: int = number, rate: float = rate) -> list[dict]:
            own = RUNS * number + index + (RUNS * count if is_revised else 0)
            minutes = 10 + index + number / count
            return valid_events(str(rules), "toy", index=own, minutes=minutes, opt_rate=rate)

        place = {"ruleset": str(rules), "benchmark": "toy", "org": f"Org{number}"}
        write_package(root, run, **place, cost_per_hour=count - number, submitter=f"Org{number}")


def measure(folder: Path, count: int) -> dict[str, tuple[float, int]]:
    """Each command's seconds, and the bytes of its JSON."""
    rules = folder / "rules.yaml"
    rules.write_text(RULES)
    old, new, table = folder / f"old{count}", folder / f"new{count}", folder / "summary.json"
    write_round(old, rules, count, is_revised=False)
    write_round(new, rules, count, is_revised=True)
    commands = {
        "check": [old, "--format", "json"],
        "summary": [old, "--output", table],
        "diff": [old, new, "--format", "json"],
    }
    figures = {}
    for name, arguments in commands.items():
        started = time.perf_counter()
        command = [sys.executable, "-m", "mlaudit", name, *arguments, "--ruleset", rules]
        done = subprocess.run(command, capture_output=True, check=False)
        if done.returncode > 1:
            sys.exit(done.stderr.decode())
        size = table.stat().st_size if name == "summary" else len(done.stdout)
        figures[name] = time.perf_counter() - started, size
    return figures


def main() -> int:
    count = int(sys.argv[1]) if sys.argv[1:] else 1000
    with tempfile.TemporaryDirectory() as folder:
        small, large = measure(Path(folder), count // GROWTH), measure(Path(folder), count)
    growths = []
    for name, (seconds, size) in large.items():
        growths += [seconds / small[name][0], size / small[name][1]]
        print(
            f"{name:8}{seconds:5.1f} s, {seconds / large['check'][0]:.1f} times the check; "
            f"{size / 1e6:.1f} MB; "
            f"{growths[-2]:.1f} and {growths[-1]:.1f} times those of {count // GROWTH} results"
        )
    return int(max(growths) > MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())

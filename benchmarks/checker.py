"""The checker's speed, scale and memory, as ratios taken in one run.

    python benchmarks/checker.py round FOLDER RULESET [--peer]   a whole round, one log of it, and ten copies
    python benchmarks/checker.py huge                            2 GB logs, and lines without end
    python benchmarks/checker.py limits                          refusals, under caps on memory and time

`--peer` also times mlperf-logging on the round, which takes minutes. A broken limit is exit status 1.
"""

import argparse
import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from generated import RULESET, event, log_text, valid_events

MLAUDIT = Path(sys.executable).with_name("mlaudit")
HUGE_BYTES = 2_000_000_000
broken_limits = []


def timed(*command, cwd=None, status=None, **options):
    """Wall seconds, and the peak MiB of the largest process."""
    start = time.perf_counter()
    process = subprocess.Popen(
        command, cwd=cwd, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options
    )
    _, ending, usage = os.wait4(process.pid, 0)
    if status not in (None, os.waitstatus_to_exitcode(ending)):
        sys.exit(
            f"{' '.join(map(str, command))} ended with {os.waitstatus_to_exitcode(ending)}, not {status}"
        )
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def check(path, ruleset=RULESET, status=0, **options):
    return timed(MLAUDIT, "check", path, "--ruleset", ruleset, status=status, **options)


def in_turns(repeats, *trials):
    """The median seconds and the highest MiB of each trial."""
    rounds = [[trial() for trial in trials] for _ in range(repeats)]
    return [
        (statistics.median(each[0] for each in runs), max(each[1] for each in runs))
        for runs in zip(*rounds, strict=True)
    ]


def show(name, detail, value, *, at_most=None, at_least=None):
    limit = f"at most {at_most}" if at_most else f"at least {at_least}"
    print(f"{name:42}{value:9.2f}  {limit:14}{detail}", flush=True)
    if value > at_most if at_most else value < at_least:
        broken_limits.append(name)


def peer_on_round(folder, usage, version, scratch):
    copy = shutil.copytree(folder, scratch / "copy")  # it writes into what it checks
    jobs = [
        *(("package_checker", org) for org in sorted(copy.iterdir())),
        ("result_summarizer", f"{copy}/{{*}}"),
    ]
    return sum(
        timed(sys.executable, "-m", f"mlperf_logging.{tool}", path, usage, version, cwd=scratch)[0]
        for tool, path in jobs
    )


def whole_round(args, scratch):
    folder, (usage, version) = args.folder.resolve(), f"{args.ruleset}.0".split("-")
    logs = sorted(folder.glob("*/results/*/*/result_*.txt"), key=lambda log: log.stat().st_size)
    log = logs[len(logs) // 2]
    peer = (
        sys.executable,
        "-m",
        "mlperf_logging.compliance_checker",
        "--usage",
        usage,
        "--ruleset",
        version,
        log,
    )
    alone = shutil.copy(log, scratch)  # where no folder's name tells its round
    ours, theirs = in_turns(
        61, lambda: timed(MLAUDIT, "check", alone, status=0), lambda: timed(*peer, cwd=scratch, status=0)
    )
    show(
        "the median log, over the peer's time",
        f"{ours[0]:.3f} s and {theirs[0]:.3f} s",
        ours[0] / theirs[0],
        at_most=1,
    )

    for number in range(10):
        shutil.copytree(folder, scratch / "ten" / str(number))
    one, ten = in_turns(7, lambda: check(folder, args.ruleset), lambda: check(scratch / "ten", args.ruleset))
    show("the round, MiB", f"{len(logs)} logs in {one[0]:.2f} s", one[1], at_most=150)
    show("ten copies, over one", f"{ten[0]:.2f} s, {ten[1]:.0f} MiB", ten[0] / one[0], at_most=11)
    if args.peer:
        seconds = peer_on_round(folder, usage, version, scratch)
        show("the peer's time for the round, over ours", f"{seconds:.0f} s", seconds / one[0], at_least=200)


def write_huge(log, filler, size):
    """A valid log with `filler(n)`, for n from 1, in its middle."""
    events = valid_events(division="open")
    with log.open("w") as stream:
        stream.write(log_text(events[:-7]))
        number = 0
        while size > 0:
            number += 1
            size -= stream.write(filler(number))
        stream.write("\n" + log_text(events[-7:]))
    return log


def huge(args, scratch):
    time_ms = valid_events(division="open")[-8]["time_ms"]  # where the filler goes

    def template(key, value):
        return log_text([event(time_ms, key, value, samples_count="N")]).replace('"N"', "%d")

    loss, cycle = template("train_loss", 1.5), template("block_start", None) + template("eval_accuracy", 1.5)
    fillers = {
        "noise": lambda n: "step 100 | loss 1.2345 | 5678 samples a second | learning rate 0.0004\n" * 1000,
        "events without a rule": lambda n: loss % n * 100,
        "events of few bytes": lambda n: f':::MLLOG {{"time_ms": {time_ms}, "key": "step"}}\n' * 1000,
        "evaluations": lambda n: cycle % (n, n),
        "one line of noise": lambda n: "50%\r" * 10_000,
        "one line of events": lambda n: (loss % n * 100).replace("\n", "\r"),
    }
    for name, filler in fillers.items():
        seconds, mib = check(write_huge(scratch / "log", filler, HUGE_BYTES))
        show(f"2 GB of {name}, MiB", f"{seconds:.1f} s", mib, at_most=100)
    for name in ("one line of noise", "one line of events"):
        filler = fillers[name]
        short, long = (check(write_huge(scratch / "log", filler, size)) for size in (20_000_000, 200_000_000))
        show(
            f"{name}, ten times as long",
            f"{short[0]:.2f} s and {long[0]:.2f} s",
            long[0] / short[0],
            at_most=11,
        )


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (400 << 20,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (10,) * 2)


def limits(args, scratch):
    opening = ':::MLLOG {"time_ms": 1, "key": "k", "value": '
    aliases = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 200))
    rule = f"extends: {RULESET}\ncommon:\n  k: "
    logs = {
        "an event of 100 MB": opening + json.dumps("x" * 100_000_000) + "}",
        "an event nested a million deep": opening + "[" * 1_000_000,
        "a million broken events on a line": ':::MLLOG {"' * 1_000_000,
    }
    rule_files = {
        "a rule file of 100 MB": "#" * 100_000_000,
        "aliases that double 200 times": aliases,
        "a rule file nested a million deep": "a: " + "[" * 1_000_000,
        "a chain of 1000 extends": "extends: 0.yaml",
        "a tower of powers": rule + "{formula: 9 ** 9 ** 9 ** 9}",
        "a formula of 100,000 terms": rule + "{formula: " + "1 + " * 100_000 + "1}",
    }
    for number in range(1000):
        (scratch / f"{number}.yaml").write_text(f"extends: {number + 1}.yaml")
    log, rules = scratch / "log", scratch / "rules.yaml"
    for name, text in (*logs.items(), *rule_files.items()):
        (log if name in logs else rules).write_text(text)
        seconds, _ = check(log, *((RULESET, 1) if name in logs else (rules, 2)), preexec_fn=capped)
        show(f"{name}, s", "", seconds, at_most=5)
    subprocess.run("truncate -s 1G zeros && tar -czf bomb.tar.gz zeros", shell=True, cwd=scratch, check=True)
    show(
        "an archive of 1 GiB of zeros, s",
        "",
        check(scratch / "bomb.tar.gz", status=2, preexec_fn=capped)[0],
        at_most=5,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True)
    for name, function in (("huge", huge), ("limits", limits), ("round", whole_round)):
        command = commands.add_parser(name)
        command.set_defaults(function=function)
    command.add_argument("folder", type=Path)
    command.add_argument("ruleset")
    command.add_argument("--peer", action="store_true")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        args.function(args, Path(scratch))
    return 1 if broken_limits else 0


if __name__ == "__main__":
    sys.exit(main())

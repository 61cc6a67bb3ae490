"""The checker's own workers against ProcessPoolExecutor, on a whole round. Needs Linux.

    python benchmarks/workers.py FOLDER RULESET

It compares their time, and how often a check hangs when a worker is killed, as for want of memory. The pool
gets every advantage that the workers have: it inherits the jobs by forking, answers in batches, and collects
no garbage.
"""

import argparse
import contextlib
import gc
import multiprocessing
import os
import random
import signal
import statistics
import subprocess
import sys
import time
from pathlib import Path

from mlaudit._check import audit
from mlaudit._cli.main import main as mlaudit_main

BATCH_SIZE = 32  # 8 is slower, and 128 no faster
TIMINGS = 31
KILLS = 200
inherited_jobs = []


def run_job(index):
    return inherited_jobs[index].run()


@contextlib.contextmanager
def running_in_a_pool(jobs, processes, progress):
    from concurrent.futures import ProcessPoolExecutor

    inherited_jobs.extend(jobs)
    with ProcessPoolExecutor(processes, multiprocessing.get_context("fork"), gc.disable) as pool:
        yield pool.map(run_job, range(len(jobs)), chunksize=BATCH_SIZE)


def check_once(args):
    if args.once == "pool":
        audit.running = running_in_a_pool
    return mlaudit_main(["check", args.folder, "--ruleset", args.ruleset, "--format", "json"])


def command(args, way):
    return [sys.executable, __file__, args.folder, args.ruleset, "--once", way]


def timed(args, way):
    start = time.perf_counter()
    output = subprocess.run(command(args, way), stdout=subprocess.PIPE, check=False).stdout
    return time.perf_counter() - start, output


def compare_times(args):
    """Returns the workers' median seconds."""
    own = []
    ratios = []
    for _ in range(TIMINGS):
        own_seconds, own_output = timed(args, "workers")
        pool_seconds, pool_output = timed(args, "pool")
        if not own_output or pool_output != own_output:
            sys.exit("the two do not give the same report")
        own.append(own_seconds)
        ratios.append(pool_seconds / own_seconds)
    low, median, high = statistics.quantiles(ratios)
    print(f"the pool takes {median:.2f} times as long (quartiles {low:.2f} and {high:.2f})", flush=True)
    return statistics.median(own)


def count_hangs(args, way, usual_seconds):
    chance = random.Random(0)
    kills = hangs = 0
    for _ in range(KILLS):
        check = subprocess.Popen(
            command(args, way), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True
        )
        time.sleep(chance.uniform(0.3, 0.8) * usual_seconds)
        if workers := Path(f"/proc/{check.pid}/task/{check.pid}/children").read_text().split():
            with contextlib.suppress(ProcessLookupError):
                os.kill(int(chance.choice(workers)), signal.SIGKILL)
                kills += 1
        try:
            check.wait(10 * usual_seconds)
        except subprocess.TimeoutExpired:
            hangs += 1
            os.killpg(check.pid, signal.SIGKILL)
            check.wait()
    print(f"with the {way}, {hangs} of {kills} checks hang after a worker is killed", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder")
    parser.add_argument("ruleset")
    parser.add_argument("--once", choices=("workers", "pool"), help="only run one check in that way")
    args = parser.parse_args()
    if args.once:
        return check_once(args)
    usual_seconds = compare_times(args)
    for way in ("workers", "pool"):
        count_hangs(args, way, usual_seconds)
    return 0


if __name__ == "__main__":
    sys.exit(main())

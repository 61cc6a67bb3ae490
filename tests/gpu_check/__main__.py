"""Tries every path that needs a GPU, and prints a line for each: held, FAILED or not tried.

The status is 0 if all held, 1 if one failed, and 2 if none failed but one was not tried on a GPU.
"""

import argparse
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from steps import STEPS, NotTriedError

import mlaudit

HERE = Path(__file__).resolve().parent
HELD, FAILED, NOT_TRIED = "held", "FAILED", "not tried"
NOT_TRIED_STATUS = 77
SECONDS, SECONDS_OF_A_STEP = 570, 240
# The two frameworks want different releases of NVIDIA's libraries, so each has an environment of its own.
PACKAGES = {"pytorch": [".[torch,nvml]"], "tensorflow": [".[tensorflow]", "tensorflow[and-cuda]"]}
ENVIRONMENT = {
    "TF_FORCE_GPU_ALLOW_GROWTH": "true",  # steps share the GPU
    "TORCH_ALLOW_TF32_CUBLAS_OVERRIDE": "1",  # the worst that a container may have set
    "NVIDIA_TF32_OVERRIDE": "1",
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "only", nargs="*", metavar="WORD", help="only the steps with one of these in their names"
    )
    parser.add_argument(
        "--install",
        type=Path,
        metavar="FOLDER",
        help="for the frameworks' CUDA builds; default: use this Python's",
    )
    parser.add_argument("--on-cpu", action="store_true", help="rehearse the steps without a GPU")
    parser.add_argument("--step", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.step:
        return take_step(args.step, args.on_cpu)
    if not args.on_cpu and mlaudit.describe_system()["accelerators_per_node"] == "0":
        print("This machine has no GPU, so nothing was tried. --on-cpu rehearses the steps.")
        return 2

    with ThreadPoolExecutor() as pool:
        problems = dict(
            zip(PACKAGES, pool.map(lambda name: install(name, args.install), PACKAGES), strict=True)
        )
    started = time.monotonic()
    verdicts = Counter(try_all(args, problems, deadline=started + SECONDS))
    counts = ", ".join(f"{verdicts[verdict]} {verdict}" for verdict in (HELD, FAILED, NOT_TRIED))
    print(
        f"{counts}, in {time.monotonic() - started:.0f} s" + (". No GPU was examined." if args.on_cpu else "")
    )
    return 1 if verdicts[FAILED] else 2 if verdicts[NOT_TRIED] or args.on_cpu else 0


def python_of(framework, folder):
    return folder.absolute() / framework / "bin/python" if folder else sys.executable


def install(framework, folder):
    """Why it failed, if it did."""
    if folder is None or (folder / framework / "stamp").exists():
        return None
    print(f"Installing {framework} into {folder / framework}", flush=True)
    for command in (
        [sys.executable, "-m", "venv", folder.absolute() / framework],
        [python_of(framework, folder), "-m", "pip", "install", "-q", "-e", *PACKAGES[framework]],
    ):
        done = subprocess.run(command, cwd=HERE.parents[1], capture_output=True, text=True)
        if done.returncode:
            return f"{framework} could not be installed: {last_line(done.stderr)}"
    (folder / framework / "stamp").touch()
    return None


def try_all(args, problems, deadline):
    """The verdicts. A framework's other steps are tried only if its first ones hold."""

    def attempt(name):
        step = STEPS[name]
        if problems[step.framework]:
            verdict, detail = NOT_TRIED, problems[step.framework]
        elif args.only and not step.is_first and not any(word in name for word in args.only):
            return NOT_TRIED
        else:
            verdict, detail = in_a_process(
                name, python_of(step.framework, args.install), args.on_cpu, deadline
            )
            if step.is_first and verdict != HELD:
                problems[step.framework] = f'it needs "{name}"'
        print(f"{verdict:9}  {name}: {detail}\n", end="", flush=True)
        return verdict

    verdicts = [attempt(name) for name, step in STEPS.items() if step.is_first]
    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        return [*verdicts, *pool.map(attempt, [name for name, step in STEPS.items() if not step.is_first])]


def in_a_process(name, python, on_cpu, deadline):
    """So that a crash or a hang costs one step."""
    seconds = min(SECONDS_OF_A_STEP, deadline - time.monotonic())
    if seconds <= 0:
        return NOT_TRIED, "the time is up"
    hidden = dict.fromkeys(("CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES"), "-1") if on_cpu else {}
    with (
        tempfile.TemporaryDirectory(prefix="mlaudit-gpu-check-") as folder,
        subprocess.Popen(
            [python, HERE, "--step", name, *(["--on-cpu"] if on_cpu else [])],
            cwd=folder,
            env=os.environ | ENVIRONMENT | hidden,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
            start_new_session=True,
        ) as process,
    ):
        try:
            out, err = process.communicate(timeout=seconds)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGTERM)
            return FAILED, f"it had not ended after {seconds:.0f} s"
    verdict = {0: HELD, NOT_TRIED_STATUS: NOT_TRIED}.get(process.returncode, FAILED)
    return verdict, last_line(out) or f"status {process.returncode}, {last_line(err)}"


def take_step(name, on_cpu):
    step = STEPS[name]
    try:
        print(step.action(step.framework, on_cpu))
    except NotTriedError as reason:
        print(reason)
        return NOT_TRIED_STATUS
    except Exception as error:  # whatever a framework or a driver raises
        lines = str(error).strip().splitlines()
        errors = [line.strip() for line in lines[1:] if "Error" in line]
        print(f"{type(error).__name__}:", *lines[:1], *(errors[:1] or lines[1:][-1:]))
        return 1
    return 0


def last_line(text):
    return text.strip().rpartition("\n")[2]


if __name__ == "__main__":
    sys.exit(main())

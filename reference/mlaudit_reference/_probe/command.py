"""Time matrix products, convolutions, recurrent layers and all-reduce on this machine. The figures are
proxies: only a training run measures the time to a target."""

import argparse
import importlib
import importlib.util
import json
import os
import sys
from pathlib import Path
from typing import Any

from mlaudit import MlauditError
from mlaudit.toolkit import Terminal, format_count

from .._define.interfaces import FRAMEWORKS
from .._define.options import Count
from .._jobs.tf32 import WITHOUT_TF32
from .cases import ALL_REDUCE, BYTES, OPERATIONS, Case, parse_cases
from .stored import FORMAT, MOST_MEASUREMENTS, read_comparable, store
from .timing import Backend, UnmeasurableError, measurement

EXAMPLES = ["probe", "probe matmul=4096x4096x4096 --precision bf16"]
_MOST_SECONDS = 600


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    shapes = ", ".join(f"{name}[={'x'.join(each.dimensions)}]" for name, each in OPERATIONS.items())
    add("operations", nargs="*", metavar="OPERATION", help=f"{shapes}; default: all, in their usual shapes")
    add("--framework", choices=list(FRAMEWORKS), default="pytorch", help="default: pytorch")
    add("--precision", action="append", choices=list(BYTES), help="may be repeated; default: fp32")
    add("--threads", type=int, default=1, metavar="N", help="CPU threads; default: 1, as in mlaudit run")
    add("--seconds", type=float, default=0.5, metavar="S", help="for repeating each case; default: 0.5")
    add("--system", type=Path, metavar="FILE", help="store the figures in this system description")
    add("--format", choices=("text", "json"), default="text", help="default: text")


def run(args: argparse.Namespace) -> int:
    Count(at_most=1024).require("--threads", args.threads)
    if not 0 <= args.seconds <= _MOST_SECONDS:
        raise MlauditError(f"--seconds is {args.seconds:g}, but must be from 0 to {_MOST_SECONDS}")
    cases = _cases(args.operations or list(OPERATIONS), args.precision or ["fp32"])
    backend, notes = _backend(args.framework, args.threads), Terminal(sys.stderr)
    conditions = {"framework": backend.framework, "device": backend.device, "threads": args.threads}
    if args.system:
        read_comparable(args.system, conditions)  # a fault in it should not cost the measurements
    measurements = _measure(backend, cases, args.seconds, notes)
    if not measurements:
        raise MlauditError("nothing could be measured")
    probes = {"format": FORMAT, **conditions, "measurements": measurements}
    if args.format == "json":
        print(json.dumps(probes, indent=2))
    else:
        _print(probes, backend)
    if args.system:
        store(args.system, probes)
        notes.line(f"Stored {format_count(len(measurements), 'measurement')} in {args.system}")
    return 0 if len(measurements) == len(cases) else 1


def _cases(operations: list[str], precisions: list[str]) -> list[Case]:
    cases = dict.fromkeys(
        case for each in precisions for text in operations for case in parse_cases(text, each)
    )
    if len(cases) > MOST_MEASUREMENTS:
        raise MlauditError(f"these are {len(cases)} cases, but there may be at most {MOST_MEASUREMENTS}")
    return list(cases)


def _backend(framework: str, threads: int) -> Backend:
    library = FRAMEWORKS[framework].library
    if not importlib.util.find_spec(library):
        raise MlauditError(
            f"{library} is not installed: install mlaudit's extra {library}, or use another --framework"
        )
    os.environ.update(WITHOUT_TF32, KERAS_BACKEND="tensorflow")
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    backend: Backend = importlib.import_module(f".{library}_backend", __package__).Backend(threads)
    return backend


def _measure(backend: Backend, cases: list[Case], duration: float, notes: Terminal) -> list[dict[str, Any]]:
    measurements = []
    for number, case in enumerate(cases, 1):
        name = backend.all_reduce_name if case.operation == ALL_REDUCE else case.operation
        label = f"{name} {case.shape} {case.precision}"
        if sys.stderr.isatty():
            notes.line((f"[{number}/{len(cases)}] {label}", "dim"))
        try:
            measurements.append(measurement(name, case, backend.time(case, duration)))
        except UnmeasurableError as error:
            notes.line((f"{label} cannot be measured: {' '.join(str(error).split())}", "yellow"))
    return measurements


def _print(probes: dict[str, Any], backend: Backend) -> None:
    terminal, measurements = Terminal(), probes["measurements"]
    threads = format_count(probes["threads"], "thread")
    terminal.line((f"{backend.framework} on {backend.device}, {threads}", "bold"))
    headers = ("operation", "shape", "precision", "median (ms)", "quartiles (ms)", "repeats", "rate", "unit")
    cells = "{operation}|{shape}|{precision}|{median_ms:g}|{p25_ms:g} to {p75_ms:g}|{repeats}|{rate:g}|{unit}"
    terminal.table(headers, [cells.format_map(each).split("|") for each in measurements], right=headers[3:7])
    terminal.line()
    if any(each["operation"] == backend.all_reduce_name for each in measurements):
        terminal.line(f"{backend.all_reduce_name}: {backend.all_reduce_method}.")
    terminal.line("Layers are timed forward and backward. These are proxies, not times to a target.")

"""The arguments that every command which checks has in common."""

import argparse
import contextlib
import gc
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from .._api import PathLike, check
from .._errors import MlauditError
from .._model import Report
from .._rules.loading import full_name, load_ruleset
from .._rules.ruleset import Ruleset
from .._values import non_negative
from .._workers import Progress

_SECONDS_BEFORE_A_BAR = 0.3


def add_paths(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="+", metavar="PATH", help="a log, a folder of logs, a package, an archive or a round"
    )


def add_ruleset_arguments(parser: argparse.ArgumentParser, *, required: bool = False) -> None:
    default = "" if required else " (default: chosen from the evidence)"
    help_text = f"a ruleset such as training-5.1, or a rule file{default}"
    parser.add_argument("--ruleset", metavar="R", required=required, help=help_text)
    parser.add_argument(
        "--usage", choices=("training", "hpc"), help="the suite, with a bare version as --ruleset"
    )


def add_check_arguments(parser: argparse.ArgumentParser) -> None:
    """Everything that `checked` reads. mlperf-logging's spellings work too."""
    add_ruleset_arguments(parser)
    flag = {
        "--werror": "treat warnings as errors",
        "--rcp-bypass": "make a failed convergence check a warning",
        "--seed-checker-bypass": "make faults in seeds warnings",
        "--rcp-bert-train-samples": "take the amount of training from train_samples",
    }
    for name, help_text in flag.items():
        parser.add_argument(name, action="store_true", help=help_text)
        if "-" in name[2:]:
            parser.add_argument(
                "--" + name[2:].replace("-", "_"), action="store_true", help=argparse.SUPPRESS
            )
    parser.add_argument(
        "--custom-rcps", "--custom_rcps", metavar="FILE", help="reference points to use first"
    )
    parser.add_argument(
        "--jobs", type=positive, metavar="N", help="processes to read with (default: one a core)"
    )
    parser.add_argument("-q", "--quiet", action="store_true", help="show errors only")
    parser.add_argument(
        "--log-output", "--log_output", metavar="FILE", help="also write the findings here, as text"
    )


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def not_negative(text: str) -> float:
    if (value := non_negative(text)) is None:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number such as 12.5")
    return value


def named_ruleset(args: argparse.Namespace) -> Ruleset | None:
    return load_ruleset(full_name(args.ruleset, args.usage)) if args.ruleset else None


def ruleset_of(report: Report, args: argparse.Namespace) -> Ruleset:
    """The ruleset that `checked` used."""
    ruleset = load_ruleset(report.ruleset)
    return ruleset._with_reference(Path(args.custom_rcps)) if args.custom_rcps else ruleset


def checked(args: argparse.Namespace, paths: Iterable[PathLike] | None = None) -> Report:
    """Checks `args.paths`, or those paths, as the arguments of `add_check_arguments` say."""
    with _progress_bar() as progress, _without_collecting():
        report = check(
            args.paths if paths is None else paths,
            named_ruleset(args),
            werror=args.werror,
            rcp_bypass=args.rcp_bypass,
            seed_checker_bypass=args.seed_checker_bypass,
            rcp_bert_train_samples=args.rcp_bert_train_samples,
            custom_rcps=args.custom_rcps,
            jobs=args.jobs,
            progress=progress,
        )
    if args.log_output:
        _write_log(report, args)
    return report


def refuse_overwriting_input(output: PathLike, report: Report) -> None:
    target = Path(output).resolve()
    for result in report.results:
        folder = report.root / result.path
        files = [
            folder,
            *(folder / run.file for run in result.runs),
            report.root / (result.system or result).path,
        ]
        if any(file.name == target.name and file.resolve() == target for file in files):
            raise MlauditError(f"{output} is one of the checked files; name another file to write")


def _write_log(report: Report, args: argparse.Namespace) -> None:
    from .._files import replacing
    from .._output.terminal import Terminal
    from .._output.text import print_report

    refuse_overwriting_input(args.log_output, report)
    with replacing(Path(args.log_output)) as scratch, scratch.open("w", encoding="utf-8") as stream:
        print_report(report, Terminal(stream, plain=True), quiet=args.quiet, verbose=not args.quiet)


@contextlib.contextmanager
def _without_collecting() -> Iterator[None]:
    """A check makes many objects and next to no cycles."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


@contextlib.contextmanager
def _progress_bar() -> Iterator[Progress | None]:
    """On a terminal, and only once the work has proved long."""
    if not sys.stderr.isatty():
        yield None
        return
    start = time.monotonic()
    with contextlib.ExitStack() as stack:
        bars: list[tuple[Any, Any]] = []

        def advance(done: int, total: int) -> None:
            if not bars and done < total and time.monotonic() - start > _SECONDS_BEFORE_A_BAR:
                import rich.console
                import rich.progress

                bar = stack.enter_context(
                    rich.progress.Progress(console=rich.console.Console(stderr=True), transient=True)
                )
                bars.append((bar, bar.add_task("Reading logs", total=total)))
            for bar, task in bars:
                bar.update(task, completed=done)

        yield advance

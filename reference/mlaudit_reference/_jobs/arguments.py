"""The arguments that `run` and `sweep` share."""

import argparse
import os
from collections.abc import Mapping, Sequence
from typing import Any

from mlaudit import MlauditError
from mlaudit.toolkit import join_words

from .._define.workload import Workload


def add_workload_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--ruleset", metavar="NAME", help="such as mini-2.0; default: the workload's first")
    parser.add_argument(
        "--input",
        action="append",
        default=[],
        type=_named_path,
        metavar="NAME=PATH",
        help="a file or a folder that the workload takes; may be repeated",
    )


def require_inputs_taken(workloads: Sequence[Workload], inputs: Mapping[str, str]) -> None:
    taken = [name for workload in workloads for name in workload.inputs]
    for name in inputs:
        if name not in taken:
            raise MlauditError(f"there is no input {name}; the workload takes {join_words(taken) or 'none'}")


def assignment(text: str) -> tuple[str, Any]:
    key, equals, value = (part.strip() for part in text.partition("="))
    if not (key and equals and value):
        raise argparse.ArgumentTypeError(f"{text!r} is not KEY=VALUE")
    try:
        number = float(value)
    except ValueError:
        return key, value
    return key, int(number) if number.is_integer() else number


def _named_path(text: str) -> tuple[str, str]:
    name, _, path = text.partition("=")
    if not (name and path):
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=PATH")
    return name, os.path.expanduser(path)  # a shell leaves ~ alone after =

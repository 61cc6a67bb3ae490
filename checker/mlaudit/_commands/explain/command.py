"""Say what a finding's code means and what to do about it. Without a code, list them all."""

import argparse
import re
import sys

from mlaudit._base.errors import MlauditError
from mlaudit._base.words import closest_name
from mlaudit._output.terminal import Terminal
from mlaudit._rules.codes import CODES
from mlaudit._rules.loading import bundled_rulesets

from .view import code_view, codes_markdown, codes_view

EXAMPLES = ["explain fixed-value"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("code", nargs="?", metavar="CODE", help="such as fixed-value")
    parser.add_argument(
        "--format", choices=("text", "markdown"), default="text", help="of the list (default: text)"
    )


def run(args: argparse.Namespace) -> int:
    if args.code:
        Terminal().show(code_view(_known_code(args.code), bundled_rulesets()))
    elif args.format == "markdown":
        sys.stdout.write(codes_markdown())
    else:
        Terminal().show(codes_view())
    return 0


def _known_code(typed: str) -> str:
    """It may have been pasted with its severity, as `error[fixed-value]:`."""
    code = re.sub(r"^\w+\[|\]:?$", "", typed).lower().replace("_", "-")
    if code not in CODES:
        near = closest_name(code, list(CODES))
        hint = f"did you mean {near}?" if near else "`mlaudit explain` lists them"
        raise MlauditError(f"no finding has the code {code}; {hint}")
    return code

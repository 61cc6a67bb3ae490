"""Follow a log while its job runs. Exits with 1 as soon as the run is certain to be refused, so that a job
script can cancel it, and with 0 when the run has ended and is valid."""

import argparse
from pathlib import Path

from mlaudit._check.watch import Follower
from mlaudit._render.terminal import Terminal
from mlaudit._render.watch import WatchDisplay

from . import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("log", type=Path, metavar="LOG", help="the log, which need not exist yet")
    options.add_ruleset_arguments(parser)
    parser.add_argument("--werror", action="store_true", help="treat warnings as errors")
    parser.add_argument(
        "--keep-going", action="store_true", help="follow the run to its end, even after an error"
    )
    parser.add_argument(
        "--timeout",
        type=options.not_negative,
        metavar="SECONDS",
        help="take the job for dead when the log has not grown for this long",
    )
    parser.add_argument("-q", "--quiet", action="store_true", help="show errors only")


def run(args: argparse.Namespace) -> int:
    follower = Follower(args.log, options.named_ruleset(args), werror=args.werror)
    display = WatchDisplay(args.log, Terminal(), quiet=args.quiet)
    if not args.log.exists():
        display.say(f"Waiting for {args.log}")
    had_error = False
    for status in follower.follow(args.timeout):
        display.update(status, follower.choice)
        had_error = had_error or status.has_error
        if had_error and not args.keep_going:
            break
    passed = status.run.valid and not had_error
    display.verdict(status.run, passed=passed)
    return 0 if passed else 1

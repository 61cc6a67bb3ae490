"""Follow a log while its job runs. Exits with 1 as soon as the run is certain to be refused or has passed a
limit, so that a job script can cancel it, and with 0 when the run has ended and `check` passes its log. It
waits past a launch that had already ended. Exits with 2 if it has no run to judge, or loses the log."""

import argparse
import os
from pathlib import Path

from mlaudit._base.errors import MlauditError
from mlaudit._base.files import database_around, is_pipe
from mlaudit._check.records.question import rules_for
from mlaudit._commands.common import options
from mlaudit._packages.sources import named_path
from mlaudit._rules.ruleset import Ruleset

from .follower import Follower, Wishes
from .record_follower import RecordFollower
from .view import WatchDisplay

EXAMPLES = ["watch result_0.txt", "watch result_0.txt --give-up-at 200 --event-timeout 1800"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "log",
        type=Path,
        metavar="LOG",
        help="the log, which need not exist yet, a pipe (- for standard input), or with --metric any record",
    )
    options.add_ruleset_arguments(parser)
    options.add_repeated(
        parser, "--like", "PATH", Path, "finished runs to forecast by (default: the logs beside this one)"
    )
    parser.add_argument("--werror", action="store_true", help="treat the warnings of `check` as errors")
    parser.add_argument(
        "--keep-going", action="store_true", help="follow the run to its end, even after an error"
    )
    launch = parser.add_mutually_exclusive_group()
    parser.set_defaults(launch="unfinished")
    launch.add_argument(
        "--new",
        dest="launch",
        action="store_const",
        const="new",
        help="wait past an unfinished launch too, unless it began in the last 10 s",
    )
    launch.add_argument(
        "--finished",
        dest="launch",
        action="store_const",
        const="all",
        help="judge a launch that has ended, and do not wait for the next",
    )
    for flag, unit, help_text in (
        ("--give-up-at", "PERCENT", "give up a closed run after this much of the reference's training"),
        ("--max-minutes", "MINUTES", "give up this long after run_start"),
        ("--event-timeout", "SECONDS", "take the job for dead when no event has come for this long"),
        ("--timeout", "SECONDS", "take the job for dead when the log has not grown for this long"),
    ):
        parser.add_argument(flag, type=options.not_negative, metavar=unit, help=help_text)
    parser.add_argument(
        "--format",
        choices=("text", "json", "jsonl"),
        default="text",
        help="json and jsonl give an object a line",
    )
    parser.add_argument("-q", "--quiet", action="store_true", help="show errors only")
    options.add_question_arguments(parser)


def run(args: argparse.Namespace) -> int:
    ruleset = options.named_ruleset(args)
    if question := options.question_of(args):
        choice = rules_for(question, ruleset)
        if choice is None:
            raise MlauditError(
                "give --metric with --at-least or --at-most; `mlaudit check` lists the metrics"
            )
        ruleset = choice.ruleset
    for path in args.like:
        if not os.path.exists(database_around(path) or path):
            raise MlauditError(f"--like: {path}: no such file or directory")
    log = named_path(args.log)
    wishes = Wishes(
        werror=args.werror,
        keep_going=args.keep_going,
        launch=args.launch,
        timeout=args.timeout,
        event_timeout=args.event_timeout,
        give_up_at=args.give_up_at,
        max_minutes=args.max_minutes,
        like=args.like,
    )
    follower = _follower(log, ruleset, wishes)
    display = WatchDisplay(log, as_json=args.format != "text", quiet=args.quiet)
    if args.launch == "new":
        display.wait_for(f"a new launch in {log}")
    elif not log.exists() and not database_around(log):
        display.wait_for(str(log))
    for status in follower.follow():
        display.update(status)
    return 0 if status.verdict and status.verdict.passed else 1


def _follower(log: Path, ruleset: Ruleset | None, wishes: Wishes) -> Follower | RecordFollower:
    if ruleset and ruleset.records:
        if wishes.give_up_at is not None or wishes.launch == "new" or is_pipe(log):
            raise MlauditError("--give-up-at, --new and pipes are for logs of events, and not for records")
        return RecordFollower(log, ruleset, wishes)
    if ruleset:
        options.require_logs(ruleset, "to follow")
    return Follower(log, ruleset, wishes)

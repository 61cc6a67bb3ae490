"""Follow a log while its job runs. Exits with 1 as soon as the run is certain to be refused, so that a job
script can cancel it, and with 0 when the run has ended and is valid."""

import argparse
import time
from pathlib import Path

from msgspec.structs import replace

from .._errors import MlauditError
from .._model import Evaluation, Finding
from .._output.terminal import Span, Terminal
from .._output.text import minutes_text, print_finding, quality_text
from .._run.facts import RunFacts
from .._values import amount_text
from .._watch import Follower
from . import options

_POLL_SECONDS = 0.25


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
    if args.log.is_dir():
        raise MlauditError(f"{args.log} is a folder; watch follows one log")
    follower = Follower(args.log, options.named_ruleset(args))
    if follower.ruleset and follower.ruleset._log_format == "dawnbench":
        raise MlauditError(f"{follower.ruleset.name} has no logs to follow")
    display = _Display(follower, args)
    if not args.log.exists():
        display.say(f"Waiting for {args.log}")
    grown_at = time.monotonic()
    while True:
        if follower.poll():
            grown_at = time.monotonic()
            if facts := follower.facts(complete=False):
                if follower.is_over(facts):
                    break
                display.update(facts)
                if display.failed and not args.keep_going:
                    return display.verdict(facts)
        elif args.timeout is not None and time.monotonic() - grown_at >= args.timeout:
            follower.poll(last=True)
            break
        time.sleep(_POLL_SECONDS)
    final = follower.facts(complete=True)
    if final is None:
        raise MlauditError(f"{args.log} has had no event that names a benchmark within the timeout")
    display.update(final)
    return display.verdict(final)


class _Display:
    """Prints each finding and each evaluation once."""

    def __init__(self, follower: Follower, args: argparse.Namespace) -> None:
        self._follower, self._quiet, self._werror = follower, args.quiet, args.werror
        self._terminal = Terminal()
        self._shown: set[object] = set()
        self.failed = False

    def say(self, *spans: Span) -> None:
        if not self._quiet:
            self._terminal.line(*spans)
            self._terminal.flush()

    def _is_new(self, thing: object) -> bool:
        known = thing in self._shown
        self._shown.add(thing)
        return not known

    def update(self, facts: RunFacts) -> None:
        follower = self._follower
        if follower.ruleset and follower.reason and self._is_new("ruleset"):
            self.say(("ruleset", "bold"), f": {follower.ruleset.name}, because {follower.reason}")
        for evaluation in facts.run.evaluations:
            if self._is_new((evaluation.minutes, evaluation.amount)):
                self.say(*self._progress(facts, evaluation))
        for finding in (*facts.findings, *follower.outlook(facts)):
            self._report(finding)
        self._terminal.flush()

    def _report(self, finding: Finding) -> None:
        if self._werror and finding.severity == "warning":
            finding = replace(finding, severity="error")
        self.failed |= finding.severity == "error"
        wanted = finding.severity == "error" or (finding.severity == "warning" and not self._quiet)
        if wanted and self._is_new((finding.severity, finding.code, finding.key, finding.line)):
            print_finding([finding], self._follower.log.absolute().parent, self._terminal)

    def _progress(self, facts: RunFacts, evaluation: Evaluation) -> list[Span]:
        assert self._follower.ruleset
        benchmark = self._follower.ruleset.benchmark(facts.benchmark or "")
        target, settings = benchmark.target(facts.division or "open"), facts.run.settings
        met = target.is_met(evaluation.quality, settings)
        spans: list[Span] = [
            (f"{minutes_text(evaluation.minutes):>9} min  ", "dim"),
            f"{target.key} ",
            (quality_text(evaluation.quality), "bold green" if met else "bold"),
            " meets the target" if met else f", target {target._goal_worded(evaluation.quality, settings)}",
        ]
        if evaluation.amount is not None:
            spans.append(f"; {benchmark.axis} {amount_text(evaluation.amount)}")
            if point := self._follower.reference(facts):
                spans.append(f", {evaluation.amount / point.mean:.0%} of the reference's")
        return spans

    def verdict(self, facts: RunFacts) -> int:
        if self.failed or not facts.run.valid:
            self._terminal.line(("FAIL", "bold red"), ": this run will be refused")
            return 1
        self._terminal.line(
            ("PASS", "bold green"), f": the run is valid, in {minutes_text(facts.run.minutes)} minutes"
        )
        return 0

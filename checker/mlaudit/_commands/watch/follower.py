"""Judges a growing log with the engine that checks a finished one, and leaves the last word to `check`."""

import contextlib
import os
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from mlaudit._base.dates import MINUTE_MS, format_seconds, is_date
from mlaudit._base.errors import MlauditError
from mlaudit._base.files import GZIP_SUFFIX
from mlaudit._base.words import format_number
from mlaudit._check.api import check
from mlaudit._check.choice import Choice, choose_for_log
from mlaudit._check.policy import Policy
from mlaudit._check.run.engine import RunCheck
from mlaudit._check.run.facts import Expectation
from mlaudit._check.run.history import EventsByKey, first_values, is_needed
from mlaudit._check.run.timeline.work import in_log_order
from mlaudit._model.faults import Subject
from mlaudit._model.report import Finding, Report, Run
from mlaudit._readers import Feed, ReplacedError, Wanted
from mlaudit._rules.benchmark import Benchmark
from mlaudit._rules.ruleset import Ruleset

from .like import FinishedRuns
from .outlook import Outlook, Progress

_POLL_SECONDS = 0.25
_SECONDS_FOR_LAST_EVENTS = 2.0  # some scripts log a required value just after run_stop
_MOST_OF_A_KEY_WITHOUT_RULES = 2
_PASSED_OVER = "{log} holds an earlier launch, so watch waits for the next; --finished judges what is there"


class Wishes(Struct, frozen=True, kw_only=True):
    werror: bool = False
    keep_going: bool = False
    launch: Wanted = "unfinished"
    timeout: float | None = None  # in seconds, since the log last grew
    event_timeout: float | None = None
    give_up_at: float | None = None  # in percent of the reference's training
    max_minutes: float | None = None
    like: Sequence[Path] = ()  # of finished runs


class Verdict(Struct, frozen=True):
    passed: bool
    gave_up: str | None = None  # why, where the run had not ended and had no error


class Status(Struct, frozen=True, kw_only=True):
    """A watched run, as far as its log has come."""

    choice: Choice | None = None
    benchmark: Benchmark | None = None
    quality_key: str = ""
    run: Run | None = None
    progress: list[Progress] = []
    findings: list[Finding] = []
    advice: list[Finding] = []  # which has no part in the verdict
    remarks: list[str] = []
    share_trained: float | None = None  # of the reference's, while the target is not met
    has_met_target: bool = False
    is_over: bool = False
    verdict: Verdict | None = None  # of the last status


class Follower:
    """Reads what is new, and then judges all that has come, so that keys may come in any order."""

    def __init__(self, log: Path, ruleset: Ruleset | None, wishes: Wishes) -> None:
        if log.is_dir():
            raise MlauditError(f"{log} is a folder; name a log, or give --metric and a target")
        self._log = log
        self._wishes = wishes
        self._given = Choice(ruleset, reason=None) if ruleset else None
        self._begin()

    def _begin(self) -> None:
        self._choice = self._given
        self._finished: FinishedRuns | None = None
        self._events: EventsByKey = {}
        self._last_event_at = time.monotonic()
        self._latest_ms = 0.0

    def follow(self) -> Iterator[Status]:
        """A status each time that events have come. The last one has the verdict."""
        if self._log.suffix == GZIP_SUFFIX:  # it is finished, or could not be read
            yield _with_verdict(Status(), self._check(self._log))
            return
        log_format = self._given.ruleset.log_format if self._given else None
        with contextlib.ExitStack() as cleanup:
            feed = Feed(self._log, log_format, cleanup, self._wishes.launch)
            if feed.skips_a_launch:
                yield Status(remarks=[_PASSED_OVER.format(log=self._log)])
            try:
                yield from self._follow(feed)
            except ReplacedError:
                if not feed.is_left_from_earlier:
                    raise
                self._begin()
                yield from self._follow(Feed(self._log, log_format, cleanup, "all"))

    def _follow(self, feed: Feed) -> Iterator[Status]:
        status = Status()
        while True:
            if self._take(feed):
                status = self._status(feed)
                if not status.is_over:
                    yield status
            if ended := self._ending(feed, status):
                if ended.verdict and ended.verdict.passed:
                    feed.leave()
                yield ended
                return
            time.sleep(_POLL_SECONDS)

    def _ending(self, feed: Feed, status: Status) -> Status | None:
        hopes_for_better_events = self._wishes.keep_going and feed.has_events
        if status.is_over or feed.tail.has_ended or (feed.is_unreadable and not hopes_for_better_events):
            return self._final(feed, status)
        if not self._wishes.keep_going and any(each.severity == "error" for each in status.findings):
            return replace(status, verdict=Verdict(passed=False))
        if limit := self._limit_passed(status):
            return replace(status, verdict=Verdict(passed=False, gave_up=limit))
        if silence := self._silence(feed):
            if not feed.has_events:
                raise MlauditError(f"{self._log} has had no event: {silence}")
            final = self._final(feed, status)
            return replace(final, remarks=[*final.remarks, f"{silence}, so the job is taken for dead"])
        return None

    def _take(self, feed: Feed) -> bool:
        """Whether there were new events."""
        has_new = False
        for event in feed.poll():
            has_new = True
            self._latest_ms = max(self._latest_ms, event.time_ms)
            kept = self._events.setdefault(event.key, [])
            may_matter = self._choice is None or is_needed(event.key, self._choice.ruleset)
            if may_matter or len(kept) < _MOST_OF_A_KEY_WITHOUT_RULES:
                kept.append(event)
            if event.key == "submission_benchmark" and is_date(event.time_ms):
                self._choose(feed)
        if not has_new:
            return False
        self._last_event_at = time.monotonic()
        self._choose(feed)
        return True

    def _choose(self, feed: Feed) -> None:
        if self._choice is None and feed.log_format:
            events = in_log_order(self._events, self._events)
            self._choice = choose_for_log(Path(os.path.abspath(self._log)), feed.log_format, events)

    def _status(self, feed: Feed) -> Status:
        events = self._events
        remarks = []
        if feed.skips_a_launch:
            remarks.append("the new launch is judged alone; `check` refuses the file, and `select` splits it")
        if self._choice is None or not events:
            return Status(remarks=remarks, is_over="run_stop" in events)
        ruleset = self._choice.ruleset
        run_check = RunCheck(ruleset, Subject("run", self._log.name), first_values(events), Expectation())
        run_check.add(events)
        facts = run_check.finish(complete=False)
        policy = Policy(ruleset, werror=self._wishes.werror)
        status = Status(
            choice=self._choice,
            run=facts.run,
            findings=list(map(policy.finding, facts.faults)),
            remarks=remarks,
            is_over="run_stop" in events or facts.run.minutes is not None,
        )
        rules = run_check.context.rules
        if rules.benchmark is None or rules.target is None or "run_start" not in events:
            return status
        self._finished = self._finished or FinishedRuns(self._log, self._wishes.like, ruleset)
        like = self._finished.like(facts.run, rules.benchmark)
        if remark := self._finished.remark_on(like):
            remarks.append(remark)
        outlook = Outlook(run_check.context, rules.benchmark, rules.target, facts.run, like)
        if self._wishes.give_up_at is not None and outlook.progress and outlook.convergence is None:
            remarks.append(
                "--give-up-at has no effect: only a closed run at a known batch size has a reference"
            )
        # Where evaluation is off the clock, it may still come after run_stop.
        awaits_evaluation = rules.target.off_clock and facts.run.converged and not outlook.has_met_target
        return replace(
            status,
            benchmark=rules.benchmark,
            quality_key=rules.target.key,
            progress=outlook.progress,
            advice=outlook.advice(events),
            share_trained=outlook.share_trained(events),
            has_met_target=outlook.has_met_target,
            is_over=status.is_over and not awaits_evaluation,
        )

    def _limit_passed(self, status: Status) -> str | None:
        percent, minutes = self._wishes.give_up_at, self._wishes.max_minutes
        if status.has_met_target or "run_stop" in self._events or "run_start" not in self._events:
            return None
        share = status.share_trained
        if percent is not None and share is not None and 100 * share >= percent:
            return f"the target is not met after {share:.0%} of the reference's training"
        # The job's clock may be set otherwise than ours, so each gives only a difference.
        by_the_log = (self._latest_ms - self._events["run_start"][0].time_ms) / MINUTE_MS
        if minutes is not None and by_the_log + (time.monotonic() - self._last_event_at) / 60 >= minutes:
            return f"the target is not met after {format_number(minutes)} minutes on the clock"
        return None

    def _silence(self, feed: Feed) -> str | None:
        timeout, event_timeout = self._wishes.timeout, self._wishes.event_timeout
        if timeout is not None and time.monotonic() - feed.grown_at >= timeout:
            return f"the log has not grown for {format_seconds(timeout)}"
        if event_timeout is not None and time.monotonic() - self._last_event_at >= event_timeout:
            return f"no event has come for {format_seconds(event_timeout)}"
        return None

    def _final(self, feed: Feed, status: Status) -> Status:
        report = self._check(feed.file)
        may_yet_pass = any(run.converged for result in report.results for run in result.runs)
        if (
            not report.passed
            and may_yet_pass
            and feed.tail.seconds_since_written() < _SECONDS_FOR_LAST_EVENTS
        ):
            time.sleep(_SECONDS_FOR_LAST_EVENTS)
            if self._take(feed):
                status = self._status(feed)
            report = self._check(feed.file)
        return _with_verdict(status, report)

    def _check(self, file: Path) -> Report:
        return check(file, self._choice.ruleset if self._choice else None, werror=self._wishes.werror)


def _with_verdict(status: Status, report: Report) -> Status:
    return replace(
        status,
        run=next((run for result in report.results for run in result.runs), None),
        findings=list(report.findings),
        verdict=Verdict(passed=report.passed),
    )

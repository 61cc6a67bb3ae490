"""Follows another tool's record. It has no end of its own, so it passes when it meets the target."""

import time
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from mlaudit._base.dates import format_seconds
from mlaudit._base.errors import MlauditError
from mlaudit._base.words import format_number
from mlaudit._check.api import check
from mlaudit._check.choice import Choice
from mlaudit._model.report import Evaluation, Report, Run
from mlaudit._rules.benchmark import Benchmark
from mlaudit._rules.ruleset import Ruleset

from .follower import Status, Verdict, Wishes
from .forecast import Examples, forecast_after, pace_of
from .like import FinishedRuns
from .outlook import Progress

_POLL_SECONDS = 0.5
_PAUSE_OVER_READING = 5  # the record is read anew each time, which must not take the job's processor
_MOST_SHOWN_AT_ONCE = 20
_ON_THE_MEAN = "these rules judge the mean of several runs, which `mlaudit check` does; this is about one"
_PASSED_OVER = "{record} has met the target, so watch waits for its next run; --finished judges this one"


class RecordFollower:
    def __init__(self, record: Path, ruleset: Ruleset, wishes: Wishes) -> None:
        self._record = record
        self._ruleset = ruleset.for_one_run()
        self._remark = _ON_THE_MEAN if ruleset.has_target_on_mean else None
        self._wishes = wishes
        self._finished = FinishedRuns(record, wishes.like, self._ruleset)
        self._changed_at = time.monotonic()

    def follow(self) -> Iterator[Status]:
        status = Status()
        # A run that had met the target before watching began may be last night's.
        earlier = _beginning_of(self._status()) if self._wishes.launch != "all" else None
        while True:
            began = time.monotonic()
            latest = self._status()
            if earlier and _beginning_of(latest) == earlier:
                latest = Status(remarks=[_PASSED_OVER.format(record=self._record)])
            else:
                earlier = None
            if _last_evaluation(latest) != _last_evaluation(status):
                self._changed_at = time.monotonic()
            status = replace(latest, verdict=self._verdict(latest))
            yield status
            if status.verdict:
                return
            time.sleep(max(_POLL_SECONDS, _PAUSE_OVER_READING * (time.monotonic() - began)))

    def _status(self) -> Status:
        try:
            report = check(self._record, self._ruleset, werror=self._wishes.werror)
        except MlauditError as error:
            if self._wishes.launch == "all" or self._silence():
                raise
            return Status(remarks=[f"waiting for an evaluation: {error}"])
        run, benchmark = self._latest_run(report)
        like = self._finished.like(run, benchmark)
        is_over = run.converged or self._wishes.launch == "all"
        # A miss is of an earlier run in the record, or may yet be made up for.
        unsaid = {"target-missed"} if run.converged or not is_over else set()
        if not is_over:
            unsaid.add("incomplete-record")
        return Status(
            choice=Choice(self._ruleset, reason=None),
            benchmark=benchmark,
            quality_key=benchmark.target().key,
            run=run,
            progress=_progress_of(run, benchmark, like),
            findings=[finding for finding in report.findings if finding.code not in unsaid],
            remarks=[
                remark for remark in (self._finished.remark_on(like), self._remark, report.caveat) if remark
            ],
            is_over=is_over,
        )

    def _latest_run(self, report: Report) -> tuple[Run, Benchmark]:
        runs = [run for result in report.results for run in result.runs]
        if len({run.record for run in runs}) > 1:
            raise MlauditError(
                f"{self._record} holds {len(runs)} runs; name the one to watch, and these as --like"
            )
        benchmark = report.benchmark_of(report.results[0])
        assert benchmark  # a record without one is no result
        return runs[-1], benchmark

    def _verdict(self, status: Status) -> Verdict | None:
        if status.run and status.is_over:
            has_error = self._wishes.werror and any(each.severity == "error" for each in status.findings)
            return Verdict(passed=status.run.valid and not has_error)
        if silence := self._silence():
            return Verdict(passed=False, gave_up=silence)
        last, limit = _last_evaluation(status), self._wishes.max_minutes
        if last and last.minutes is not None and limit is not None:
            minutes = last.minutes + (time.monotonic() - self._changed_at) / 60
            if minutes >= limit:
                return Verdict(
                    False, f"the target is not met after {format_number(limit)} minutes on the clock"
                )
        return None

    def _silence(self) -> str | None:
        timeouts = [each for each in (self._wishes.timeout, self._wishes.event_timeout) if each is not None]
        if timeouts and time.monotonic() - self._changed_at >= min(timeouts):
            return f"no evaluation has come for {format_seconds(min(timeouts))}"
        return None


def _beginning_of(status: Status) -> object:
    """Tells a run that has met the target from a later one. None for any other."""
    run = status.run
    return (run.start_ms, run.evaluations[0]) if run and run.converged else None


def _last_evaluation(status: Status) -> Evaluation | None:
    return status.run.evaluations[-1] if status.run and status.run.evaluations else None


def _progress_of(run: Run, benchmark: Benchmark, like: list[Run]) -> list[Progress]:
    """At its latest evaluations, up to the one that meets the target."""
    target = benchmark.target()
    examples = Examples(like, target.thresholds()[0])
    meeting = (index for index, point in enumerate(run.evaluations) if target.is_met(point.quality))
    evaluations = run.evaluations[: next(meeting, len(run.evaluations)) + 1]
    progress = []
    for index in range(len(evaluations))[-_MOST_SHOWN_AT_ONCE:]:
        point, so_far = evaluations[index], evaluations[: index + 1]
        is_met = target.is_met(point.quality)
        progress.append(
            Progress(
                evaluation=point,
                meets_target=is_met,
                goal=target.goal_worded(point.quality, run.settings),
                amount_per_s=pace_of(so_far),
                forecast=None if is_met else forecast_after(so_far, examples.need_after(point)),
            )
        )
    return progress

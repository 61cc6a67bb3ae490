"""Picks the runs to submit: of all windows of N consecutive runs, the one with the median score."""

import math
import os
import shutil
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from .._errors import MlauditError
from .._layout import POWER_FOLDER, SCALING_FILE, is_log_name, number_order
from .._log.reader import LogReader
from .._model import Report, Result, Run
from .._result.consistency import identity
from .._result.convergence import BATCH_SIZE
from .._result.score import time_to_train
from .._rules.ruleset import Benchmark, Ruleset
from .._run.clock import is_date
from .._values import counted, listed, respelt


class Candidate(NamedTuple):
    log: Path
    run: Run
    start_ms: float


class Window(NamedTuple):
    first: int  # the index of its first run
    minutes: float  # infinite where too many of its runs failed


class Selection(NamedTuple):
    benchmark: Benchmark
    candidates: list[Candidate]  # by start
    windows: list[Window]

    @property
    def ranked(self) -> list[Window]:
        return sorted(self.windows, key=lambda window: window.minutes)

    @property
    def median(self) -> Window | None:
        """Of two in the middle, the slower. None where it has no score."""
        window = self.ranked[len(self.windows) // 2]
        return window if math.isfinite(window.minutes) else None

    def runs_of(self, window: Window) -> list[Candidate]:
        return self.candidates[window.first : window.first + self.benchmark.runs]


def select(report: Report, ruleset: Ruleset) -> Selection:
    if not report.root.is_dir() or ruleset._log_format == "dawnbench":
        raise MlauditError("runs are selected from logs or folders of logs, not from archives or entries")
    results = [result for result in report.results if result.runs]
    benchmark = _one_experiment(results, ruleset)
    logs = {_log_of(report, result, run): run for result in results for run in result.runs}
    if len(logs) < benchmark.runs:
        raise MlauditError(
            f"{benchmark.name} requires {benchmark.runs} runs; "
            f"add {counted(benchmark.runs - len(logs), 'run')} to the {len(logs)} given"
        )
    _refuse_copies(logs)
    candidates = sorted(
        (Candidate(log, run, _start_of(log, run, ruleset)) for log, run in logs.items()),
        key=lambda each: (each.start_ms, number_order(each.log.name), each.log),
    )
    runs = [candidate.run for candidate in candidates]
    windows = [
        Window(first, time_to_train(benchmark, runs[first : first + benchmark.runs]).minutes or math.inf)
        for first in range(len(runs) - benchmark.runs + 1)
    ]
    return Selection(benchmark, candidates, windows)


def _log_of(report: Report, result: Result, run: Run) -> Path:
    return report.root / result.path if result.kind == "log" else report.root / result.path / run.file


def _one_experiment(results: Sequence[Result], ruleset: Ruleset) -> Benchmark:
    if any(result.kind == "throughput" for result in results):
        raise MlauditError("a throughput result counts all of its runs, so there is nothing to select")

    def logged(key: str) -> list[object]:
        return [respelt(run.settings.get(key)) for result in results for run in result.runs]

    named = [*(result.benchmark for result in results), *logged("submission_benchmark")]
    names = [found.name if (found := ruleset._find(name)) else name for name in named]
    _refuse_mixture("benchmark", names)
    _refuse_mixture("system", (result.system.path for result in results if result.system))
    _refuse_mixture("division", logged("submission_division"))
    _refuse_mixture(BATCH_SIZE, logged(BATCH_SIZE))
    if not any(names):
        raise MlauditError("no log names its benchmark, so the number of runs to select is unknown")
    return ruleset.benchmark(str(next(filter(None, names))))


def _refuse_mixture(what: str, values: Iterable[object]) -> None:
    distinct: list[object] = []
    for value in values:
        if value is not None and value not in distinct:
            distinct.append(value)
    if len(distinct) > 1:
        found = listed(sorted(map(str, distinct)))
        raise MlauditError(f"the runs differ in {what} ({found}); select among the runs of one result")


def _refuse_copies(logs: dict[Path, Run]) -> None:
    seen: dict[object, Path] = {}
    for log, run in logs.items():
        if (clock := identity(run)) and (original := seen.setdefault((clock, str(run.quality)), log)) != log:
            raise MlauditError(f"{log} is the same run as {original}; a copy would shift the median")


def _start_of(log: Path, run: Run, ruleset: Ruleset) -> float:
    """A run that failed before run_start still has its place, at its first event."""
    if run.start_ms is not None:
        return run.start_ms
    if log.is_file():
        with log.open("rb") as stream:
            for batch in LogReader(ruleset._log_format).batches(stream):
                if dated := [event.time_ms for event in batch if is_date(event.time_ms)]:
                    return dated[0]
    raise MlauditError(f"{log} has no dated event, so it has no place in the order; move it away")


def copy_runs(runs: Sequence[Candidate], folder: Path) -> None:
    """Copies the logs as result_0.txt and so on, with their power logs, into a folder that has no runs."""
    folder.mkdir(parents=True, exist_ok=True)
    if taken := [
        name
        for name in sorted(os.listdir(folder))
        if is_log_name(name) or name in (POWER_FOLDER, SCALING_FILE)
    ]:
        raise MlauditError(
            f"{folder} already has {listed(taken, most=3)}; nothing is overwritten, so name another folder"
        )
    with tempfile.TemporaryDirectory(prefix=".mlaudit-", dir=folder) as name:
        scratch = Path(name)
        for number, candidate in enumerate(runs):
            copy = scratch / f"result_{number}.txt"
            shutil.copyfile(candidate.log, copy)
            for power_log in (candidate.log.parent / POWER_FOLDER / candidate.log.stem).glob("*.txt"):
                (scratch / POWER_FOLDER / copy.stem).mkdir(parents=True, exist_ok=True)
                shutil.copyfile(power_log, scratch / POWER_FOLDER / copy.stem / power_log.name)
        for path in list(scratch.iterdir()):
            path.rename(folder / path.name)

"""Finds the finished runs that a forecast can learn from."""

import contextlib
import os
from collections.abc import Sequence
from pathlib import Path

from mlaudit._base.errors import MlauditError
from mlaudit._check.api import check
from mlaudit._model.report import Run
from mlaudit._packages.names import is_log_name
from mlaudit._rules.benchmark import BATCH_SIZE, Benchmark
from mlaudit._rules.ruleset import Ruleset

_MOST_NEIGHBOURS = 40


class FinishedRuns:
    """Those under the `named` paths or, without any, the logs beside the watched one."""

    def __init__(self, watched: Path, named: Sequence[Path], ruleset: Ruleset) -> None:
        self._watched = os.path.realpath(watched)
        self._are_named = bool(named)
        self._runs: list[tuple[str | None, Run]] = []
        if named:
            try:
                self._read(named, ruleset)
            except MlauditError as error:
                raise MlauditError(f"--like: {error}") from None
        elif is_log_name(watched.name) and not ruleset.records:
            logs = [
                log for log in sorted(watched.parent.glob("result_*.txt")) if log != watched and log.is_file()
            ]
            with contextlib.suppress(MlauditError):  # there are none, and the reference has to do
                self._read(logs[:_MOST_NEIGHBOURS], ruleset)

    def _read(self, paths: Sequence[Path], ruleset: Ruleset) -> None:
        report = check(paths, ruleset)
        for result in report.results:
            for run in result.runs:
                if os.path.realpath(report.root / result.path_of(run)) != self._watched:
                    self._runs.append((result.benchmark, run))

    def like(self, run: Run, benchmark: Benchmark) -> list[Run]:
        """With those that missed. Named ones need only its batch size, and neighbours all of its settings."""
        own = benchmark.hyperparameters_among(run.settings)
        if self._are_named:
            own = {key: value for key, value in own.items() if key == BATCH_SIZE}
        return [
            other
            for name, other in self._runs
            if name == benchmark.name
            and all(other.settings.get(key, value) == value for key, value in own.items())
        ]

    def remark_on(self, like: Sequence[Run]) -> str | None:
        missed = sum(not run.converged for run in like)
        if self._are_named and missed == len(like):
            return "--like has no run of this benchmark and batch size that met the target"
        if self._are_named and missed:
            return (
                f"the forecast leaves out {missed} of {len(like)} runs under --like, which missed the target"
            )
        return None

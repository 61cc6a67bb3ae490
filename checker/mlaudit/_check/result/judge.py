"""Turns the runs of one folder, or a lone log, into a result and its faults."""

import os
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath
from statistics import multimode

from msgspec import Struct
from msgspec.structs import replace

from mlaudit._base.json_files import read_optional_fields
from mlaudit._check.flags import Flags
from mlaudit._check.run.facts import RunFacts
from mlaudit._model.faults import Fault, Faults, Subject
from mlaudit._model.report import Convergence, Result, Run, System
from mlaudit._packages.layout import ResultFolder
from mlaudit._packages.names import PRIVATE_ID_FILE
from mlaudit._packages.scope import Scope
from mlaudit._rules.benchmark import Benchmark
from mlaudit._scoring import Method, method_of

from .consistency import check_hyperparameters_agree, check_labels
from .convergence import check_convergence
from .copies import check_duplicates
from .launches import check_launches_are_filled
from .pace import check_one_pace, check_stretches
from .placement import check_has_time_result, check_place, report_run_count
from .platform import check_date, check_fits_system, check_one_platform
from .power.folder import PowerFolder, run_energies
from .power.log import PowerFacts
from .scaling import Scaling, scaling_of
from .score import with_score
from .seeds import check_seeds
from .time_split import with_time_split

_EXPLAIN_ANOTHER_PACE = ("batch-size-differs", "benchmark-mismatch")


class Evidence(Struct, frozen=True):
    """All that was read for one result."""

    place: ResultFolder
    subject: Subject
    system: System | None
    flags: Flags
    runs: Sequence[RunFacts]
    power: Sequence[tuple[PowerFolder, Sequence[PowerFacts]]]  # for each run, or none at all
    is_moved_to_open: bool = False  # by a committee


def judge(evidence: Evidence, scope: Scope) -> tuple[Result, list[Fault]]:
    judging = _Judging(evidence, scope)
    result = judging.lone_log() if evidence.place.is_lone_log else judging.folder()
    return with_time_split(result), judging.faults.items


class _Judging:
    def __init__(self, evidence: Evidence, scope: Scope) -> None:
        self.faults = Faults(evidence.subject)
        self._evidence = evidence
        self._scope = scope
        self._ruleset = scope.ruleset
        self._place = evidence.place
        self._facts = evidence.runs
        self._runs = tuple(facts.run for facts in evidence.runs)
        self._benchmark = self._find_benchmark()
        self._division = self._find_division()

    def _find_benchmark(self) -> Benchmark | None:
        """In a package the folder's name says which it is. Failing that, most of the logs do."""
        named = self._ruleset.find_benchmark(self._place.folder.name) if self._place.package else None
        return named or self._ruleset.find_benchmark(_commonest(facts.benchmark for facts in self._facts))

    def _find_division(self) -> str | None:
        system = self._evidence.system
        if self._evidence.is_moved_to_open:
            return "open"
        if system and system.division:
            return system.division
        return _commonest(facts.division for facts in self._facts)

    def lone_log(self) -> Result:
        (facts,) = self._facts
        self.faults.items += facts.faults
        check_stretches([facts], self.faults)
        check_launches_are_filled([facts], self.faults)
        check_date(facts, self._ruleset, self.faults, in_package=False)
        if self._division == "closed" and self._ruleset.seeds == "required":
            check_seeds([facts], self.faults, required=True)
        hyperparameters = self._benchmark.hyperparameters_among(facts.run.settings) if self._benchmark else {}
        return replace(
            self._unscored(), kind="log", quality=facts.run.quality, hyperparameters=hyperparameters
        )

    def folder(self) -> Result:
        check_place(self._place, self._benchmark, self._ruleset, self.faults)
        for facts in self._facts:
            self.faults.items += facts.faults
        benchmark = self._benchmark
        if benchmark is None:
            return replace(self._unscored(), no_score_because="unknown benchmark")
        method = self._method()
        throughput = method.kind == "throughput"
        wanted = method.runs_wanted(benchmark)
        count_is_right = wanted.admits(len(self._runs))
        if not count_is_right:
            report_run_count(self._place, benchmark, len(self._runs), wanted, self.faults)
        check_labels(benchmark, self._division, self._evidence.system, self._facts, self.faults)
        hyperparameters = check_hyperparameters_agree(
            benchmark, self._facts, self._ruleset, self.faults, throughput=throughput
        )
        self._check_runs_belong_together(throughput=throughput)
        distinct = check_duplicates(self._facts, self._ruleset, self.faults)
        convergence = None
        if self._division == "closed":
            closed_runs = [facts for facts in distinct if facts.division != "open"]
            if self._ruleset.seeds != "unchecked":
                check_seeds(closed_runs, self.faults, required=self._ruleset.seeds == "required")
            if count_is_right and closed_runs:
                convergence = self._check_convergence(benchmark)
        if throughput:
            check_has_time_result(self._place, self._ruleset, self.faults)
            scaling = Scaling()
        else:
            scaling = scaling_of(self._place, convergence, self._scope, self.faults)
        result = replace(
            self._unscored(),
            runs=self._runs_with_energy(),
            convergence=convergence,
            hyperparameters=hyperparameters,
        )
        return with_score(result, method, benchmark, scaling, self.faults)

    def _check_runs_belong_together(self, *, throughput: bool) -> None:
        system = self._evidence.system
        for facts in self._facts:
            check_date(facts, self._ruleset, self.faults, in_package=self._place.package is not None)
            if system:
                check_fits_system(facts, system, self._ruleset, self.faults, may_use_a_part=throughput)
        check_one_platform(self._facts, self.faults)
        if not self.faults.has(*_EXPLAIN_ANOTHER_PACE):
            check_one_pace(self._facts, self.faults)
        check_stretches(self._facts, self.faults)
        check_launches_are_filled(self._facts, self.faults)

    def _runs_with_energy(self) -> tuple[Run, ...]:
        system = self._evidence.system
        energies = run_energies(self._evidence.power, self._runs, system, self._ruleset.system, self.faults)
        return tuple(
            replace(run, joules=energy.joules, joules_estimated=energy.is_estimate)
            for run, energy in zip(self._runs, energies, strict=True)
        )

    def _method(self) -> Method:
        between = self._place.between
        return method_of(self._ruleset, self._ruleset.modes.get(between[0]) if len(between) == 1 else None)

    def _check_convergence(self, benchmark: Benchmark) -> Convergence | None:
        if any(facts.benchmark not in (None, benchmark.name) for facts in self._facts):
            return None
        use_fallback = self._evidence.flags.rcp_bert_train_samples is not None
        return check_convergence(benchmark, self._runs, self.faults, use_fallback=use_fallback)

    def _unscored(self) -> Result:
        place = self._place
        system_folder = self._system_folder()
        return Result(
            path=self._evidence.subject.path,
            ruleset=self._ruleset.name,
            benchmark=self._benchmark.name if self._benchmark else None,
            division=self._division,
            valid=False,  # until the policy decides
            package=self._scope.relative(place.package) if place.package else None,
            system=self._evidence.system,
            system_folder=system_folder,
            private_id=_private_id(place, system_folder),
            runs=self._runs,
        )

    def _system_folder(self) -> str:
        if self._place.system:
            return self._place.system
        # Folders that are named after their benchmarks and lie side by side are of one system.
        folder = PurePosixPath(self._evidence.subject.path)
        if self._ruleset.find_benchmark(folder.name):
            folder = folder.parent
        return str(folder) if folder.name else self._scope.root_name


def _commonest(names: Iterable[str | None]) -> str | None:
    """Of equally common ones, the first in the alphabet."""
    return min(multimode(name for name in names if name), default=None)


def _private_id(place: ResultFolder, system_folder: str) -> str:
    for folder in place.location.parents[:2]:
        if folder.name == system_folder and os.path.exists(folder / PRIVATE_ID_FILE):
            return str(read_optional_fields(folder / PRIVATE_ID_FILE).get("private_id", ""))
    return ""

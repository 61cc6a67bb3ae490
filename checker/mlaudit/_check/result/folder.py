"""Checks and scores the runs of one folder together."""

from msgspec.structs import replace

from mlaudit._base.cost import training_cost
from mlaudit._model.report import Convergence, Result, ResultKind
from mlaudit._rules.benchmark import Benchmark

from .consistency import check_hyperparameters_agree, check_labels
from .convergence import check_convergence
from .copies import check_duplicates
from .judging import Judging
from .launches import check_launches_are_filled
from .pace import check_one_pace, check_stretches
from .placement import check_has_time_result, check_place, report_run_count
from .platform import check_date, check_fits_system, check_one_platform
from .power.folder import run_energies
from .scaling import Scaling, scaling_of
from .score import (
    Scoring,
    has_right_count,
    mean_if_complete,
    mean_inference,
    mean_quality,
    time_to_train,
    time_to_train_all,
)
from .seeds import check_seeds

_EXPLAIN_ANOTHER_PACE = ("batch-size-differs", "benchmark-mismatch")


class FolderJudging(Judging):
    def folder(self) -> Result:
        check_place(self._place, self._benchmark, self._ruleset, self.faults)
        for facts in self._facts:
            self.faults.items += facts.faults
        benchmark = self._benchmark
        if benchmark is None:
            return replace(self._unscored(), no_score_because="unknown benchmark")
        throughput = self._is_throughput()
        count_is_right = has_right_count(benchmark, len(self._runs), throughput=throughput)
        if not count_is_right:
            report_run_count(self._place, benchmark, self.faults, throughput=throughput)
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
            result = self._scored("throughput", time_to_train_all(benchmark, self._runs), Scaling())
        else:
            scaling = scaling_of(self._place, convergence, self._scope, self.faults)
            result = self._scored("time", time_to_train(benchmark, self._runs), scaling)
        return replace(result, convergence=convergence, hyperparameters=hyperparameters)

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

    def _scored(self, kind: ResultKind, scoring: Scoring, scaling: Scaling) -> Result:
        factor = scaling.factor
        system = self._evidence.system
        energies = run_energies(self._evidence.power, self._runs, system, self._ruleset.system, self.faults)
        runs = tuple(
            replace(
                run, kept=index in scoring.kept, joules=energy.joules, joules_estimated=energy.is_estimate
            )
            for index, (run, energy) in enumerate(zip(self._runs, energies, strict=True))
        )
        kept = [run for run in runs if run.kept]
        score = None if scoring.minutes is None else scoring.minutes * factor
        joules = mean_if_complete([run.joules for run in kept])
        price = system.cost_per_hour if system else None
        return replace(
            self._unscored(),
            kind=kind,
            minutes=scoring.minutes,
            score=score,
            provisional_minutes=scoring.provisional_minutes,
            no_score_because=scoring.no_score_because,
            scaling_factor=factor,
            scaling_is_stored=scaling.is_stored,
            joules=None if joules is None else joules * factor,
            joules_estimated=joules is not None and any(run.joules_estimated for run in kept),
            usd=training_cost(score, price),
            models=len(kept) if kind == "throughput" and kept else None,
            quality=mean_quality(kept),
            inference=mean_inference(kept, price),
            runs=runs,
        )

    def _is_throughput(self) -> bool:
        between = self._place.between
        return len(between) == 1 and self._ruleset.modes.get(between[0]) == "throughput"

    def _check_convergence(self, benchmark: Benchmark) -> Convergence | None:
        if any(facts.benchmark not in (None, benchmark.name) for facts in self._facts):
            return None
        use_fallback = self._evidence.flags.rcp_bert_train_samples is not None
        return check_convergence(benchmark, self._runs, self.faults, use_fallback=use_fallback)

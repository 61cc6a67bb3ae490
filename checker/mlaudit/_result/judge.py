"""Turns the runs of one folder into a result and its findings."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from .._cost import inference_cost, training_cost
from .._findings import Findings
from .._layout import SCALING_FILE, ResultFolder
from .._model import Convergence, Finding, Inference, Quality, Result, Run, System
from .._rules.ruleset import Benchmark, Ruleset
from .._run.facts import RunFacts
from .._statistics import mean
from .._values import computed, counted, finite, listed, suggestion
from . import consistency, score
from .convergence import check_convergence
from .flags import Flags, waive
from .power import PowerFiles, energies
from .power_log import PowerFacts

_LATENCY_KEYS = ("inference_latency_mean_ms", "inference_latency_median_ms", "inference_latency_p99_ms")


class Evidence(NamedTuple):
    """All that was read for one result."""

    place: ResultFolder
    system: System | None
    flags: Flags
    runs: Sequence[RunFacts]
    power_files: PowerFiles
    power: Mapping[Path, PowerFacts]


def judge(
    evidence: Evidence, ruleset: Ruleset, relative: Callable[[Path], str]
) -> tuple[Result, list[Finding]]:
    """The result's `valid` is left for the caller, who knows of its system and of --werror."""
    judging = _Judging(evidence, ruleset, relative)
    result = judging.lone_log() if evidence.place.lone else judging.folder()
    return result, [replace(finding, result=result.path) for finding in judging.findings.items]


class _Judging:
    def __init__(self, evidence: Evidence, ruleset: Ruleset, relative: Callable[[Path], str]) -> None:
        self.evidence, self.ruleset, self.relative = evidence, ruleset, relative
        self.place, self.system, self.facts = evidence.place, evidence.system, evidence.runs
        self.path = relative(self.place.logs[0] if self.place.lone else self.place.folder)
        self.findings = Findings(ruleset._severities, self.path)
        self.runs = [facts.run for facts in self.facts]
        named = ruleset._find(self.place.folder.name) if self.place.package else None
        self.benchmark = named or ruleset._find(_commonest([facts.benchmark for facts in self.facts]))
        logged = _commonest([facts.division for facts in self.facts])
        self.division = (self.system and self.system.division) or logged

    def lone_log(self) -> Result:
        (facts,) = self.facts
        self.findings.items += facts.findings
        if self.division == "closed" and self.ruleset._seeds == "required":
            start = len(self.findings.items)
            consistency.check_seeds([facts], self.findings, required=True)
            # Seeds are a matter for the result, which this log does not make by itself.
            self.findings.items[start:] = [
                replace(item, severity="warning") if item.severity == "error" else item
                for item in self.findings.items[start:]
            ]
        hyperparameters = consistency.hyperparameters_of(facts.run, self.benchmark) if self.benchmark else {}
        return self._result(kind="log", quality=facts.run.quality, hyperparameters=hyperparameters)

    def folder(self) -> Result:
        benchmark, findings = self.benchmark, self.findings
        kind = self._check_place()
        if benchmark is None:
            findings.items += [finding for facts in self.facts for finding in facts.findings]
            return self._result(no_score_because="unknown benchmark")
        throughput = kind == "throughput"
        scoring = (score.time_to_train_all if throughput else score.time_to_train)(benchmark, self.runs)
        self._take_run_findings(may_drop=scoring.minutes is not None)
        counted_right = self._check_count(benchmark, throughput=throughput)
        consistency.check_labels(benchmark, self.division, self.system, self.facts, findings)
        hyperparameters = consistency.check_hyperparameters_agree(
            benchmark, self.facts, findings, throughput=throughput
        )
        distinct = consistency.check_duplicates(self.facts, findings)
        convergence = None
        if self.division == "closed":
            convergence = self._check_closed(
                benchmark, [facts for facts in distinct if facts.division != "open"], counted_right
            )
        factor = 1.0 if throughput else self._scaling_factor(convergence)
        for index in scoring.kept:
            self.runs[index] = replace(self.runs[index], kept=True)
        joules = self._joules()
        total = None if scoring.minutes is None else scoring.minutes * factor
        price = self.system.cost_per_hour if self.system else None
        kept = [run for run in self.runs if run.kept]
        return self._result(
            kind=kind,
            minutes=scoring.minutes,
            score=total,
            provisional_minutes=scoring.provisional_minutes,
            no_score_because=scoring.no_score_because,
            scaling_factor=factor,
            joules=None if joules is None else joules * factor,
            usd=training_cost(total, price),
            models=len(kept) if throughput and kept else None,
            quality=_mean_quality([run.quality for run in kept]),
            convergence=convergence,
            inference=_inference(kept, price),
            hyperparameters=hyperparameters,
        )

    def _result(self, **fields: Any) -> Result:
        name = self.benchmark.name if self.benchmark else None
        runs = tuple(self.runs)
        return Result(
            path=self.path,
            benchmark=name,
            division=self.division,
            valid=False,
            system=self.system,
            runs=runs,
            **fields,
        )

    def _check_place(self) -> str:
        """Returns the kind of result that its place makes it."""
        place, modes = self.place, self.ruleset._data.get("modes", {})
        if not place.package:
            return "time"
        depth = len(place.folder.relative_to(place.package).parts)
        mode = place.between[0] if len(place.between) == 1 else None
        if depth < 3 or (mode not in modes if modes else place.between):
            between = f"<{listed(modes, 'or')}>/" if modes else ""
            self.findings.add(
                "misplaced-result", f"these logs are not in results/<system>/{between}<benchmark>/"
            )
        elif not self.ruleset._find(place.folder.name):
            hint = suggestion(place.folder.name, list(self.ruleset.benchmarks))
            hint = f"its logs are of {self.benchmark.name}" if self.benchmark else hint
            message = f"{self.ruleset.name} has no benchmark named {place.folder.name}; {hint}"
            self.findings.add("unknown-benchmark", message, severity=None if self.benchmark else "error")
        kind: str = modes.get(mode, "time")
        return kind

    def _take_run_findings(self, *, may_drop: bool) -> None:
        for facts in self.facts:
            for finding in facts.findings:
                if may_drop and finding.severity == "error":
                    message = f"{finding.message} (the score drops this run)"
                    finding = replace(finding, severity="warning", message=message)
                self.findings.items.append(finding)

    def _check_count(self, benchmark: Benchmark, *, throughput: bool) -> bool:
        if score.has_right_count(benchmark, len(self.runs), throughput=throughput):
            return True
        wanted = f"{'at least' if throughput else 'exactly'} {benchmark.runs}"
        message = f"the folder has {counted(len(self.runs), 'run')}, but {benchmark.name} requires {wanted}"
        names = {log.name for log in self.place.logs}
        if misnamed := [
            name
            for name in self.place.listing.files
            if name.lower().startswith("result") and name not in names
        ]:
            message += f"; only an uncompressed result_*.txt is a run, unlike {listed(misnamed, most=3)}"
        missing = benchmark.runs - len(self.runs)
        fix = (
            f"add {counted(missing, 'more run')}"
            if missing > 0
            else "let `mlaudit select` pick the runs to submit"
        )
        self.findings.add("run-count", message, help=fix)
        return False

    def _check_closed(
        self, benchmark: Benchmark, distinct: list[RunFacts], counted_right: bool
    ) -> Convergence | None:
        findings, flags, seeds = (
            self.findings,
            self.evidence.flags,
            self.ruleset._seeds,
        )
        if seeds != "unchecked":
            start = len(findings.items)
            consistency.check_seeds(distinct, findings, required=seeds == "required")
            waive(findings, start, flags.seed_checker_bypass)
        mislabelled = any(facts.benchmark not in (None, benchmark.name) for facts in self.facts)
        if not counted_right or mislabelled or not distinct:
            return None
        start = len(findings.items)
        convergence = check_convergence(
            benchmark, self.runs, findings, use_fallback=bool(flags.rcp_bert_train_samples)
        )
        waive(findings, start, flags.rcp_bypass)
        return convergence

    def _scaling_factor(self, convergence: Convergence | None) -> float:
        applies = self.ruleset._data.get("scaling", "computed") == "computed"
        ours = convergence.factor if convergence and applies else 1.0
        if SCALING_FILE not in self.place.listing.files:
            return ours
        file = self.place.folder / SCALING_FILE
        about_file = Findings(self.ruleset._severities, self.relative(file))
        stored = score.stored_factor(file, about_file)
        if stored and convergence and not math.isclose(stored, convergence.factor, rel_tol=1e-6):
            message = (
                f"the stored factor {computed(stored)} applies; the logs give {computed(convergence.factor)}"
            )
            about_file.add(
                "scaling-differs", message, severity=None if stored < convergence.factor else "note"
            )
        elif stored and stored < 1:
            about_file.add("scaling-differs", f"the stored factor {computed(stored)} shortens the time")
        self.findings.items += about_file.items
        return stored or ours

    def _joules(self) -> float | None:
        evidence = self.evidence
        if not evidence.power_files:
            return None
        each = energies(
            evidence.power_files, evidence.power, self.runs, self.system, self.findings, self.relative
        )
        self.runs = [replace(run, joules=joules) for run, joules in zip(self.runs, each, strict=True)]
        return _mean_of_all([run.joules for run in self.runs if run.kept])


def _commonest(names: list[str | None]) -> str | None:
    counts = Counter(name for name in names if name)
    return max(sorted(counts), key=counts.__getitem__, default=None)


def _mean_of_all(values: Sequence[object]) -> float | None:
    numbers = [number for value in values if (number := finite(value)) is not None]
    return mean(numbers) if numbers and len(numbers) == len(values) else None


def _mean_quality(qualities: list[Quality | None]) -> Quality | None:
    maps = [quality for quality in qualities if isinstance(quality, Mapping)]
    if not maps:
        return _mean_of_all(qualities)
    return {
        name: value
        for name in maps[0]
        if (value := _mean_of_all([each.get(name) for each in maps])) is not None
    }


def _inference(kept: list[Run], price: float | None) -> Inference | None:
    mean_ms, median_ms, p99_ms = (
        _mean_of_all([run.settings.get(key) for run in kept]) for key in _LATENCY_KEYS
    )
    if mean_ms is None:
        return None
    usd = None if price is None else inference_cost(mean_ms, price)
    return Inference(mean_ms=mean_ms, median_ms=median_ms, p99_ms=p99_ms, usd_per_10000=usd)

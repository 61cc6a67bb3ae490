"""Checks that the runs of a result agree with each other, and with their place in the package."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from .._findings import Findings
from .._model import Run, System
from .._rules.ruleset import Benchmark
from .._run.facts import RunFacts
from .._values import counted, listed, shown
from .convergence import BATCH_SIZE

_PLACEHOLDER = re.compile(r"placeholder|reference|your|unknown|todo|^(org|company|na|none|test|xx+)?$")
_SCALE_KEYS = ("number_of_nodes", "accelerators_per_node")


def _report(findings: Findings, code: str, message: str, facts: RunFacts, key: str, **options: Any) -> None:
    findings.add(code, message, key=key, path=facts.path, line=facts.lines.get(key), **options)


def check_labels(
    benchmark: Benchmark,
    division: str | None,
    system: System | None,
    runs: Sequence[RunFacts],
    findings: Findings,
) -> None:
    owner = "the system description" if system and system.division else "the other runs"
    for facts in runs:
        if facts.benchmark not in (None, benchmark.name):
            message = f"submission_benchmark is {facts.benchmark}, but this is a result of {benchmark.name}"
            _report(findings, "benchmark-mismatch", message, facts, "submission_benchmark")
        if facts.division and division and facts.division != division:
            message = f"submission_division is {facts.division}, but it is {division} in {owner}"
            code = "division-mismatch" if facts.division == "open" else "closed-run-in-open"
            _report(findings, code, message, facts, "submission_division")
        if system and "submission_org" in facts.run.settings:
            _check_organisation(system, facts, findings)


def _check_organisation(system: System, facts: RunFacts, findings: Findings) -> None:
    logged = facts.run.settings["submission_org"]
    submitter = system.description.get("submitter") or system.organisation
    if logged == submitter:
        return
    name, *owners = (
        re.sub(r"[\W_]", "", str(text).lower()) for text in (logged, submitter, system.organisation)
    )
    if name and any(owner and (name in owner or owner in name) for owner in owners):
        return
    code = "placeholder-organisation" if _PLACEHOLDER.search(name) else "other-organisation"
    message = f"submission_org is {shown(logged)}, but the submitter is {shown(submitter)}"
    _report(findings, code, message, facts, "submission_org")


def hyperparameters_of(run: Run, benchmark: Benchmark) -> dict[str, Any]:
    ruled = benchmark._hyperparameters
    return {key: value for key, value in run.settings.items() if ruled.get(key, key.startswith("opt_"))}


def check_hyperparameters_agree(
    benchmark: Benchmark, runs: Sequence[RunFacts], findings: Findings, *, throughput: bool
) -> dict[str, Any]:
    """Returns the values that most runs have."""
    runs = [facts for facts in runs if facts.benchmark == benchmark.name]
    values = [hyperparameters_of(facts.run, benchmark) for facts in runs]
    if all(each == values[0] for each in values) and not throughput:
        return dict(sorted(values[0].items())) if values else {}
    agreed = {}
    binding = (BATCH_SIZE, *_SCALE_KEYS) if throughput else (BATCH_SIZE,)
    for key in sorted({key for each in values for key in each}.union(binding)):
        # A value that broke a rule has its finding already.
        logged = [
            (facts, facts.run.settings[key])
            for facts in runs
            if key in facts.run.settings
            and not any(item.key == key and item.severity == "error" for item in facts.findings)
        ]
        if not logged:
            continue
        everything = [value for _, value in logged]
        usual = agreed[key] = max(everything, key=everything.count)
        for facts, value in logged:
            if value != usual and value == value:
                others = counted(everything.count(usual), "other run")
                message = f"{key} is {shown(value)}, but {shown(usual)} in {others}"
                _report(
                    findings,
                    "batch-size-differs" if key in binding else "hyperparameter-differs",
                    message,
                    facts,
                    key,
                )
    return agreed


def identity(run: Run) -> tuple[float, float] | None:
    """Two real runs do not start and stop in the same two milliseconds."""
    return (run.start_ms, run.stop_ms) if run.start_ms and run.stop_ms and run.minutes else None


def check_duplicates(runs: Sequence[RunFacts], findings: Findings) -> list[RunFacts]:
    """Returns the runs without those that are refused as copies."""
    seen: dict[object, RunFacts] = {}
    distinct = []
    for facts in runs:
        clock = identity(facts.run)
        original = seen.setdefault((clock, str(facts.run.quality)), facts) if clock else facts
        if original is not facts:
            message = f"{facts.run.file} is the same run as {original.run.file}, to the millisecond"
            findings.add("duplicate-run", message, path=facts.path)
        if original is facts or findings.severity("duplicate-run") != "error":
            distinct.append(facts)
    return distinct


def check_seeds(runs: Iterable[RunFacts], findings: Findings, *, required: bool) -> None:
    places: dict[tuple[object, str | None], RunFacts] = {}
    values: dict[object, RunFacts] = {}
    for facts in runs:
        if not facts.seeds and required and facts.run.valid:
            findings.add(
                "seed-missing",
                "a closed run must log its seed, but the log has none",
                key="seed",
                path=facts.path,
            )
        faults: dict[str, tuple[str, int]] = {}
        for seed in facts.seeds:
            # The official rule forbids the same seed from the same line of code.
            same_place = places.setdefault((seed.value, seed.logged_at), facts)
            same_value = values.setdefault(seed.value, facts)
            if not isinstance(seed.value, int):
                faults.setdefault(
                    "seed-invalid", (f"seed is {seed.value}, but must be an integer", seed.line)
                )
            elif same_place is not facts:
                message = f"seed is {seed.value}, as in {same_place.run.file}, but closed runs must differ"
                faults.setdefault("seed-repeated", (message, seed.line))
            elif same_value is not facts:
                message = f"seed is {seed.value}, which {same_value.run.file} logs from another line of code"
                faults.setdefault("seed-reused", (message, seed.line))
        if len(distinct := list(dict.fromkeys(str(seed.value) for seed in facts.seeds))) > 1:
            faults["several-seeds"] = (
                f"the run logs the seeds {listed(distinct, most=3)}",
                facts.seeds[1].line,
            )
        for code, (message, line) in faults.items():
            findings.add(code, message, key="seed", path=facts.path, line=line)

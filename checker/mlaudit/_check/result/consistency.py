"""Checks that the runs of a result agree with each other, and with their place in the package."""

import re
from collections.abc import Sequence
from typing import Any

from mlaudit._base.numbers import is_nan
from mlaudit._base.words import format_count, format_value, is_same_name, letters_of
from mlaudit._check.policy import is_error
from mlaudit._check.run.facts import RunFacts
from mlaudit._model.described import accelerator_of
from mlaudit._model.faults import Circumstance, Faults
from mlaudit._model.report import System
from mlaudit._rules.benchmark import BATCH_SIZE, Benchmark
from mlaudit._rules.ruleset import Ruleset

_PLACEHOLDER = re.compile(r"placeholder|reference|your|unknown|todo|^(org|company|na|none|test|xx+)?$")
_SCALE_KEYS = ("number_of_nodes", "accelerators_per_node")


def report_at(
    faults: Faults,
    code: str,
    message: str,
    facts: RunFacts,
    key: str,
    circumstance: Circumstance | None = None,
) -> None:
    """At the line where that run logs the key."""
    faults.add(code, message, key=key, path=facts.path, line=facts.lines.get(key), circumstance=circumstance)


def check_labels(
    benchmark: Benchmark,
    division: str | None,
    system: System | None,
    runs: Sequence[RunFacts],
    faults: Faults,
) -> None:
    division_source = "the system description" if system and system.division else "the other runs"
    for facts in runs:
        if facts.benchmark not in (None, benchmark.name):
            message = f"submission_benchmark is {facts.benchmark}, but this is a result of {benchmark.name}"
            report_at(faults, "benchmark-mismatch", message, facts, "submission_benchmark")
        if facts.division and division and facts.division != division:
            message = f"submission_division is {facts.division}, but it is {division} in {division_source}"
            code = "division-mismatch" if facts.division == "open" else "closed-run-in-open"
            report_at(faults, code, message, facts, "submission_division")
        if system and "submission_org" in facts.run.settings:
            _check_organisation(system, facts, faults)


def _check_organisation(system: System, facts: RunFacts, faults: Faults) -> None:
    logged = facts.run.settings["submission_org"]
    submitter = system.description.get("submitter") or system.organisation
    if logged == submitter or is_same_name(logged, submitter) or is_same_name(logged, system.organisation):
        return
    message = f"submission_org is {format_value(logged)}, but the submitter is {format_value(submitter)}"
    if _PLACEHOLDER.search(letters_of(str(logged))):
        report_at(faults, "placeholder-organisation", message, facts, "submission_org")
    else:
        circumstance = Circumstance.NAMES_THE_MAKER if _is_maker(str(logged), system) else None
        report_at(faults, "other-organisation", message, facts, "submission_org", circumstance)


def _is_maker(organisation: str, system: System) -> bool:
    """A model's name begins with its maker's."""
    maker = accelerator_of(system).lower().partition(" ")[0]
    return maker in re.findall(r"[^\W_]+", organisation.lower())


def check_hyperparameters_agree(
    benchmark: Benchmark, runs: Sequence[RunFacts], ruleset: Ruleset, faults: Faults, *, throughput: bool
) -> dict[str, Any]:
    """Returns the values that most runs have."""
    runs = [facts for facts in runs if facts.benchmark == benchmark.name]
    if not runs:
        return {}
    of_runs = [benchmark.hyperparameters_among(facts.run.settings) for facts in runs]
    if not throughput and all(each == of_runs[0] for each in of_runs):
        return dict(sorted(of_runs[0].items()))
    binding = (BATCH_SIZE, *_SCALE_KEYS) if throughput else (BATCH_SIZE,)
    usual = {}
    for key in sorted(set(binding).union(*of_runs)):
        # A value that broke a rule has its finding already.
        logging_it = [
            facts for facts in runs if key in facts.run.settings and not _is_refused(key, facts, ruleset)
        ]
        if logging_it:
            code = "batch-size-differs" if key in binding else "hyperparameter-differs"
            usual[key] = check_value_agrees(key, logging_it, code, faults)
    return usual


def _is_refused(key: str, facts: RunFacts, ruleset: Ruleset) -> bool:
    return any(fault.key == key and is_error(fault, ruleset) for fault in facts.faults)


def check_value_agrees(key: str, runs: Sequence[RunFacts], code: str, faults: Faults) -> Any:
    values = [facts.run.settings[key] for facts in runs]
    usual = max(values, key=values.count)  # a value may be a list, which no Counter takes
    for facts, value in zip(runs, values, strict=True):
        if value != usual and not is_nan(value):
            others = format_count(values.count(usual), "other run")
            report_at(
                faults,
                code,
                f"{key} is {format_value(value)}, but {format_value(usual)} in {others}",
                facts,
                key,
            )
    return usual

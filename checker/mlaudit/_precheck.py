"""Checks hyperparameters by themselves, before a run has cost anything."""

from collections.abc import Mapping
from typing import Any

from ._api import PathLike, as_ruleset
from ._errors import HyperparameterError, MlauditError
from ._findings import Findings
from ._log.event import Event
from ._model import Finding
from ._rules.ruleset import DIVISIONS, Ruleset
from ._run.context import RunContext
from ._run.values import check_value


def check_hyperparameters(
    hyperparameters: Mapping[str, Any],
    *,
    benchmark: str,
    ruleset: Ruleset | PathLike,
    division: str = "closed",
) -> list[Finding]:
    """What `check` would find in these values, before any training. Keys are those of the log."""
    rules = as_ruleset(ruleset)
    if division not in DIVISIONS:
        raise MlauditError(f"the division is closed or open, not {division}")
    run_rules = rules._run_rules(rules.benchmark(benchmark), division)
    values = {key: _as_logged(value) for key, value in hyperparameters.items()}
    context = RunContext(run_rules, values, Findings(rules._severities, benchmark))
    for key, rule in context.active.items():
        if key in values:
            check_value(context, rule, Event(0, key, values[key]))
        elif rule.hyperparameter and rule.count != "any" and not rule.each_once:
            context.report(
                "missing-event", f"{key} is required, but was not given", None, rule, help=f"log {key}"
            )
    return context.findings.items


def _as_logged(value: Any) -> Any:
    """Tensors, arrays and tuples as the logger writes them."""
    value = value.tolist() if hasattr(value, "tolist") else value
    return [_as_logged(item) for item in value] if isinstance(value, tuple | list) else value


def require_hyperparameters(
    hyperparameters: Mapping[str, Any],
    *,
    benchmark: str,
    ruleset: Ruleset | PathLike,
    division: str = "closed",
) -> None:
    """Raises HyperparameterError, with every error in its message, if the values would have a run refused."""
    findings = check_hyperparameters(hyperparameters, benchmark=benchmark, ruleset=ruleset, division=division)
    if errors := [f"{item.message}; {item.help}" for item in findings if item.severity == "error"]:
        raise HyperparameterError("\n".join(errors))

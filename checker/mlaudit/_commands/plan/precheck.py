"""Checks a script's hyperparameters by themselves, before its run has cost anything."""

import warnings
from collections.abc import Mapping
from typing import Any

from mlaudit._base.errors import HyperparameterWarning
from mlaudit._base.files import PathLike
from mlaudit._model.report import Finding
from mlaudit._rules.ruleset import Ruleset

from .planning import plan


def check_hyperparameters(
    hyperparameters: Mapping[str, Any],
    *,
    benchmark: str,
    ruleset: Ruleset | PathLike,
    division: str = "closed",
    rcp_bypass: bool = False,
) -> list[Finding]:
    """What `check` would find in these values, before any training. Keys are those of the log."""
    planned = plan(
        ruleset, benchmark, division=division, settings=hyperparameters, complete=True, rcp_bypass=rcp_bypass
    )
    return list(planned.findings)


def require_hyperparameters(
    hyperparameters: Mapping[str, Any],
    *,
    benchmark: str,
    ruleset: Ruleset | PathLike,
    division: str = "closed",
    rcp_bypass: bool = False,
) -> None:
    """Raises HyperparameterError, with every error in its message, if the values would have a run refused.

    Each warning, such as a broken written rule, is a HyperparameterWarning.
    """
    planned = plan(
        ruleset, benchmark, division=division, settings=hyperparameters, complete=True, rcp_bypass=rcp_bypass
    )
    planned.require_legal()
    for finding in planned.findings:
        if finding.severity == "warning":
            warnings.warn(f"{finding.message}; {finding.help}", HyperparameterWarning, stacklevel=2)

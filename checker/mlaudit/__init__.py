"""Checks and scores time-to-quality training benchmarks. Only the names in `__all__` are public."""

from ._api import check
from ._errors import HyperparameterError, MlauditError, RuleFileError
from ._machine import describe_system
from ._model import Convergence, Evaluation, Finding, Inference, Report, Result, Run, System
from ._precheck import check_hyperparameters, require_hyperparameters
from ._rules.loading import load_ruleset, ruleset_names
from ._rules.reference import ReferenceCurve, ReferencePoint
from ._rules.ruleset import Benchmark, Ruleset
from ._rules.target import Target, Threshold

__all__ = [
    "Benchmark",
    "Convergence",
    "Evaluation",
    "Finding",
    "HyperparameterError",
    "Inference",
    "MlauditError",
    "ReferenceCurve",
    "ReferencePoint",
    "Report",
    "Result",
    "RuleFileError",
    "Ruleset",
    "Run",
    "System",
    "Target",
    "Threshold",
    "check",
    "check_hyperparameters",
    "describe_system",
    "load_ruleset",
    "require_hyperparameters",
    "ruleset_names",
]

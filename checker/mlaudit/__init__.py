"""Checks and scores time-to-quality training benchmarks. Only the names in `__all__` are public."""

from mlaudit._base.errors import HyperparameterError, HyperparameterWarning, MlauditError, RuleFileError
from mlaudit._check.api import check
from mlaudit._check.plan.config import settings_in_config
from mlaudit._check.plan.evaluations import EvaluationPlan, Training
from mlaudit._check.plan.plan import ConvergencePlan, Plan, plan
from mlaudit._check.plan.precheck import check_hyperparameters, require_hyperparameters
from mlaudit._model.report import (
    Convergence,
    Evaluation,
    Finding,
    Inference,
    Lowering,
    Report,
    Result,
    Run,
    Stretch,
    System,
    TimeSplit,
)
from mlaudit._rules.benchmark import Benchmark
from mlaudit._rules.bundled import ruleset_names
from mlaudit._rules.curve import ReferenceCurve, ReferencePoint
from mlaudit._rules.loading import load_ruleset
from mlaudit._rules.ruleset import Ruleset
from mlaudit._rules.target import Target, Threshold
from mlaudit._submit.machine import describe_system

__all__ = [
    "Benchmark",
    "Convergence",
    "ConvergencePlan",
    "Evaluation",
    "EvaluationPlan",
    "Finding",
    "HyperparameterError",
    "HyperparameterWarning",
    "Inference",
    "Lowering",
    "MlauditError",
    "Plan",
    "ReferenceCurve",
    "ReferencePoint",
    "Report",
    "Result",
    "RuleFileError",
    "Ruleset",
    "Run",
    "Stretch",
    "System",
    "Target",
    "Threshold",
    "TimeSplit",
    "Training",
    "check",
    "check_hyperparameters",
    "describe_system",
    "load_ruleset",
    "plan",
    "require_hyperparameters",
    "ruleset_names",
    "settings_in_config",
]

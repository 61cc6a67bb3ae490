"""Checks and scores time-to-quality training benchmarks. Only the names in `__all__` are public."""

import importlib
from typing import TYPE_CHECKING, Any

from mlaudit._base.errors import HyperparameterError, HyperparameterWarning, MlauditError, RuleFileError
from mlaudit._check.api import check
from mlaudit._check.plan.config import settings_in_config
from mlaudit._check.plan.evaluations import EvaluationPlan, Training
from mlaudit._check.plan.plan import ConvergencePlan, Plan, plan
from mlaudit._check.plan.precheck import check_hyperparameters, require_hyperparameters
from mlaudit._model.report import (
    Convergence,
    Delay,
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

# These are imported when they are first used, so that a check does not wait for them.
_LAZY = {
    "Change": "changes",
    "Comparison": "compare.model",
    "ComparisonReport": "compare.model",
    "Effect": "compare.model",
    "LeftOut": "compare.model",
    "LogEvent": "events",
    "Side": "compare.model",
    "compare": "compare.api",
    "read_events": "events",
}
if TYPE_CHECKING:
    from mlaudit._analysis.changes import Change
    from mlaudit._analysis.compare.api import compare
    from mlaudit._analysis.compare.model import Comparison, ComparisonReport, Effect, LeftOut, Side
    from mlaudit._analysis.events import LogEvent, read_events
else:

    def __getattr__(name: str) -> Any:
        if name not in _LAZY:
            raise AttributeError(f"module 'mlaudit' has no attribute {name!r}")
        return getattr(importlib.import_module(f"mlaudit._analysis.{_LAZY[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *_LAZY})


__all__ = [
    "Benchmark",
    "Change",
    "Comparison",
    "ComparisonReport",
    "Convergence",
    "ConvergencePlan",
    "Delay",
    "Effect",
    "Evaluation",
    "EvaluationPlan",
    "Finding",
    "HyperparameterError",
    "HyperparameterWarning",
    "Inference",
    "LeftOut",
    "LogEvent",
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
    "Side",
    "Stretch",
    "System",
    "Target",
    "Threshold",
    "TimeSplit",
    "Training",
    "check",
    "check_hyperparameters",
    "compare",
    "describe_system",
    "load_ruleset",
    "plan",
    "read_events",
    "require_hyperparameters",
    "ruleset_names",
    "settings_in_config",
]

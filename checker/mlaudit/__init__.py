"""Checks and scores time-to-quality training benchmarks. Only the names in `__all__` are public."""

import importlib
from typing import TYPE_CHECKING, Any

# Each is imported when it is first used, so that a command waits only for what it needs.
_MODULE_OF = {
    "Benchmark": "_rules.benchmark",
    "Change": "_analysis.changes",
    "Comparison": "_analysis.compare.model",
    "ComparisonReport": "_analysis.compare.model",
    "Convergence": "_model.report",
    "ConvergencePlan": "_check.plan.plan",
    "Delay": "_model.report",
    "Effect": "_analysis.compare.model",
    "Evaluation": "_model.report",
    "EvaluationPlan": "_check.plan.evaluations",
    "Finding": "_model.report",
    "HyperparameterError": "_base.errors",
    "HyperparameterWarning": "_base.errors",
    "Inference": "_model.report",
    "LeftOut": "_analysis.compare.model",
    "LogEvent": "_analysis.events",
    "Lowering": "_model.report",
    "MlauditError": "_base.errors",
    "Plan": "_check.plan.plan",
    "ReferenceCurve": "_rules.curve",
    "ReferencePoint": "_rules.curve",
    "Report": "_model.report",
    "Result": "_model.report",
    "RuleFileError": "_base.errors",
    "Ruleset": "_rules.ruleset",
    "Run": "_model.report",
    "Side": "_analysis.compare.model",
    "Stretch": "_model.report",
    "System": "_model.report",
    "Target": "_rules.target",
    "Threshold": "_rules.target",
    "TimeSplit": "_model.report",
    "Training": "_check.plan.evaluations",
    "check": "_check.api",
    "check_hyperparameters": "_check.plan.precheck",
    "compare": "_analysis.compare.api",
    "describe_system": "_submit.machine",
    "load_ruleset": "_rules.loading",
    "plan": "_check.plan.plan",
    "read_events": "_analysis.events",
    "require_hyperparameters": "_check.plan.precheck",
    "ruleset_names": "_rules.bundled",
    "settings_in_config": "_check.plan.config",
}
if TYPE_CHECKING:
    from mlaudit._analysis.changes import Change
    from mlaudit._analysis.compare.api import compare
    from mlaudit._analysis.compare.model import Comparison, ComparisonReport, Effect, LeftOut, Side
    from mlaudit._analysis.events import LogEvent, read_events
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
else:

    def __getattr__(name: str) -> Any:
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'mlaudit' has no attribute {name!r}")
        return getattr(importlib.import_module(f"mlaudit.{_MODULE_OF[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *_MODULE_OF})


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

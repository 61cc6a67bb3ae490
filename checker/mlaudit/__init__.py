"""Checks and scores time-to-quality training benchmarks. Only the names in `__all__` are public."""

import importlib
from typing import TYPE_CHECKING, Any

# Each is imported when it is first used, so that a command waits only for what it needs.
_MODULE_OF = {
    "Benchmark": "_rules.benchmark",
    "Change": "_model.changes",
    "Comparison": "_commands.compare.model",
    "ComparisonReport": "_commands.compare.model",
    "Convergence": "_model.report",
    "ConvergencePlan": "_commands.plan.planning",
    "Delay": "_model.report",
    "Effect": "_commands.compare.model",
    "Evaluation": "_model.report",
    "EvaluationPlan": "_commands.plan.evaluations",
    "Finding": "_model.report",
    "HyperparameterError": "_base.errors",
    "HyperparameterWarning": "_base.errors",
    "Inference": "_model.report",
    "LeftOut": "_commands.compare.model",
    "LogEvent": "_readers",
    "Lowering": "_model.report",
    "MlauditError": "_base.errors",
    "Plan": "_commands.plan.planning",
    "ReferenceCurve": "_rules.curve",
    "ReferencePoint": "_rules.curve",
    "Report": "_model.report",
    "Result": "_model.report",
    "RuleFileError": "_base.errors",
    "Ruleset": "_rules.ruleset",
    "Run": "_model.report",
    "Side": "_commands.compare.model",
    "Stretch": "_model.report",
    "System": "_model.report",
    "Target": "_rules.target",
    "Threshold": "_rules.target",
    "TimeSplit": "_model.report",
    "Training": "_commands.plan.evaluations",
    "check": "_check.api",
    "check_hyperparameters": "_commands.plan.precheck",
    "compare": "_commands.compare.api",
    "describe_system": "_commands.init.machine",
    "load_ruleset": "_check.rulesets",
    "plan": "_commands.plan.planning",
    "read_events": "_commands.export.events",
    "require_hyperparameters": "_commands.plan.precheck",
    "ruleset_names": "_rules.bundled",
    "settings_in_config": "_commands.plan.config",
}
if TYPE_CHECKING:
    from mlaudit._base.errors import HyperparameterError, HyperparameterWarning, MlauditError, RuleFileError
    from mlaudit._check.api import check
    from mlaudit._check.rulesets import load_ruleset
    from mlaudit._commands.compare.api import compare
    from mlaudit._commands.compare.model import Comparison, ComparisonReport, Effect, LeftOut, Side
    from mlaudit._commands.export.events import read_events
    from mlaudit._commands.init.machine import describe_system
    from mlaudit._commands.plan.config import settings_in_config
    from mlaudit._commands.plan.evaluations import EvaluationPlan, Training
    from mlaudit._commands.plan.planning import ConvergencePlan, Plan, plan
    from mlaudit._commands.plan.precheck import check_hyperparameters, require_hyperparameters
    from mlaudit._model.changes import Change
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
    from mlaudit._readers import LogEvent
    from mlaudit._rules.benchmark import Benchmark
    from mlaudit._rules.bundled import ruleset_names
    from mlaudit._rules.curve import ReferenceCurve, ReferencePoint
    from mlaudit._rules.ruleset import Ruleset
    from mlaudit._rules.target import Target, Threshold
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

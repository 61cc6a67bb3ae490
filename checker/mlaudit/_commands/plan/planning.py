"""Judges a configuration with the checks that will judge its logs, and says what lies ahead of it."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from mlaudit._base.errors import HyperparameterError, MlauditError
from mlaudit._base.files import PathLike
from mlaudit._base.numbers import as_finite
from mlaudit._base.words import format_value
from mlaudit._check.flags import Flags
from mlaudit._check.policy import Policy
from mlaudit._check.result.convergence import reference_point
from mlaudit._check.rulesets import as_ruleset
from mlaudit._check.run.context import RunContext
from mlaudit._check.run.engine import as_seed
from mlaudit._check.run.event_values import check_value
from mlaudit._model.event import Event
from mlaudit._model.faults import Subject
from mlaudit._model.report import Finding
from mlaudit._rules.benchmark import BATCH_SIZE, Benchmark
from mlaudit._rules.curve import ReferencePoint
from mlaudit._rules.formula import Settings
from mlaudit._rules.ruleset import Ruleset
from mlaudit._rules.spec import DIVISIONS

from .evaluations import EvaluationPlan, Scale, plan_evaluations
from .values import facts_to_log, must_be_logged, open_choices, required_values, unexamined


class ConvergencePlan(Struct, frozen=True, kw_only=True):
    """The reference's training at one batch size, in the benchmark's unit."""

    reference_mean: float
    lowest_mean: float  #: that a result may have
    reference_steps: int | None
    lowest_steps: int | None
    is_scaled: bool  #: whether the round applies the factor by itself

    def factor_at(self, mean: float) -> float:
        """For a result whose runs need so much training."""
        return max(self.reference_mean / mean, 1.0)


class Plan(Struct, frozen=True, kw_only=True):
    """What the rules say of one configuration."""

    rules: Ruleset
    benchmark: Benchmark
    division: str
    batch_size: float | None  #: None where none was given that can be used
    findings: tuple[Finding, ...]
    required: Mapping[str, Any]  #: what the rules fix or derive, the written ones too
    not_found: tuple[str, ...]  #: the keys that were not given, so that a required value went unexamined
    to_choose: Mapping[str, str]  #: the other hyperparameters that were not given, and what each may be
    to_log: Mapping[str, str]  #: likewise the required values that are no hyperparameters
    target: str
    evaluations: EvaluationPlan | None
    convergence: ConvergencePlan | None

    @property
    def passed(self) -> bool:
        return all(finding.severity != "error" for finding in self.findings)

    def require_legal(self) -> None:
        """Raises HyperparameterError, with every error in its message, unless the plan has passed."""
        if errors := [f"{each.message}; {each.help}" for each in self.findings if each.severity == "error"]:
            raise HyperparameterError("\n".join(errors))


def plan(
    ruleset: Ruleset | PathLike,
    benchmark: str,
    *,
    batch_size: int | None = None,
    division: str = "closed",
    settings: Mapping[str, Any] | None = None,
    complete: bool = False,
    rcp_bypass: bool = False,
) -> Plan:
    """What `check` would find in a result with these settings, and what the rules ask of it.

    Keys are those of the log. A hyperparameter that is not given is taken to be right, unless the settings
    are said to be `complete`.
    """
    rules = as_ruleset(ruleset)
    if division not in DIVISIONS:
        raise MlauditError(f"the division is closed or open, not {division}")
    own = rules.benchmark(benchmark)
    run_rules = rules.run_rules(own, division)
    given = {key: _as_logged(value) for key, value in (settings or {}).items()}
    if batch_size is not None:
        given[BATCH_SIZE] = _as_logged(batch_size)
    required = required_values(run_rules, own, given)
    known = {**required, **given}
    context = RunContext(rules, run_rules, known, Subject("run", benchmark))
    usable_size = _check_batch_size(context)
    _check_values(context, given, complete=complete)
    _check_seed(context)

    evaluations = convergence = None
    if division == "closed" and own.reference_curve and complete:
        _check_has_batch_size(context)
    if division == "closed" and usable_size:
        curve = own.reference_curve
        point = reference_point(usable_size, curve, context.faults) if curve else None
        scale = Scale(own, known)
        if point:
            convergence = _convergence(point, scale, rules)
        if own.schedule:
            evaluations = plan_evaluations(own.schedule, known, scale, until=point.mean if point else 0)
    policy = Policy(rules, given=Flags(rcp_bypass="--rcp-bypass" if rcp_bypass else None))
    return Plan(
        rules=rules,
        benchmark=own,
        division=division,
        batch_size=usable_size,
        findings=tuple(map(policy.finding, context.faults.items)),
        required=required,
        not_found=unexamined(run_rules, required, given),
        to_choose=open_choices(run_rules, known),
        to_log=facts_to_log(run_rules, known, needs_seed=division == "closed" and rules.seeds == "required"),
        target=f"{own.target(division).key} {own.target(division).goal_worded(None, known)}",
        evaluations=evaluations,
        convergence=convergence,
    )


def _as_logged(value: Any) -> Any:
    """Tensors, arrays and tuples as the logger writes them."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, tuple | list):
        return [_as_logged(item) for item in value]
    return value


def _check_batch_size(context: RunContext) -> float | None:
    """Returns it if anything can be trained with it, which not every round's rules ask."""
    if BATCH_SIZE not in context.settings:
        return None
    logged = context.settings[BATCH_SIZE]
    size = as_finite(logged)
    if size is not None and size >= 1:
        return size
    if rule := context.active.get(BATCH_SIZE):
        check_value(context, rule, Event(0, BATCH_SIZE, logged))
    if BATCH_SIZE not in context.faulty:
        context.faulty.add(BATCH_SIZE)
        message = f"{BATCH_SIZE} is {format_value(logged)}, but must be a number of at least 1"
        context.faults.add(
            "disallowed-value", message, key=BATCH_SIZE, help="give the samples of one step, over all ranks"
        )
    return None


def _check_values(context: RunContext, given: Settings, *, complete: bool) -> None:
    for key, rule in context.active.items():
        is_given = key in given or rule.alternative in given
        if complete and not is_given and must_be_logged(rule):
            context.faulty.add(key)
            context.report(
                "missing-event", f"{key} is required, but was not given", None, rule, help=f"log {key}"
            )
        elif key in given:
            check_value(context, rule, Event(0, key, given[key]))
        elif key in context.settings and BATCH_SIZE not in context.faulty:
            # A derived value may break another of its limits, as half a step would.
            derived = replace(rule, help=f"choose a {BATCH_SIZE} from which a legal {key} follows")
            check_value(context, derived, Event(0, key, context.settings[key]))


def _check_has_batch_size(context: RunContext) -> None:
    if BATCH_SIZE not in context.settings and BATCH_SIZE not in context.faulty:
        message = f"convergence cannot be checked: {BATCH_SIZE} was not given"
        context.faults.add("convergence-unknown", message, key=BATCH_SIZE, help=f"log {BATCH_SIZE}")


def _check_seed(context: RunContext) -> None:
    is_checked = context.rules.division == "closed" and context.ruleset.seeds != "unchecked"
    if is_checked and "seed" in context.settings:
        seed = as_seed(context.settings["seed"], context.ruleset)
        if not isinstance(seed, int):
            context.faults.add("seed-invalid", f"seed is {seed}, but must be an integer", key="seed")


def _convergence(point: ReferencePoint, scale: Scale, rules: Ruleset) -> ConvergencePlan:
    return ConvergencePlan(
        reference_mean=point.mean,
        lowest_mean=point.lowest_mean,
        reference_steps=scale.training(point.mean).steps,
        lowest_steps=scale.training(point.lowest_mean).steps,
        is_scaled=rules.scaling == "computed",
    )

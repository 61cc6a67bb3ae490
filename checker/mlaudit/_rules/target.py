"""A benchmark's quality target."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

from msgspec import Struct

from mlaudit._base.groups import unique
from mlaudit._base.numbers import as_finite

from .constraints import Constraint, bound_constraint, inputs_of, single_precision_bound
from .formula import Formula, Settings
from .named_values import NamedValues
from .spec import (
    SAMPLES_AXIS,
    Amount,
    BenchmarkSpec,
    Bounds,
    Direction,
    MetricSpec,
    Precision,
    TargetSpec,
    as_spec,
)

Quality: TypeAlias = float | Mapping[str, float]

DIRECTION_OF_BOUND: Mapping[str, Direction] = {
    "at_least": "higher",
    "above": "higher",
    "at_most": "lower",
    "below": "lower",
}
_LIMIT_FIELDS = (*DIRECTION_OF_BOUND, "between", "metrics")


class Threshold(NamedTuple):
    """The value that one metric has to reach. `metric` is None where quality is a single number."""

    metric: str | None
    better: Literal["higher", "lower"]
    value: float | None


class _Metric(Struct, frozen=True):
    name: str | None
    better: Direction
    goals: tuple[Formula, ...]  # the limits to reach; any others only keep a value plausible
    constraints: tuple[Constraint, ...]  # of all limits, the goals first

    def value_in(self, quality: Quality | None) -> Any:
        if self.name is not None and isinstance(quality, Mapping):
            return quality.get(self.name)
        return quality

    def threshold(self, settings: Settings) -> Threshold:
        limits = [limit for goal in self.goals if (limit := goal(settings)) is not None]
        hardest = max if self.better == "higher" else min
        return Threshold(self.name, self.better, hardest(limits, default=None))

    def worded(self, constraints: Iterable[Constraint], settings: Settings) -> str:
        limits = " and ".join(constraint.worded(settings) for constraint in constraints)
        return f"{self.name} {limits}" if self.name else limits


class Target(Struct, frozen=True, eq=False):
    """What a run has to reach in one division."""

    key: str
    keys: tuple[str, ...]  #: `key`, and the others that count like it
    axes: tuple[str, ...]  #: the metadata fields that may place an evaluation in the run
    metric_names: tuple[str, ...]  #: none where quality is a single number
    named_by: str | None  #: the metadata field that names the metric, where each is an event
    fewest_evaluations: int
    off_clock: bool  #: evaluation may come after run_stop
    from_checkpoints: bool  #: evaluations may be dated back, while training goes on
    may_be_list: bool  #: of the metrics in their order, in place of an object
    range: tuple[float, float] | None
    inputs: frozenset[str]  #: the keys that its limits depend on
    _assumed: Settings
    _metrics: tuple[_Metric, ...]

    def is_met(self, quality: Quality, settings: Settings | None = None) -> bool:
        """`settings` are the run's hyperparameters, for a target that depends on them."""
        known = self._with_assumed(settings)
        for metric in self._metrics:
            value = metric.value_in(quality)
            for constraint in metric.constraints:
                if not constraint.holds(value, known):
                    return False
        return True

    def thresholds(self, settings: Settings | None = None) -> tuple[Threshold, ...]:
        known = self._with_assumed(settings)
        return tuple(metric.threshold(known) for metric in self._metrics)

    def worded(self, settings: Settings | None = None) -> str:
        """For example `at most 0.925 and above 0`."""
        return ", ".join(metric.worded(metric.constraints, settings or {}) for metric in self._metrics)

    def goal_worded(self, quality: Quality | None, settings: Settings) -> str:
        """Without the limits that only keep a value plausible, unless `quality` breaks one."""
        parts = []
        for metric in self._metrics:
            count = len(metric.goals) or 1  # an open target may have no goal
            goals, others = metric.constraints[:count], metric.constraints[count:]
            value = metric.value_in(quality)
            broken = [other for other in others if value is not None and not other.holds(value, settings)]
            parts.append(metric.worded([*goals, *broken], settings))
        return ", ".join(parts)

    def scale_of(self, stated: float) -> float:
        """100 for a percentage in place of a fraction, as some published entries give, and else 1."""
        wants_fraction = self.range is not None and self.range[1] == 1
        return 100 if wants_fraction and 1 < stated <= 100 else 1

    def _with_assumed(self, settings: Settings | None) -> Settings:
        if not self.inputs or not settings:
            return self._assumed
        return {**self._assumed, **settings}


def metric_of(quality: Quality | None, metric: str | None) -> float | None:
    """`metric` is None where quality is a single number."""
    if isinstance(quality, Mapping):
        return None if metric is None else as_finite(quality.get(metric))
    return as_finite(quality)


def closed_target(benchmark: BenchmarkSpec, precision: Precision) -> Target:
    return _compile(benchmark.target, [benchmark.convergence.axis], benchmark.values, precision)


def open_target(benchmark: BenchmarkSpec, closed: Target, precision: Precision) -> Target:
    """Limits that it states replace all the closed ones. The rest stays, and so does which way is better."""
    inherited = dict(benchmark.target)
    if any(field in benchmark.open_target for field in _LIMIT_FIELDS):
        inherited = {field: value for field, value in inherited.items() if field not in _LIMIT_FIELDS}
    inherited["better"] = closed.thresholds()[0].better
    fields = {**inherited, **benchmark.open_target}
    axes = unique([benchmark.convergence.axis, SAMPLES_AXIS, *as_spec(fields, TargetSpec).axes])
    return _compile(fields, axes, benchmark.values, precision)


def _compile(
    fields: Mapping[str, Any], axes: Sequence[str], values: NamedValues, precision: Precision
) -> Target:
    spec = as_spec(fields, TargetSpec)
    if spec.metrics:
        metrics = [_compile_metric(name, fields["metrics"][name], values, precision) for name in spec.metrics]
    else:
        metrics = [_compile_metric(None, fields, values, precision)]
    return Target(
        key=spec.key,
        keys=(spec.key, *spec.other_keys),
        axes=tuple(axes),
        metric_names=tuple(spec.metrics),
        named_by=spec.named_by,
        fewest_evaluations=spec.evaluations,
        off_clock=spec.off_clock,
        from_checkpoints=spec.from_checkpoints,
        may_be_list=spec.as_list,
        range=spec.range,
        inputs=inputs_of(constraint for metric in metrics for constraint in metric.constraints),
        _assumed=spec.assume,
        _metrics=tuple(metrics),
    )


def _compile_metric(
    name: str | None, fields: Mapping[str, Any], values: NamedValues, precision: Precision
) -> _Metric:
    bounds = [(bound, Formula(limit, values)) for bound, limit in bounds_as_written(fields)]
    sides = [DIRECTION_OF_BOUND[bound] for bound, _ in bounds]
    # Where `better` is not given, all limits are on one side.
    better = as_spec(fields, MetricSpec).better or sides[0]
    goals = [(bound, limit) for bound, limit in bounds if DIRECTION_OF_BOUND[bound] == better]
    others = [(bound, limit) for bound, limit in bounds if DIRECTION_OF_BOUND[bound] != better]
    constraint = single_precision_bound if precision == "single" else bound_constraint
    return _Metric(
        name,
        better,
        goals=tuple(limit for _, limit in goals),
        constraints=tuple(constraint(bound, limit) for bound, limit in goals + others),
    )


def bounds_as_written(fields: Mapping[str, Any]) -> list[tuple[str, Amount]]:
    """In the rule file's order, with the two of `between` last."""
    named = [(field, limit) for field, limit in fields.items() if field in DIRECTION_OF_BOUND]
    return named + Bounds(between=fields.get("between")).bounds()

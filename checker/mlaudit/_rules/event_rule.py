"""What a ruleset requires of each key, once its layers are added up."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, TypeAlias

from msgspec import Struct

from .codes import Severity
from .constraints import Constraint, compile_constraints, inputs_of
from .name_patterns import expand_patterns
from .named_values import NamedValues
from .spec import EventLayers, EventSpec, FieldLimits, Limits, TimeLimit, WrittenLimits, as_spec

EventRules: TypeAlias = MappingProxyType[str, "EventRule"]  # by key


class FieldRule(Struct, frozen=True):
    """Constraints on a metadata field, where an event has it."""

    name: str
    limits: FieldLimits
    constraints: tuple[Constraint, ...]


class NameSet(Struct, frozen=True):
    """The names, such as those of tensors, that a metadata field must take once each."""

    field: str
    patterns: tuple[str, ...]
    names: tuple[str, ...]


class EventRule(Struct, frozen=True, kw_only=True):
    key: str
    count: str  # `1`, `1+` or `any`
    alternative: str | None  # a key that will do in its place
    when: Mapping[str, Any]
    severity: Severity  # in place of `error`
    help: str | None
    is_hyperparameter: bool
    is_closed_only: bool  # the open division does not limit its value in this way
    after: tuple[str, ...]
    before: tuple[str, ...]
    within: TimeLimit | None
    metadata: tuple[tuple[str, ...], ...]  # one field of each of these is required
    fields: tuple[FieldRule, ...]
    each_once: tuple[NameSet, ...]
    limits: Limits
    constraints: tuple[Constraint, ...]
    written_limits: WrittenLimits
    written: tuple[Constraint, ...]

    @property
    def keys_read(self) -> frozenset[str]:
        """The other keys whose values have a part in this rule."""
        of_fields = [constraint for field in self.fields for constraint in field.constraints]
        return inputs_of([*self.constraints, *self.written, *of_fields]).union(self.when)


def compile_events(
    shared: EventLayers, own: EventLayers, division: str | None, values: NamedValues
) -> EventRules:
    """`shared` are the ruleset's layers, and `own` the benchmark's. The division may be unknown."""
    added: dict[str, Mapping[str, Any]] = {}
    for layer in (*_layers_in_force(shared, division), *_layers_in_force(own, division)):
        for key, fields in layer.items():
            earlier = {} if fields.get("replace") else added.get(key, {})
            added[key] = {**earlier, **fields}
    rules = []
    for key, fields in added.items():
        is_closed_only = division == "closed" and (_closed_differs(shared, key) or _closed_differs(own, key))
        spec = as_spec(fields, EventSpec)
        rules.append(
            _compile(key, spec, values, is_shared=key in shared.common, is_closed_only=is_closed_only)
        )
    # A formula is tried after its inputs, so that a wrong input gives one finding.
    rules.sort(key=lambda rule: bool(inputs_of(rule.constraints)))
    return MappingProxyType({rule.key: rule for rule in rules})


def _layers_in_force(layers: EventLayers, division: str | None) -> list[Mapping[str, Mapping[str, Any]]]:
    if division == "closed":
        return [layers.common, layers.closed]
    if division == "open":
        return [layers.common, layers.open]
    return [layers.common]


def _closed_differs(layers: EventLayers, key: str) -> bool:
    closed = layers.closed.get(key)
    return bool(closed) and closed != layers.open.get(key)


def _compile(
    key: str, spec: EventSpec, values: NamedValues, *, is_shared: bool, is_closed_only: bool
) -> EventRule:
    return EventRule(
        key=key,
        count=spec.times,
        alternative=spec.alternative,
        when=spec.when,
        severity=spec.severity,
        help=spec.help,
        is_hyperparameter=not is_shared if spec.hyperparameter is None else spec.hyperparameter,
        is_closed_only=is_closed_only,
        after=spec.after,
        before=spec.before,
        within=spec.within,
        metadata=tuple(tuple(names.split(" or ")) for names in spec.metadata),
        fields=tuple(
            FieldRule(name, limits, compile_constraints(limits, values))
            for name, limits in spec.fields.items()
        ),
        each_once=tuple(
            NameSet(field, patterns, expand_patterns(patterns))
            for field, patterns in (spec.each_once or {}).items()
        ),
        limits=spec,
        constraints=compile_constraints(spec, values),
        written_limits=spec.written,
        written=compile_constraints(spec.written, values, single_precision=True),
    )

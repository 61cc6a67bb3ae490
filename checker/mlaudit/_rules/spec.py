"""The rule language as types. Every default of a rule file is set here, and nowhere else.

rules.schema.json describes the fields, and a file is held to it before it is converted to these.
"""

from collections.abc import Mapping
from typing import Any, Literal, TypeAlias, TypeVar

import msgspec
from msgspec import Struct

from .codes import Severity

Division: TypeAlias = Literal["closed", "open"]
Direction: TypeAlias = Literal["higher", "lower"]
Precision: TypeAlias = Literal["double", "single"]
Unit: TypeAlias = Literal["minutes", "steps", "samples"]
Number: TypeAlias = int | float  # an int stays one, so that messages write it as the rule file does
Amount: TypeAlias = int | float | str  # a number, or a formula

DIVISIONS: tuple[Division, ...] = ("closed", "open")
SAMPLES_AXIS = "samples_count"
RECORDED_AXIS = "steps"
DEFAULT_LOG_FORMAT = "mllog"
ON_MEAN = "on-mean"  # the method of the benchmarks that have `on_mean`
EACH_FOLDER = "folders"  # as `records.results`


class Bounds(Struct, frozen=True, kw_only=True):
    at_least: Amount | None = None
    above: Amount | None = None
    at_most: Amount | None = None
    below: Amount | None = None
    between: tuple[Amount, Amount] | None = None

    def bounds(self) -> list[tuple[str, Amount]]:
        """Those that are given, by their names. `between` is an `at_least` and an `at_most`."""
        named = {"at_least": self.at_least, "above": self.above, "at_most": self.at_most, "below": self.below}
        given = [(name, limit) for name, limit in named.items() if limit is not None]
        if self.between:
            given += [("at_least", self.between[0]), ("at_most", self.between[1])]
        return given


class Limits(Bounds, frozen=True, kw_only=True):
    """What one value must be."""

    type: str | tuple[str, ...] = ()
    equals: Any = None
    formula: Amount | None = None
    tolerance: Amount | None = None
    one_of: tuple[Any, ...] = ()
    none_of: tuple[Any, ...] = ()
    multiple_of: Number | None = None
    length: int | None = None
    each: Bounds | None = None
    satisfies: str | None = None
    means: str | None = None

    @property
    def is_numeric(self) -> bool:
        """Whether these are limits on numbers as such. A list of allowed values is not."""
        types = (self.type,) if isinstance(self.type, str) else self.type
        return bool(self.bounds()) or self.each is not None or "number" in types


class FieldLimits(Limits, frozen=True, kw_only=True):
    needs: str | None = None


class WrittenLimits(Limits, frozen=True, kw_only=True):
    section: str | None = None
    help: str | None = None


class TimeLimit(Struct, frozen=True):
    of: str
    minutes: Number


class EventSpec(Limits, frozen=True, kw_only=True):
    count: int | float | str | None = None
    alternative: str | None = msgspec.field(default=None, name="or")
    when: Mapping[str, Any] = {}
    severity: Severity = "error"
    help: str | None = None
    hyperparameter: bool | None = None  # by default, every key but those of the ruleset's `common`
    after: tuple[str, ...] = ()
    before: tuple[str, ...] = ()
    within: TimeLimit | None = None
    metadata: tuple[str, ...] = ()
    fields: Mapping[str, FieldLimits] = {}
    each_once: Mapping[str, tuple[str, ...]] | None = None
    written: WrittenLimits = WrittenLimits()

    @property
    def times(self) -> str:
        """How often the event is required: `1`, `1+` or `any`."""
        if self.count is None:
            return "1" if self.each_once is None else "1+"
        return self.count if isinstance(self.count, str) else "1"


class MetricSpec(Bounds, frozen=True, kw_only=True):
    better: Direction | None = None  # by default, the side that its limits allow


class TargetSpec(MetricSpec, frozen=True, kw_only=True):
    key: str = "eval_accuracy"
    other_keys: tuple[str, ...] = ()
    axes: tuple[str, ...] = ()
    metrics: Mapping[str, MetricSpec] = {}
    named_by: str | None = None
    evaluations: int = 1
    off_clock: bool = False
    from_checkpoints: bool = False
    as_list: bool = False
    range: tuple[Number, Number] | None = None
    assume: Mapping[str, Number] = {}


class ScheduleSpec(Struct, frozen=True, kw_only=True):
    first: Amount | None = None
    every: Amount | None = None
    multiple_of: Amount | None = None
    tolerance: Amount = 0
    start: Number = msgspec.field(default=0, name="from")
    binding: tuple[str, ...] = ()
    any_order: bool = False
    section: str | None = None


class Fallback(Struct, frozen=True):
    """For a run whose axis is below a limit: the key that counts its training, and a factor for its unit."""

    below: Number
    key: str | None = None
    times: Number = 1


class ConvergenceSpec(Struct, frozen=True, kw_only=True):
    axis: str = SAMPLES_AXIS
    slack: Number = 0
    slack_withdrawn: str | None = None  # the section of the written rules, if they no longer grant it
    fallback: Fallback | None = None


class PaceSpec(Struct, frozen=True, kw_only=True):
    samples: Amount | None = None  # in one unit of the axis
    throughput: Literal["training", "training and evaluation"] | None = None


class OnMeanSpec(Struct, frozen=True, kw_only=True):
    """The target is on the mean of a result's runs. It has either a `p` or a `margin`."""

    p: float | None = None  # the level of a one-sided t-test
    margin: float | None = None  # for one run; it shrinks with the root of their number
    at: Literal["end", "first-step"] = "end"
    unit: Unit = "minutes"
    step_worth: float | None = None  # the quality that one more step of training buys


class Elapsed(Struct, frozen=True):
    """The metadata that holds a run's seconds, in a log without run_stop."""

    key: str
    field: str


class EventLayers(Struct, frozen=True, kw_only=True):
    """Rules by key. They add up field by field, so they become EventSpecs only once they are added."""

    common: Mapping[str, Mapping[str, Any]] = {}
    closed: Mapping[str, Mapping[str, Any]] = {}
    open: Mapping[str, Mapping[str, Any]] = {}


class BenchmarkSpec(EventLayers, frozen=True, kw_only=True):
    title: str = ""
    aliases: tuple[str, ...] = ()
    formerly: tuple[str, ...] = ()
    runs: int = 1  # only a rule file for records may leave it out
    other_run_counts: tuple[int, ...] = ()
    drop: int | None = None
    first_converged: int | None = None
    values: Mapping[str, Amount] = {}
    target: Mapping[str, Any]
    open_target: Mapping[str, Any] = {}  # the changes to `target`
    on_mean: OnMeanSpec | None = None
    elapsed: Elapsed | None = None
    convergence: ConvergenceSpec = ConvergenceSpec()
    schedule: ScheduleSpec = ScheduleSpec()
    pace: PaceSpec = PaceSpec()

    @property
    def dropped_at_each_end(self) -> int:
        if self.drop is not None:
            return self.drop
        return 1 if self.runs > 2 else 0


class SystemSpec(Struct, frozen=True, kw_only=True):
    file: str = "systems/{system}.json"
    organisation: str | None = None
    schema: str = "system"
    statuses: tuple[str, ...] = ()
    essential: tuple[str, ...] = ()  # "a or b" wants an answer in either
    essential_unless_preview: tuple[str, ...] = ()
    expected: tuple[str, ...] = ()
    accelerators: Mapping[str, Number] = {}  # by model: the watts that its least variant is rated at

    def accelerators_in(self, text: object) -> dict[str, Number]:
        """Those whose model the text names."""
        words = str(text).upper()
        return {model: watts for model, watts in self.accelerators.items() if model.upper() in words}


class ScriptSpec(Struct, frozen=True, kw_only=True):
    """Patterns for the source code that a log quotes."""

    begins: str
    ends: str
    ignoring: str | None = None  # what may differ between two copies of one script


class DateSpec(Struct, frozen=True, kw_only=True):
    pattern: str
    format: str = "%Y-%m-%d"


class TextRule(Struct, frozen=True, kw_only=True):
    """A pattern that a log has to match, or must not."""

    pattern: str
    within: Literal["log", "script", "output"] = msgspec.field(default="log", name="in")
    equals: str | None = None  # what each match has to capture
    times: int | None = None  # by default, once or more
    since: str | None = None  # the first day of the logs that it applies to
    severity: Severity = "error"
    section: str | None = None
    help: str | None = None


class RecordsSpec(Struct, frozen=True, kw_only=True):
    """How the runs are read, where any tool may have recorded them."""

    formats: tuple[str, ...] = ()  # by default, all
    step: str | None = None
    seconds: str | None = None
    pattern: str | None = None
    resumes: bool = True  # otherwise each fall of the step begins a run
    results: str | None = None  # EACH_FOLDER, or a pattern for the ends of their paths
    home: str | None = None  # the folder by which a bundled ruleset is chosen
    script: ScriptSpec | None = None  # this and the rest need a pattern
    date: DateSpec | None = None
    require: Mapping[str, TextRule] = {}
    forbid: Mapping[str, TextRule] = {}


class RulesetSpec(EventLayers, frozen=True, kw_only=True):
    title: str | None = None  # by default, its name
    runs_until: str = ""
    log_format: str = DEFAULT_LOG_FORMAT
    records: RecordsSpec | None = None
    scoring: str | None = None  # by default, the usual method for that format
    seeds: Literal["unchecked", "distinct", "required"] = "required"
    scaling: Literal["stored", "computed"] = "computed"
    deviation: Literal["all", "trimmed"] = "all"
    quality_precision: Precision | None = None
    infinity: Literal["allowed", "refused"] = "allowed"
    framework_output: Literal["optional", "wanted"] = "optional"
    modes: Mapping[str, Literal["time", "throughput"]] = {}
    system: SystemSpec = SystemSpec()
    severities: Mapping[str, Severity] = {}
    benchmarks: Mapping[str, BenchmarkSpec]

    @property
    def precision(self) -> Precision:
        """TensorBoard stores 0.9 as 0.89999998, and Keras writes it so."""
        return self.quality_precision or ("single" if self.records else "double")


_Spec = TypeVar("_Spec")


def as_spec(data: Mapping[str, Any], kind: type[_Spec]) -> _Spec:
    # JSON Schema takes 5.0 for an integer, and so must this.
    return msgspec.convert(data, kind, strict=False)

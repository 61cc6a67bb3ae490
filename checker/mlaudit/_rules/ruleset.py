"""A resolved ruleset. Benchmarks are compiled when they are first used."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from .._errors import MlauditError
from .._log.event import UNREADABLE
from .._model import Severity
from .._values import suggestion
from .event_rule import EventRule
from .reference import ReferenceCurve, ReferenceEntry, read_reference
from .target import Schedule, Target, open_target_spec

DIVISIONS = ("closed", "open")


class RunRules:
    """All that applies to one log. Its benchmark or its division may be unknown."""

    def __init__(self, ruleset: "Ruleset", benchmark: "Benchmark | None", division: str | None) -> None:
        self.benchmark = benchmark
        self.division = division
        self.target = benchmark.target(division or "open") if benchmark else None
        schedule = benchmark._spec.get("schedule") if benchmark and division == "closed" else None
        self.schedule = Schedule(schedule) if schedule else None

        owners = [ruleset._data, benchmark._spec if benchmark else {}]
        shared = ruleset._data.get("common", {})
        layers = [owner.get(name, {}) for owner in owners for name in ("common", division or "")]
        rules = []
        for key in dict.fromkeys(key for layer in layers for key in layer):
            spec: dict[str, Any] = {}
            for part in (layer[key] for layer in layers if key in layer):
                spec = part if part.get("replace") else spec | part
            closed_only = division == "closed" and any(
                owner.get("closed", {}).get(key) and owner["closed"][key] != owner.get("open", {}).get(key)
                for owner in owners
            )
            rules.append(EventRule(key, spec, closed_only=closed_only, hyperparameter=key not in shared))
        # A formula is tried after its inputs, so that a wrong input gives one finding.
        self.events = {rule.key: rule for rule in sorted(rules, key=lambda rule: bool(rule.inputs))}
        self.conditional = [rule for rule in rules if rule.when]
        self.timed = [rule for rule in rules if rule.within]
        self.time_origins = {rule.spec["within"]["of"] for rule in self.timed}
        self.keys_read = {"submission_benchmark", "submission_division"}.union(
            *(rule.keys_read for rule in rules),
            self.target._inputs if self.target else (),
            self.schedule.inputs if self.schedule else (),
        )


class Benchmark:
    """One benchmark of a ruleset."""

    def __init__(self, ruleset: "Ruleset", name: str, spec: Mapping[str, Any]) -> None:
        self.name = name
        self.title: str = spec.get("title", "")
        self.runs: int = spec["runs"]
        self.drop: int = spec.get("drop", 1 if self.runs > 2 else 0)  # at each end
        self._ruleset = ruleset
        self._spec = spec
        self._convergence: Mapping[str, Any] = spec.get("convergence", {})
        self.axis: str = self._convergence.get("axis", "samples_count")  # what counts its training

    def target(self, division: str = "closed") -> Target:
        if division == "closed":
            return Target(self._spec["target"], [self.axis])
        spec = open_target_spec(self._spec["target"], self._spec.get("open_target", {}))
        if "better" not in spec and "metrics" not in spec:
            spec = {**spec, "better": self.target().thresholds()[0].better}
        return Target(spec, list(dict.fromkeys([self.axis, "samples_count", *spec.get("axes", ())])))

    def fixed_values(self, division: str = "closed") -> dict[str, Any]:
        """The keys that the rules fix at one value, with that value."""
        rules = self._ruleset._run_rules(self, division).events.values()
        return {rule.key: rule.spec["equals"] for rule in rules if "equals" in rule.spec and not rule.when}

    @property
    def reference_minutes(self) -> float | None:
        """The reference implementation's time, where the ruleset has one."""
        return self._reference.minutes

    @cached_property
    def reference_curve(self) -> ReferenceCurve | None:
        """The reference's convergence by batch size, where the ruleset has points."""
        if not self._reference.points:
            return None
        trimmed = self._ruleset._data.get("deviation") == "trimmed"
        slack = self._convergence.get("slack", 0)
        return ReferenceCurve(self._reference.points, self.runs, self.drop, slack, trimmed_deviation=trimmed)

    @cached_property
    def _reference(self) -> ReferenceEntry:
        for path in self._ruleset._references:
            for name, entry in read_reference(path).items():
                if self._ruleset._find(name) is self:
                    return entry
        return ReferenceEntry()

    @cached_property
    def _hyperparameters(self) -> dict[str, bool]:
        """Whether each key with a rule is a hyperparameter. The closed rules say so for open runs too."""
        return {
            key: rule.hyperparameter for key, rule in self._ruleset._run_rules(self, "closed").events.items()
        }


class Ruleset:
    """The rules of one round or suite. Get one from `load_ruleset`."""

    def __init__(self, name: str, data: Mapping[str, Any], references: tuple[Path, ...]) -> None:
        self.name = name
        self.title: str = data.get("title", name)
        self._data = data
        self._references = references
        self._log_format: str = data.get("log_format", "mllog")
        self._seeds: str = data.get("seeds", "required")
        self._severities: Mapping[str, Severity] = data.get("severities", {})
        self._compiled: dict[tuple[Benchmark | None, str | None], RunRules] = {}
        self.benchmarks: Mapping[str, Benchmark] = {
            name: Benchmark(self, name, spec) for name, spec in sorted(data["benchmarks"].items())
        }
        self._by_any_name = {
            alias: benchmark
            for benchmark in self.benchmarks.values()
            for alias in (*benchmark._spec.get("aliases", ()), benchmark.name)
        }

    def __reduce__(self) -> tuple[Any, ...]:
        return Ruleset, (self.name, self._data, self._references)

    def benchmark(self, name: str) -> Benchmark:
        if found := self._find(name):
            return found
        raise MlauditError(f"{self.name} has no benchmark {name}; {suggestion(name, list(self.benchmarks))}")

    @property
    def keys(self) -> frozenset[str]:
        """Every event key that some rule is about."""
        compiled = [
            self._run_rules(each, division) for each in self.benchmarks.values() for division in DIVISIONS
        ]
        return frozenset(
            key
            for rules in compiled
            for key in (*rules.events, *(rules.target._keys if rules.target else ()))
        )

    @cached_property
    def _keys_to_keep(self) -> set[str]:
        return {
            UNREADABLE,
            "run_start",
            "run_stop",
            "seed",
            "submission_benchmark",
            "submission_division",
            *self.keys,
        }

    def _find(self, name: object) -> Benchmark | None:
        return self._by_any_name.get(name) if isinstance(name, str) else None

    def _run_rules(self, benchmark: Benchmark | None, division: str | None) -> RunRules:
        if (benchmark, division) not in self._compiled:
            self._compiled[benchmark, division] = RunRules(self, benchmark, division)
        return self._compiled[benchmark, division]

    def _with_reference(self, path: Path) -> "Ruleset":
        """The same rules, with that file's points ahead of their own."""
        names = list(read_reference(path))
        if not any(map(self._find, names)):
            raise MlauditError(
                f"{path}: has points for no benchmark of {self.name}, only for {', '.join(names)}"
            )
        return Ruleset(self.name, self._data, (path, *self._references))

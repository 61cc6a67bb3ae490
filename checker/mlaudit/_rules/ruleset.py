"""The rules of one round or suite, with all that they inherit."""

import os
from collections.abc import Collection, Mapping
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import Any, Literal, TypeAlias

from msgspec import Struct

from mlaudit._base.errors import MlauditError
from mlaudit._base.words import suggest

from .benchmark import Benchmark, build_benchmark
from .bundled import ruleset_names
from .codes import CODES, Severity
from .reference import ReferenceEntry, read_reference
from .run_rules import RunRules, gather_run_rules
from .spec import DIVISIONS, RecordsSpec, RulesetSpec, SystemSpec, as_spec

References: TypeAlias = tuple[Mapping[str, ReferenceEntry], ...]  # the contents of files; the first wins


class Ruleset(Struct, frozen=True, dict=True):
    """The rules of one round or suite. Get one from `load_ruleset`."""

    name: str
    title: str
    benchmarks: Mapping[str, Benchmark]
    runs_until: str  #: the month of publication, or empty
    log_format: str
    records: RecordsSpec | None  #: in place of logs of events, where any tool may have recorded the runs
    scoring: str | None  #: the method, where the rules name one
    seeds: Literal["unchecked", "distinct", "required"]
    scaling: Literal["stored", "computed"]
    infinity: Literal["allowed", "refused"]  #: as the value of a key with limits on numbers
    framework_output: Literal["optional", "wanted"]  #: in a log, beside its events
    modes: Mapping[str, Literal["time", "throughput"]]
    system: SystemSpec
    severities: Mapping[str, Severity]
    common_keys: tuple[str, ...]  #: with a rule in every benchmark and division
    _spec: RulesetSpec
    _data: Mapping[str, Any]
    _references: References

    def __repr__(self) -> str:
        return f"<Ruleset {self.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        # Compiled formulas cannot be pickled, and workers may need the rules.
        return build_ruleset, (self.name, self._data, self._references)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Ruleset) and self.__reduce__() == other.__reduce__()

    def __hash__(self) -> int:
        return hash(self.name)

    @property
    def is_bundled(self) -> bool:
        """Otherwise it is from a rule file."""
        return self.name in ruleset_names()

    @property
    def has_target_on_mean(self) -> bool:
        """Either all of its benchmarks have, or none."""
        return any(benchmark.on_mean for benchmark in self.benchmarks.values())

    @property
    def is_contest(self) -> bool:
        """Its results are any tool's records that compete, so that one of them holds the record."""
        return self.records is not None and (self.records.results is not None or self.has_target_on_mean)

    @property
    def portable_name(self) -> str:
        """As a log or an archive names it: a rule file is `./NAME`, without its folder."""
        return self.name if self.is_bundled else f"./{os.path.basename(self.name)}"

    def benchmark(self, name: str) -> Benchmark:
        """By its name or an alias. Raises MlauditError if there is none."""
        found = self.find_benchmark(name)
        if found is None:
            raise MlauditError(f"{self.name} has no benchmark {name}; {suggest(name, list(self.benchmarks))}")
        return found

    def find_benchmark(self, name: object) -> Benchmark | None:
        """`name` may be whatever a log holds."""
        return self._by_any_name.get(name) if isinstance(name, str) else None

    @cached_property
    def keys(self) -> frozenset[str]:
        """Every event key that some rule is about."""
        keys: set[str] = set()
        for benchmark in self.benchmarks.values():
            for division in DIVISIONS:
                keys.update(benchmark.events(division), benchmark.target(division).keys)
        return frozenset(keys)

    def severity_of(self, code: str) -> Severity:
        return self.severities.get(code) or CODES[code].severity

    def run_rules(self, benchmark: Benchmark | None, division: str | None) -> RunRules:
        if (benchmark, division) not in self._run_rules:
            self._run_rules[benchmark, division] = gather_run_rules(self._spec, benchmark, division)
        return self._run_rules[benchmark, division]

    def with_reference(self, path: Path) -> "Ruleset":
        """The same rules, with that file's points in place of their own for its benchmarks."""
        entries = read_reference(path)
        if not any(map(self.find_benchmark, entries)):
            others = f", only for {', '.join(entries)}" if entries else ""
            raise MlauditError(f"{path}: has points for no benchmark of {self.name}{others}")
        # The points that a batch size was chosen by may be among those that are replaced.
        data = {**self._data, "severities": {"far-from-reference": "warning", **self.severities}}
        return build_ruleset(self.name, data, (entries, *self._references))

    def with_records(self, changes: Mapping[str, Any]) -> "Ruleset":
        """The same rules, with those changes to their field `records`.

        :meta private:
        """
        records = {**self._data["records"], **changes}
        return build_ruleset(self.name, {**self._data, "records": records}, self._references)

    def for_one_run(self) -> "Ruleset":
        """The same rules for records, but a run is a result by itself, and has to meet the target.

        :meta private:
        """
        alone = {"runs": 1, "drop": 0, "first_converged": None, "on_mean": None}
        benchmarks = {name: {**own, **alone} for name, own in self._data["benchmarks"].items()}
        data = {**self._data, "scoring": None, "benchmarks": benchmarks}
        return build_ruleset(self.name, data, self._references)

    def to_yaml(self, benchmark: str | None = None) -> str:
        """A rule file that extends nothing, with all benchmarks or with one."""
        from .resolved import resolved_yaml  # a check does without PyYAML

        names = [self.benchmark(benchmark).name] if benchmark else list(self.benchmarks)
        return resolved_yaml(self._data, names)

    @cached_property
    def _by_any_name(self) -> dict[str, Benchmark]:
        return {name: each for each in self.benchmarks.values() for name in (*each.aliases, each.name)}

    @cached_property
    def _run_rules(self) -> dict[tuple[Benchmark | None, str | None], RunRules]:
        return {}


def build_ruleset(name: str, data: Mapping[str, Any], references: References) -> Ruleset:
    """`data` is a valid rule file after inheritance."""
    spec = as_spec(data, RulesetSpec)
    benchmarks = {
        own_name: build_benchmark(own_name, own, spec, _reference_of((own_name, *own.aliases), references))
        for own_name, own in sorted(spec.benchmarks.items())
    }
    return Ruleset(
        name=name,
        title=name if spec.title is None else spec.title,
        benchmarks=benchmarks,  # no proxy, because users pickle it
        runs_until=spec.runs_until,
        log_format=spec.log_format,
        records=spec.records,
        scoring=spec.scoring,
        seeds=spec.seeds,
        scaling=spec.scaling,
        infinity=spec.infinity,
        framework_output=spec.framework_output,
        modes=MappingProxyType(spec.modes),
        system=spec.system,
        severities=MappingProxyType(spec.severities),
        common_keys=tuple(spec.common),
        _spec=spec,
        _data=data,
        _references=references,
    )


def _reference_of(names: Collection[str], references: References) -> ReferenceEntry:
    for entries in references:
        for name, entry in entries.items():
            if name in names:
                return entry
    return ReferenceEntry()

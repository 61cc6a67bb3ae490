"""A result as the table lists it: who submitted it, on what, and where it stands."""

import base64
import hashlib
import json
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from .._model import Report, Result
from .._output.grouping import fault_groups
from .._rules.ruleset import Benchmark, Ruleset
from .._values import finite, shown

# In the order of the published tables, each with the letters of the spellings that system files use.
AVAILABILITIES = {
    "Available on-premise": ("availableonpremise", "availableonprem", "onpremise", "onprem"),
    "Available cloud": ("availablecloud", "availableincloud", "cloud"),
    "Available": ("available",),
    "Preview": ("preview",),
    "Research, Development, or Internal (RDI)": ("researchdevelopmentorinternalrdi", "research", "rdi"),
}


@dataclass(eq=False, kw_only=True)
class Entry:
    """`summarise` fills in the fields that have a default."""

    result: Result
    benchmark: Benchmark | None
    id: str
    system_id: str
    organisation: str
    system: str  # its folder; outside a package, the folder of the logs
    errors: list[str]  # the codes that make it invalid
    warnings: int
    ranks: dict[str, int] = field(default_factory=dict)  # by measure
    too_close_to: list["Entry"] = field(default_factory=list)
    speed_up: float | None = None
    unbeaten: bool | None = None  # None where it is not compared

    @property
    def label(self) -> str:
        return f"{self.organisation}/{self.system}" if self.organisation else self.system

    @property
    def description(self) -> Mapping[str, Any]:
        return self.result.system.description if self.result.system else {}

    def described(self, *fields: str) -> str:
        """The first of those fields that the system's description fills."""
        value = next((self.description[name] for name in fields if self.description.get(name)), "")
        return value.strip() if isinstance(value, str) else shown(value)

    @property
    def system_name(self) -> str:
        return self.described("system_name", "hardware") or self.system

    @property
    def availability(self) -> str:
        status = self.described("status")
        letters = re.sub("[^a-z]", "", status.lower())
        return next((name for name, spellings in AVAILABILITIES.items() if letters in spellings), status)

    @property
    def accelerators(self) -> int | None:
        return self.result.system.accelerators if self.result.system else None

    @property
    def has_time_to_train(self) -> bool:
        return self.result.valid and self.result.kind == "time" and self.result.score is not None

    @property
    def watts(self) -> float | None:
        """Energy over time, of the runs that count."""
        if self.result.joules is None:
            return None
        kept = [run for run in self.result.runs if run.kept]
        return ratio(sum(run.joules or 0 for run in kept), 60 * sum(run.minutes or 0 for run in kept))

    @property
    def remark(self) -> str:
        """Why it has no rank."""
        result = self.result
        if not result.valid:
            return f"invalid: {', '.join(self.errors)}"
        return "one log, no score" if result.kind == "log" else result.no_score_because or ""


def ratio(numerator: float | None, denominator: float | None) -> float | None:
    return finite(numerator / denominator) if numerator is not None and denominator else None


def entries_of(report: Report, ruleset: Ruleset) -> list[Entry]:
    faults = defaultdict(list)
    for first, *_ in fault_groups(report.findings):
        faults[first.result or first.path].append(first)
    entries = []
    for result in report.results:
        organisation, system = _owner(result, report.root.name, ruleset)
        own = [fault for path in {result.path, (result.system or result).path} for fault in faults[path]]
        # A DAWNBench entry is its own system, whatever other entries have its name.
        alone = (result.kind, result.benchmark) if result.system and result.system.path == result.path else ()
        entries.append(
            Entry(
                result=result,
                benchmark=ruleset._find(result.benchmark),
                id=_id("r", organisation, system, result.kind, result.benchmark),
                system_id=_id("s", organisation, system, *alone),
                organisation=organisation,
                system=system,
                errors=sorted({fault.code for fault in own if fault.severity == "error"}),
                warnings=sum(fault.severity == "warning" for fault in own),
            )
        )
    _part_namesakes(entries)
    return entries


def _owner(result: Result, root_name: str, ruleset: Ruleset) -> tuple[str, str]:
    if result.system:
        return result.system.organisation, result.system.name
    path = PurePosixPath(result.path)
    # Folders that are named after their benchmarks and lie side by side are of one system.
    folder = path.parent if ruleset._find(path.name) else path
    return "", str(folder) if folder.name else root_name


def _id(prefix: str, *names: str | None) -> str:
    """From names alone, so that no other result has a say. The letter keeps it text in a spreadsheet."""
    digest = hashlib.sha256(json.dumps(names).encode()).digest()
    return prefix + base64.b32encode(digest).decode().lower()[:7]


def _part_namesakes(entries: list[Entry]) -> None:
    """Two packages of one name, from different folders, are told apart by their paths."""
    files = defaultdict(set)
    for entry in entries:
        if entry.result.system:
            files[entry.system_id].add(entry.result.system.path)
    uses = Counter(entry.id for entry in entries)
    for entry in entries:
        if uses[entry.id] > 1:
            entry.id = _id("r", entry.result.path)
        if entry.result.system and len(files[entry.system_id]) > 1:
            entry.system_id = _id("s", entry.result.system.path)

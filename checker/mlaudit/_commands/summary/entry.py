"""A result as the table lists it: who submitted it, on what, and where it stands."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from mlaudit._base.groups import group_by
from mlaudit._base.numbers import safe_ratio
from mlaudit._base.words import letters_of
from mlaudit._model.decisions import Decision
from mlaudit._model.described import AVAILABILITIES, accelerator_of, availability_of, described
from mlaudit._model.grouping import count_warnings
from mlaudit._model.report import Report, Result
from mlaudit._output.findings import error_codes, why_not_valid
from mlaudit._output.ids import id_from
from mlaudit._rules.benchmark import Benchmark
from mlaudit._rules.spec import DIVISIONS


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
    accelerator: str = ""  # its model, under one name in the whole report
    distinct_name: str = ""  # its system's, told from those of its rivals
    public_id: str | None = None  # its system's, if it is ranked
    ranks: dict[str, int] = field(default_factory=dict)  # by measure
    too_close_to: list["Entry"] = field(default_factory=list)
    speed_up: float | None = None
    unbeaten: bool | None = None  # None where it is not compared
    set_a_record: bool = False
    record_before: "Entry | None" = None  # the one that it took the record from

    @property
    def label(self) -> str:
        return f"{self.organisation}/{self.system}" if self.organisation else self.system

    @property
    def benchmark_name(self) -> str:
        return self.result.benchmark or "unknown benchmark"

    @property
    def division_name(self) -> str:
        return f"{self.result.division or 'unknown'} division"

    @property
    def description(self) -> Mapping[str, Any]:
        return self.result.system.description if self.result.system else {}

    def described(self, *fields: str) -> str:
        """The first of those fields that the system's description fills."""
        return described(self.result.system, *fields)

    @property
    def system_name(self) -> str:
        return self.described("system_name", "hardware") or self.system

    @property
    def availability(self) -> str:
        return availability_of(self.result.system)

    @property
    def section_order(self) -> tuple[int, int, str]:
        """By division and availability, as the published tables are."""
        availability = self.availability
        return (
            place_in(DIVISIONS, self.result.division),
            place_in(list(AVAILABILITIES), availability),
            availability,
        )

    @property
    def accelerators(self) -> int | None:
        return self.result.system.accelerators if self.result.system else None

    @property
    def is_scored(self) -> bool:
        """Whether it has a valid score for training to the target."""
        return self.result.valid and self.result.kind == "time" and self.result.score is not None

    @property
    def watts(self) -> float | None:
        """Energy over time, of the runs that count."""
        if self.result.joules is None:
            return None
        kept = [run for run in self.result.runs if run.kept]
        joules = sum(run.joules or 0 for run in kept)
        minutes = sum(run.minutes or 0 for run in kept)
        return safe_ratio(joules, 60 * minutes)

    @property
    def unscored_minutes(self) -> float | None:
        """The time of a lone log, or of the runs so far."""
        result = self.result
        return result.runs[0].minutes if result.kind == "log" else result.provisional_minutes

    @property
    def mark_details(self) -> dict[str, str]:
        """For each of its marks, what it is about."""
        result = self.result
        details = {
            "waived": f"({', '.join(result.waived)})",
            "bypassed": f"({', '.join(result.bypassed)})",
            "moved": f"to open{_by(result.decided('open'))}",
            "scaled": f"x{result.scaling_factor:.4f}{_by(result.decided('scale'))}",
            "unaudited": "",
        }
        return {mark: details[mark] for mark in result.marks}

    @property
    def remark(self) -> str:
        """Why it has no rank."""
        result = self.result
        if not result.valid:
            return why_not_valid(result, self.errors)
        if result.kind == "log":
            return "one log, no score"
        return result.no_score_because or ""


def _by(decision: Decision | None) -> str:
    return f" by {decision.who}" if decision else ""


def entries_of(report: Report) -> list[Entry]:
    warnings = count_warnings(report)
    errors = error_codes(report)
    entries = []
    for result in report.results:
        owner = (result.organisation or "", result.system_folder)
        own_names = (*owner, result.kind, result.benchmark)
        # A result that describes its own system shares it with no other, whatever their names.
        is_own_system = result.system is not None and result.system.path == result.path
        entries.append(
            Entry(
                result=result,
                benchmark=report.benchmark_of(result),
                id=id_from("r", own_names),
                system_id=id_from("s", own_names if is_own_system else owner),
                organisation=result.organisation or "",
                system=result.system_folder,
                errors=errors[result.path],
                warnings=warnings[result.path],
            )
        )
    _tell_namesakes_apart(entries)
    _name_accelerators(entries)
    names = told_apart(entries, _as_listed)
    for entry in entries:
        entry.distinct_name = names[entry]
    return entries


def system_and_division(entry: Entry) -> tuple[str, str | None]:
    return entry.system_id, entry.result.division


def place_in(known: Sequence[str], name: str | None) -> int:
    """An unknown name comes last."""
    return known.index(name) if name in known else len(known)


def told_apart(entries: Sequence[Entry], shown: Callable[[Entry], Hashable]) -> dict[Entry, str]:
    """Each one's system name. Where all else that is `shown` of two is alike, their folders are added."""
    names = {}
    for alike in group_by(entries, shown).values():
        uses = Counter(entry.system for entry in alike)
        for entry in alike:
            own = entry.system if uses[entry.system] == 1 else entry.system_id
            is_plain = len(alike) == 1 or own == entry.system_name
            names[entry] = entry.system_name if is_plain else f"{entry.system_name} [{own}]"
    return names


def _as_listed(entry: Entry) -> Hashable:
    """What even a narrow table shows of a result."""
    result = entry.result
    contest = (result.benchmark, result.division, result.kind)
    return *contest, entry.organisation, entry.system_name, entry.accelerators, entry.described("model")


def _name_accelerators(entries: list[Entry]) -> None:
    """The spellings of an unknown model that differ only in case and punctuation become the first one."""
    spellings: dict[str, str] = {}
    for entry in entries:
        name = accelerator_of(entry.result.system)
        entry.accelerator = spellings.setdefault(letters_of(name), name)


def _tell_namesakes_apart(entries: list[Entry]) -> None:
    """Two packages of one name, from different folders, are told apart by their paths."""
    files = defaultdict(set)
    for entry in entries:
        if entry.result.system:
            files[entry.system_id].add(entry.result.system.path)
    uses = Counter(entry.id for entry in entries)
    for entry in entries:
        if uses[entry.id] > 1:
            entry.id = id_from("r", [entry.result.path])
        if entry.result.system and len(files[entry.system_id]) > 1:
            entry.system_id = id_from("s", [entry.result.system.path])

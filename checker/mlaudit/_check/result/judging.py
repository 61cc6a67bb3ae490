"""What was read for a result, and the judging that a lone log and a folder of logs have in common."""

import os
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath
from statistics import multimode
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from mlaudit._base.json_files import read_optional_fields
from mlaudit._check.flags import Flags
from mlaudit._check.run.facts import RunFacts
from mlaudit._check.scope import Scope
from mlaudit._families.layout import ResultFolder
from mlaudit._families.mlperf.names import PRIVATE_ID_FILE
from mlaudit._model.faults import Faults, Subject
from mlaudit._model.report import Result, System
from mlaudit._rules.benchmark import Benchmark

from .launches import check_launches_are_filled
from .pace import check_stretches
from .platform import check_date
from .seeds import check_seeds

if TYPE_CHECKING:
    from .power.folder import PowerFolder
    from .power.log import PowerFacts


class Evidence(Struct, frozen=True):
    """All that was read for one result."""

    place: ResultFolder
    subject: Subject
    system: System | None
    flags: Flags
    runs: Sequence[RunFacts]
    power: Sequence[tuple["PowerFolder", Sequence["PowerFacts"]]]  # for each run, or none at all


class Judging:
    def __init__(self, evidence: Evidence, scope: Scope) -> None:
        self.faults = Faults(evidence.subject)
        self._evidence = evidence
        self._scope = scope
        self._ruleset = scope.ruleset
        self._place = evidence.place
        self._facts = evidence.runs
        self._runs = tuple(facts.run for facts in evidence.runs)
        self._benchmark = self._find_benchmark()
        self._division = self._find_division()

    def _find_benchmark(self) -> Benchmark | None:
        """In a package the folder's name says which it is. Failing that, most of the logs do."""
        named = self._ruleset.find_benchmark(self._place.folder.name) if self._place.package else None
        return named or self._ruleset.find_benchmark(_commonest(facts.benchmark for facts in self._facts))

    def _find_division(self) -> str | None:
        system = self._evidence.system
        if system and system.division:
            return system.division
        return _commonest(facts.division for facts in self._facts)

    def lone_log(self) -> Result:
        (facts,) = self._facts
        self.faults.items += facts.faults
        check_stretches([facts], self.faults)
        check_launches_are_filled([facts], self.faults)
        check_date(facts, self._ruleset, self.faults, in_package=False)
        if self._division == "closed" and self._ruleset.seeds == "required":
            check_seeds([facts], self.faults, required=True)
        hyperparameters = self._benchmark.hyperparameters_among(facts.run.settings) if self._benchmark else {}
        return replace(
            self._unscored(), kind="log", quality=facts.run.quality, hyperparameters=hyperparameters
        )

    def _unscored(self) -> Result:
        place = self._place
        system_folder = self._system_folder()
        return Result(
            path=self._evidence.subject.path,
            ruleset=self._ruleset.name,
            benchmark=self._benchmark.name if self._benchmark else None,
            division=self._division,
            valid=False,  # until the policy decides
            package=self._scope.relative(place.package) if place.package else None,
            system=self._evidence.system,
            system_folder=system_folder,
            private_id=_private_id(place, system_folder),
            runs=self._runs,
        )

    def _system_folder(self) -> str:
        if self._place.system:
            return self._place.system
        # Folders that are named after their benchmarks and lie side by side are of one system.
        folder = PurePosixPath(self._evidence.subject.path)
        if self._ruleset.find_benchmark(folder.name):
            folder = folder.parent
        return str(folder) if folder.name else self._scope.root_name


def _commonest(names: Iterable[str | None]) -> str | None:
    """Of equally common ones, the first in the alphabet."""
    return min(multimode(name for name in names if name), default=None)


def _private_id(place: ResultFolder, system_folder: str) -> str:
    for folder in place.location.parents[:2]:
        if folder.name == system_folder and os.path.exists(folder / PRIVATE_ID_FILE):
            return str(read_optional_fields(folder / PRIVATE_ID_FILE).get("private_id", ""))
    return ""

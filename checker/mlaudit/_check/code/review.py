"""Checks that a round's packages hold the code that made their runs."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from mlaudit._base.groups import unique
from mlaudit._base.words import closest_name, format_value
from mlaudit._check.result.consistency import report_at
from mlaudit._check.run.facts import RunFacts
from mlaudit._model.faults import Fault, Faults
from mlaudit._model.report import System
from mlaudit._packages.code import PackageCode, implementation_of, is_under
from mlaudit._packages.layout import ResultFolder
from mlaudit._packages.scope import Scope

from .submitted import CONFIG_KEY, Submitted, named_configuration

if TYPE_CHECKING:
    from .launch import LaunchCheck
    from .scripts import ScriptCheck

_MOST_NAMES_TO_SUGGEST_FROM = 2000


class CodeReview:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self.code_of = cache(self._code_of)
        self._checks_of = cache(self._new_checks)

    def _code_of(self, package: Path) -> PackageCode:
        return PackageCode(package, self._scope.ruleset)

    def _new_checks(self, package: Path) -> tuple["ScriptCheck", "LaunchCheck"]:
        # Only a package with code needs these, and the parser of shell scripts.
        from .launch import LaunchCheck
        from .scripts import ScriptCheck

        code, shown = self.code_of(package), self._scope.relative(package)
        return ScriptCheck(code, shown), LaunchCheck(code, shown)

    def has_code(self, place: ResultFolder) -> bool:
        return place.package is not None and self.code_of(place.package).has_content(place.folder.name)

    def check_folders(self, places: Iterable[ResultFolder]) -> list[Fault]:
        found: list[Fault] = []
        for package, benchmark in unique((each.package, each.folder.name) for each in places if each.package):
            code = self.code_of(package)
            folders, expected = code.folders_of(benchmark), f"benchmarks/{benchmark}"
            faults = Faults(self._scope.subject_at(package / expected), found)
            if not folders and not self._scope.ruleset.find_benchmark(benchmark):
                continue  # the folder's name has a finding of its own
            if not folders:
                faults.add("missing-code", f"the package has no code for {benchmark}")
            elif not code.has_content(benchmark):
                faults.add("empty-code", f"{folders[0]}, the folder for the code of {benchmark}, is empty")
            elif expected not in folders and not folders[0].startswith("code"):
                faults = faults.about(self._scope.subject_at(package / folders[0]))
                faults.add(
                    "misnamed-code", f"the code for {benchmark} lies in {folders[0]}, not in {expected}"
                )
        return found

    def check_result(
        self, place: ResultFolder, runs: Sequence[RunFacts], system: System | None, faults: Faults
    ) -> tuple[str, ...]:
        """Returns the paths of the implementations that it rests on."""
        if place.package is None:
            return ()
        _check_named_configurations(self.code_of(place.package), runs, faults)
        if not self.has_code(place):
            return ()
        submitted = Submitted(self.code_of(place.package), place)
        script_check, launch_check = self._checks_of(place.package)
        launched: set[str] = set()
        if system and system.description and not script_check.is_of_harness(runs):
            launched = set(map(implementation_of, launch_check.check(runs, submitted, system, faults)))
        scripts = script_check.check(runs, submitted, launched, faults)
        used = _implementations_used(submitted, scripts, launched)
        return tuple(self._scope.relative(place.package / folder) for folder in used)


def _check_named_configurations(code: PackageCode, runs: Iterable[RunFacts], faults: Faults) -> None:
    for facts in runs:
        name = named_configuration(facts)
        if name is not None and name not in code.all_names:
            near = closest_name(name, sorted(code.all_names)[:_MOST_NAMES_TO_SUGGEST_FROM], 0.85)
            hint = f"; there is a {near}" if near else ""
            logged = format_value(facts.run.settings[CONFIG_KEY])
            message = f"{CONFIG_KEY} is {logged}, but the package has no such file{hint}"
            report_at(faults, "config-missing", message, facts, CONFIG_KEY)


def _implementations_used(submitted: Submitted, scripts: list[str], launched: set[str]) -> list[str]:
    """Where the logs name none of its scripts, it may rest on any."""
    own = (file for file in submitted.files if is_under(file, submitted.own_folders))
    used = {*map(implementation_of, (*(scripts or submitted.files), *own)), *launched}
    return sorted({*used, *submitted.folders})  # the benchmark's may hold what the implementations share

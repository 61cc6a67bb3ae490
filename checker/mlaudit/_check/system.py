"""System descriptions: reading one, and holding it to its JSON Schema."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from mlaudit._base.groups import unique
from mlaudit._base.json_files import JsonObject
from mlaudit._base.numbers import as_non_negative
from mlaudit._base.words import closest_name, format_value, join_words, letters_of
from mlaudit._model.faults import Fault, Faults, Subject
from mlaudit._model.report import System
from mlaudit._packages.layout import Layout, ResultFolder
from mlaudit._packages.names import SYSTEMS_FOLDER, is_spelling_of, system_file
from mlaudit._packages.package import results_around
from mlaudit._packages.scope import Scope
from mlaudit._rules.bundled import load_schema, schema_errors
from mlaudit._rules.ruleset import Ruleset
from mlaudit._rules.spec import SystemSpec

from .system_answers import UNFILLED, check_answers

_PLAIN_KEYWORDS = {"description", "minimum", "pattern", "type"}


class SystemFile:
    """Reading is quick and comes first; `check` is left until the workers are busy."""

    def __init__(self, file: Path, name: str, package: Path | None, scope: Scope) -> None:
        path = scope.relative(file)
        organisation = scope.organisation_of(package) if package else None
        self._rules = scope.ruleset.system
        self._faults = Faults(Subject("system", path, organisation))
        self._description = None
        if os.path.lexists(file) or _is_locked(file.parent):
            self._description = self._faults.read_json(file, "system-unreadable")
        else:
            self._report_missing(file, name)
        fields = self._description.fields if self._description else {}
        self.system = _system(name, path, organisation or "", fields)

    def _report_missing(self, file: Path, name: str) -> None:
        message = f"the system {name} has no description {file.name}"
        fix = None
        folder = file.parent
        if near := closest_name(file.name, sorted(other.name for other in folder.glob("*.*")), 0.8):
            message += f"; there is a {near}"
        elif folder.name == SYSTEMS_FOLDER:
            for other in sorted(folder.parent.glob("*")):
                if other != folder and is_spelling_of(other.name, SYSTEMS_FOLDER):
                    message += f" in {SYSTEMS_FOLDER}/; there is a folder {other.name}"
                    fix = f"rename {other.name} to {SYSTEMS_FOLDER}"
                    break
        self._faults.add("system-missing", message, help=fix)

    def check(self) -> list[Fault]:
        if self._description:
            self._check_schema(self._description)
            self._check_status(self._description)
            self._check_filled_in(self._description)
            check_answers(self._description, self.system, self._rules, self._faults)
        return self._faults.items

    def _check_schema(self, description: JsonObject) -> None:
        schema = load_schema(self._rules.schema)
        for field, spec in schema["properties"].items():
            if field in description.fields and not _fits(description.fields[field], spec):
                found = format_value(description.fields[field])
                message = f"{field} is {found}, but should be {spec['description']}"
                if field == "division" and self.system.division:
                    message += f"; it is taken as {self.system.division}"
                self._faults.add("system-value", message, key=field, line=description.line_of(field))
        for field in schema["required"]:
            if field not in description.fields:
                others = [other for other in description.fields if other not in schema["required"]]
                near = closest_name(field, others, 0.85)
                hint = f"; there is a field {near}" if near else ""
                self._faults.add("system-field", f"the required field {field} is missing{hint}", key=field)

    def _check_status(self, description: JsonObject) -> None:
        if problem := status_problem(description.fields.get("status", UNFILLED), self._rules):
            line = description.line_of("status")
            self._faults.add(
                "system-field", problem, key="status", line=line, help="use one of these spellings exactly"
            )

    def _check_filled_in(self, description: JsonObject) -> None:
        unfilled = [field for field, value in description.fields.items() if value == UNFILLED]
        if unfilled:
            verb = "says" if len(unfilled) == 1 else "say"
            message = f"{join_words(unfilled)} still {verb} {UNFILLED}"
            self._faults.add("system-field", message, key=unfilled[0], line=description.line_of(unfilled[0]))


def _fits(value: object, spec: dict[str, Any]) -> bool:
    """The usual values do without jsonschema, whose import and use cost a round 2%."""
    if spec.keys() <= _PLAIN_KEYWORDS:
        if isinstance(value, str) and "string" in spec["type"] and re.search(spec.get("pattern", ""), value):
            return True
        if type(value) is int and "integer" in spec["type"] and value >= spec.get("minimum", value):
            return True
    return not any(schema_errors(value, spec))


def read_systems(places: Iterable[ResultFolder], layout: Layout, scope: Scope) -> dict[Path, SystemFile]:
    """By their files: the systems that have results, and those that only have a description."""
    wanted: dict[Path, tuple[str, Path | None]] = {}
    for package, name in unique((place.package, place.system) for place in places):
        if package and name:
            wanted[system_file(package, name, scope.ruleset)] = name, package
    elsewhere = {(place.package, place.system) for place in layout.elsewhere}
    for package in layout.packages:
        for file in sorted((package / SYSTEMS_FOLDER).glob("[!.]*.json")):
            if (package, file.stem) in elsewhere:
                continue
            if file == system_file(package, file.stem, scope.ruleset):
                wanted.setdefault(file, (file.stem, package))
    for named in layout.descriptions:
        file = named.file
        # In the first round, a description lies in the folder that has its system's name.
        is_in_folder = named.package and file == system_file(named.package, file.parent.name, scope.ruleset)
        wanted.setdefault(file, (file.parent.name if is_in_folder else file.stem, named.package))
    return {file: SystemFile(file, name, package, scope) for file, (name, package) in wanted.items()}


def system_around(log: Path, ruleset: Ruleset) -> System | None:
    """The system in whose folder a log lies, without the fields that are still to be filled in."""
    folder = Path(os.path.abspath(log)).parent
    results = results_around(folder)
    if results is None or folder == results:
        return None
    package = results.parent
    name = folder.relative_to(results).parts[0]
    scope = Scope(ruleset, package, package.name, [package])
    system = SystemFile(system_file(package, name, ruleset), name, package, scope).system
    filled = {field: value for field, value in system.description.items() if value != UNFILLED}
    return replace(system, description=filled)


def allowed_statuses(rules: SystemSpec) -> str:
    return join_words(map(format_value, rules.statuses), "or")


def status_problem(status: object, rules: SystemSpec) -> str | None:
    if not rules.statuses or status in (*rules.statuses, UNFILLED):
        return None
    return f"status is {format_value(status)}, but must be {allowed_statuses(rules)}"


def _is_locked(folder: Path) -> bool:
    return os.path.isdir(folder) and not os.access(folder, os.X_OK)


def _system(name: str, path: str, organisation: str, description: dict[str, Any]) -> System:
    nodes = _as_count(description.get("number_of_nodes"))
    processors = _total(nodes, description.get("host_processors_per_node"))
    accelerators = _total(nodes, description.get("accelerators_per_node"))
    kinds = description.get("nodes")  # the first rounds list kinds of node
    if nodes is None and isinstance(kinds, list) and all(isinstance(kind, dict) for kind in kinds):
        nodes = accelerators = 0
        for kind in kinds:
            count = _as_count(kind.get("num_nodes")) or 0
            nodes += count
            accelerators += _total(count, kind.get("num_accelerators")) or 0
    return System(
        name=name,
        path=path,
        organisation=organisation,
        division=_division(description.get("division", UNFILLED)),
        nodes=nodes,
        processors=processors,
        accelerators=accelerators,
        cost_per_hour=as_non_negative(description.get("cost_per_hour")),
        description=description,
    )


def _division(stated: object) -> str | None:
    """Words that do not plainly say open get the stricter rules, so that no slip turns a check off."""
    if stated == UNFILLED:
        return None
    is_open = isinstance(stated, str) and letters_of(stated) in ("open", "opendivision")
    return "open" if is_open else "closed"


def _as_count(value: object) -> int | None:
    number = as_non_negative(value)
    return int(number) if number is not None and number == int(number) else None


def _total(nodes: int | None, per_node: object) -> int | None:
    count = _as_count(per_node)
    return None if nodes is None or count is None else nodes * count

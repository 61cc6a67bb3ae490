"""System descriptions: reading one, and holding it to its JSON Schema."""

import functools
import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .._files import line_of_field, read_json_object
from .._findings import Findings
from .._model import Finding, System
from .._rules.loading import DATA
from .._rules.ruleset import DIVISIONS, Ruleset
from .._values import listed, nearest, non_negative, shown

UNFILLED = "FILL IN"  # what `mlaudit init` leaves in a field that it cannot detect


def system_file(package: Path, name: str, ruleset: Ruleset) -> Path:
    pattern: str = ruleset._data.get("system", {}).get("file", "systems/{system}.json")
    return package / pattern.replace("{system}", name)


def schema_of(ruleset: Ruleset) -> dict[str, Any]:
    return named_schema(ruleset._data.get("system", {}).get("schema", "system"))


@functools.cache
def named_schema(name: str) -> dict[str, Any]:
    schema: dict[str, Any] = json.loads((DATA / "schemas" / f"{name}.schema.json").read_bytes())
    return schema


class SystemFile:
    """Reading is quick and comes first; `check` is left until the workers are busy."""

    def __init__(self, package: Path, name: str, ruleset: Ruleset, relative: Callable[[Path], str]) -> None:
        file = system_file(package, name, ruleset)
        self._ruleset = ruleset
        self._findings = Findings(ruleset._severities, relative(file))
        self._read = None
        if os.path.lexists(file) or _is_locked(file.parent):
            self._read = read_json_object(file, self._findings, "system-unreadable")
        else:
            near = nearest(file.name, sorted(other.name for other in file.parent.glob("*.json")), 0.8)
            hint = f"; there is a {near}" if near else ""
            self._findings.add("system-missing", f"the system {name} has no description {file.name}{hint}")
        self.system = _system(
            name, relative(file), _organisation(package, ruleset), self._read[0] if self._read else {}
        )

    def check(self) -> list[Finding]:
        if self._read:
            self._check_fields(*self._read)
        return self._findings.items

    def _check_fields(self, description: dict[str, Any], text: str) -> None:
        from jsonschema import Draft202012Validator

        findings, schema = self._findings, schema_of(self._ruleset)
        for error in Draft202012Validator(schema).iter_errors(description):
            if error.path:
                field = str(error.path[0])
                wanted = schema["properties"][field]["description"]
                message = f"{field} is {shown(description[field])}, but should be {wanted}"
                findings.add("system-value", message, key=field, line=line_of_field(text, field))
        for field in schema["required"]:
            if field not in description:
                near = nearest(field, [key for key in description if key not in schema["required"]], 0.85)
                hint = f"; there is a field {near}" if near else ""
                findings.add("system-field", f"the required field {field} is missing{hint}", key=field)
        statuses = self._ruleset._data.get("system", {}).get("statuses")
        if statuses and description.get("status", UNFILLED) not in (*statuses, UNFILLED):
            message = (
                f"status is {shown(description['status'])}, but must be {listed(map(shown, statuses), 'or')}"
            )
            line, fix = line_of_field(text, "status"), "use one of these spellings exactly"
            findings.add("system-field", message, key="status", line=line, help=fix)
        if unfilled := [field for field, value in description.items() if value == UNFILLED]:
            message = f"{listed(unfilled)} still {'says' if len(unfilled) == 1 else 'say'} {UNFILLED}"
            findings.add("system-field", message, key=unfilled[0], line=line_of_field(text, unfilled[0]))


def _is_locked(folder: Path) -> bool:
    return os.path.isdir(folder) and not os.access(folder, os.X_OK)


def _organisation(package: Path, ruleset: Ruleset) -> str:
    """The package's folder, unless the round has a file that names its owner."""
    name = ruleset._data.get("system", {}).get("organisation")
    read = read_json_object(package / name, Findings({}, name), "system-unreadable") if name else None
    return str(read[0].get("org") or package.name) if read else package.name


def _system(name: str, path: str, organisation: str, description: dict[str, Any]) -> System:
    nodes = _count(description.get("number_of_nodes"))
    processors = _times(nodes, description.get("host_processors_per_node"))
    accelerators = _times(nodes, description.get("accelerators_per_node"))
    kinds = description.get("nodes")  # the first rounds list kinds of node
    if nodes is None and isinstance(kinds, list) and all(isinstance(kind, dict) for kind in kinds):
        nodes = sum(_count(kind.get("num_nodes")) or 0 for kind in kinds)
        accelerators = sum(
            _times(_count(kind.get("num_nodes")), kind.get("num_accelerators")) or 0 for kind in kinds
        )
    division = str(description.get("division")).strip().lower()
    return System(
        name=name,
        path=path,
        organisation=organisation,
        division=division if division in DIVISIONS else None,
        nodes=nodes,
        processors=processors,
        accelerators=accelerators,
        cost_per_hour=non_negative(description.get("cost_per_hour")),
        description=description,
    )


def _count(value: object) -> int | None:
    number = non_negative(value)
    return int(number) if number is not None and number == int(number) else None


def _times(nodes: int | None, each: object) -> int | None:
    count = _count(each)
    return None if nodes is None or count is None else nodes * count

"""Do these settings give these logs? Holds a result to its launch configuration."""

import math
import posixpath
import re
from collections.abc import Sequence
from statistics import multimode
from typing import NamedTuple

from mlaudit._base.numbers import as_finite
from mlaudit._base.words import format_count, format_number, join_words
from mlaudit._check.run.facts import RunFacts
from mlaudit._model.faults import Faults
from mlaudit._model.report import System
from mlaudit._packages.code import PackageCode
from mlaudit._rules.conventions import LaunchSetting, Variable, conventions
from mlaudit._rules.formula import Formula

from .configurations import Configurations, count_of, is_for_another_model, number_in
from .shell import Value, Variables
from .submitted import Submitted, named_configuration

_TOLERANCE = 1e-4


class _Outcome(NamedTuple):
    """Of one logged key that a configuration does not bear out."""

    code: str
    key: str
    message: str
    place: Value | None = None


class LaunchCheck:
    """For one package."""

    def __init__(self, code: PackageCode, shown: str) -> None:
        """`shown` is the package's path in the report."""
        self._configurations = Configurations(code)
        self._shown = shown

    def check(
        self, runs: Sequence[RunFacts], submitted: Submitted, system: System, faults: Faults
    ) -> list[str]:
        """Returns the files of its configuration."""
        logged = _usual_numbers(runs)
        candidates = self._candidates(runs, submitted, system, faults) if logged else []
        if not candidates:
            return []
        outcomes = [(_outcomes(each, logged, system), each) for each in candidates]
        # Any of them may be the one that was used.
        closest, variables = min(outcomes, key=lambda pair: (_differences_in(pair[0]), len(pair[0])))
        is_doubtful = not any(map(named_configuration, runs)) and is_for_another_model(
            variables.files[0], submitted, system
        )
        for outcome in closest:
            code, message = outcome.code, outcome.message
            if code == "config-differs" and is_doubtful:
                code, message = (
                    "code-unchecked",
                    f"{message}; it may not belong here, as it names another accelerator",
                )
            elif code == "config-differs" and len(candidates) > 1:
                message += f"; it is the closest of {len(candidates)} configurations for this system"
            file = outcome.place.file if outcome.place else variables.files[0]
            path = posixpath.normpath(f"{self._shown}/{file}")
            line = outcome.place.line if outcome.place else None
            faults.add(code, message, key=outcome.key, path=path, line=line)
        return variables.files

    def _candidates(
        self, runs: Sequence[RunFacts], submitted: Submitted, system: System, faults: Faults
    ) -> list[Variables]:
        names = multimode(filter(None, map(named_configuration, runs)))
        if files := submitted.named(names[0]) if names else []:
            if re.search(r"\.(sh|bash|env)$", names[0]):
                return list(map(self._configurations.read, files))
            problem = f"{names[0]} is no shell script"
        elif names and names[0] not in submitted.code.all_names:
            return []  # which has a finding of its own
        elif not system.accelerators:
            problem = "the system has no accelerators to find its configuration by"
        elif found := self._configurations.of_its_size(submitted, system):
            return found
        else:
            size = format_count(system.accelerators, "accelerator")
            problem = f"no config_*.sh of this benchmark is known to be for {size}"
        faults.add(
            "code-unchecked", f"the launch settings are not compared with the logs: {problem}", key="launch"
        )
        return []


def _usual_numbers(runs: Sequence[RunFacts]) -> dict[str, float]:
    """Runs that differ from each other have a finding of their own."""
    usual = {}
    for setting in conventions().launch.settings:
        for key in setting.keys:
            if numbers := multimode(filter(None, (as_finite(facts.run.settings.get(key)) for facts in runs))):
                usual[key] = numbers[0]
    return usual


def _differences_in(outcomes: Sequence[_Outcome]) -> int:
    return sum(outcome.code == "config-differs" for outcome in outcomes)


def _outcomes(variables: Variables, logged: dict[str, float], system: System) -> list[_Outcome]:
    outcomes = []
    known = {**logged, **_sizes(variables, system)}
    for setting in conventions().launch.settings:
        key = next((key for key in setting.keys if key in logged), None)
        if key and (outcome := _outcome(setting, key, variables, known)):
            outcomes.append(outcome)
    return outcomes


def _sizes(variables: Variables, system: System) -> dict[str, float]:
    """Those that can be worked out."""
    launch = conventions().launch
    nodes = count_of(launch.nodes, variables) or system.nodes
    per_node = count_of(launch.accelerators_per_node, variables)
    accelerators = nodes * per_node if nodes and per_node else system.accelerators
    if not accelerators:
        return {}
    replicas = float(accelerators)
    for names in launch.parallelism:
        is_unset = all(variables.get(name) is None for name in names)
        degree = 1 if is_unset else count_of(names, variables)
        if not degree:
            return {"accelerators": accelerators}
        replicas /= degree
    return {"accelerators": accelerators, "replicas": replicas}


def _outcome(
    setting: LaunchSetting, key: str, variables: Variables, known: dict[str, float]
) -> _Outcome | None:
    """None if the configuration gives the logged value."""
    configuration = posixpath.basename(variables.files[0])
    uncompared = f"the {setting.name} is not compared with the logs"
    stated = ((each, found) for each in setting.variables if (found := variables.first_set(each.names)))
    variable, (name, value) = next(stated, (None, ("", variables.gap)))
    if variable is None or value is None:
        names = join_words((name for each in setting.variables for name in each.names), "or")
        problem = "sources a file that cannot be read" if value else f"sets no {names}"
        return _Outcome("code-unchecked", key, f"{uncompared}: {configuration} {problem}", value)
    given = _meanings(variable, value, variables, known)
    if any(each is not None and math.isclose(each, known[key], rel_tol=_TOLERANCE) for each in given):
        return None
    if None in given or (setting.changed_by and variables.mention(setting.changed_by)):
        problem = f"only running {configuration} would tell what its {name} comes to"
        return _Outcome("code-unchecked", key, f"{uncompared}: {problem}", value)
    nearest = min(
        (each or 0 for each in given), key=lambda each: abs(each - known[key]) / (abs(each) + abs(known[key]))
    )
    message = f"{configuration} sets {name} to {value.text}"
    if nearest != number_in(value):
        message += f", which gives a {setting.name} of {format_number(nearest)}"
    return _Outcome(
        "config-differs", key, f"{message}, but the logs have {key} {format_number(known[key])}", value
    )


def _meanings(
    variable: Variable, value: Value, variables: Variables, known: dict[str, float]
) -> list[float | None]:
    """None stands for one that cannot be worked out. One that needs an unset variable does not apply."""
    meanings = []
    for formula in (Formula(text, {}) for text in variable.means):
        others = {name: variables.get(name) for name in formula.inputs if name.isupper()}
        if None not in others.values():
            numbers = {name: number_in(other) for name, other in others.items() if other}
            inputs = {**known, **numbers, "value": number_in(value)}
            is_known = all(inputs.get(name) is not None for name in formula.inputs)
            meanings.append(as_finite(formula(inputs)) if is_known else None)
    return meanings

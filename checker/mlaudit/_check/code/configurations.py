"""Finds the launch configurations that may belong to a result."""

import posixpath
import re
from collections.abc import Sequence
from functools import cache

from mlaudit._base.numbers import as_finite
from mlaudit._base.words import letters_of
from mlaudit._model.described import accelerator_of
from mlaudit._model.report import System
from mlaudit._packages.code import PackageCode, is_under
from mlaudit._rules.accelerators import known_model
from mlaudit._rules.conventions import conventions

from .shell import Value, Variables
from .submitted import Submitted

_MOST_CONFIGURATIONS = 500  # of a benchmark
_SHORTEST_TELLING_NAME = 5
_AROUND_A_MODEL = re.compile(r"(?i)[dh]gx|x\d+x?(?=[a-z]+\d)|(?=pcie|sxm)")  # as in DGXH100, XE9680x8H200SXM


class Configurations:
    """For one package."""

    def __init__(self, code: PackageCode) -> None:
        self._code = code
        self._text_of = cache(code.text_of)
        self.read = cache(self._read)

    def of_its_size(self, submitted: Submitted, system: System) -> list[Variables]:
        """Those that are tied most closely to the system. The logs have no say in the choice."""
        pattern = re.compile(conventions().launch.files)
        files = [file for file in submitted.files if pattern.search(posixpath.basename(file))]
        fitting = [
            file for file in files[:_MOST_CONFIGURATIONS] if _is_for(system, self.read(file), file, submitted)
        ]
        instructions = self._instructions(submitted) if len(fitting) > 1 else ""
        ties = {file: _tie(file, submitted, system, instructions) for file in fitting}
        closest = max(ties.values(), default=None)
        return [self.read(file) for file in fitting if ties[file] == closest]

    def _instructions(self, submitted: Submitted) -> str:
        """A system's own folder may only say which of the shared files to use."""
        readmes = (
            file
            for file in submitted.files
            if posixpath.dirname(file) in submitted.own_folders
            and "readme" in posixpath.basename(file).lower()
        )
        return "\n".join(self._text_of(file) or "" for file in readmes)

    def _read(self, file: str) -> Variables:
        return Variables(file, self._text_of(file) or "", self._sourced)

    def _sourced(self, script: str, end: str) -> tuple[str, str] | None:
        """Beside the script or above it, or else the benchmark's only such file: scripts get copied there."""
        folder = posixpath.dirname(script)
        while folder:
            file = posixpath.normpath(f"{folder}/{end}")
            text = self._text_of(file) if self._code.has_file(file) else None
            if text is not None:
                return file, text
            folder = posixpath.dirname(folder)
        benchmark = "/".join(script.split("/")[:2])
        namesakes = [file for file in self._code.by_name.get(end, ()) if is_under(file, [benchmark])]
        texts = set(map(self._text_of, namesakes))
        only = texts.pop() if len(texts) == 1 else None
        return None if only is None else (namesakes[0], only)


def number_in(value: Value) -> float | None:
    try:
        return as_finite(float(value.text or ""))
    except ValueError:
        return None


def count_of(names: Sequence[str], variables: Variables) -> float | None:
    found = variables.first_set(tuple(names))
    return number_in(found[1]) if found else None


def _is_for(system: System, variables: Variables, file: str, submitted: Submitted) -> bool:
    """One that states no size has to lie in the system's own folder, and set something that is logged."""
    launch = conventions().launch
    nodes = count_of(launch.nodes, variables)
    per_node = count_of(launch.accelerators_per_node, variables)
    if nodes and per_node:
        return nodes * per_node == system.accelerators
    if nodes:
        return nodes == system.nodes
    names = tuple(name for each in launch.settings for variable in each.variables for name in variable.names)
    is_own = is_under(file, submitted.own_folders) and "common" not in posixpath.basename(file)
    return is_own and variables.first_set(names) is not None


def _model_named_by(file: str) -> str | None:
    parts = reversed(file.split("/"))
    models = (known_model(_AROUND_A_MODEL.sub(" ", part)) for part in parts)
    return next((model.name for model in models if model), None)


def is_for_another_model(file: str, submitted: Submitted, system: System) -> bool:
    """By its name, and with nothing to tie it to this system all the same."""
    is_tied = is_under(file, submitted.own_folders) or letters_of(submitted.system) in letters_of(file)
    return not is_tied and _model_named_by(file) not in (None, accelerator_of(system))


def _tie(file: str, submitted: Submitted, system: System, instructions: str) -> tuple[bool, ...]:
    """The surest sign first."""
    *folders, name = file.split("/")
    system_name = letters_of(submitted.system)
    words = [letters_of(word) for word in posixpath.splitext(name)[0].split("_")[1:]]
    machine = words[0] if words else ""
    model = _model_named_by(file)
    return (
        is_under(file, submitted.own_folders),
        system_name in letters_of(name),
        name in instructions,
        len(machine) >= _SHORTEST_TELLING_NAME and machine in system_name,
        model == accelerator_of(system),
        model is None,
        any(map(system_name.startswith, filter(None, map(letters_of, folders[3:])))),
    )

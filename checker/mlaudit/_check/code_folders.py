"""Checks that a package holds the code, and the configuration files, that its runs were made with."""

import functools
import os
from collections.abc import Iterable, Iterator
from pathlib import Path, PureWindowsPath

from mlaudit._base.groups import unique
from mlaudit._base.words import closest_name, format_value
from mlaudit._model.faults import Fault, Faults, Subject
from mlaudit._packages.layout import ResultFolder
from mlaudit._packages.scope import Scope

from .result.consistency import report_at
from .run.facts import RunFacts

_CONFIG_KEY = "config_filename"
_MOST_NAMES_TO_SUGGEST_FROM = 2000


def check_code_folders(places: Iterable[ResultFolder], scope: Scope) -> list[Fault]:
    found: list[Fault] = []
    for package, benchmark in unique((place.package, place.folder.name) for place in places if place.package):
        folder = package / "benchmarks" / benchmark
        faults = Faults(scope.subject_at(folder), found)
        if os.path.isdir(folder):
            if not any(map(_has_content, _files_under(folder))):
                faults.add("empty-code", f"the folder for the code of {benchmark} is empty")
        elif not os.path.isdir(package / "code"):
            faults.add("missing-code", f"the package has no code for {benchmark}")
    return found


class ConfigFiles:
    """Lists a package's files once, and only if one of its logs names a configuration."""

    def __init__(self) -> None:
        self._names_in = functools.cache(_names_in)

    def check(self, package: Path, runs: Iterable[RunFacts], result: Subject) -> list[Fault]:
        faults = Faults(result)
        for facts in runs:
            logged = facts.run.settings.get(_CONFIG_KEY)
            if not isinstance(logged, str) or not logged:
                continue
            name = PureWindowsPath(logged.strip()).name  # the log has its path on the machine that trained
            names = self._names_in(package)
            if name not in names:
                near = closest_name(name, sorted(names)[:_MOST_NAMES_TO_SUGGEST_FROM], 0.85)
                hint = f"; there is a {near}" if near else ""
                message = f"{_CONFIG_KEY} is {format_value(logged)}, but the package has no such file{hint}"
                report_at(faults, "config-missing", message, facts, _CONFIG_KEY)
        return faults.items


def _names_in(package: Path) -> frozenset[str]:
    return frozenset(file.name for file in _files_under(package))


def _files_under(top: Path) -> Iterator[Path]:
    """A link to a folder counts as a file."""
    for folder, folders, files in os.walk(top):
        folders[:] = [name for name in folders if not name.startswith(".")]
        links = [name for name in folders if os.path.islink(os.path.join(folder, name))]
        yield from (Path(folder, name) for name in (*files, *links) if not name.startswith("."))


def _has_content(file: Path) -> bool:
    return os.path.exists(file) and os.path.getsize(file) > 0

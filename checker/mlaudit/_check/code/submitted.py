"""The code that a package offers for one result."""

import posixpath
from functools import cached_property
from pathlib import PureWindowsPath

from mlaudit._base.groups import unique
from mlaudit._base.words import letters_of
from mlaudit._check.run.facts import RunFacts
from mlaudit._packages.code import PackageCode, is_under
from mlaudit._packages.layout import ResultFolder

CONFIG_KEY = "config_filename"

_SCRIPT_SUFFIXES = (".py", ".sh", ".sub", ".yaml")


class Submitted:
    def __init__(self, code: PackageCode, place: ResultFolder) -> None:
        self.code = code
        self.system = place.system or ""
        self.folders = code.folders_of(place.folder.name)
        self.result_folder = code.inside(place.folder)
        beside = (f"{self.result_folder}/{name}" for name in place.listing.files)
        self.beside_logs = [
            file for file in beside if file.endswith(_SCRIPT_SUFFIXES) and code.has_file(file)
        ]
        self.files = [*code.files_under(tuple(self.folders)), *self.beside_logs]

    @cached_property
    def own_folders(self) -> list[str]:
        """Those that are named after the result's system."""
        system = letters_of(self.system)
        folders = self.code.folders_under(tuple(self.folders))
        named = [folder for folder in folders if letters_of(posixpath.basename(folder)) == system]
        return [*named, self.result_folder]

    def named(self, name: str) -> list[str]:
        """The files of that name. If some lie in the system's own folders, they are the only ones."""
        beside = [file for file in self.beside_logs if posixpath.basename(file) == name]
        files = unique(
            [*(each for each in self.code.by_name.get(name, ()) if is_under(each, self.folders)), *beside]
        )
        return [file for file in files if is_under(file, self.own_folders)] or files


def named_configuration(facts: RunFacts) -> str | None:
    """The log has its path on the machine that trained."""
    logged = facts.run.settings.get(CONFIG_KEY)
    return PureWindowsPath(logged.strip()).name if isinstance(logged, str) and logged else None

"""What one check covers: how its report names a path, and whose that path is."""

from collections.abc import Iterable
from pathlib import Path

from mlaudit._base.files import relative_name
from mlaudit._base.json_files import read_optional_fields
from mlaudit._model.faults import Subject
from mlaudit._rules.ruleset import Ruleset

from .layout import ResultFolder


class Scope:
    def __init__(self, ruleset: Ruleset, root: Path, root_name: str, packages: Iterable[Path]) -> None:
        """`root_name` is the root's as the user knows it, which for an archive is not that of the folder."""
        self.ruleset = ruleset
        self.root = root
        self.root_name = root_name
        self._organisations = {package: _organisation(package, ruleset) for package in packages}

    def relative(self, path: Path) -> str:
        return relative_name(path, self.root)

    def organisation_of(self, package: Path) -> str:
        return self._organisations[package]

    def subject_at(self, path: Path) -> Subject:
        """For a file or a folder that is not a result's or a system's."""
        package = next((folder for folder in (path, *path.parents) if folder in self._organisations), None)
        return Subject("package", self.relative(path), self.organisation_of(package) if package else None)

    def subject_of(self, place: ResultFolder) -> Subject:
        path = self.relative(place.location)
        organisation = self.organisation_of(place.package) if place.package else None
        return Subject("result", path, organisation, result=path)


def _organisation(package: Path, ruleset: Ruleset) -> str:
    """The package's folder, unless the round has a file that names its owner."""
    if not ruleset.system.organisation:
        return package.name
    return str(read_optional_fields(package / ruleset.system.organisation).get("org") or package.name)

"""Lists what goes into a package's archive."""

import os
import stat
from pathlib import Path
from typing import NamedTuple

from mlaudit._base.errors import MlauditError
from mlaudit._packages.archive import limits

NEVER_PACKED = (".git", "__pycache__")


class Member(NamedTuple):
    source: Path
    status: os.stat_result  # when it was listed


class Contents:
    """A link is replaced by what it leads to, which is what the check reads."""

    def __init__(self, package: Path) -> None:
        self.members: dict[str, Member] = {}  # by the path in the archive
        self.remarks: list[str] = []
        self._home = package.resolve()
        self._bytes = 0
        try:
            self._add(package, package.name, frozenset(self._home.parents))
        except MlauditError as error:
            raise MlauditError(f"{package} cannot be packed: {error}") from None

    def covers(self, path: Path) -> bool:
        """Whether writing there would change the package."""
        real = Path(os.path.realpath(path))
        if any(place.is_relative_to(self._home) for place in (real, path.parent.resolve())):
            return True
        links = (member.source for member in self.members.values() if member.source.is_symlink())
        return any(real.is_relative_to(link.resolve()) for link in links)

    def _add(self, source: Path, name: str, above: frozenset[Path]) -> None:
        is_link = source.is_symlink()
        if is_link and not os.path.exists(source):
            self.remarks.append(f"{name} is left out: the link leads nowhere")
            return
        status = source.stat()
        is_folder = stat.S_ISDIR(status.st_mode)
        if not is_folder and not stat.S_ISREG(status.st_mode):
            self.remarks.append(f"{name} is left out: it is neither a file nor a folder")
            return
        if is_folder and source.resolve() in above:
            self.remarks.append(f"{name} is left out: the link leads to a folder above it")
            return
        if is_link and not source.resolve().is_relative_to(self._home):
            self.remarks.append(f"{name} is packed as a copy of {source.resolve()}, outside the package")
        self.members[limits.safe_relative_path(name)] = Member(source, status)
        limits.check_members(len(self.members))
        if not is_folder:
            self._bytes += status.st_size
            limits.check_size(self._bytes)
            return
        for child in sorted(os.listdir(source)):
            if child not in NEVER_PACKED:
                self._add(source / child, f"{name}/{child}", above | {source.resolve()})

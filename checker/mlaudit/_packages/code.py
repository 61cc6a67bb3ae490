"""Where a package's code lies. Paths are from the package, with `/`."""

import os
import posixpath
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path

from mlaudit._base.files import open_text, relative_name
from mlaudit._base.groups import group_by
from mlaudit._base.words import closest_name, letters_of
from mlaudit._rules.ruleset import Ruleset

from .names import is_code_folder, is_spelling_of
from .passed_over import KEPT_BY_TOOLS

LONGEST_SOURCE = 1 << 20  # in characters

_SKIPPED = {*KEPT_BY_TOOLS, "__pycache__"}
_MOST_LINKS_FOLLOWED = 100
_SHORTEST_PART_OF_A_NAME = 3


class PackageCode:
    """Only regular files inside the package are its code, wherever a link may lead."""

    def __init__(self, package: Path, ruleset: Ruleset) -> None:
        self.package = package
        self._ruleset = ruleset
        self._real_package = os.path.realpath(package)
        self._links_left = _MOST_LINKS_FOLLOWED
        self.unfollowed: list[str] = []
        self._folders: list[str] = []
        self.files_under = cache(self._files_under)
        self.folders_under = cache(self._folders_under)
        self.has_content = cache(self._has_content)
        self._tops = [name for name in _folders_in(package) if is_code_folder(name)]
        self.files = [file for top in self._tops for file in self._listed(top)]
        folders = [f"{top}/{name}" for top in self._tops for name in _folders_in(package / top)]
        self._by_benchmark = group_by(folders, self.benchmark_of)

    def folders_of(self, benchmark: str) -> list[str]:
        """A `code/` without a folder for any benchmark is the code of all."""
        known = self._ruleset.find_benchmark(benchmark)
        if known and known.name in self._by_benchmark:
            return self._by_benchmark[known.name]
        if named := [each for each in self._by_benchmark.get(None, ()) if each.endswith(f"/{benchmark}")]:
            return named
        is_divided = any(name is not None for name in self._by_benchmark)
        return [] if is_divided else [top for top in self._tops if not is_spelling_of(top, "benchmarks")]

    def benchmark_of(self, path: str) -> str | None:
        """The one after which the second folder of the path is named, or nearly."""
        name = path.partition("/")[2].partition("/")[0]
        benchmarks = self._ruleset.benchmarks.values()
        names = {
            letters_of(each): one.name
            for one in benchmarks
            for each in (*one.formerly, *one.aliases, one.name)
        }
        letters = letters_of(name)
        if letters in names or len(letters) < _SHORTEST_PART_OF_A_NAME:
            return names.get(letters)
        overlapping = {names[each] for each in names if letters in each or each in letters}
        if len(overlapping) == 1:
            return overlapping.pop()
        return names.get(closest_name(letters, list(names), 0.75) or "")

    def _files_under(self, folders: tuple[str, ...]) -> list[str]:
        return [file for file in self.files if is_under(file, folders)]

    def _folders_under(self, tops: tuple[str, ...]) -> list[str]:
        return [folder for folder in self._folders if is_under(folder, tops)]

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        return group_by(self.files, posixpath.basename)

    @cached_property
    def all_names(self) -> set[str]:
        """Of the files anywhere in the package, but for hidden folders outside its code."""
        found = set(self.by_name)
        for _, folders, names in os.walk(self.package):
            folders[:] = [name for name in folders if not name.startswith(".")]
            found.update(names)
        return found

    def _has_content(self, benchmark: str) -> bool:
        folders = self.folders_of(benchmark)
        files = (file for file in self.files_under(tuple(folders)) if "/." not in file)
        return bool(self.unfollowed_for(folders)) or any(
            os.path.getsize(self.package / file) for file in files
        )

    def unfollowed_for(self, folders: list[str]) -> list[str]:
        """The links in or above those folders whose files are not listed."""
        return [
            link
            for link in self.unfollowed
            if is_under(link, folders) or any(is_under(folder, [link]) for folder in folders)
        ]

    def has_file(self, path: str) -> bool:
        file = self.package / path
        return os.path.isfile(file) and self._is_inside(file)

    def text_of(self, path: str) -> str | None:
        """With `\\n` for every line end. None for a file that is too long, unreadable or not text."""
        try:
            with open_text(self.package / path) as stream:
                text = stream.read(LONGEST_SOURCE + 1)
        except OSError:
            return None
        if len(text) > LONGEST_SOURCE or "\0" in text:
            return None
        return text.replace("\r\n", "\n").replace("\r", "\n")

    def _listed(self, top: str) -> Iterator[str]:
        if not self._is_inside(self.package / top):
            self.unfollowed.append(top)
            return
        waiting = [top]
        while waiting:
            folder = waiting.pop()
            for entry in _entries_in(self.package / folder):
                path = f"{folder}/{entry.name}"
                if entry.is_symlink() and not self._may_follow(Path(entry.path)):
                    if os.path.exists(entry.path):
                        self.unfollowed.append(path)
                elif entry.is_file():
                    yield path
                elif entry.is_dir() and entry.name not in _SKIPPED:
                    waiting.append(path)
                    self._folders.append(path)

    def _may_follow(self, link: Path) -> bool:
        if not os.path.isdir(link):
            return os.path.isfile(link) and self._is_inside(link)
        self._links_left -= 1
        leads_up = Path(os.path.realpath(link.parent)).is_relative_to(os.path.realpath(link))
        return self._links_left >= 0 and self._is_inside(link) and not leads_up

    def _is_inside(self, path: Path) -> bool:
        return Path(os.path.realpath(path)).is_relative_to(self._real_package)

    def inside(self, path: Path) -> str:
        return relative_name(path, self.package)


def implementation_of(file: str) -> str:
    """A folder in a benchmark's `implementations/`, or else the benchmark's own."""
    *folders, _ = file.split("/")
    if not folders or not is_code_folder(folders[0]):
        return "/".join(folders)  # a result's own, or the package if all its code is behind a link
    has_own_folder = len(folders) > 3 and folders[2].lower().startswith("implementation")
    return "/".join(folders[: 4 if has_own_folder else 2])


def is_under(path: str, folders: Iterable[str]) -> bool:
    return f"{path}/".startswith(tuple(f"{folder}/" for folder in folders))


def _entries_in(folder: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as listing:
            return sorted(listing, key=lambda entry: entry.name)
    except OSError:
        return []


def _folders_in(folder: Path) -> list[str]:
    return [
        entry.name for entry in _entries_in(folder) if os.path.isdir(entry) and entry.name not in _SKIPPED
    ]

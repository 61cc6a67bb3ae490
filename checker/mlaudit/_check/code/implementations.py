"""Keeps the submitted code for the commands that compare it, which run after an archive is gone."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from mlaudit._base.files import digest_of_file
from mlaudit._base.groups import group_by
from mlaudit._base.secrets import is_file_for_secrets
from mlaudit._model.report import Implementation, SourceFile
from mlaudit._packages.code import PackageCode, implementation_of
from mlaudit._packages.layout import ResultFolder
from mlaudit._packages.scope import Scope

from .submitted import Submitted

# In characters. Later files have only their digests.
_MOST_OF_AN_IMPLEMENTATION = 8 << 20
_MOST_OF_A_ROUND = 256 << 20
_PRIVATE_KEY = re.compile("PRIVATE KEY( BLOCK)?-----")  # it spans lines, and so cannot be masked line by line


def read_implementations(places: Iterable[ResultFolder], scope: Scope) -> Iterator[Implementation]:
    """All of each package that has one of those results."""
    files = _Files()
    for package, own in group_by(places, lambda place: place.package).items():
        if package is None:
            continue
        code = PackageCode(package, scope.ruleset)
        beside_logs = [file for place in own for file in Submitted(code, place).beside_logs]
        for folder, paths in group_by(
            [*code.files, *code.unfollowed, *beside_logs], implementation_of
        ).items():
            of_result = scope.ruleset.find_benchmark(PurePosixPath(folder).name)
            yield Implementation(
                path=scope.relative(package / folder),
                package=scope.relative(package),
                organisation=scope.organisation_of(package),
                benchmark=of_result.name
                if of_result and paths[0] in beside_logs
                else code.benchmark_of(folder),
                files={path.removeprefix(f"{folder}/"): file for path, file in files.read(code, paths)},
            )


class _Files:
    """Most of a round's files are copies, and each text is kept once."""

    def __init__(self) -> None:
        self._known: dict[bytes, SourceFile] = {}
        self._characters = 0

    def read(self, code: PackageCode, paths: Iterable[str]) -> Iterator[tuple[str, SourceFile]]:
        """Of one implementation, the outermost first: whole libraries are copied into deeper folders."""
        limit = min(self._characters + _MOST_OF_AN_IMPLEMENTATION, _MOST_OF_A_ROUND)
        for path in sorted(paths, key=lambda path: (path.count("/"), path)):
            digest = _digest_of(code, path)
            if path in code.unfollowed or is_file_for_secrets(PurePosixPath(path)):
                yield path, SourceFile(digest, None)
                continue
            if digest not in self._known and self._characters < limit:
                text = code.text_of(path)
                self._characters += len(text or "")
                self._known[digest] = SourceFile(digest, None if _PRIVATE_KEY.search(text or "") else text)
            yield path, self._known.get(digest, SourceFile(digest, None))


def _digest_of(code: PackageCode, path: str) -> bytes:
    file = code.package / path
    try:
        if path in code.unfollowed:
            return hashlib.sha256(os.fsencode(os.readlink(file))).digest()
        return digest_of_file(file)
    except OSError:
        return os.urandom(32)  # what cannot be read is never the same as before

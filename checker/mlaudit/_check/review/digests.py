"""A digest of the logs that a waiver was given for."""

import hashlib
from pathlib import Path

from mlaudit._base.files import relative_name
from mlaudit._check.result.power.folder import power_logs_of
from mlaudit._families.layout import Layout

_PIECE_BYTES = 1 << 20


class Digests:
    def __init__(self, layout: Layout, root: Path) -> None:
        self._root = root
        self._places = {relative_name(place.location, root): place for place in layout.folders}
        self._stated = {relative_name(each.file, root): each for each in layout.stated_results}
        self._known: dict[str, str | None] = {}

    def of(self, path: str) -> str | None:
        """Of a result's logs and power logs, or of any one file. None for another folder."""
        if path not in self._known:
            try:
                files = self._files(path)
                self._known[path] = _digest(files) if files else None
            except OSError:  # which the check itself reports
                self._known[path] = None
        return self._known[path]

    def _files(self, path: str) -> list[Path]:
        if path in self._places:
            logs = self._places[path].logs
            files = [*logs, *(power for log in logs for power in power_logs_of(log))]
        elif path in self._stated:
            files = list(self._stated[path].files)
        else:
            files = [self._root / path]
        return [file for file in files if file.is_file()]


def _digest(files: list[Path]) -> str:
    """Without carriage returns, which a checkout on Windows adds."""
    whole = hashlib.sha256()
    for file in files:
        own = hashlib.sha256()
        with file.open("rb") as stream:
            while piece := stream.read(_PIECE_BYTES):
                own.update(piece.replace(b"\r", b""))
        whole.update(own.digest())
    return f"sha256:{whole.hexdigest()}"

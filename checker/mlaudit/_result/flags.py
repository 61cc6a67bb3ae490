"""The switches that waive or alter a check, from the caller or from a package's own files."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

import msgspec

from .._findings import Findings
from .._layout import FLAGS_FILE
from .._values import shown, suggestion

_FOR_THE_COMMAND_LINE = ("quiet", "werror")


class Flags(msgspec.Struct, frozen=True, kw_only=True):
    """Each is None, or says where it was asked for."""

    rcp_bypass: str | None = None
    seed_checker_bypass: str | None = None
    rcp_bert_train_samples: str | None = None


_NAMES = [name.replace("_", "-") for name in Flags.__struct_fields__]


class FlagFiles:
    """Reads each flags file once, however many results it covers."""

    def __init__(self, given: Flags, findings: Findings, relative: Callable[[Path], str]) -> None:
        self._given, self._findings, self._relative = given, findings, relative
        self._read: dict[Path, dict[str, str]] = {}

    def in_force(self, folders: Iterable[Path]) -> Flags:
        flags = self._given
        for folder in folders:
            if folder not in self._read:
                self._read[folder] = self._flags_in(folder / FLAGS_FILE)
            flags = msgspec.structs.replace(flags, **self._read[folder])
        return flags

    def _flags_in(self, file: Path) -> dict[str, str]:
        if not os.path.isfile(file):
            return {}
        path, flags = self._relative(file), {}
        try:
            with file.open(encoding="utf-8-sig") as stream:
                lines = stream.read(10_000).split("\n")
        except (OSError, UnicodeDecodeError):
            self._findings.add("unknown-flag", f"{FLAGS_FILE} cannot be read as UTF-8 text", path=path)
            return {}
        for number, line in enumerate(lines, 1):
            for word in line.partition("#")[0].split():
                name = word.lstrip("-").replace("_", "-").lower()
                if name in _NAMES:
                    flags[name.replace("-", "_")] = path
                elif name not in _FOR_THE_COMMAND_LINE:
                    message = f"{shown(word)} is not a flag; {suggestion(name, _NAMES)}"
                    self._findings.add("unknown-flag", message, path=path, line=number)
        return flags


def waive(findings: Findings, start: int, source: str | None) -> None:
    """Turns the errors from that index on into warnings that say so."""
    for index in range(start, len(findings.items)) if source else ():
        finding = findings.items[index]
        if finding.severity == "error":
            message = f"{finding.message} (bypassed by {source})"
            findings.items[index] = msgspec.structs.replace(finding, severity="warning", message=message)

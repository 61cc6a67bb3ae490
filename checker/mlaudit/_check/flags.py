"""The switches that bypass or alter a check, from the caller or from a package's own files."""

import os
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from mlaudit._base.words import format_value, suggest
from mlaudit._families.layout import ResultFolder
from mlaudit._families.mlperf.names import FLAGS_FILE
from mlaudit._model.faults import Fault, Faults

from .scope import Scope

_FOR_THE_COMMAND_LINE = ("quiet", "werror")
_MOST_CHARACTERS = 10_000


class Flags(Struct, frozen=True, kw_only=True):
    """Each is None, or says where it was asked for."""

    rcp_bypass: str | None = None
    seed_checker_bypass: str | None = None
    rcp_bert_train_samples: str | None = None


_FIELD_OF_FLAG = {field.replace("_", "-"): field for field in Flags.__struct_fields__}


class FlagFiles:
    """Reads each flags file once, however many results it covers. What is wrong in one joins `faults`."""

    def __init__(self, given: Flags, scope: Scope, faults: list[Fault]) -> None:
        self._given = given
        self._scope = scope
        self._faults = faults
        self._by_folder: dict[Path, dict[str, str]] = {}

    def in_force(self, place: ResultFolder) -> Flags:
        flags = self._given
        for folder in _folders_whose_flags_apply(place, self._scope.root):
            if folder not in self._by_folder:
                self._by_folder[folder] = self._read(folder / FLAGS_FILE)
            flags = replace(flags, **self._by_folder[folder])
        return flags

    def _read(self, file: Path) -> dict[str, str]:
        if not os.path.isfile(file):
            return {}
        faults = Faults(self._scope.subject_at(file), self._faults)
        try:
            with file.open(encoding="utf-8-sig") as stream:
                lines = stream.read(_MOST_CHARACTERS).split("\n")
        except (OSError, UnicodeDecodeError):
            faults.add("unknown-flag", f"{FLAGS_FILE} cannot be read as UTF-8 text")
            return {}
        sources = {}
        for number, line in enumerate(lines, 1):
            without_comment = line.partition("#")[0]
            for word in without_comment.split():
                flag = word.lstrip("-").replace("_", "-").lower()
                if flag in _FIELD_OF_FLAG:
                    sources[_FIELD_OF_FLAG[flag]] = faults.subject.path
                elif flag not in _FOR_THE_COMMAND_LINE:
                    message = f"{format_value(word)} is not a flag; {suggest(flag, list(_FIELD_OF_FLAG))}"
                    faults.add("unknown-flag", message, line=number)
        return sources


def _folders_whose_flags_apply(place: ResultFolder, root: Path) -> list[Path]:
    """From the root down, or from the package's folder where the root is inside it."""
    if place.is_lone_log:
        return []
    top = place.package if place.package and root.is_relative_to(place.package) else root
    levels = len(place.folder.parts) - len(top.parts)
    return [*reversed(place.folder.parents[:levels]), place.folder]

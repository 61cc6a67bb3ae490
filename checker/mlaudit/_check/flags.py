"""The switches that bypass or alter a check, from the caller or from a package's own files."""

import os
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from mlaudit._base.words import format_value, join_words, suggest
from mlaudit._model.faults import Fault, Faults
from mlaudit._packages.layout import ResultFolder
from mlaudit._packages.names import FLAGS_FILE
from mlaudit._packages.scope import Scope

_FOR_THE_COMMAND_LINE = {"quiet", "werror"}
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
        if not os.path.lexists(file):
            return {}
        faults = Faults(self._scope.subject_at(file), self._faults)
        if not self._scope.ruleset.is_bundled:
            message = f"{FLAGS_FILE} has no effect under a rule file: only its organiser can bypass a check"
            faults.add("unknown-flag", message, help="remove it, and ask the organiser for a waiver")
            return {}
        sources = {}
        for number, line in enumerate(_lines_of(file, faults), 1):
            for flag in _flags_of(line.partition("#")[0], number, faults):
                sources[_FIELD_OF_FLAG[flag]] = faults.subject.path
        return sources


def _lines_of(file: Path, faults: Faults) -> list[str]:
    """All or none, because a line that is cut short may say the opposite."""
    problem = "is not a file"
    try:
        if file.is_file():
            with file.open(encoding="utf-8-sig") as stream:
                text = stream.read(_MOST_CHARACTERS + 1)
            if len(text) <= _MOST_CHARACTERS:
                return text.split("\n")
            problem = f"has over {_MOST_CHARACTERS} characters"
    except (OSError, UnicodeDecodeError):
        problem = "cannot be read as UTF-8 text"
    faults.add("unknown-flag", f"{FLAGS_FILE} {problem}, so it has no effect")
    return []


def _flags_of(line: str, number: int, faults: Faults) -> list[str]:
    """None at all if the line has another word, which may deny them, as in `rcp-bypass false`."""
    words = [word.lstrip("-").replace("_", "-").lower() for word in line.split()]
    others = [word for word in words if word not in _FIELD_OF_FLAG]
    if not others:
        return words
    shown = format_value(line.strip())
    if set(others) <= _FOR_THE_COMMAND_LINE:
        message = f"{join_words(others)} can be given only on the command line"
        faults.add("unknown-flag", message, line=number, help="remove it from the file")
        return [word for word in words if word in _FIELD_OF_FLAG]
    if named := [flag for flag in _FIELD_OF_FLAG if any(flag in word for word in words)]:
        message = f"{shown} has no effect, because a flag stands alone on its line and takes no value"
        fix = f"write {named[0]} alone to turn it on, or remove the line to leave it off"
        faults.add("unknown-flag", message, line=number, help=fix)
    else:
        message = f"{shown} is not a flag; {suggest(others[0], list(_FIELD_OF_FLAG))}"
        faults.add("unknown-flag", message, line=number)
    return []


def _folders_whose_flags_apply(place: ResultFolder, root: Path) -> list[Path]:
    """From the root down, or from the package's folder where the root is inside it."""
    if place.is_lone_log:
        return []
    top = place.package if place.package and root.is_relative_to(place.package) else root
    levels = len(place.folder.parts) - len(top.parts)
    return [*reversed(place.folder.parents[:levels]), place.folder]

"""From a ruleset's name, or a rule file's path, to its rules."""

import functools
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mlaudit._base.errors import MlauditError
from mlaudit._base.files import PathLike
from mlaudit._base.words import suggest

from .bundled import ruleset_names
from .prepared import bundled_outlines, bundled_rules
from .reference import read_reference
from .ruleset import Ruleset, build_ruleset

_ROUND = re.compile(r"(?:(?P<usage>training|hpc)[-_])?v?(?P<version>\d+\.\d+)(?:\.0)?")


def load_ruleset(name: PathLike) -> Ruleset:
    """A bundled ruleset by its name, or a rule file by its path."""
    name = os.fspath(name)
    return _load_bundled(name) if name in ruleset_names() else _load(name)


def load_without_reference(name: str) -> Ruleset:
    """For making a reference file, which the rule file may name before it exists."""
    data, _ = _resolved(name)
    return build_ruleset(name, data, references=())


def as_ruleset(ruleset: Ruleset | PathLike) -> Ruleset:
    if isinstance(ruleset, Ruleset):
        return ruleset
    return load_ruleset(full_name(ruleset) if isinstance(ruleset, str) else ruleset)


def bundled_rulesets() -> list[Ruleset]:
    return [_load_bundled(name) for name in ruleset_names()]


def bundled_ruleset_of_format(log_format: str) -> Ruleset:
    return _load_bundled(next(each.name for each in bundled_outlines() if each.log_format == log_format))


def latest_ruleset() -> Ruleset:
    return _load_bundled(max(bundled_outlines(), key=lambda each: each.runs_until).name)


def full_name(name: str, usage: str | None = None) -> str:
    """Understands the way in which mlperf-logging names a round: a usage and a version such as 5.1.0."""
    named = _ROUND.fullmatch(name)
    if not named:
        return name
    return f"{named['usage'] or usage or 'training'}-{named['version']}"


@functools.cache
def _load_bundled(name: str) -> Ruleset:
    return _load(name)


def _load(name: str) -> Ruleset:
    data, references = _resolved(name)
    return build_ruleset(name, data, tuple(map(read_reference, references)))


def _resolved(name: str) -> tuple[dict[str, Any], Sequence[Path]]:
    """The rules after inheritance, and their reference files."""
    if name in ruleset_names():
        rules = bundled_rules(name)  # the tests validate these, so that no check has to wait for it
        return rules.data, rules.reference_files
    if not os.path.exists(name):
        raise MlauditError(f"{name} is neither a ruleset nor a rule file; {suggest(name, ruleset_names())}")
    from .direction import with_stated_directions
    from .inheritance import resolve
    from .validation import validate

    resolved = resolve(Path(name))
    validate(resolved)
    return with_stated_directions(resolved.data), resolved.references

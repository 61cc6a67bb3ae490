"""From a ruleset's name, or a rule file's path, to its rules. A file may name any reader and any method."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mlaudit._base.errors import MlauditError
from mlaudit._base.files import PathLike
from mlaudit._base.words import suggest
from mlaudit._readers import READERS
from mlaudit._rules.bundled import ruleset_names
from mlaudit._rules.direction import with_stated_directions
from mlaudit._rules.inheritance import resolve, resolve_bundled
from mlaudit._rules.loading import bundled_ruleset, full_name
from mlaudit._rules.reading import read_document
from mlaudit._rules.reference import read_reference
from mlaudit._rules.ruleset import Ruleset, build_ruleset
from mlaudit._rules.validation import validate
from mlaudit._scoring import METHODS

from .records.mistakes import reading_mistakes


def load_ruleset(name: PathLike) -> Ruleset:
    """A bundled ruleset by its name, or a rule file by its path."""
    name = os.fspath(name)
    if name in ruleset_names():
        return bundled_ruleset(name)
    data, references = _read_rule_file(name)
    return build_ruleset(name, data, tuple(map(read_reference, references)))


def load_without_reference(name: str) -> Ruleset:
    """For making a reference file, which the rule file may name before it exists."""
    data = resolve_bundled(name).data if name in ruleset_names() else _read_rule_file(name)[0]
    return build_ruleset(name, data, references=())


def as_ruleset(ruleset: Ruleset | PathLike) -> Ruleset:
    if isinstance(ruleset, Ruleset):
        return ruleset
    return load_ruleset(full_name(ruleset) if isinstance(ruleset, str) else ruleset)


def _read_rule_file(name: str) -> tuple[dict[str, Any], Sequence[Path]]:
    """The rules after inheritance, and their reference files."""
    if not os.path.exists(name):
        raise MlauditError(f"{name} is neither a ruleset nor a rule file; {suggest(name, ruleset_names())}")
    resolved = resolve(read_document(Path(name)))
    choices = {
        "log_format": [log_format for reader in READERS for log_format in reader.formats],
        "scoring": [method.name for method in METHODS],
    }
    validate(resolved, choices, reading_mistakes)
    return with_stated_directions(resolved.data), resolved.references

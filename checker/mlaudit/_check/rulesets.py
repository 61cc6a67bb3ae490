"""From a ruleset's name, or a rule file's path, to its rules. A file may name any reader and any method."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from mlaudit._base.errors import MlauditError
from mlaudit._base.files import PathLike
from mlaudit._base.words import suggest
from mlaudit._readers import READERS, RECORD_READERS, compile_pattern
from mlaudit._rules.bundled import ruleset_names
from mlaudit._rules.direction import with_stated_directions
from mlaudit._rules.inheritance import resolve, resolve_bundled
from mlaudit._rules.loading import bundled_ruleset, full_name
from mlaudit._rules.reading import read_document
from mlaudit._rules.reference import read_reference
from mlaudit._rules.ruleset import Ruleset, build_ruleset
from mlaudit._rules.schema_mistakes import Mistake
from mlaudit._rules.spec import RecordsSpec
from mlaudit._rules.validation import validate
from mlaudit._scoring import METHODS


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
    validate(resolved, choices, _reading_mistakes)
    return with_stated_directions(resolved.data), resolved.references


def _reading_mistakes(records: RecordsSpec) -> Iterator[Mistake]:
    known = [reader.name for reader in RECORD_READERS]
    for name in records.formats:
        if name not in known:
            yield ("records", "formats"), f"no such format: {name}; {suggest(name, known)}"
    if records.pattern is None:
        return
    if records.formats:
        yield ("records", "formats"), "a pattern reads only text; leave out one of the two"
    try:
        compile_pattern(records.pattern)
    except ValueError as error:
        yield ("records", "pattern"), str(error)

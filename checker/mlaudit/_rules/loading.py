"""Finds a ruleset's file and applies it to the ones that it extends."""

import functools
import os
import re
from pathlib import Path
from typing import Any, NamedTuple

import mlaudit_rules

from .._errors import MlauditError
from .._values import suggestion
from .document import Document, Place, read_document
from .reference import read_reference
from .ruleset import Ruleset

MAX_EXTENDS = 64
DATA = Path(mlaudit_rules.__file__).parent
_BUNDLED = DATA / "rulesets"
_NOT_INHERITED = ("extends", "format", "inherit_benchmarks", "reference", "runs_until", "title")


class _Resolved(NamedTuple):
    data: dict[str, Any]
    documents: tuple[Document, ...]  # the newest first
    references: tuple[Path, ...]  # likewise


def ruleset_names() -> list[str]:
    """The names of the bundled rulesets."""
    return sorted(name.removesuffix(".yaml") for name in os.listdir(_BUNDLED))


def load_ruleset(name: str | os.PathLike[str]) -> Ruleset:
    """A bundled ruleset by its name, or a rule file by its path."""
    name = os.fspath(name)
    if name in ruleset_names():
        return _bundled_ruleset(name)
    ruleset = Ruleset(name, *_validated(name))
    for path in ruleset._references:
        read_reference(path)  # so that a mistake shows before the logs are read
    return ruleset


def load_without_reference(name: str) -> Ruleset:
    """For making a reference file, which the rule file may name before it exists."""
    return Ruleset(name, _resolve_bundled(name).data if name in ruleset_names() else _validated(name)[0], ())


def _validated(name: str) -> tuple[dict[str, Any], tuple[Path, ...]]:
    if not os.path.exists(name):
        raise MlauditError(
            f"{name} is neither a ruleset nor a rule file; {suggestion(name, ruleset_names())}"
        )
    from .validation import validate

    resolved = _resolve(Path(name), ())
    validate(resolved.data, resolved.documents)
    return resolved.data, resolved.references


def full_name(name: str, usage: str | None = None) -> str:
    """Understands the way in which mlperf-logging names a round: a usage and a version such as 5.1.0."""
    version = re.fullmatch(r"(?:(training|hpc)[-_])?v?(\d+\.\d+)(?:\.0)?", name)
    return f"{version[1] or usage or 'training'}-{version[2]}" if version else name


@functools.cache
def _bundled_ruleset(name: str) -> Ruleset:
    # The tests validate these, so that no check has to wait for it.
    resolved = _resolve_bundled(name)
    return Ruleset(name, resolved.data, resolved.references)


@functools.cache
def _resolve_bundled(name: str) -> _Resolved:
    return _resolve(_BUNDLED / f"{name}.yaml", ())


def _resolve(path: Path, children: tuple[str, ...]) -> _Resolved:
    document = read_document(path)
    own = document.data
    parent = _parent(document, (*children, os.path.realpath(path)))
    base = {key: value for key, value in parent.data.items() if key not in _NOT_INHERITED}
    references = parent.references
    if own.get("inherit_benchmarks") is False:
        base["benchmarks"], references = {}, ()
    if isinstance(own.get("reference"), str):
        references = (path.parent / own["reference"], *references)
    data = _merged(base, {key: value for key, value in own.items() if key != "benchmarks"}, (), document)
    data["benchmarks"] = _merged_benchmarks(base.get("benchmarks", {}), parent.data, document)
    return _Resolved(data, (document, *parent.documents), references)


def _parent(document: Document, chain: tuple[str, ...]) -> _Resolved:
    name = document.data.get("extends")
    if name is None:
        return _Resolved({}, (), ())
    name = str(name)
    if name in ruleset_names():
        return _resolve_bundled(name)
    path = document.path.parent / name
    if not os.path.isfile(path):
        problem = (
            f"{name} is neither a ruleset nor a file beside this one; {suggestion(name, ruleset_names())}"
        )
        raise document.error(("extends",), problem)
    if os.path.realpath(path) in chain:
        raise document.error(("extends",), f"{name} leads back to this file")
    if len(chain) > MAX_EXTENDS:
        raise document.error(("extends",), f"over the limit of {MAX_EXTENDS} files that extend one another")
    return _resolve(path, chain)


def _merged_benchmarks(base: dict[str, Any], parent: dict[str, Any], document: Document) -> dict[str, Any]:
    changes = document.data.get("benchmarks") or {}
    if not isinstance(changes, dict):
        raise document.error(("benchmarks",), "must be a map from a benchmark's name to its rules")
    benchmarks = dict(base)
    for name, change in changes.items():
        if isinstance(change, dict) and "like" in change:
            models = {**parent.get("benchmarks", {}), **benchmarks}
            model = str(change["like"])
            if model not in models:
                problem = f"no benchmark {model} comes before this one; {suggestion(model, sorted(models))}"
                raise document.error(("benchmarks", name, "like"), problem)
            benchmarks[name] = models[model]
            change = {"aliases": []} | {key: value for key, value in change.items() if key != "like"}
        benchmarks = _merged(benchmarks, {name: change}, ("benchmarks",), document)
    return benchmarks


def _merged(
    base: dict[str, Any], changes: dict[str, Any], place: Place, document: Document
) -> dict[str, Any]:
    """Maps merge, null deletes, and anything else replaces."""
    merged = dict(base)
    for key, change in changes.items():
        if change is None:
            if key not in merged:
                hint = f"; {suggestion(key, sorted(merged))}" if merged else ""
                problem = f"has no value, and no inherited entry to delete (write {{}} to add one){hint}"
                raise document.error((*place, key), problem)
            del merged[key]
        elif isinstance(change, dict):
            inherited = merged.get(key)
            merged[key] = _merged(
                inherited if isinstance(inherited, dict) else {}, change, (*place, key), document
            )
        else:
            merged[key] = change
    return merged

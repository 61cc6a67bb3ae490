"""Applies a rule file to the ones that it extends."""

import functools
import os
from pathlib import Path
from typing import Any, NamedTuple

from mlaudit._base.words import suggest

from .bundled import bundled_file, is_bundled, ruleset_names
from .direction import with_implied_directions
from .document import Document, Place
from .reading import read_bundled, read_document

MAX_EXTENDS = 64
_NOT_INHERITED = ("extends", "format", "inherit_benchmarks", "reference", "runs_until", "title")


class Resolved(NamedTuple):
    data: dict[str, Any]
    documents: tuple[Document, ...]  # the newest first
    references: tuple[Path, ...]  # likewise


@functools.cache
def resolve_bundled(name: str) -> Resolved:
    return resolve(read_bundled(bundled_file(name)))


def resolve(document: Document, extended_by: tuple[str, ...] = ()) -> Resolved:
    parent = _parent(document, chain=(*extended_by, os.path.realpath(document.path)))
    inherited = {field: value for field, value in parent.data.items() if field not in _NOT_INHERITED}
    references = parent.references
    if document.data.get("inherit_benchmarks") is False:
        inherited["benchmarks"] = {}
        references = ()
    if isinstance(document.data.get("reference"), str):
        references = (document.path.parent / document.data["reference"], *references)

    changes = {field: value for field, value in document.data.items() if field != "benchmarks"}
    data = _merge(inherited, changes, (), document)
    data["benchmarks"] = _merge_benchmarks(
        inherited.get("benchmarks", {}), parent.data.get("benchmarks", {}), document
    )
    return Resolved(data, (document, *parent.documents), references)


def _parent(document: Document, chain: tuple[str, ...]) -> Resolved:
    if document.data.get("extends") is None:
        return Resolved({}, (), ())
    name = str(document.data["extends"])
    if name in ruleset_names():
        parent = resolve_bundled(name)
        if is_bundled(document.path):
            return parent
        return parent._replace(data=with_implied_directions(parent.data))
    path = document.path.parent / name
    if not os.path.isfile(path):
        problem = f"{name} is neither a ruleset nor a file beside this one; {suggest(name, ruleset_names())}"
        raise document.error(("extends",), problem)
    if os.path.realpath(path) in chain:
        raise document.error(("extends",), f"{name} leads back to this file")
    if len(chain) > MAX_EXTENDS:
        raise document.error(("extends",), f"over the limit of {MAX_EXTENDS} files that extend one another")
    return resolve(read_document(path), chain)


def _merge_benchmarks(
    inherited: dict[str, Any], of_parent: dict[str, Any], document: Document
) -> dict[str, Any]:
    """`like` may name any benchmark of the parent, even one that is not inherited."""
    changes = document.data.get("benchmarks") or {}
    if not isinstance(changes, dict):
        raise document.error(("benchmarks",), "must be a map from a benchmark's name to its rules")
    benchmarks = dict(inherited)
    for name, change in changes.items():
        if isinstance(change, dict) and "like" in change:
            change = {"aliases": [], **change}  # those of the model stay the model's
            model = str(change.pop("like"))
            models = {**of_parent, **benchmarks}
            if model not in models:
                hint = f"; {suggest(model, sorted(models))}" if models else ""
                problem = f"no benchmark {model} comes before this one{hint}"
                raise document.error(("benchmarks", name, "like"), problem)
            benchmarks[name] = {key: value for key, value in models[model].items() if key != "formerly"}
        benchmarks = _merge(benchmarks, {name: change}, ("benchmarks",), document)
    return benchmarks


def _merge(base: dict[str, Any], changes: dict[str, Any], place: Place, document: Document) -> dict[str, Any]:
    """Maps merge, null deletes, and anything else replaces."""
    merged = dict(base)
    for key, change in changes.items():
        if change is None:
            if key not in merged:
                hint = f"; {suggest(key, sorted(merged))}" if merged else ""
                problem = f"has no value, and no inherited entry to delete (write {{}} to add one){hint}"
                raise document.error((*place, key), problem)
            del merged[key]
        elif isinstance(change, dict):
            inherited = merged[key] if isinstance(merged.get(key), dict) else {}
            merged[key] = _merge(inherited, change, (*place, key), document)
        else:
            merged[key] = change
    return merged

"""Finds the mistakes in a user's rule file, and names their places."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from jsonschema import Draft202012Validator, ValidationError
from jsonschema.exceptions import best_match

from .._codes import CODES
from .._errors import RuleFileError
from .._values import listed, shown, suggestion
from .document import Document, Place
from .event_rule import expanded
from .formula import Formula
from .loading import DATA
from .ruleset import DIVISIONS

_MOST_SHOWN = 20
_FORMULA_FIELDS = {"above", "at_least", "at_most", "below", "between", "formula", "satisfies", "tolerance"}
_SCHEDULE_FIELDS = {"every", "first", "multiple_of", "tolerance"}
# Nothing can be scored without these, so no ruleset may make them less than an error.
_ALWAYS_ERRORS = (
    "no-events",
    "not-converged",
    "run-count",
    "stop-before-start",
    "unfinished-run",
    "unreadable-file",
)

_Mistake = tuple[Place, str]


def validate(data: dict[str, Any], documents: tuple[Document, ...]) -> None:
    mistakes = list(_schema_mistakes(data)) or list(_meaning_mistakes(data))
    if mistakes:
        messages = [str(_author(documents, place).error(place, problem)) for place, problem in mistakes]
        raise RuleFileError("\n".join(list(dict.fromkeys(messages))[:_MOST_SHOWN]))


def _author(documents: tuple[Document, ...], place: Place) -> Document:
    """The newest of the user's files that says most about that place."""
    own = [document for document in documents if not document.path.is_relative_to(DATA)] or documents
    return max(
        own, key=lambda document: sum(place[:size] in document.lines for size in range(len(place) + 1))
    )


def _schema_mistakes(data: dict[str, Any]) -> Iterator[_Mistake]:
    schema = json.loads((DATA / "schemas" / "rules.schema.json").read_bytes())
    for error in Draft202012Validator(schema).iter_errors(data):
        yield from _worded(best_match([error]))


def _worded(error: ValidationError) -> Iterator[_Mistake]:
    place: Place = tuple(error.absolute_path)
    schema: Any = error.schema
    found: Any = error.instance
    if error.validator == "additionalProperties":
        known = sorted(schema["properties"])
        for key in found:
            if key not in known:
                yield (*place, key), f"unknown field; {suggestion(key, known)}"
    elif error.validator == "enum":
        yield place, f"{shown(found)} is not {listed(map(shown, schema['enum']), 'or')}"
    elif error.validator == "type":
        kinds = schema["type"] if isinstance(schema["type"], list) else [schema["type"]]
        names = {"object": "a map", "array": "a list", "string": "text", "integer": "a whole number"}
        yield place, f"{shown(found)} is not {listed((names.get(kind, f'a {kind}') for kind in kinds), 'or')}"
    else:
        yield place, schema.get("x-problem", error.message[-300:])


def _meaning_mistakes(data: dict[str, Any]) -> Iterator[_Mistake]:
    for code, severity in data.get("severities", {}).items():
        if code not in CODES:
            yield ("severities", code), f"no such finding code; {suggestion(code, sorted(CODES))}"
        elif code in _ALWAYS_ERRORS and severity != "error":
            yield ("severities", code), "this finding is always an error, because it leaves no score"
    for name, benchmark in data["benchmarks"].items():
        place: Place = ("benchmarks", name)
        scored = benchmark.get("first_converged", benchmark["runs"])
        if scored > benchmark["runs"]:
            yield (*place, "first_converged"), "is more than runs"
        elif scored <= 2 * benchmark.get("drop", 1 if benchmark["runs"] > 2 else 0):
            yield (*place, "drop"), f"leaves none of {scored} runs"
        layers = [
            ((*where, layer), owner.get(layer, {}))
            for where, owner in (((), data), (place, benchmark))
            for layer in ("common", *DIVISIONS)
        ]
        keys = sorted(
            {key for _, rules in layers for key in rules} | {benchmark["target"].get("key", "eval_accuracy")}
        )
        for where, rules in layers:
            for key, rule in rules.items():
                yield from _rule_mistakes((*where, key), rule, keys)
        for field in ("target", "open_target"):
            yield from _formula_mistakes((*place, field), benchmark.get(field, {}), _FORMULA_FIELDS, keys)
            for metric, limits in benchmark.get(field, {}).get("metrics", {}).items():
                yield from _formula_mistakes(
                    (*place, field, "metrics", metric), limits, _FORMULA_FIELDS, keys
                )
        yield from _formula_mistakes(
            (*place, "schedule"), benchmark.get("schedule", {}), _SCHEDULE_FIELDS, keys
        )


def _rule_mistakes(place: Place, rule: Mapping[str, Any], keys: list[str]) -> Iterator[_Mistake]:
    named = {
        "after": rule.get("after", ()),
        "before": rule.get("before", ()),
        "when": rule.get("when", ()),
        "within": [rule["within"]["of"]] if "within" in rule else (),
    }
    for field, others in named.items():
        yield from _unknown_keys((*place, field), list(others), keys)
    yield from _formula_mistakes(place, rule, _FORMULA_FIELDS, keys)
    yield from _formula_mistakes((*place, "written"), rule.get("written", {}), _FORMULA_FIELDS, keys)
    for field, limits in rule.get("fields", {}).items():
        yield from _formula_mistakes((*place, "fields", field), limits, _FORMULA_FIELDS, keys)
    for field, patterns in rule.get("each_once", {}).items():
        try:
            expanded(patterns)
        except ValueError as error:
            yield (*place, "each_once", field), str(error)
    if isinstance(rule.get("equals"), str) and re.fullmatch(r"\d+,\d+", rule["equals"]):
        yield (*place, "equals"), f"{rule['equals']} is text; write a number with a point and no separators"


def _formula_mistakes(
    place: Place, spec: Mapping[str, Any], fields: set[str], keys: list[str]
) -> Iterator[_Mistake]:
    for field in sorted(fields & spec.keys()):
        for source in spec[field] if isinstance(spec[field], list) else [spec[field]]:
            try:
                inputs = Formula(source).inputs - ({"value"} if field == "satisfies" else set())
            except ValueError as error:
                yield (*place, field), str(error)
            else:
                yield from _unknown_keys((*place, field), sorted(inputs), keys)


def _unknown_keys(place: Place, names: list[str], keys: list[str]) -> Iterator[_Mistake]:
    for name in names:
        if name not in keys:
            yield place, f"no rule is about the key {name}; {suggestion(name, keys)}"

"""What a ruleset requires of one key."""

import itertools
import math
import re
from collections.abc import Mapping
from typing import Any

from .._model import Severity
from .constraints import compile_constraints

MAX_NAMES = 100_000
_BRACES = re.compile(r"\{([^{}]*)\}")
_RANGE = re.compile(r"(\d{1,9})\.\.(\d{1,9})")


class EventRule:
    def __init__(self, key: str, spec: Mapping[str, Any], *, closed_only: bool, hyperparameter: bool) -> None:
        self.key = key
        self.spec = spec
        self.closed_only = closed_only  # the open division does not limit its value in this way
        self.hyperparameter: bool = spec.get("hyperparameter", hyperparameter)
        self.count = str(spec.get("count", "1+" if "each_once" in spec else 1))
        self.alternative: str | None = spec.get("or")
        self.when: Mapping[str, Any] = spec.get("when", {})
        self.severity: Severity | None = spec.get("severity")
        self.help: str | None = spec.get("help")
        self.after: list[str] = spec.get("after", [])
        self.before: list[str] = spec.get("before", [])
        self.within: Mapping[str, Any] | None = spec.get("within")
        self.metadata: list[list[str]] = [names.split(" or ") for names in spec.get("metadata", ())]
        self.fields = [
            (name, compile_constraints(limits), limits.get("needs"))
            for name, limits in spec.get("fields", {}).items()
        ]
        self.constraints = compile_constraints(spec)
        self.written = compile_constraints(spec.get("written", {}), loose=True)
        self.each_once = {field: expanded(patterns) for field, patterns in spec.get("each_once", {}).items()}
        self.inputs = frozenset().union(*(constraint.inputs for constraint in self.constraints))

    @property
    def keys_read(self) -> set[str]:
        others = [*self.written, *(constraint for _, limits, _ in self.fields for constraint in limits)]
        return set(self.when).union(self.inputs, *(constraint.inputs for constraint in others))


def expanded(patterns: list[str]) -> list[str]:
    """The names that patterns such as `layer{1..4}.{weight,bias}` stand for."""
    names: list[str] = []
    for pattern in patterns:
        choices = [
            _choices(part) if index % 2 else [part] for index, part in enumerate(_BRACES.split(pattern))
        ]
        if len(names) + math.prod(map(len, choices)) > MAX_NAMES:
            raise ValueError(f"the patterns stand for more than the limit of {MAX_NAMES} names")
        names += ("".join(map(str, parts)) for parts in itertools.product(*choices))
    return names


def _choices(braced: str) -> list[str] | range:
    numbers = _RANGE.fullmatch(braced)
    return range(int(numbers[1]), int(numbers[2]) + 1) if numbers else braced.split(",")

"""The named constraints on a value: how each is tested, and how it is put into words."""

import math
import operator
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from .._values import is_number, is_whole, listed, shown
from .formula import Formula, Settings

_ROUNDING = 1e-9  # of a computed value, relative
_SINGLE_PRECISION = 1e-6

_BOUNDS = {"at_least": operator.ge, "above": operator.gt, "at_most": operator.le, "below": operator.lt}
_TYPES: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "boolean": ("true or false", lambda value: isinstance(value, bool)),
    "integer": ("a whole number", lambda value: is_number(value) and is_whole(value)),
    "list": ("a list", lambda value: isinstance(value, list)),
    "number": ("a number", is_number),
    "text": ("text", lambda value: isinstance(value, str)),
}


class Constraint(NamedTuple):
    code: str  # of the finding when it does not hold
    holds: Callable[[Any, Settings], bool]
    worded: Callable[[Settings], str]  # completes "requires ..."
    inputs: frozenset[str] = frozenset()  # the other keys that it reads


def same(value: Any, wanted: Any) -> bool:
    """Equality as in JSON, except that a switch may be logged as 0 or 1."""
    return bool(value == wanted) and (isinstance(wanted, bool) or not isinstance(value, bool))


def compile_constraints(spec: Mapping[str, Any], *, loose: bool = False) -> tuple[Constraint, ...]:
    """`loose` lets a number pass that went through single precision."""
    return tuple(_constraints(spec, _SINGLE_PRECISION if loose else 0.0))


def _constraints(spec: Mapping[str, Any], slack: float) -> Iterator[Constraint]:
    tolerance = Formula(spec.get("tolerance", 0))
    if "type" in spec:
        types = [_TYPES[name] for name in ([spec["type"]] if isinstance(spec["type"], str) else spec["type"])]
        wording = listed((words for words, _ in types), "or")
        yield _plain("wrong-type", lambda value: any(test(value) for _, test in types), wording)
    if "equals" in spec:
        wanted = spec["equals"]
        if is_number(wanted) and (slack or "tolerance" in spec):
            yield _close_to("fixed-value", Formula(wanted), tolerance, slack)
        else:
            yield _plain("fixed-value", lambda value: same(value, wanted), shown(wanted))
    if "formula" in spec:
        yield _close_to("formula-value", Formula(spec["formula"]), tolerance, slack or _ROUNDING)
    if allowed := spec.get("one_of"):
        wording = listed(map(shown, allowed), "or", most=20)
        yield _plain("disallowed-value", lambda value: any(same(value, item) for item in allowed), wording)
    if banned := spec.get("none_of"):
        wording = f"anything but {listed(map(shown, banned), 'or')}"
        yield _plain("disallowed-value", lambda value: not any(same(value, item) for item in banned), wording)
    for name, limit in bounds(spec):
        yield _bound(name, Formula(limit))
    if step := spec.get("multiple_of"):
        wording = f"a multiple of {shown(step)}"
        yield _plain("disallowed-value", lambda value: is_number(value) and is_whole(value / step), wording)
    if (length := spec.get("length")) is not None:
        wording = f"a list of {length}"
        yield _plain(
            "disallowed-value", lambda value: isinstance(value, list) and len(value) == length, wording
        )
    if "satisfies" in spec:
        test = Formula(spec["satisfies"])
        yield Constraint(
            "disallowed-value",
            lambda value, settings: bool(test({**settings, "value": value})),
            lambda settings: spec.get("means", test.text),
            frozenset(test.inputs - {"value"}),
        )


def bounds(spec: Mapping[str, Any]) -> list[tuple[str, str | float]]:
    pairs = [(name, limit) for name, limit in spec.items() if name in _BOUNDS]
    return pairs + list(zip(("at_least", "at_most"), spec.get("between", ()), strict=False))


def _plain(code: str, test: Callable[[Any], bool], wording: str) -> Constraint:
    return Constraint(code, lambda value, settings: test(value), lambda settings: wording)


def _close_to(code: str, formula: Formula, tolerance: Formula, relative: float) -> Constraint:
    def holds(value: Any, settings: Settings) -> bool:
        wanted = formula(settings)
        if wanted is None or not is_number(value):
            return False
        exact = is_whole(wanted) and wanted > 1000  # a count of steps or samples is not rounded
        return math.isclose(
            value, wanted, rel_tol=1e-14 if exact else relative, abs_tol=abs(tolerance(settings) or 0)
        )

    return Constraint(code, holds, formula.worded, frozenset(formula.inputs | tolerance.inputs))


def _bound(name: str, formula: Formula) -> Constraint:
    compare, words = _BOUNDS[name], name.replace("_", " ")
    if not formula.inputs and (fixed := formula({})) is not None:
        wording = f"{words} {formula.worded({})}"
        return Constraint(
            "disallowed-value", lambda value, _: is_number(value) and compare(value, fixed), lambda _: wording
        )
    rounding = _ROUNDING if name.startswith("at_") else 0.0

    def holds(value: Any, settings: Settings) -> bool:
        limit = formula(settings)
        if limit is None or not is_number(value):
            return False
        return bool(compare(value, limit)) or (rounding > 0 and math.isclose(value, limit, rel_tol=rounding))

    return Constraint(
        "disallowed-value",
        holds,
        lambda settings: f"{words} {formula.worded(settings)}",
        frozenset(formula.inputs),
    )

"""Arithmetic over logged values. The text is parsed and walked; it is never run as Python."""

import ast
import math
import operator
import warnings
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from .._values import computed, is_number, is_whole

MAX_FORMULA_LENGTH = 500
_MAX_DEPTH = 50

Settings: TypeAlias = Mapping[str, Any]
_Term: TypeAlias = Callable[[Settings], float]

# Every value is a float, so no operation can take longer than a machine instruction or two.
_OPERATORS: dict[type[ast.AST], Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: operator.not_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_FUNCTIONS: dict[str, tuple[Callable[..., float], int]] = {
    "abs": (abs, 1),
    "ceil": (math.ceil, 1),
    "floor": (math.floor, 1),
    "log2": (math.log2, 1),
    "max": (max, 2),
    "min": (min, 2),
    "round": (round, 1),
    "sqrt": (math.sqrt, 1),
    "whole": (is_whole, 1),
}


class Formula:
    """A number, or an expression whose names are keys of the log. A bad one raises ValueError."""

    def __init__(self, source: str | float) -> None:
        self.inputs: set[str] = set()
        self._constant: float | None = None
        if not isinstance(source, str):
            self.text = computed(source)
            self._constant = source
            return
        self.text = " ".join(source.split())
        if len(self.text) > MAX_FORMULA_LENGTH:
            raise ValueError(f"the formula is over the limit of {MAX_FORMULA_LENGTH} characters")
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # Python's advice on its own syntax
                tree = ast.parse(self.text, mode="eval")
        except (SyntaxError, ValueError, MemoryError, RecursionError):
            raise ValueError(f"{self.text!r} is neither a number nor a formula") from None
        self._term = self._compile(tree.body, 0)
        if not self.inputs and self({}) is None:
            raise ValueError(f"{self.text!r} cannot be computed")

    def __call__(self, settings: Settings) -> float | None:
        """Its value, or None where an input is missing or no number, or the arithmetic fails."""
        if self._constant is not None:
            return self._constant
        try:
            value = self._term(settings)
        except (ArithmeticError, LookupError, TypeError, ValueError):
            return None
        return value if math.isfinite(value) else None

    def worded(self, settings: Settings) -> str:
        """Its value where that is known, and how it comes about."""
        value = self(settings)
        if value is None:
            return self.text
        return f"{computed(value)} ({self.text})" if self.inputs else computed(value)

    def _compile(self, node: ast.expr, depth: int) -> _Term:
        if depth > _MAX_DEPTH:
            raise ValueError(f"the formula is nested deeper than the limit of {_MAX_DEPTH} levels")

        def terms(*nodes: ast.expr) -> list[_Term]:
            return [self._compile(child, depth + 1) for child in nodes]

        def applied(function: Callable[..., float], *nodes: ast.expr) -> _Term:
            parts = terms(*nodes)
            return lambda settings: float(function(*[part(settings) for part in parts]))

        match node:
            case ast.Constant(value=number) if is_number(number):
                constant = float(number)
                return lambda settings: constant
            case ast.Name(id=key):
                self.inputs.add(key)
                return lambda settings: _as_float(settings[key])
            case ast.Subscript(value=ast.Name(id=key), slice=ast.Constant(value=int(index))):
                self.inputs.add(key)
                return lambda settings: _as_float(settings[key][index])
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                return applied(_OPERATORS[type(op)], left, right)
            case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
                return applied(_OPERATORS[type(op)], operand)
            case ast.Compare(left, ops, others) if all(type(op) in _OPERATORS for op in ops):
                tests = [_OPERATORS[type(op)] for op in ops]
                return applied(
                    lambda *x: all(test(*x[i : i + 2]) for i, test in enumerate(tests)), left, *others
                )
            case ast.BoolOp(op, values):
                combine, parts = all if isinstance(op, ast.And) else any, terms(*values)
                return lambda settings: float(combine(part(settings) for part in parts))
            case ast.IfExp(test, body, orelse):
                condition, then, otherwise = terms(test, body, orelse)
                return lambda settings: then(settings) if condition(settings) else otherwise(settings)
            case ast.Call(ast.Name(id=name), arguments, []) if name in _FUNCTIONS:
                function, count = _FUNCTIONS[name]
                if len(arguments) != count:
                    raise ValueError(f"{name} takes {count} argument{'s' * (count > 1)}")
                return applied(function, *arguments)
        raise ValueError(
            f"{ast.get_source_segment(self.text, node)!r} is not allowed in a formula; use numbers, keys, "
            f"+ - * / // % **, comparisons, and, or, not, if-else and {', '.join(_FUNCTIONS)}"
        )


def _as_float(value: object) -> float:
    if not is_number(value):
        raise TypeError
    return float(value)

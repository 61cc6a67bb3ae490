"""Arithmetic over logged values. The text is parsed and walked; it is never run as Python."""

import ast
import itertools
import math
import operator
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from mlaudit._base.numbers import is_number, is_whole
from mlaudit._base.words import format_count, format_number

from .named_values import NamedValues, parse_formula, written_out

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

    def __init__(self, source: str | float, values: NamedValues) -> None:
        self._inputs: set[str] = set()
        self._term: _Term
        if isinstance(source, str):
            self.text = written_out(source, values)
            self._term = self._compile(parse_formula(self.text), depth=0)
        else:
            self.text = format_number(source)
            self._term = lambda settings: source
        self.inputs = frozenset(self._inputs)
        if isinstance(source, str) and not self.inputs and self({}) is None:
            raise ValueError(f"{self.text!r} cannot be computed")

    def __call__(self, settings: Settings) -> float | None:
        """Its value, or None where an input is missing or no number, or the arithmetic fails."""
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
        return f"{format_number(value)} ({self.text})" if self.inputs else format_number(value)

    def _compile(self, node: ast.expr, depth: int) -> _Term:
        if depth > _MAX_DEPTH:
            raise ValueError(f"the formula is nested deeper than the limit of {_MAX_DEPTH} levels")

        def compile_all(*nodes: ast.expr) -> list[_Term]:
            return [self._compile(child, depth + 1) for child in nodes]

        match node:
            case ast.Constant(value=number) if is_number(number):
                constant = float(number)
                return lambda settings: constant
            case ast.Name(id=key):
                self._inputs.add(key)
                return lambda settings: _as_float(settings[key])
            case ast.Subscript(value=ast.Name(id=key), slice=ast.Constant(value=int(index))):
                self._inputs.add(key)
                return lambda settings: _as_float(settings[key][index])
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                return _application(_OPERATORS[type(op)], compile_all(left, right))
            case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
                return _application(_OPERATORS[type(op)], compile_all(operand))
            case ast.Compare(left, ops, others) if all(type(op) in _OPERATORS for op in ops):
                return _comparison([_OPERATORS[type(op)] for op in ops], compile_all(left, *others))
            case ast.BoolOp(op, operands):
                combine = all if isinstance(op, ast.And) else any
                terms = compile_all(*operands)
                return lambda settings: float(combine(term(settings) for term in terms))
            case ast.IfExp(test, body, orelse):
                condition, then, otherwise = compile_all(test, body, orelse)
                return lambda settings: then(settings) if condition(settings) else otherwise(settings)
            case ast.Call(ast.Name(id=name), arguments, []) if name in _FUNCTIONS:
                function, count = _FUNCTIONS[name]
                if len(arguments) != count:
                    raise ValueError(f"{name} takes {format_count(count, 'argument')}")
                return _application(function, compile_all(*arguments))
        raise ValueError(
            f"{ast.get_source_segment(self.text, node)!r} is not allowed in a formula; use numbers, keys, "
            f"+ - * / // % **, comparisons, and, or, not, if-else and {', '.join(_FUNCTIONS)}"
        )


def _application(function: Callable[..., float], arguments: list[_Term]) -> _Term:
    return lambda settings: float(function(*[argument(settings) for argument in arguments]))


def _comparison(tests: list[Callable[..., float]], operands: list[_Term]) -> _Term:
    """A chain such as `1 < x <= 3`."""

    def holds(*numbers: float) -> bool:
        pairs = itertools.pairwise(numbers)
        return all(test(left, right) for test, (left, right) in zip(tests, pairs, strict=True))

    return _application(holds, operands)


def _as_float(value: object) -> float:
    if not is_number(value):
        raise TypeError
    return float(value)

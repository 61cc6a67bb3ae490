"""A benchmark's named values, which its formulas use as `values.NAME`."""

import ast
import re
import warnings
from collections.abc import Mapping
from typing import TypeAlias

from mlaudit._base.words import suggest

MAX_FORMULA_LENGTH = 500
_MAX_NESTING = 8

NamedValues: TypeAlias = Mapping[str, int | float | str]

_REFERENCE = re.compile(r"\bvalues\.(\w+)")


def written_out(formula: str, values: NamedValues, within: tuple[str, ...] = ()) -> str:
    """The formula on one line, with each name replaced, so that a message can quote it by itself.

    `within` are the names whose definitions led here. A mistake raises ValueError.
    """
    text = " ".join(formula.split())
    _check_length(text)

    def definition(reference: re.Match[str]) -> str:
        name = reference[1]
        if name not in values:
            hint = suggest(name, sorted(values)) if values else "only a benchmark's own rules have any"
            raise ValueError(f"there is no values.{name}; {hint}")
        if name in within:
            raise ValueError(f"values.{name} is defined by itself")
        if len(within) >= _MAX_NESTING:
            raise ValueError(f"values are nested deeper than the limit of {_MAX_NESTING} levels")
        defined = written_out(str(values[name]), values, (*within, name))
        is_one_term = isinstance(parse_formula(defined), ast.Call | ast.Constant | ast.Name)
        return defined if is_one_term or reference[0] == text else f"({defined})"

    whole = _REFERENCE.sub(definition, text)
    _check_length(whole)
    return whole


def parse_formula(text: str) -> ast.expr:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Python's advice on its own syntax
            return ast.parse(text, mode="eval").body
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        raise ValueError(f"{text!r} is neither a number nor a formula") from None


def _check_length(text: str) -> None:
    if len(text) > MAX_FORMULA_LENGTH:
        raise ValueError(f"the formula is over the limit of {MAX_FORMULA_LENGTH} characters")

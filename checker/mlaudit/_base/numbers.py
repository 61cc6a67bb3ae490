"""Telling usable numbers from whatever else a log or a description holds."""

import math
from typing import Any, TypeGuard

# Strict JSON has no such numbers, so mllog writes them as text.
_NON_FINITE = {"NaN": math.nan, "Infinity": math.inf, "-Infinity": -math.inf}
LARGEST = 1e100  # sums and products of smaller numbers cannot overflow


def is_number(value: object) -> TypeGuard[float]:
    return type(value) is float or (type(value) is int and -LARGEST < value < LARGEST)


def as_finite(value: object) -> float | None:
    """The value, if it is a number that is safe to compute with."""
    if (type(value) is float or type(value) is int) and -LARGEST < value < LARGEST:
        return value
    return None


def as_non_negative(value: object) -> float | None:
    """Likewise, but the number may have been written in quotes."""
    if isinstance(value, str):
        try:
            value = float(value)
        except ValueError:
            return None
    number = as_finite(value)
    return number if number is not None and number >= 0 else None


def is_whole(value: float) -> bool:
    return math.isfinite(value) and abs(value - round(value)) < 1e-5


def int_if_whole(value: float) -> float:
    """So that it is written without `.0`."""
    return int(value) if float(value).is_integer() else value


def round_significant(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def is_nan(value: object) -> bool:
    return isinstance(value, float) and math.isnan(value)


def restore_non_finite(value: Any) -> Any:
    """Turns the text "NaN" or "Infinity" back into its number."""
    return _NON_FINITE.get(value, value) if type(value) is str else value


def holds_nan(value: object) -> bool:
    if type(value) is list:
        return any(map(holds_nan, value))
    if type(value) is dict:
        return any(map(holds_nan, value.values()))
    return is_nan(value) or value == "NaN"


def safe_ratio(numerator: float | None, denominator: float | None) -> float | None:
    if numerator is None or not denominator:
        return None
    return as_finite(numerator / denominator)

"""Logged values: telling numbers from the rest, and writing them in messages."""

import json
import math
from collections.abc import Iterable, Sequence
from typing import Any, TypeGuard

# Strict JSON has no such numbers, so mllog writes them as text.
_SPELT_NUMBERS = {"NaN": math.nan, "Infinity": math.inf, "-Infinity": -math.inf}
_LONGEST_SHOWN = 80


def is_number(value: object) -> TypeGuard[float]:
    return type(value) is float or (type(value) is int and -1e100 < value < 1e100)


def finite(value: object) -> float | None:
    """The value, if it is a number that sums and products cannot overflow."""
    return value if is_number(value) and -1e100 < value < 1e100 else None


def non_negative(value: object) -> float | None:
    """A number that may have been written in quotes."""
    try:
        number = finite(float(value) if isinstance(value, str) else value)
    except ValueError:
        return None
    return number if number is not None and number >= 0 else None


def is_whole(value: float) -> bool:
    return math.isfinite(value) and abs(value - round(value)) < 1e-5


def respelt(value: Any) -> Any:
    return _SPELT_NUMBERS.get(value, value) if type(value) is str else value


def holds_nan(value: object) -> bool:
    if type(value) is list:
        return any(map(holds_nan, value))
    if type(value) is dict:
        return any(map(holds_nan, value.values()))
    return value != value or value == "NaN"


def shown(value: object) -> str:
    """A value as the log has it, cut to a length that fits a message."""
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= _LONGEST_SHOWN else text[: _LONGEST_SHOWN - 3] + "..."


def computed(number: float) -> str:
    """A number that we worked out, without the noise in its last digits."""
    return f"{number:.12g}"


def amount_text(amount: float) -> str:
    """A mean amount of training, which may be a fraction of an epoch or millions of samples."""
    return computed(round(amount, 1 if amount > 1000 else 4))


def listed(items: Iterable[str], word: str = "and", most: int = 6) -> str:
    names = list(items)
    if len(names) > most:
        names[most - 1 :] = [f"{len(names) - most + 1} more"]
    return f"{', '.join(names[:-1])} {word} {names[-1]}" if len(names) > 1 else "".join(names)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def nearest(word: str, known: Sequence[str], cutoff: float = 0.6) -> str | None:
    import difflib

    return next(iter(difflib.get_close_matches(word[:100], known, n=1, cutoff=cutoff)), None)


def suggestion(word: str, known: Sequence[str]) -> str:
    """The end of a message about an unknown name."""
    close = nearest(word, known)
    return f"did you mean {close}?" if close else f"use {listed(known, 'or', most=25)}"

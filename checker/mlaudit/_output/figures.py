"""How figures read in tables. One that is unknown is empty."""

import math
from collections.abc import Callable, Mapping

from mlaudit._base.words import format_amount
from mlaudit._model.report import Run, Significance
from mlaudit._rules.spec import Unit
from mlaudit._rules.target import Quality

from .document import Cell


def format_minutes(minutes: float | None) -> str:
    if minutes is None:
        return ""
    return f"{minutes:.3f}" if minutes >= 0.1 else f"{minutes:.4f}"


def format_score(score: float | None, unit: Unit) -> str:
    return format_minutes(score) if unit == "minutes" else format_trained(score)


def format_lone_score(score: float | None, unit: Unit) -> str:
    """Where no heading names the unit. Minutes go without saying."""
    text = format_score(score, unit)
    return f"{text} {unit}" if text and unit != "minutes" else text


def figure_in(unit: Unit, run: Run) -> float | None:
    """What the run gives to a score in that unit."""
    if unit == "samples" and run.time.samples is not None:
        return run.time.samples
    return run.minutes if unit == "minutes" else run.amount


def format_trained(amount: float | None) -> str:
    return "" if amount is None else format_amount(amount)


def mark_estimate(text: str, *, is_estimate: bool) -> str:
    """For an energy or a power that no meter of the whole node gave."""
    return f"{text} (estimate)" if text and is_estimate else text


def format_quality(quality: Quality | None) -> str:
    if isinstance(quality, Mapping):
        return ", ".join(f"{name} {value:.5g}" for name, value in quality.items())
    return format_optional(quality, ".5g")


def format_mean(significance: Significance | None) -> str:
    return f"{significance.mean:.6g}" if significance else ""


def format_p(significance: Significance | None) -> str:
    return format_optional(significance.p if significance else None, ".2g")


def format_optional(value: float | None, form: str) -> str:
    return "" if value is None else format(value, form)


def format_significant(value: float | None, digits: int = 4) -> str:
    """Without an exponent, unless the number is absurd."""
    if value is None:
        return ""
    if not 1e-9 < abs(value) < 1e15:
        return f"{value:.{digits}g}"
    whole_digits = math.floor(math.log10(abs(value))) + 1
    return f"{value:.{max(digits - whole_digits, 0)}f}"


def format_factor(factor: float) -> str:
    return f"{format_significant(factor, 3)}x"


def number_cell(number: float | None, form: Callable[[float], str] = format_significant) -> Cell:
    return Cell("" if number is None else form(number), number)

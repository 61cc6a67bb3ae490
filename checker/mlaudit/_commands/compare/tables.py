"""A comparison's tables, which the terminal, Markdown and the page each draw in their own way."""

from collections.abc import Callable, Sequence

from mlaudit._base.words import format_amount
from mlaudit._model.changes import Change
from mlaudit._output.changes import format_in_full
from mlaudit._output.figures import format_minutes, format_significant
from mlaudit._output.text_table import TextTable
from mlaudit._output.time_split import format_part

from .model import Comparison, Side
from .words import PART_NAMES, format_effect, format_interval

_LONGEST_VALUE = 200


def parts_table(comparison: Comparison) -> TextTable:
    """Its last column is the verdict."""
    sides = comparison.old, comparison.new
    rows = [
        [
            PART_NAMES[effect.part],
            *map(_FIGURE_OF_PART[effect.part], sides),
            format_effect(effect.factor),
            format_interval(effect.interval),
            effect.verdict,
        ]
        for effect in comparison.effects
    ]
    if comparison.ratio:
        times = [f"{format_minutes(side.minutes)} min" for side in sides]
        change = [format_effect(comparison.ratio), format_interval(comparison.interval), comparison.verdict]
        rows.append(["total", *times, *change])
    for name, figure in _BESIDE.items():
        old, new = map(figure, sides)
        if old and new:
            rows.append([name, old, new, "", "", ""])
    return TextTable(("part", "old", "new", "effect", "interval", "verdict"), rows, ("old", "new", "effect"))


def change_tables(comparison: Comparison) -> list[TextTable]:
    tables = (_changes("setting", comparison.settings), _changes("system field", comparison.system))
    return [table for table in tables if table.rows]


def _changes(name: str, changes: Sequence[Change]) -> TextTable:
    rows = [[change.key, _value(change.old), _value(change.new)] for change in changes]
    return TextTable((name, "old", "new"), rows)


def _value(value: object) -> str:
    text = format_in_full(value)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}..."


def _with_unit(value: float | None, unit: str, form: Callable[[float], str] = format_significant) -> str:
    return "" if value is None else f"{form(value)} {unit}".strip()


def _pace(side: Side) -> str:
    time = side.time
    return _with_unit(time.samples_per_s, "samples/s") or _with_unit(time.train_s, "s", format_part)


def _evaluation(side: Side) -> str:
    if side.evaluations and side.time.eval_s:
        return f"{side.evaluations:.3g} x {format_part(side.time.eval_s / side.evaluations)} s"
    return _with_unit(side.time.eval_s, "s", format_part)


def _convergence(side: Side) -> str:
    return _with_unit(side.time.samples, "samples", "{:.0f}".format) or _with_unit(
        side.amount, "", format_amount
    )


_FIGURE_OF_PART: dict[str, Callable[[Side], str]] = {
    "throughput": _pace,
    "evaluation": _evaluation,
    "convergence": _convergence,
    "other": lambda side: _with_unit(side.time.other_s, "s", format_part),
}
_BESIDE: dict[str, Callable[[Side], str]] = {
    "score": lambda side: _with_unit(side.score, "min", format_minutes),
    "pace per chip": lambda side: _with_unit(side.time.samples_per_accelerator_s, "samples/s"),
    "init, off the clock": lambda side: _with_unit(side.time.init_s, "s", format_part),
}

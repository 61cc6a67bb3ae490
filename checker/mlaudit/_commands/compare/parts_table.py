"""The table of a comparison: each part of the time on both sides, and what its change does."""

from collections.abc import Callable, Iterator

from mlaudit._base.numbers import safe_ratio
from mlaudit._output.document import Table, table_of
from mlaudit._output.figures import format_minutes, format_significant, format_trained
from mlaudit._output.spans import Span
from mlaudit._output.time_split import format_part

from .means import geometric_mean_of
from .model import Comparison, Side, Verdict
from .shares import amount_trained
from .words import PART_NAMES, format_effect

VERDICT_STYLES = {
    "slower": "bold red",
    "faster": "bold green",
    "same": "none",
    "noise": "yellow",
    "unknown": "yellow",
}


def parts_table(comparison: Comparison) -> Table:
    sides = comparison.old, comparison.new
    rows: list[list[Span]] = []
    for effect in comparison.effects:
        figures = map(_FIGURE_OF_PART[effect.part], sides)
        change = _change(comparison, effect.factor, effect.interval, effect.verdict)
        rows.append([PART_NAMES[effect.part], *figures, *change])
    if comparison.ratio and comparison.unit == "minutes":
        times = [f"{format_minutes(side.minutes)} min" for side in sides]
        rows.append(
            ["total", *times, *_change(comparison, comparison.ratio, comparison.interval, comparison.verdict)]
        )
    rows += _score_rows(*sides)
    for name, figure in _BESIDE.items():
        old, new = map(figure, sides)
        if old and new:
            rows.append([name, old, new, "", "", ""])
    headers = ("part", "old", "new", "effect", "interval", "verdict")
    return table_of(headers, rows, right=("old", "new", "effect"), kind="parts stacked")


def _score_rows(old: Side, new: Side) -> Iterator[list[Span]]:
    """The scaling factors are why the score may change by more or less than the total."""
    if not (old.score and new.score and old.scaling_factor and new.scaling_factor):
        return
    if (old.scaling_factor, new.scaling_factor) != (1, 1):
        factors = (f"{side.scaling_factor:.4f}" for side in (old, new))
        yield ["scaling factor", *factors, format_effect(new.scaling_factor / old.scaling_factor), "", ""]
    scores = (f"{format_minutes(side.score)} min" for side in (old, new))
    yield ["score", *scores, format_effect(new.score / old.score), "", ""]


def _change(
    comparison: Comparison, factor: float, interval: tuple[float, float] | None, verdict: Verdict
) -> list[Span]:
    if comparison.is_identical:
        return [format_effect(factor), "", ("identical", VERDICT_STYLES[verdict])]
    between = " to ".join(map(format_effect, interval or ()))
    return [format_effect(factor), between, (verdict, VERDICT_STYLES[verdict])]


def _with_unit(value: float | None, unit: str, form: Callable[[float], str] = format_significant) -> str:
    return "" if value is None else f"{form(value)} {unit}"


def _is_recorded(side: Side) -> bool:
    return any(run.record is not None for run in side.runs)


def _pace(side: Side) -> str:
    time = side.time
    if side.minutes and _is_recorded(side):
        steps = geometric_mean_of(list(map(amount_trained, side.runs)))
        return _with_unit(safe_ratio(steps, 60 * side.minutes), "steps/s")
    return _with_unit(time.samples_per_s, "samples/s") or _with_unit(time.train_s, "s", format_part)


def _evaluation(side: Side) -> str:
    if side.evaluations and side.time.eval_s:
        return f"{side.evaluations:.3g} x {format_part(side.time.eval_s / side.evaluations)} s"
    return _with_unit(side.time.eval_s, "s", format_part)


def _convergence(side: Side) -> str:
    if _is_recorded(side):
        return _with_unit(side.time.samples, "samples") or _with_unit(side.amount, "steps")
    if side.time.samples is None:
        return format_trained(side.amount)
    return f"{side.time.samples:.0f} samples"


_FIGURE_OF_PART: dict[str, Callable[[Side], str]] = {
    "throughput": _pace,
    "evaluation": _evaluation,
    "convergence": _convergence,
    "other": lambda side: _with_unit(side.time.other_s, "s", format_part),
}
_BESIDE: dict[str, Callable[[Side], str]] = {
    "pace per chip": lambda side: _with_unit(side.time.samples_per_accelerator_s, "samples/s"),
    "init, off the clock": lambda side: _with_unit(side.time.init_s, "s", format_part),
}

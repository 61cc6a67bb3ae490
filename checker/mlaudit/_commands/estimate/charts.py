"""The chart of one estimate, and that of the systems that meet a deadline or a budget."""

from msgspec.structs import replace

from mlaudit._base.groups import group_by
from mlaudit._output.document import Plots
from mlaudit._output.page.charts import MINUTES, SIZES, Axis, Chart, Mark, Trace, as_plots, by_size, looks_in

from .choices import Choices, Limits, outlay
from .estimate import Estimate, Estimator
from .grounds import Grounds
from .words import facts, system_name

_RANGE_MEANING = "A range holds the true score four times in five."


def estimate_plot(estimate: Estimate, limits: Limits, estimator: Estimator) -> Plots:
    grounds = estimator.grounds
    curve = estimator.curve(estimate)
    model = estimate.accelerator
    others = [result for result in grounds.results if result.accelerator != model]
    look = looks_in(grounds.history)[model]
    fit = [_mark(each.size, each._replace(minutes=each.fitted, measured=[])) for each in curve]
    traces = [
        Trace("results of other models", "faint", by_size(others)),
        Trace("the fit, with its 80% range", "band", fit, look),
        Trace(f"results of {model}", "dots", by_size(grounds.by_model.get(model, [])), look),
        Trace(system_name(estimate), "chosen", [_mark(estimate.size, estimate)]),
    ]
    caption = "Results of earlier rounds had older software, so they tend to lie above the line."
    total = sum(row.version == grounds.version for row in grounds.history)
    if left_out := total - len(grounds.results):
        caption += f" Of {total} results, this leaves out {left_out} without a closed time on accelerators."
    return _plot("Time against size", caption, SIZES, limits, traces)


def choices_plot(choices: Choices, grounds: Grounds) -> Plots:
    by_model = group_by(choices.considered, lambda estimate: estimate.accelerator)
    looks = looks_in(grounds.history)
    traces = [
        Trace(model, "line", [_mark(outlay(each), each, with_range=False) for each in own], looks[model])
        for model, own in by_model.items()
    ]
    chosen = [replace(_mark(outlay(each), each), label=str(each.size)) for each in choices.within_limits]
    traces.append(Trace("unbeaten within the limits, with 80% range", "chosen", chosen))
    spent = Axis("USD for a run", "log", limit=choices.limits.budget) if choices.is_priced else SIZES
    title = f"Estimated time against {'cost' if choices.is_priced else 'size'}"
    caption = "A line joins the sizes of one model, and a number is a size. Lower and further left is better."
    return _plot(title, caption, spent, choices.limits, traces)


def _plot(title: str, caption: str, x: Axis, limits: Limits, traces: list[Trace]) -> Plots:
    y = replace(MINUTES, limit=limits.deadline)
    return as_plots([Chart(title, f"{caption} {_RANGE_MEANING}", x, y, traces, is_wide=True)])


def _mark(x: float, estimate: Estimate, *, with_range: bool = True) -> Mark:
    lines = [
        f"{figure} ({remark})"
        for name, figure, remark in facts(estimate, Limits())
        if name in ("time", "cost")
    ]
    mark = Mark(x, estimate.minutes.value, [system_name(estimate), *lines])
    return replace(mark, low=estimate.minutes.low, high=estimate.minutes.high) if with_range else mark

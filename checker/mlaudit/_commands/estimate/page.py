"""The pages of one estimate, and of the systems that meet a deadline or a budget."""

from collections.abc import Sequence

from msgspec.structs import replace

from mlaudit._base.groups import group_by
from mlaudit._output.page.charts import (
    MINUTES,
    SIZES,
    Axis,
    Chart,
    Mark,
    Trace,
    by_size,
    chart_data,
    looks_of,
)
from mlaudit._output.page.document import document

from . import tables
from .choices import Choices, Limits, outlay
from .estimate import Estimate
from .grounds import Grounds


def estimate_page(estimate: Estimate, limits: Limits, curve: Sequence[Estimate], grounds: Grounds) -> str:
    model = estimate.accelerator
    others = [result for result in grounds.results if result.accelerator != model]
    traces = [
        Trace("results of other models", "faint", by_size(others)),
        Trace("estimate, with its 80% range", "band", [_mark(each.size, each) for each in curve]),
        Trace(f"results of {model}", "dots", by_size(grounds.by_model.get(model, [])), look=1),
        Trace(tables.system_name(estimate), "chosen", [_mark(estimate.size, estimate)]),
    ]
    caption = "Results of earlier rounds had older software, so they tend to lie above the line."
    chart = Chart("Time against size", caption, SIZES, replace(MINUTES, limit=limits.deadline), traces)
    return _page(grounds, chart, estimate=estimate, limits=limits, choices=None)


def choices_page(choices: Choices, grounds: Grounds) -> str:
    by_model = group_by(choices.considered, lambda estimate: estimate.accelerator)
    looks = looks_of(estimate.accelerator for estimate in choices.considered)
    traces = [
        Trace(model, "line", [_mark(outlay(each), each, with_range=False) for each in own], looks[model])
        for model, own in by_model.items()
    ]
    chosen = [replace(_mark(outlay(each), each), label=str(each.size)) for each in choices.within_limits]
    traces.append(Trace("unbeaten within the limits, with 80% range", "chosen", chosen))
    spent = Axis("USD for a run", "log", limit=choices.limits.budget) if choices.is_priced else SIZES
    chart = Chart(
        f"Estimated time against {'cost' if choices.is_priced else 'size'}",
        "A line joins the sizes of one model, and a number is a size. Lower and further left is better.",
        spent,
        replace(MINUTES, limit=choices.limits.deadline),
        traces,
    )
    return _page(grounds, chart, choices=choices)


def _mark(x: float, estimate: Estimate, *, with_range: bool = True) -> Mark:
    lines = [
        f"{figure} ({remark})"
        for name, figure, remark in tables.facts(estimate, Limits())
        if name in ("time", "cost")
    ]
    mark = Mark(x, estimate.minutes.value, [tables.system_name(estimate), *lines])
    return replace(mark, low=estimate.minutes.low, high=estimate.minutes.high) if with_range else mark


def _page(grounds: Grounds, chart: Chart, **values: object) -> str:
    data = [chart_data([chart])]
    chart = chart._replace(is_wide=True)
    return document(
        "estimate.html", ["charts.js"], grounds=grounds, chart=chart, tables=tables, data=data, **values
    )

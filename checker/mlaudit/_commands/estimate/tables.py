"""The tables and sentences of an estimate, for the terminal and the page."""

from collections.abc import Iterator, Sequence

from mlaudit._base.groups import unique
from mlaudit._base.words import format_count, format_number, join_words
from mlaudit._commands.history import words
from mlaudit._commands.history.words import format_figure, format_kwh
from mlaudit._history.row import Timed, median_minutes
from mlaudit._output.text_table import TextTable

from .choices import Choices, Limits
from .estimate import Estimate, Support
from .grounds import Grounds
from .process import Range

WEIGHT_MEANING = "A weight is the share of a change in those results that the estimate would follow."
RANGE_MEANING = "A range holds the true score four times in five."


def title(grounds: Grounds) -> str:
    return f"{grounds.benchmark}, {words.rounds_title([grounds.round])}, closed division"


def notice(grounds: Grounds) -> str:
    rows = (result.row for result in grounds.all_results)
    return words.notice("Estimates of time, cost and energy", rows, has_own=True)


def system_name(estimate: Estimate) -> str:
    return f"{estimate.size} x {estimate.accelerator}"


def _format_minutes(minutes: float) -> str:
    return format_figure(minutes, 3)


def _format_usd(usd: float) -> str:
    return f"{usd:.2f}" if 0.1 <= usd < 100 else format_figure(usd, 3)


def _between(minutes: Range) -> str:
    return f"{_format_minutes(minutes.low)} to {_format_minutes(minutes.high)}"


def facts(estimate: Estimate, limits: Limits) -> Iterator[tuple[str, str, str]]:
    """Each has a name, a figure, and what to know of it."""
    minutes = estimate.minutes
    yield (
        "time",
        f"{_format_minutes(minutes.value)} minutes",
        f"unverified estimate; 80% range {_between(minutes)}",
    )
    if (usd := estimate.usd) and estimate.price is not None:
        price = f"{format_number(estimate.price)} USD for an accelerator's hour"
        yield (
            "cost",
            f"{_format_usd(usd.value)} USD",
            f"{_format_usd(usd.low)} to {_format_usd(usd.high)}, at {price}",
        )
    if joules := estimate.joules:
        metered = format_count(len(estimate.metered), "metered result")
        power = f"{estimate.watts:.0f} W of system power for each accelerator, as in {metered}"
        yield (
            "energy",
            f"{format_kwh(joules.value)} kWh",
            f"{format_kwh(joules.low)} to {format_kwh(joules.high)}, at {power}",
        )
    if estimate.batch_size:
        yield "batch size", str(estimate.batch_size), "likely, from the results of the nearest sizes"
    if measured := estimate.measured:
        middle = f"{_format_minutes(median_minutes(measured))} minutes"
        count = format_count(len(measured), "result")
        yield (
            "measured",
            middle,
            ", ".join([f"the median of {count} of {measured[0].round}", *_marks(measured)]),
        )
    if limits != Limits():
        yield "limits", _fit(estimate, limits), limits_worded(limits)


def _marks(results: Sequence[Timed]) -> list[str]:
    return unique(filter(None, (words.marks(result.row) for result in results)))


def _fit(estimate: Estimate, limits: Limits) -> str:
    if limits.are_met_by(estimate, at_worst=True):
        return "met"
    return "met, but not by the whole range" if limits.are_met_by(estimate) else "missed"


def limits_worded(limits: Limits) -> str:
    parts = []
    if limits.deadline is not None:
        parts.append("1 minute" if limits.deadline == 1 else f"{limits.deadline:.6g} minutes")
    if limits.budget is not None:
        parts.append(f"{format_number(limits.budget)} USD")
    return f"within {join_words(parts)}"


def supports_table(supports: Sequence[Support]) -> TextTable:
    cells = []
    for results, weight in supports:
        first = results[0].row
        owners = unique(result.row.organisation or result.row.system for result in results)
        cells.append(
            [
                f"{weight:.0%}",
                first.benchmark,
                words.short_round(first.round),
                f"{first.accelerators} x {first.accelerator}",
                format_figure(median_minutes(results)),
                ", ".join(_marks(results)),
                first.label
                if len(results) == 1
                else f"median of {len(results)}: {join_words(owners, most=3)}",
            ]
        )
    headers = ["weight", "benchmark", "round", "hardware", "minutes", "status", "by"]
    return TextTable(headers, cells, right=["weight", "minutes"]).without_empty_columns()


def choices_headline(choices: Choices) -> str:
    limits = limits_worded(choices.limits)
    if choices.within_limits:
        trade = "cheaper" if choices.is_priced else "smaller"
        return f"Unbeaten systems {limits}: no other is as fast and {trade}"
    return f"No system is expected to train {limits}; these come nearest"


def shown_choices(choices: Choices) -> list[Estimate]:
    return choices.within_limits or choices.nearest


def choices_table(choices: Choices) -> TextTable:
    cells = [
        [
            system_name(estimate),
            _format_minutes(estimate.minutes.value),
            _between(estimate.minutes),
            _format_usd(estimate.usd.value) if estimate.usd else "",
            format_kwh(estimate.joules.value if estimate.joules else None),
            str(estimate.batch_size or ""),
            _fit(estimate, choices.limits),
        ]
        for estimate in shown_choices(choices)
    ]
    headers = ["system", "minutes, unverified", "80% range", "USD", "kWh", "batch", "limits"]
    return TextTable(headers, cells, right=headers[1:6]).without_empty_columns()


def choices_cautions(choices: Choices) -> list[str]:
    cautions = unique(caution for estimate in shown_choices(choices) for caution in estimate.cautions)
    if choices.unpriced:
        cautions.append(f"left out for want of a --price: {join_words(choices.unpriced, most=30)}")
    return cautions

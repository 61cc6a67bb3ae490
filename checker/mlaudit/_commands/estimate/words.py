"""An estimate's figures and sentences."""

from collections.abc import Callable, Iterator, Sequence

from mlaudit._base.groups import unique
from mlaudit._base.words import format_count, format_number, join_words
from mlaudit._history.row import Timed
from mlaudit._output.figures import format_significant
from mlaudit._output.history_words import format_kwh, marks, notice, short_round

from .choices import Limits
from .estimate import Estimate, Support
from .grounds import Grounds
from .process import Range

_SUPPORTS_IN_A_ROW = 2


def notice_on(grounds: Grounds) -> str:
    rows = (result.row for result in grounds.all_results)
    return notice("Estimates of time, cost and energy", rows, has_own=True)


def system_name(estimate: Estimate) -> str:
    return f"{estimate.size} x {estimate.accelerator}"


def format_estimate(minutes: float) -> str:
    return format_significant(minutes, 3)


def format_usd(usd: float) -> str:
    return f"{usd:.2f}" if 0.1 <= usd < 100 else format_significant(usd, 3)


def format_range(figure: Range, form: Callable[[float], str] = format_estimate) -> str:
    return f"{form(figure.low)} to {form(figure.high)}"


def facts(estimate: Estimate, limits: Limits) -> Iterator[tuple[str, str, str]]:
    """Each has a name, a figure, and what to know of it."""
    source = grounds_of(estimate) if estimate.measured else "unverified estimate"
    yield "time", _in_minutes(estimate.minutes), f"{source}; 80% range {format_range(estimate.minutes)}"
    if estimate.measured:
        yield "fitted", _in_minutes(estimate.fitted), "unverified estimate from all the results"
    if later := estimate.next_round:
        yield "next round", _in_minutes(later), f"unverified estimate; 80% range {format_range(later)}"
    if (usd := estimate.usd) and estimate.price is not None:
        price = f"{format_number(estimate.price)} USD for an accelerator's hour"
        yield "cost", f"{format_usd(usd.value)} USD", f"{format_range(usd, format_usd)}, at {price}"
    if joules := estimate.joules:
        metered = format_count(len(estimate.metered), "metered result")
        power = f"{estimate.watts:.0f} W of system power for each accelerator, as in {metered}"
        yield "energy", f"{format_kwh(joules.value)} kWh", f"{format_range(joules, format_kwh)}, at {power}"
    if estimate.batch_size:
        yield "batch size", str(estimate.batch_size), "likely, from the results of the nearest sizes"
    if limits != Limits():
        yield "limits", fit_worded(estimate, limits), limits_worded(limits)


def _in_minutes(minutes: Range) -> str:
    return f"{format_estimate(minutes.value)} minutes"


def grounds_of(estimate: Estimate) -> str:
    if measured := estimate.measured:
        results = "1 result" if len(measured) == 1 else f"the median of {len(measured)} results"
        return ", ".join([f"measured: {results} of {short_round(measured[0].round)}", *marks_among(measured)])
    named = [_support_name(support, estimate.benchmark) for support in estimate.rests_on[:_SUPPORTS_IN_A_ROW]]
    return f"estimated, most from {join_words(named)}"


def _support_name(support: Support, benchmark: str) -> str:
    row = support.results[0].row
    other = "" if row.benchmark == benchmark else f"{row.benchmark}, "
    return f"{row.accelerators} x {row.accelerator} ({other}{short_round(row.round)})"


def marks_among(results: Sequence[Timed]) -> list[str]:
    return unique(filter(None, (marks(result.row) for result in results)))


def fit_worded(estimate: Estimate, limits: Limits) -> str:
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

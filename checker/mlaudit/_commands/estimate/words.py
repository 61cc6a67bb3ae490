"""An estimate's figures and sentences."""

from collections.abc import Callable, Iterator, Sequence

from mlaudit._base.groups import unique
from mlaudit._base.words import format_count, format_number, join_words
from mlaudit._history.row import Timed, median_minutes
from mlaudit._output.figures import format_significant
from mlaudit._output.history_words import format_kwh, marks, notice

from .choices import Limits
from .estimate import Estimate
from .grounds import Grounds
from .process import Range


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
    remark = f"unverified estimate; 80% range {format_range(estimate.minutes)}"
    yield "time", f"{format_estimate(estimate.minutes.value)} minutes", remark
    if (usd := estimate.usd) and estimate.price is not None:
        price = f"{format_number(estimate.price)} USD for an accelerator's hour"
        yield "cost", f"{format_usd(usd.value)} USD", f"{format_range(usd, format_usd)}, at {price}"
    if joules := estimate.joules:
        metered = format_count(len(estimate.metered), "metered result")
        power = f"{estimate.watts:.0f} W of system power for each accelerator, as in {metered}"
        yield "energy", f"{format_kwh(joules.value)} kWh", f"{format_range(joules, format_kwh)}, at {power}"
    if estimate.batch_size:
        yield "batch size", str(estimate.batch_size), "likely, from the results of the nearest sizes"
    if measured := estimate.measured:
        source = f"the median of {format_count(len(measured), 'result')} of {measured[0].round}"
        remark = ", ".join([source, *marks_among(measured)])
        yield "measured", f"{format_estimate(median_minutes(measured))} minutes", remark
    if limits != Limits():
        yield "limits", fit_worded(estimate, limits), limits_worded(limits)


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

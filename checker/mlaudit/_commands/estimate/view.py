"""One estimate, or the systems that meet a deadline or a budget, as a document and as a page."""

from collections.abc import Iterable, Sequence

from mlaudit._base.groups import unique
from mlaudit._base.words import format_number, join_words
from mlaudit._history.row import Timed, median_minutes
from mlaudit._output.document import Block, Cell, Document, Facts, Line, Note, Section, Table, table_of
from mlaudit._output.figures import format_significant, number_cell
from mlaudit._output.history_words import format_kwh, marks, rounds_title, short_round
from mlaudit._output.page.rendering import as_page

from . import words
from .charts import choices_plot, estimate_plot
from .choices import Choices, Limits
from .estimate import Estimate, Estimator, Support
from .grounds import Grounds


def estimate_view(estimate: Estimate, limits: Limits, estimator: Estimator) -> Document:
    grounds = estimator.grounds
    blocks: list[Block] = [
        Facts(list(words.facts(estimate, limits))),
        *_cautions(estimate.cautions),
        estimate_plot(estimate, limits, estimator),
        _measured_table(estimate.measured) if estimate.measured else _supports_table(estimate.rests_on),
    ]
    title = f"{words.system_name(estimate)} on {_subject(grounds)}"
    return Document([Section(title, blocks)], small_print=words.notice_on(grounds))


def choices_view(choices: Choices, grounds: Grounds) -> Document:
    shown = choices.within_limits or choices.nearest
    cautions = unique(caution for estimate in shown for caution in estimate.cautions)
    if choices.unpriced:
        cautions.append(f"left out for want of a --price: {join_words(choices.unpriced, most=30)}")
    blocks: list[Block] = [
        _headline(choices),
        _choices_table(shown, choices.limits),
        *_cautions(cautions),
        Note(f"Of {len(choices.considered)} considered. Name one for all the results that it rests on."),
        choices_plot(choices, grounds),
    ]
    return Document([Section(_subject(grounds), blocks)], small_print=words.notice_on(grounds))


def estimate_page(view: Document, question: str, grounds: Grounds) -> str:
    title = f"{grounds.benchmark} · estimate"
    return as_page(view, title=title, heading=question, kicker="Unverified estimate")


def _subject(grounds: Grounds) -> str:
    return f"{grounds.benchmark}, {rounds_title([grounds.round])}, closed division"


def _cautions(cautions: Iterable[str]) -> list[Line]:
    return [Line(("caution", "bold yellow"), f": {caution}") for caution in cautions]


def _measured_table(measured: Sequence[Timed]) -> Table:
    rows = [
        [short_round(result.round), format_significant(result.minutes), marks(result.row), result.row.label]
        for result in sorted(measured, key=lambda result: result.minutes)
    ]
    return table_of(["round", "minutes", "status", "by"], rows, right=["minutes"], title="It was measured")


def _supports_table(supports: Sequence[Support]) -> Table:
    rows = []
    for results, weight in supports:
        first = results[0].row
        owners = join_words(
            unique(result.row.organisation or result.row.system for result in results), most=3
        )
        rows.append(
            [
                f"{weight:.0%}",
                first.benchmark,
                short_round(first.round),
                f"{first.accelerators} x {first.accelerator}",
                format_significant(median_minutes(results)),
                ", ".join(words.marks_among(results)),
                first.label if len(results) == 1 else f"median of {len(results)}: {owners}",
            ]
        )
    return table_of(
        ["weight", "benchmark", "round", "hardware", "minutes", "status", "by"],
        rows,
        right=["weight", "minutes"],
        title="It rests most on",
        note="A weight is the share of a change in those results that the estimate would follow.",
    )


def _headline(choices: Choices) -> Line:
    limits = words.limits_worded(choices.limits)
    if choices.within_limits:
        trade = "cheaper" if choices.is_priced else "smaller"
        return Line((f"Unbeaten systems {limits}: no other is as fast and {trade}", "bold cyan"))
    return Line((f"No system is expected to train {limits}; these come nearest", "bold red"))


def _choices_table(estimates: Sequence[Estimate], limits: Limits) -> Table:
    rows: list[list[str | Cell]] = [
        [
            words.system_name(estimate),
            number_cell(estimate.minutes.value, words.format_estimate),
            Cell(words.format_range(estimate.minutes), estimate.minutes.high),
            Cell(words.format_range(later), later.high) if (later := estimate.next_round) else "",
            number_cell(estimate.usd.value, words.format_usd) if estimate.usd else "",
            number_cell(estimate.price, format_number),
            number_cell(estimate.joules.value, format_kwh) if estimate.joules else "",
            number_cell(estimate.batch_size, str),
            words.fit_worded(estimate, limits),
            words.grounds_of(estimate),
        ]
        for estimate in estimates
    ]
    figures = ["minutes, unverified", "80% range", "next round", "USD", "USD a chip's hour", "kWh", "batch"]
    headers = ["system", *figures, "limits", "grounds"]
    return table_of(headers, rows, right=figures, kind="stacked", sorted_as="choices")

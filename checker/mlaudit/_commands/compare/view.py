"""A report of comparisons as a document, and as a page."""

from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from mlaudit._output.changes import changes_of
from mlaudit._output.document import Block, Document, Items, Line, Note, Plots, Section
from mlaudit._output.page.rendering import as_page

from .model import Comparison, ComparisonReport, Side
from .overview import anchor_of, overview, unpaired
from .parts_table import parts_table
from .plots import plots_of
from .tracked import tracked_table
from .words import (
    claim_worded,
    describe_side,
    distinct_title,
    gate,
    hardware,
    headline,
    notes,
    title,
    unaccounted,
)

_LEGEND = (
    "Means are geometric. An effect is on the whole time, with the other parts held equal; the effects "
    "multiply to the total. Intervals are 99% for a part and 95% for the total."
)
_LEGEND_FOR_STEPS = "Means are geometric. The interval is 95%."
_NOT_RESULTS = "These are derived figures, not MLPerf results; MLPerf is a trademark of MLCommons."


def comparisons_view(report: ComparisonReport, *, quiet: bool = False) -> Document:
    """`quiet` gives one line for each."""
    left_over = [] if quiet else list(unpaired(report))
    blocks = [] if quiet else [*overview(report), *left_over]
    for number, (comparison, plots) in enumerate(zip(report.comparisons, plots_of(report), strict=True), 1):
        name = distinct_title(comparison, report) if quiet else _full_title(comparison)
        details = [] if quiet else list(_details(comparison, plots, report.margin))
        blocks.append(Section(name, details, headline=headline(comparison), anchor=anchor_of(number)))
    if not quiet and any(each.unit == "minutes" or not each.record for each in report.comparisons):
        has_times = any(each.unit == "minutes" for each in report.comparisons)
        blocks.append(Note(_LEGEND if has_times else _LEGEND_FOR_STEPS))
    if report.caveat:
        blocks.append(Note(report.caveat))
    outcomes = [line for line in (*map(claim_worded, report.comparisons), gate(report)) if line]
    verdict = outcomes.pop() if len(outcomes) == 1 or report.fail_above is not None else Line()
    warnings = list(unaccounted(report, are_listed=bool(left_over)))
    return Document([*blocks, *outcomes], warnings=warnings, verdict=verdict)


def comparisons_page(report: ComparisonReport) -> str:
    return as_page(
        replace(comparisons_view(report), small_print=_NOT_RESULTS),
        title=f"{report.old.root.name} · {report.new.root.name} · comparison",
        heading="Is it a record?" if report.comparisons[0].record else "Did training get slower?",
        kicker="Comparison of runs",
        assets=[Path(__file__).with_name(name) for name in ("compare.css", "plots.js")],
    )


def _full_title(comparison: Comparison) -> str:
    return " on ".join(filter(None, (title(comparison), hardware(comparison))))


def _details(comparison: Comparison, plots: Plots, margin: float) -> Iterator[Block]:
    yield Items([_side("old", comparison.old), _side("new", comparison.new)], indent="  ", kind="sides")
    yield Line()
    parts = parts_table(comparison)
    if parts.rows:
        yield parts
        yield Line()
    yield plots
    for changes in (
        changes_of("setting", comparison.settings),
        changes_of("system field", comparison.system),
    ):
        if changes.rows:
            yield changes
            yield Line()
    if comparison.tracked:
        yield tracked_table(comparison.tracked)
        yield Line()
    if lines := [Line(note) for note in notes(comparison, margin)]:
        yield Items(lines)
        yield Line()


def _side(name: str, side: Side) -> Line:
    return Line(f"{name}: {side.path}", (f"  ({describe_side(side)}, {side.ruleset})", "dim"))

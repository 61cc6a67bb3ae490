"""The history in the terminal."""

from collections.abc import Sequence
from pathlib import Path

from mlaudit._base.groups import group_by
from mlaudit._base.words import format_count
from mlaudit._history.row import Row
from mlaudit._history.sources import Sources
from mlaudit._output.terminal import Terminal

from . import tables, words
from .selection import Section, Selection


def print_overview(selection: Selection, terminal: Terminal) -> None:
    terminal.table(*tables.overview_table(selection.sections))
    terminal.line()
    missing = f", and {len(selection.unscored)} without (--view missing)" if selection.unscored else ""
    terminal.line(f"{format_count(len(selection.rows), 'result')} with a score{missing}.")
    terminal.line("Narrow them with --benchmark or --accelerator, or write a page with --output FILE.html.")


def print_sections(sections: Sequence[Section], views: Sequence[str], terminal: Terminal) -> None:
    shown = [
        section for section in sections if any(view == "results" or section.trends[view] for view in views)
    ]
    for section in shown:
        terminal.line((words.section_title(section), "bold underline"))
        if lacking := words.lacking(section):
            terminal.line((lacking, "yellow"))
        for view in views:
            _print_view(section, view, terminal)
        terminal.line()
    if not shown:
        terminal.line("No result matches." if not sections else "These results are too few for that view.")


def _print_view(section: Section, view: str, terminal: Terminal) -> None:
    if view == "results":
        terminal.line()
        terminal.table(*tables.results_table(section.rows))
    elif section.trends[view]:
        trend = tables.TRENDS[view]
        terminal.line()
        terminal.line((trend.title, "bold cyan"))
        terminal.table(*trend.table(section.trends[view]))
        terminal.line((trend.meaning, "dim"))


def print_missing(selection: Selection, sources: Sources | None, terminal: Terminal) -> None:
    if selection.unscored:
        terminal.table(*tables.missing_table(selection.unscored))
    else:
        terminal.line("Each of these results has a score.")
    if sources:
        terminal.line()
        if selection.unscored:
            terminal.line(f"Most lack runs because {sources.lacking_logs}.")
        terminal.line("Not listed at all:")
        for absence in sources.absent:
            terminal.line(f"  {absence.what}: {absence.why}")


def print_standings(selection: Selection, terminal: Terminal) -> None:
    for heading, standings in tables.by_system(selection.standings).items():
        terminal.line((heading, "bold underline"))
        terminal.table(*tables.standings_table(standings))
        for standing in standings:
            terminal.line(tables.standing_remark(standing))
        terminal.line()
    terminal.line((tables.STANDING_MEANING, "dim"))


def print_notice(notice: str, terminal: Terminal) -> None:
    terminal.line()
    terminal.line((notice, "dim"))


def print_recorded(
    rows: Sequence[Row], left_out: Sequence[Row], file: Path, total: int, terminal: Terminal
) -> None:
    for row in left_out:
        name = f"{row.benchmark or 'a result'} on {row.label}"
        reason = "a figure is out of range" if row.score and row.benchmark else row.note or "no score"
        terminal.line((f"Not recorded: {name} ({reason})", "yellow"))
    for round_name, own in group_by(rows, lambda row: row.round).items():
        unscored = sum(row.score is None for row in own)
        remark = f", {unscored} without a score" if unscored else ""
        terminal.line(f"{round_name}: {format_count(len(own), 'result')}{remark}")
    if undescribed := sum(not row.published and row.accelerators is None for row in rows):
        terminal.line(
            (
                f"No system description gives the size of {format_count(undescribed, 'result')}. For trends "
                "and estimates, record again with --accelerator and --accelerators.",
                "yellow",
            )
        )
    if rows:
        terminal.line(
            f"Wrote {file}, which has {format_count(total, 'result')}. Give it to `history` or `estimate` "
            "with --also, or with --history to use it alone."
        )

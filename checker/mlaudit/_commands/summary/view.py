"""A summary as a document of titled tables, and the lines that conclude it."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from mlaudit._base.groups import group_by
from mlaudit._base.words import format_count
from mlaudit._model.grouping import group_repeats
from mlaudit._output.decisions import decisions_table
from mlaudit._output.document import Block, Document, Items, Line, Note, Section, Table
from mlaudit._output.findings import finding_lines
from mlaudit._output.markdown import as_markdown
from mlaudit._output.report_text import ruleset_choice, verdict
from mlaudit._output.runs_text import recorded_runs_table
from mlaudit._output.spans import plain_text

from . import fields
from .entry import Entry
from .probe_tables import probes_section
from .summary import Summary, by_contest
from .tables import boards, legend, records_over_time, section_title, side_by_side, suite_section, time_split

_OF_THE_MEAN_RUN = "For the mean kept run of each result; `mlaudit check -v` shows every run."
_WIDTH_FOR_IDS = 100
_MOST_ERRORS = 3


def summary_view(summary: Summary, width: int | None) -> Iterator[Block]:
    sections = _sections(summary, with_ids=width is None or width >= _WIDTH_FOR_IDS)
    for section in sections:
        yield section
        yield Line()
    yield _legend(summary, sections)
    yield Line()


def summary_markdown(summary: Summary) -> str:
    """A file has no conclusion after it, so it holds the verdict and the notices."""
    sections = _sections(summary, with_ids=True)
    columns = Section("Columns", [_legend(summary, sections)])
    outcome = Line(plain_text(*verdict(summary.report)))
    return as_markdown(
        Document([*sections, *map(Note, summary.notices), columns], verdict=outcome), summary.title
    )


def conclusion_view(summary: Summary, written: Iterable[Path], *, quiet: bool) -> Iterator[Block]:
    """The first errors, and the verdict."""
    report = summary.report
    errors = group_repeats(finding for finding in report.findings if finding.severity == "error")
    for group in errors[:_MOST_ERRORS]:
        yield from finding_lines(group, report.root)
    if others := errors[_MOST_ERRORS:]:
        yield Note(f"`mlaudit check` shows {format_count(len(others), 'more error')}.", "red")
    if report.ruleset_reason:
        yield ruleset_choice(report.ruleset, report.ruleset_reason)
    if not quiet:
        yield from (Note(notice, "yellow") for notice in summary.notices)
        yield from (Line(f"Wrote {path}") for path in written)
    elif report.caveat:
        yield Note(report.caveat)
    yield verdict(report)


def _sections(summary: Summary, *, with_ids: bool) -> list[Section]:
    by_section = group_by(summary.entries, lambda entry: section_title(summary, entry))
    who = [fields.ID, summary.layout.name] if with_ids else [summary.layout.name]
    decisions = decisions_table(summary.report.results)
    sections = [
        *(Section(title, list(_boards(summary, own, who))) for title, own in by_section.items()),
        Section(decisions.title, [replace(decisions, title="")] if decisions.rows else []),
        Section("Records over time", list(_records(summary))),
        Section("Runs", list(_recorded_runs(summary))),
        Section("Side by side", list(_comparisons(summary))),
        Section("Where the time goes", list(_time_splits(summary)), _OF_THE_MEAN_RUN),
        suite_section(summary),
        probes_section(summary),
    ]
    return [section for section in sections if section.blocks]


def _legend(summary: Summary, sections: Iterable[Section]) -> Items:
    tables = (block for section in sections for block in section.blocks if isinstance(block, Table))
    return Items([Line((f"{name}: {meaning}", "dim")) for name, meaning in legend(summary, tables)])


def _boards(summary: Summary, entries: Sequence[Entry], who: Sequence[fields.Field]) -> Iterator[Table]:
    for rivals in group_by(entries, lambda entry: (entry.benchmark_name, entry.result.unit)).values():
        for table in boards(summary, rivals, who, [summary.layout.marks, fields.STATUS]):
            yield replace(table, title=f"{rivals[0].benchmark_name}: {table.title}")


def _records(summary: Summary) -> Iterator[Table]:
    for rivals in by_contest(summary.entries):
        table = records_over_time(rivals, [summary.layout.name])
        if table.rows:
            yield replace(table, title=rivals[0].benchmark_name)


def _recorded_runs(summary: Summary) -> Iterator[Table]:
    for entry in summary.entries:
        if not entry.result.is_audited and not summary.report.rules.is_contest:
            yield recorded_runs_table(entry.result, verbose=False, title=entry.label)


def _time_splits(summary: Summary) -> Iterator[Table]:
    for rivals in by_contest(summary.entries):
        table = time_split(rivals, [summary.layout.name], fields.WORST_DELAY)
        if table.rows:
            yield replace(table, title=f"{rivals[0].result.benchmark or ''}, {rivals[0].division_name}")


def _comparisons(summary: Summary) -> Iterator[Table]:
    """With several benchmarks, only where cost or energy adds something to the rankings."""
    has_several = len({entry.benchmark for entry in summary.entries}) > 1
    for rivals in by_contest(
        entry for entry in summary.entries if entry.is_scored and entry.result.is_audited
    ):
        compared = rivals
        if has_several:
            compared = [
                each for each in rivals if each.result.usd is not None or each.result.joules is not None
            ]
        if not compared:
            continue
        benchmark = compared[0].result.benchmark or ""
        left_out = len(rivals) - len(compared)
        note = f"--benchmark {benchmark} adds the {left_out} without cost or energy." if left_out else ""
        title = f"{benchmark}, {compared[0].division_name}" if summary.layout.has_divisions else benchmark
        table = side_by_side(summary, compared, [summary.layout.name], fields.MARKS)
        yield replace(table, title=title, note=note)

"""The review report. It is interactive, so it has templates and scripts of its own."""

from collections import defaultdict
from pathlib import Path

from mlaudit._base.groups import group_by
from mlaudit._base.words import format_count, join_words
from mlaudit._commands.summary import (
    WARNINGS,
    Entry,
    Summary,
    by_contest,
    facts_table,
    legend,
    probes_section,
    suite_section,
)
from mlaudit._model.grouping import count_by_level, group_repeats
from mlaudit._model.triage import triage
from mlaudit._output.decisions import count_withheld
from mlaudit._output.document import Column, Table
from mlaudit._output.findings import NO_ORGANISATION, count_worded, triage_entry, triage_name, waiver_reason
from mlaudit._output.ids import id_from
from mlaudit._output.page.rendering import column_class, fill_page
from mlaudit._output.patches import Patch, PatchLine
from mlaudit._output.report_text import count_valid
from mlaudit._output.spans import escape_controls
from mlaudit._rules.codes import CODES

from . import details
from .closest import CodeComparisons
from .contests import contest_of
from .derivation import score_steps
from .findings import by_organisation
from .plot_data import results_of

_HERE = Path(__file__).parent
_ASSETS = (
    "report.css",
    "rivals.js",
    "findings.js",
    "result.js",
    "result-plots.js",
    "contest-plots.js",
    "progress.js",
    "code.js",
)
_KEPT_ON_A_PHONE = ("rank", "chips")


def report_page(summary: Summary) -> str:
    report, entries = summary.report, summary.entries
    groups = group_repeats(report.findings)
    contests = [contest_of(summary, rivals) for rivals in by_contest(entries)]
    return fill_page(
        _HERE / "templates" / "page.html",
        [_HERE / "static" / name for name in _ASSETS],
        results_of(summary),
        count_valid=count_valid,
        withheld=count_withheld(report.results),
        waiver_reason=waiver_reason,
        count_worded=count_worded,
        details=details,
        facts_table=facts_table,
        format_count=format_count,
        column_classes=_column_classes,
        triage_entry=triage_entry,
        triage_name=triage_name,
        score_steps=score_steps,
        CODES=CODES,
        NO_ORGANISATION=NO_ORGANISATION,
        title=f"{report.root.name} · {report.rules.title} · review report",
        summary=summary,
        report=report,
        tally=count_by_level(groups),
        entry_ids={entry.result.path: entry.id for entry in entries},
        contests=contests,
        legend=legend(summary, (table for each in contests for table in (*each.boards, each.records))),
        suite=suite_section(summary),
        probes=probes_section(summary),
        findings=list(by_organisation(groups)),
        triage=triage(groups),
        code=CodeComparisons(report),
        implementation_paths={each.path for each in report.implementations},
        resting=_entries_by_code(summary),
        patch_data=_patch_data,
        id_from=id_from,
        join_words=join_words,
        systems=group_by(entries, lambda entry: entry.system_id),
    )


def _entries_by_code(summary: Summary) -> dict[str, list[Entry]]:
    resting = defaultdict(list)
    for entry in summary.entries:
        for path in entry.result.code:
            resting[path].append(entry)
    return resting


def _patch_data(patches: list[Patch]) -> list[list[PatchLine]]:
    return [[line._replace(text=escape_controls(line.text)) for line in patch.lines] for patch in patches]


def _column_classes(table: Table) -> list[str]:
    """A contest's entry stands where a package's system does, with the link to its result."""
    classes = [column_class(column) + _importance(column, table) for column in table.columns]
    return ["system" if name == "entry" else name for name in classes]


def _importance(column: Column, table: Table) -> str:
    """A narrow screen leaves out a ranking's minor figures."""
    if not column.numeric or column.name in _KEPT_ON_A_PHONE:
        return ""
    if column == WARNINGS.column:
        return " minor warnings"
    return " score" if column == table.main else " minor"

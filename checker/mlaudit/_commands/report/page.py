"""The review report."""

from mlaudit._base.groups import group_by
from mlaudit._base.words import format_count
from mlaudit._commands.summary import tables
from mlaudit._commands.summary.columns import mark_details
from mlaudit._commands.summary.probe_tables import PROXY_NOTE, probe_tables
from mlaudit._commands.summary.summary import Summary
from mlaudit._model.grouping import count_by_level, group_repeats
from mlaudit._model.triage import triage
from mlaudit._output.findings import count_worded
from mlaudit._output.page.document import document
from mlaudit._output.report_text import count_valid
from mlaudit._output.triage import NO_ORGANISATION, row_name

from . import details
from .contests import contests
from .derivation import score_steps
from .filters import choices
from .findings import by_organisation
from .plot_data import plot_data

_SCRIPTS = (
    "address.js",
    "tables.js",
    "results.js",
    "findings.js",
    "result-plots.js",
    "contest-plots.js",
    "dialog.js",
    "page.js",
)


def page(summary: Summary) -> str:
    entries = summary.entries
    groups = group_repeats(summary.report.findings)
    return document(
        "page.html",
        _SCRIPTS,
        count_valid=count_valid,
        count_worded=count_worded,
        details=details,
        mark_details=mark_details,
        score_steps=score_steps,
        format_count=format_count,
        probe_tables=probe_tables,
        tables=tables,
        PROXY_NOTE=PROXY_NOTE,
        summary=summary,
        report=summary.report,
        tally=count_by_level(groups),
        entry_ids={entry.result.path: entry.id for entry in entries},
        contests=contests(summary),
        findings=by_organisation(groups),
        triage=triage(groups),
        row_name=row_name,
        NO_ORGANISATION=NO_ORGANISATION,
        benchmarks=dict(sorted(group_by(entries, tables.benchmark_name).items())),
        systems=group_by(entries, lambda entry: entry.system_id),
        choices=choices(entries),
        data=plot_data(summary),
    )

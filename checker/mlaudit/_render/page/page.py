"""The review report."""

from mlaudit._analysis.summary.summary import Summary
from mlaudit._base.groups import group_by, unique
from mlaudit._base.words import format_count
from mlaudit._model.grouping import count_by_severity, group_repeats
from mlaudit._render.report_text import count_valid
from mlaudit._render.summary import tables
from mlaudit._render.summary.probe_tables import PROXY_NOTE, probe_tables

from . import details
from .contests import contests
from .document import document
from .findings import by_organisation
from .plot_data import plot_data


def page(summary: Summary) -> str:
    entries = summary.entries
    groups = group_repeats(summary.report.findings)
    organisations = {entry.organisation for entry in entries}
    return document(
        "page.html",
        ["plots.js", "page.js"],
        count_valid=count_valid,
        details=details,
        format_count=format_count,
        probe_tables=probe_tables,
        tables=tables,
        PROXY_NOTE=PROXY_NOTE,
        summary=summary,
        report=summary.report,
        tally=count_by_severity(groups),
        entry_ids={entry.result.path: entry.id for entry in entries},
        contests=contests(summary),
        findings=by_organisation(groups, summary.report),
        benchmarks=dict(sorted(group_by(entries, tables.benchmark_name).items())),
        systems=group_by(entries, lambda entry: entry.system_id),
        choices={
            "division": unique(entry.result.division or "" for entry in entries),
            "availability": unique(entry.availability for entry in entries),
            "organisation": sorted(organisations, key=lambda name: (name.lower(), name)),
            "validity": [] if summary.report.passed else ["valid", "invalid"],
        },
        data=plot_data(summary),
    )

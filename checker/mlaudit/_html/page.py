"""Fills the templates."""

import base64
import hashlib
from collections import Counter
from pathlib import Path

import jinja2
from plotly.offline import get_plotlyjs

from .._output.grouping import SEVERITIES, fault_groups
from .._output.terminal import printable
from .._summary import tables
from .._summary.columns import WARNINGS, Heading, Table
from .._summary.summary import Summary, grouped
from .._values import counted
from . import details
from .contests import contests
from .findings import by_organisation
from .plot_data import plot_data

_HERE = Path(__file__).parent


def page(summary: Summary) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_as_text,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    environment.filters["column_class"] = _column_class
    environment.globals.update(counted=counted, details=details, tables=tables)
    library, script = get_plotlyjs(), _static("plots.js") + _static("page.js")
    entries, groups = summary.entries, fault_groups(summary.report.findings)
    tally = Counter(group[0].severity for group in groups)
    return environment.get_template("page.html").render(
        summary=summary,
        report=summary.report,
        tally={severity: tally[severity] for severity in SEVERITIES},
        contests=contests(summary),
        findings=by_organisation(groups, summary.report),
        benchmarks=dict(sorted(grouped(entries, tables.benchmark_name).items())),
        systems=grouped(entries, lambda entry: entry.system_id),
        choices={
            "division": list(dict.fromkeys(entry.result.division or "" for entry in entries)),
            "availability": list(dict.fromkeys(entry.availability for entry in entries)),
            "organisation": sorted(
                {entry.organisation for entry in entries}, key=lambda name: (name.lower(), name)
            ),
        },
        data=plot_data(summary),
        style=_static("page.css"),
        script=script,
        library=library,
        allowed_scripts=" ".join(map(_script_hash, (script, library))),
    )


def _as_text(value: object) -> object:
    """Control characters in users' text are shown, as in the terminal. Markup is of another type."""
    return printable(value) if type(value) is str else value


def _column_class(heading: Heading, table: Table) -> str:
    """A hyperparameter's name, which a user chose, never becomes a class: its column is numeric."""
    if not heading.numeric:
        return heading.name.replace(" ", "-")
    return {table.main: "number score", WARNINGS.heading: "number warnings"}.get(heading, "number")


def _static(name: str) -> str:
    return (_HERE / "static" / name).read_text(encoding="utf-8")


def _script_hash(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"

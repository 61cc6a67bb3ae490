"""The table of mlperf-logging's summariser: a row for each system, and a column for each benchmark."""

from collections.abc import Sequence

from mlaudit._base.groups import group_by
from mlaudit._base.numbers import as_finite
from mlaudit._model.report import Result
from mlaudit._output.document import Column, Table, Value
from mlaudit._output.figures import format_lone_score
from mlaudit._output.spreadsheet import data_row
from mlaudit._rules.bundled import PublishedTable

from .entry import Entry, system_and_division
from .fields import marks
from .summary import Summary

_SYSTEM_COLUMNS = (
    "division",
    "availability",
    "submitter",
    "system",
    "number_of_nodes",
    "host_processor_model_name",
    "host_processors_count",
    "accelerator_model_name",
    "accelerators_count",
    "framework",
    "notes",
    "private_id",
)
_THROUGHPUT_FIGURES = ("number_of_models", "instance_scale", "time_to_train_all")


def official_tables(summary: Summary) -> list[Table]:
    """Times to train, and then throughput if there is any. A row's subject is its system's entries."""
    times = _table(summary, throughput=False)
    throughputs = _table(summary, throughput=True)
    return [times, throughputs] if throughputs.rows else [times]


def _table(summary: Summary, *, throughput: bool) -> Table:
    published = summary.published
    benchmarks = list(published.benchmarks if published else summary.report.rules.benchmarks)
    if throughput:
        figures = [f"{name}:{figure}" for name in benchmarks for figure in _THROUGHPUT_FIGURES]
    else:
        figures = benchmarks
    entries = [entry for entry in summary.entries if (entry.result.kind == "throughput") == throughput]
    rows = []
    for own in group_by(entries, system_and_division).values():
        results = (entry.result for entry in own)
        timed = {each.benchmark: each for each in results if each.valid and each.unit == "minutes"}
        values = _system_values(own)
        for name in benchmarks:
            result = timed.get(name)
            if throughput:
                values += _throughput_figures(result)
            else:
                values.append(result.score if result else None)
        values += _links(own[0], published)
        rows.append(data_row(values, own))
    rows.sort(key=lambda row: [_order(value) for value in row.values])
    columns = [Column(name) for name in (*_SYSTEM_COLUMNS, *figures, "details_url", "code_url")]
    return Table(columns, rows, title="throughput" if throughput else "")


def _order(value: Value) -> tuple[int, str, float]:
    """Numbers, then text, then empty cells."""
    if value is None:
        return 2, "", 0
    if isinstance(value, str):
        return 1, value, 0
    return 0, "", value


def _system_values(entries: Sequence[Entry]) -> list[Value]:
    """The notes name each result that has no cell, because it is invalid or its score is not a time."""
    entry = entries[0]
    system = entry.result.system
    invalid = [f"{each.result.benchmark} is {each.remark}" for each in entries if not each.result.valid]
    excused = [
        f"{each.result.benchmark} is {marks(each)}"
        for each in entries
        if set(each.result.marks) - {"scaled"} or each.result.decided("scale")
    ]
    untimed = [
        f"{each.result.benchmark} takes {format_lone_score(each.result.score, each.result.unit)}"
        for each in entries
        if each.is_scored and each.result.unit != "minutes"
    ]
    notes = [entry.described("hw_notes"), entry.described("sw_notes"), *invalid, *excused, *untimed]
    return [
        entry.result.division,
        entry.described("status"),
        _submitter(entry),
        entry.system_name,
        system.nodes if system else None,
        entry.described("host_processor_model_name"),
        system.processors if system else None,
        entry.described("accelerator_model_name"),
        entry.accelerators,
        entry.described("framework"),
        ";".join(note for note in notes if note),
        entry.result.private_id,
    ]


def _submitter(entry: Entry) -> str:
    return entry.described("submitter") or entry.organisation


def _throughput_figures(result: Result | None) -> list[Value]:
    if not result or not result.models:
        return [None] * len(_THROUGHPUT_FIGURES)
    settings = next(run.settings for run in result.runs if run.kept)
    nodes = as_finite(settings.get("number_of_nodes"))
    per_node = max(as_finite(settings.get("accelerators_per_node")) or 0, 1)
    instance_scale = None if nodes is None else float(nodes * per_node)
    return [float(result.models), instance_scale, result.score]


def _links(entry: Entry, published: PublishedTable | None) -> list[Value]:
    if not published or not entry.result.system:
        return [None, None]
    return [
        f"{published.repository}/blob/main/{_submitter(entry)}/systems/{entry.system}.json",
        f"{published.repository}/blob/master/{_submitter(entry)}/benchmarks",
    ]

"""The table of mlperf-logging's summariser: a row for each system, and a column for each benchmark."""

from collections.abc import Sequence
from typing import NamedTuple

from mlaudit._base.groups import group_by
from mlaudit._base.numbers import as_finite
from mlaudit._model.report import Result
from mlaudit._output.spreadsheet import Value
from mlaudit._rules.bundled import PublishedTable

from .columns import marks, marks_by_benchmark
from .entry import Entry, system_and_division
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


class SystemRow(NamedTuple):
    entry: Entry  # one of the system's
    values: list[Value]
    marks: str


class OfficialTable(NamedTuple):
    throughput: bool
    header: list[Value]
    rows: list[SystemRow]


def official_tables(summary: Summary) -> list[OfficialTable]:
    """Times to train, and then throughput if there is any. An invalid result is named in the notes."""
    times = _table(summary, throughput=False)
    throughputs = _table(summary, throughput=True)
    return [times, throughputs] if throughputs.rows else [times]


def official_rows(summary: Summary) -> list[list[Value]]:
    """One table under the other, each with its header, as mlperf-logging writes them."""
    rows = []
    for table in official_tables(summary):
        rows.append(table.header)
        rows += [row.values for row in table.rows]
    return rows


def _table(summary: Summary, *, throughput: bool) -> OfficialTable:
    published = summary.published
    benchmarks = list(published.benchmarks if published else summary.report.rules.benchmarks)
    if throughput:
        figures = [f"{name}:{figure}" for name in benchmarks for figure in _THROUGHPUT_FIGURES]
    else:
        figures = benchmarks
    entries = [entry for entry in summary.entries if (entry.result.kind == "throughput") == throughput]
    rows = []
    for own in group_by(entries, system_and_division).values():
        valid = {entry.result.benchmark: entry.result for entry in own if entry.result.valid}
        values = _system_values(own)
        for name in benchmarks:
            result = valid.get(name)
            if throughput:
                values += _throughput_figures(result)
            else:
                values.append(result.score if result else None)
        values += _links(own[0], published)
        rows.append(SystemRow(own[0], values, marks_by_benchmark(own)))
    rows.sort(key=lambda row: [_order(value) for value in row.values])
    return OfficialTable(throughput, [*_SYSTEM_COLUMNS, *figures, "details_url", "code_url"], rows)


def _order(value: Value) -> tuple[int, str, float]:
    """Numbers, then text, then empty cells."""
    if value is None:
        return 2, "", 0
    if isinstance(value, str):
        return 1, value, 0
    return 0, "", value


def _system_values(entries: Sequence[Entry]) -> list[Value]:
    entry = entries[0]
    system = entry.result.system
    invalid = [f"{each.result.benchmark} is {each.remark}" for each in entries if not each.result.valid]
    excused = [
        f"{each.result.benchmark} is {marks(each)}"
        for each in entries
        if each.result.waived or each.result.bypassed
    ]
    notes = [entry.described("hw_notes"), entry.described("sw_notes"), *invalid, *excused]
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

"""The table of mlperf-logging's summariser: a row for each system, and a column for each benchmark."""

import json
from collections.abc import Sequence
from importlib.resources import files
from typing import NamedTuple

from .._files import read_json_object
from .._findings import Findings
from .._values import finite
from .entry import Entry
from .records import Value
from .summary import Summary, grouped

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


class OfficialTable(NamedTuple):
    throughput: bool
    header: list[Value]
    rows: list[SystemRow]


def official_tables(summary: Summary) -> list[OfficialTable]:
    """Times to train, and then throughput if there is any. An invalid result is named in the notes."""
    layouts = json.loads((files(__package__) / "official.json").read_bytes())
    layout = layouts.get(summary.ruleset.name, {})
    benchmarks = layout.get("benchmarks", list(summary.ruleset.benchmarks))
    tables = []
    for throughput in (False, True):
        entries = [entry for entry in summary.entries if (entry.result.kind == "throughput") == throughput]
        figures = [f"{name}:{figure}" for name in benchmarks for figure in _THROUGHPUT_FIGURES]
        header = [*_SYSTEM_COLUMNS, *(figures if throughput else benchmarks), "details_url", "code_url"]
        rows = []
        for own in grouped(entries, lambda entry: (entry.system_id, entry.result.division)).values():
            valid = {entry.result.benchmark: entry for entry in own if entry.result.valid}
            scores = [value for name in benchmarks for value in _figures(valid.get(name), throughput)]
            links = _links(own[0], layout.get("repository"))
            rows.append(SystemRow(own[0], [*_system_values(summary, own), *scores, *links]))
        rows.sort(key=lambda row: [_order(value) for value in row.values])
        if rows or not throughput:
            tables.append(OfficialTable(throughput, header, rows))
    return tables


def official_rows(summary: Summary) -> list[list[Value]]:
    """One table under the other, each with its header, as mlperf-logging writes them."""
    return [
        row
        for table in official_tables(summary)
        for row in (table.header, *(row.values for row in table.rows))
    ]


def _order(value: Value) -> tuple[int, str, float]:
    return (2, "", 0) if value is None else (1, value, 0) if isinstance(value, str) else (0, "", value)


def _system_values(summary: Summary, entries: Sequence[Entry]) -> list[Value]:
    entry = entries[0]
    system = entry.result.system
    invalid = [f"{each.result.benchmark} is {each.remark}" for each in entries if not each.result.valid]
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
        ";".join(filter(None, (entry.described("hw_notes"), entry.described("sw_notes"), *invalid))),
        _private_id(summary, entry),
    ]


def _submitter(entry: Entry) -> str:
    return entry.described("submitter") or entry.organisation


def _private_id(summary: Summary, entry: Entry) -> str:
    """What mlperf-logging's --generate_private_ids stored in the system's folder, if anything."""
    for folder in (summary.report.root / entry.result.path).parents[:2]:
        if folder.name == entry.system:
            read = read_json_object(folder / "privateid.json", Findings({}, ""), "system-unreadable")
            return str(read[0].get("private_id", "")) if read else ""
    return ""


def _figures(entry: Entry | None, throughput: bool) -> list[Value]:
    result = entry.result if entry else None
    if not throughput:
        return [result.score if result else None]
    if not result or not result.models:
        return [None] * len(_THROUGHPUT_FIGURES)
    settings = next(run.settings for run in result.runs if run.kept)
    nodes, each = finite(settings.get("number_of_nodes")), finite(settings.get("accelerators_per_node"))
    return [float(result.models), None if nodes is None else float(nodes * max(each or 0, 1)), result.score]


def _links(entry: Entry, repository: str | None) -> list[Value]:
    if not repository or not entry.result.system:
        return [None, None]
    return [
        f"{repository}/blob/main/{_submitter(entry)}/systems/{entry.system}.json",
        f"{repository}/blob/master/{_submitter(entry)}/benchmarks",
    ]

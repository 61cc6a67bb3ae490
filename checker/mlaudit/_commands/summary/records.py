"""A summary for programs: JSON as schemas/summary.schema.json describes it, and the same as flat rows."""

import json
from collections.abc import Mapping
from operator import itemgetter
from typing import Any

import msgspec
from msgspec.structs import asdict

from mlaudit._base.dates import format_date
from mlaudit._model.report import Result
from mlaudit._output.decisions import decisions_data
from mlaudit._output.document import Table, Value
from mlaudit._output.figures import format_quality
from mlaudit._output.report_json import record_data, significance_data, time_data
from mlaudit._output.spreadsheet import data_table

from .entry import Entry
from .ranking import MEASURES, inference_of, models_an_hour
from .spread import spread, valid_figures
from .summary import Summary


def summary_json(summary: Summary) -> str:
    systems = {entry.system_id: entry for entry in summary.entries}
    data = {
        "schema": 1,
        "ruleset": summary.report.ruleset,
        "passed": summary.report.passed,
        "baseline": _system(summary.baseline) if summary.baseline else None,
        "results": [
            _record(entry) | _times(entry.result) | _for_publishing(entry) | _in_contest(entry)
            for entry in summary.entries
        ],
        "suite": {
            "custom": summary.custom,
            "weights": summary.weights,
            "systems": [
                {
                    **_system(score.first),
                    "division": score.first.result.division,
                    "geometric_mean": score.geometric_mean,
                }
                for score in summary.suite
            ],
        },
        "probes": [
            {**_system(systems[key]), "proxy": True, **msgspec.to_builtins(probes)}
            for key, probes in summary.probes.items()
        ],
        "notices": summary.notices,
        "decisions": [each for result in summary.report.results for each in decisions_data(result)],
        "public_ids_given": summary.public_ids.given,
        "public_ids": [
            {"public_id": public_id, "system_id": system, "division": division}
            for (system, division), public_id in sorted(
                summary.public_ids.by_system.items(), key=itemgetter(1)
            )
        ],
    }
    return json.dumps(data, indent=2, allow_nan=False) + "\n"


def _system(entry: Entry) -> dict[str, Any]:
    return {"system_id": entry.system_id, "organisation": entry.organisation or None, "system": entry.system}


def _record(entry: Entry) -> dict[str, Any]:
    result = entry.result
    figures = valid_figures(result)
    return {
        "id": entry.id,
        "division": result.division,
        "availability": entry.availability or None,
        "benchmark": result.benchmark,
        "kind": result.kind,
        **_system(entry),
        "system_name": entry.system_name,
        "accelerator": entry.described("accelerator_model_name") or None,
        "accelerators": entry.accelerators,
        "framework": entry.described("framework") or None,
        "valid": result.valid,
        "errors": entry.errors,
        "warnings": entry.warnings,
        "score": result.score,
        "minutes": result.minutes,
        "scaling_factor": result.scaling_factor,
        "unscored_minutes": entry.unscored_minutes,
        "runs": len(result.runs),
        "spread": spread(result),
        "fastest": min(figures, default=None),
        "slowest": max(figures, default=None),
        "ranks": {name: entry.ranks.get(name) for name in MEASURES},
        "too_close_to": [other.id for other in entry.too_close_to],
        "speed_up": entry.speed_up,
        "quality": result.quality,
        "usd": result.usd,
        "joules": result.joules,
        "watts": entry.watts,
        "unbeaten": entry.unbeaten,
        "models": result.models,
        "models_an_hour": models_an_hour(result),
        "inference": asdict(result.inference) if result.inference else None,
        "path": result.path,
        "joules_estimated": result.joules_estimated,
    }


def _times(result: Result) -> dict[str, Any]:
    runs = [
        {"file": run.file, "amount": run.amount, **time_data(run), **record_data(run)} for run in result.runs
    ]
    return {"amount": result.amount, "time": asdict(result.time), "run_times": runs}


def _for_publishing(entry: Entry) -> dict[str, Any]:
    return {
        "public_id": entry.public_id,
        "accelerator_model": entry.accelerator or None,
        "marks": list(entry.result.marks),
        "waived": list(entry.result.waived),
        "bypassed": list(entry.result.bypassed),
        "unit": entry.result.unit,
        "standing": entry.result.standing,
        "decided": "; ".join(each.worded for each in entry.result.decisions) or None,
    }


def _in_contest(entry: Entry) -> dict[str, Any]:
    result = entry.result
    return {
        "significance": significance_data(result),
        "date": format_date(result.date_ms, "%Y-%m-%d"),
        "set_a_record": entry.set_a_record,
    }


def flat_table(summary: Summary) -> Table:
    """A row for each result."""
    means = {entry: score.geometric_mean for score in summary.suite for entry in score.entries}
    mean_name = "custom_geometric_mean" if summary.custom else "geometric_mean"

    def flat_record(entry: Entry) -> dict[str, Value]:
        record = _record(entry)
        # Columns keep their places, so one that is added comes last.
        last = {
            mean_name: means.get(entry),
            "joules_estimated": record.pop("joules_estimated"),
            **asdict(entry.result.time),
            "amount": entry.result.amount,
            **_for_publishing(entry),
        }
        if summary.report.rules.is_contest:
            significance = entry.result.significance
            last |= _in_contest(entry) | {"p": significance.p if significance else None}
            del last["significance"]  # its mean is the quality
        return _flattened(record | last, entry)

    return data_table(flat_record(_blank_entry()), (flat_record(entry).values() for entry in summary.entries))


def _blank_entry() -> Entry:
    """It has every column, so that a table without rows has its header too."""
    result = Result(path="", benchmark=None, division=None, valid=False)
    return Entry(
        result=result, benchmark=None, id="", system_id="", organisation="", system="", errors=[], warnings=0
    )


def _flattened(record: Mapping[str, Any], entry: Entry) -> dict[str, Value]:
    flat: dict[str, Value] = {}
    for name, value in record.items():
        if name == "ranks":
            flat |= {f"rank_{measure}": place for measure, place in value.items()}
        elif name == "inference":
            figures = asdict(inference_of(entry.result))
            flat |= {f"inference_{part}": number for part, number in figures.items()}
        elif isinstance(value, Mapping):
            flat[name] = format_quality(value)
        elif isinstance(value, list):
            flat[name] = " ".join(value)
        else:
            flat[name] = value
    return flat

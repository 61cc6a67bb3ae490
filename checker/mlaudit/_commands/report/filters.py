"""What a result can be filtered by, and searched for."""

from mlaudit._commands.summary import Entry
from mlaudit._output.page.results import availabilities


def filter_values(entry: Entry) -> dict[str, list[str]]:
    return {
        "benchmark": [entry.benchmark_name],
        "division": [entry.result.division or ""],
        "availability": availabilities(entry.availability),
        "organisation": [entry.organisation],
        "accelerator": [entry.accelerator],
        "chips": ["" if entry.accelerators is None else str(entry.accelerators)],
        "status": [entry.result.standing, *entry.result.marks],
    }


def searched_texts(entry: Entry) -> list[str]:
    names = (entry.id, entry.public_id or "", entry.label, entry.system_name, entry.availability)
    described = map(entry.described, ("accelerator_model_name", "framework", "model"))
    return [*names, entry.benchmark_name, entry.accelerator, *described]

"""What a campaign's settings.json or a sweep's sweep.json says of the jobs that made its runs."""

from collections.abc import Mapping
from typing import Any

from .job import Job
from .provenance import digest_key


def implied_settings(job: Job) -> dict[str, Any]:
    """What a stored campaign or sweep has, where its file does not say."""
    return {"ruleset": next(iter(job._workload.recipes)), "inputs": {}, **job._digests}


def as_compared(settings: Mapping[str, Any], stored: Mapping[str, Any]) -> dict[str, Any]:
    """Without the name of each input whose content is stored, as that is compared instead."""
    compared = dict(settings)
    if compared.get("sgf") and digest_key("sgf") in stored:
        compared["sgf"] = "given"
    if isinstance(inputs := compared.get("inputs"), dict):
        compared["inputs"] = {
            name: "given" if digest_key(name) in stored else file for name, file in inputs.items()
        }
    return compared

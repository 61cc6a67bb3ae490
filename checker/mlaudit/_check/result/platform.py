"""Checks what the logs say of their machine and their date against each other, the system and the round."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from mlaudit._base.dates import format_date
from mlaudit._base.numbers import as_finite
from mlaudit._base.words import format_count, format_value, join_words
from mlaudit._check.run.facts import RunFacts
from mlaudit._model.faults import Circumstance, Faults
from mlaudit._model.report import System
from mlaudit._rules.ruleset import Ruleset

from .consistency import check_value_agrees, report_at

PLATFORM = "submission_platform"

_COUNT_IN_PLATFORM = re.compile(r"^(\d{1,6})x|_n(\d{1,6})(?:_|$)")  # 8xbox, or box_n8
_FACTORS_OF_ACCELERATORS = (
    ("number_of_nodes", "accelerators_per_node"),
    ("tensor_parallelism", "pipeline_parallelism", "context_parallelism"),
)


class _Size(NamedTuple):
    nodes: int
    accelerators: int


class _Claim(NamedTuple):
    """What a log says against that size, and where."""

    words: str
    key: str | None
    line: int | None


def check_one_platform(runs: Sequence[RunFacts], faults: Faults) -> None:
    if logging_it := [facts for facts in runs if PLATFORM in facts.run.settings]:
        check_value_agrees(PLATFORM, logging_it, "platform-differs", faults)


def check_fits_system(
    facts: RunFacts, system: System, ruleset: Ruleset, faults: Faults, *, may_use_a_part: bool
) -> None:
    """The runs of a throughput result each use a part of their system."""
    if system.nodes and system.accelerators is not None:
        size = _Size(system.nodes, system.accelerators)
        claim = _by_platform(facts, size, may_use_a_part=may_use_a_part) or _by_counts(facts, size)
        if claim:
            described = (
                f"{format_count(size.nodes, 'node')} and {format_count(size.accelerators, 'accelerator')}"
            )
            message = f"{claim.words}, but {system.path} has {described}"
            faults.add("system-size", message, key=claim.key, path=facts.path, line=claim.line)
    platform = facts.run.settings.get(PLATFORM)
    model = system.description.get("accelerator_model_name")
    logged_models = ruleset.system.accelerators_in(platform)
    described_models = ruleset.system.accelerators_in(model) if logged_models else {}
    if described_models and logged_models.keys().isdisjoint(described_models):
        message = f"{PLATFORM} is {format_value(platform)}, but {system.path} has {format_value(model)}"
        is_lesser = max(logged_models.values()) < max(described_models.values())
        circumstance = Circumstance.LESSER_MODEL if is_lesser else None
        report_at(faults, "system-accelerator", message, facts, PLATFORM, circumstance)


def _by_platform(facts: RunFacts, size: _Size, *, may_use_a_part: bool) -> _Claim | None:
    platform = facts.run.settings.get(PLATFORM)
    found = _COUNT_IN_PLATFORM.search(str(platform))
    if found is None:
        return None
    count = int(found[1] or found[2])  # by custom the nodes, but some count accelerators
    if count in size or (may_use_a_part and count < max(size)):
        return None
    return _Claim(f"{PLATFORM} is {format_value(platform)}", PLATFORM, facts.lines.get(PLATFORM))


def _by_counts(facts: RunFacts, size: _Size) -> _Claim | None:
    """Only more than the system has is a contradiction."""
    if not size.accelerators:
        return None
    settings = facts.run.settings
    for keys in _FACTORS_OF_ACCELERATORS:
        factors = {key: number for key in keys if (number := as_finite(settings.get(key))) and number > 1}
        if math.prod(factors.values()) > size.accelerators:
            words = join_words(f"{key} is {format_value(number)}" for key, number in factors.items())
            first = next(iter(factors))
            return _Claim(words, first, facts.lines.get(first))
    if facts.ranks and facts.ranks.count > size.accelerators:
        return _Claim(f"the log shows {facts.ranks.count} processes", None, facts.ranks.line)
    return None


def check_date(facts: RunFacts, ruleset: Ruleset, faults: Faults, *, in_package: bool) -> None:
    """Old logs may be submitted again, so only a later date is suspect."""
    month = format_date(facts.run.start_ms, "%Y-%m")
    if month and ruleset.runs_until and month > ruleset.runs_until:
        day = format_date(facts.run.start_ms, "%Y-%m-%d")
        message = f"the run is dated {day}, but {ruleset.name} was published in {ruleset.runs_until}"
        circumstance = None if in_package else Circumstance.OUTSIDE_A_PACKAGE
        report_at(faults, "dated-after-round", message, facts, "run_start", circumstance)

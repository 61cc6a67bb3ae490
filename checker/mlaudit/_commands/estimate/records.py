"""Estimates as JSON."""

import json
from typing import Any

from mlaudit._base.numbers import round_significant
from mlaudit._commands.history import named_row

from .choices import Choices, Limits
from .estimate import Estimate
from .grounds import Grounds
from .process import Range
from .words import notice_on

_DIGITS = 6  # the later ones differ between machines


def estimate_json(estimate: Estimate, limits: Limits, grounds: Grounds) -> str:
    return _json(grounds, limits, _estimate(estimate, limits))


def choices_json(choices: Choices, grounds: Grounds) -> str:
    fields = {
        "choices": [_estimate(estimate, choices.limits) for estimate in choices.within_limits],
        "nearest": [_estimate(estimate, choices.limits) for estimate in choices.nearest],
        "considered": len(choices.considered),
        "unpriced": choices.unpriced,
    }
    return _json(grounds, choices.limits, fields)


def _json(grounds: Grounds, limits: Limits, fields: dict[str, Any]) -> str:
    head = {"schema": 1, "benchmark": grounds.benchmark, "round": grounds.round, **limits._asdict()}
    return json.dumps({**head, **fields, "verified": False, "notice": notice_on(grounds)}) + "\n"


def _estimate(estimate: Estimate, limits: Limits) -> dict[str, Any]:
    return {
        "accelerator": estimate.accelerator,
        "accelerators": estimate.size,
        **_range(estimate.minutes, "minutes", "low", "high"),
        **_range(estimate.usd, "usd", "usd_low", "usd_high"),
        **_range(estimate.joules, "joules", "joules_low", "joules_high"),
        "price": estimate.price,
        "is_measured": bool(estimate.measured),
        "fitted": _range(estimate.fitted, "minutes", "low", "high"),
        "next_round": estimate.next_round and _range(estimate.next_round, "minutes", "low", "high"),
        "batch_size": estimate.batch_size,
        "within_limits": limits.are_met_by(estimate),
        "range_within_limits": limits.are_met_by(estimate, at_worst=True),
        "cautions": estimate.cautions,
        "measured": [named_row(result.row) for result in estimate.measured],
        "rests_on": [
            {**named_row(result.row), "weight": round(weight / len(results), 4)}
            for results, weight in estimate.rests_on
            for result in results
        ],
    }


def _range(figure: Range | None, *names: str) -> dict[str, float | None]:
    if figure is None:
        return dict.fromkeys(names)
    return {name: round_significant(value, _DIGITS) for name, value in zip(names, figure, strict=True)}

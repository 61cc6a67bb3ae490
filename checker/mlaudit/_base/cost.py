"""What time on a system costs in USD, at its price for an hour."""

ITEMS_PRICED = 10_000
_HOUR_MS = 3_600_000


def training_cost(minutes: float | None, cost_per_hour: float | None) -> float | None:
    if minutes is None or cost_per_hour is None:
        return None
    return minutes / 60 * cost_per_hour


def inference_cost(mean_ms: float, cost_per_hour: float, items: int = ITEMS_PRICED) -> float:
    """The cost of serving that many items, one at a time."""
    return items * mean_ms / _HOUR_MS * cost_per_hour

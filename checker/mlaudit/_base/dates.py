"""Times in milliseconds since 1970, as logs give them."""

import time

MINUTE_MS = 60_000
_START_OF_2017_MS = 1_483_228_800_000
_START_OF_2100_MS = 4_102_444_800_000
_OTHER_UNITS_MS = {"seconds": 1000, "microseconds": 1e-3, "nanoseconds": 1e-6}


def is_date(time_ms: float) -> bool:
    """False for a placeholder such as 0, and for a time in seconds."""
    return _START_OF_2017_MS <= time_ms <= _START_OF_2100_MS


def other_unit_of(time_ms: float) -> str | None:
    """The unit in which it is a date, where that is not milliseconds."""
    return next((unit for unit, size_ms in _OTHER_UNITS_MS.items() if is_date(time_ms * size_ms)), None)


def format_date(time_ms: float | None, pattern: str) -> str | None:
    """In UTC. None where the time is no date."""
    if time_ms is None or not is_date(time_ms):
        return None
    return time.strftime(pattern, time.gmtime(time_ms / 1000))


def format_seconds(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds < 100 else f"{seconds:.0f} s"

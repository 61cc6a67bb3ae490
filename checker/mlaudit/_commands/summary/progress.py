"""A contest's records over time."""

from collections.abc import Sequence

from .entry import Entry


def mark_records(rivals: Sequence[Entry]) -> None:
    """Each that beat all before it. `rivals` have valid scores, and one without a date is passed over."""
    standing = None
    for entry in sorted((each for each in rivals if each.result.date_ms is not None), key=_in_time):
        if standing is None or entry.ranks["time"] < standing.ranks["time"]:
            entry.set_a_record, entry.record_before = True, standing
            standing = entry


def records_among(rivals: Sequence[Entry]) -> list[Entry]:
    """The earliest first."""
    return sorted((entry for entry in rivals if entry.set_a_record), key=_in_time)


def _in_time(entry: Entry) -> tuple[float, int]:
    return entry.result.date_ms or 0, entry.ranks["time"]

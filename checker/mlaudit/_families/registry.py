"""Which family a ruleset, or an unknown folder, belongs to."""

from pathlib import Path

from mlaudit._rules.ruleset import Ruleset

from .dawnbench.names import ENTRY_SUFFIXES, LOG_FORMAT
from .family import Family
from .layout import Layout
from .mlperf.family import MLPERF


def family_of(ruleset: Ruleset) -> Family:
    return _dawnbench() if ruleset.log_format == LOG_FORMAT else MLPERF


def find_results(target: Path, ruleset: Ruleset | None) -> Layout:
    """`target` is absolute. Without a ruleset, logs are looked for first."""
    if ruleset:
        return family_of(ruleset).find(target)
    logs = MLPERF.find(target)
    # Any file that is named by itself is taken for a log, an entry's too.
    if all(place.is_lone_log and place.location.suffix in ENTRY_SUFFIXES for place in logs.folders):
        entries = _dawnbench().find(target)
        if entries.has_anything_to_check:
            return entries
    return logs


def _dawnbench() -> Family:
    """Imported late, so that the check of a log does not wait for it."""
    from .dawnbench.family import DAWNBENCH

    return DAWNBENCH

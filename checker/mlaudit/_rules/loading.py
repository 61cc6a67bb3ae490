"""The bundled rulesets, by their names or their properties."""

import functools
import re

from .bundled import ruleset_names
from .inheritance import resolve_bundled
from .reference import read_reference
from .ruleset import Ruleset, build_ruleset

_ROUND = re.compile(r"(?:(?P<usage>training|hpc)[-_])?v?(?P<version>\d+\.\d+)(?:\.0)?")


@functools.cache
def bundled_ruleset(name: str) -> Ruleset:
    rules = resolve_bundled(name)  # the tests validate these, so that no check has to wait for it
    return build_ruleset(name, rules.data, tuple(map(read_reference, rules.references)))


def bundled_rulesets() -> list[Ruleset]:
    return [bundled_ruleset(name) for name in ruleset_names()]


@functools.cache
def bundled_homes() -> dict[str, str]:
    """The names of the rulesets for records, by that of the folder in which their entries are kept."""
    return {each.records.home: each.name for each in bundled_rulesets() if each.records and each.records.home}


def bundled_ruleset_of_format(log_format: str) -> Ruleset:
    return next(each for each in bundled_rulesets() if each.log_format == log_format)


def latest_ruleset() -> Ruleset:
    return max(bundled_rulesets(), key=lambda each: each.runs_until)


def full_name(name: str, usage: str | None = None) -> str:
    """Understands the way in which mlperf-logging names a round: a usage and a version such as 5.1.0."""
    named = _ROUND.fullmatch(name)
    if not named:
        return name
    return f"{named['usage'] or usage or 'training'}-{named['version']}"

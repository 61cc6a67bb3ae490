"""Versions of a suite share benchmarks and have no dates, so their logs say which one they are of."""

import functools

from mlaudit._rules.prepared import Outline, bundled_outlines

SUITE_KEY = "suite"


def is_named_in_logs(ruleset: Outline) -> bool:
    return SUITE_KEY in ruleset.common_keys


def may_name_a_suite(benchmark: str | None) -> bool:
    return benchmark in _benchmarks_of_named_suites()


@functools.cache
def _benchmarks_of_named_suites() -> frozenset[str]:
    suites = filter(is_named_in_logs, bundled_outlines())
    return frozenset(name for suite in suites for name in suite.benchmarks)

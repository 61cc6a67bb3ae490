"""A log may name its rules. Those of a suite have to, as its versions share benchmarks and have no dates."""

import functools
from collections.abc import Iterable
from pathlib import Path

from mlaudit._base.words import format_value
from mlaudit._model.faults import Fault, Faults, subject_of
from mlaudit._model.report import Result
from mlaudit._readers import EventLog
from mlaudit._rules.loading import bundled_rulesets
from mlaudit._rules.ruleset import Ruleset

SUITE_KEY = "suite"
RULESET_KEY = "submission_ruleset"


def check_named_rules(results: Iterable[Result], chosen: Ruleset) -> list[Fault]:
    found: list[Fault] = []
    for result in results:
        for run in result.runs:
            named = run.settings.get(RULESET_KEY, chosen.portable_name)
            if named != chosen.portable_name:
                message = (
                    f"{RULESET_KEY} is {format_value(named)}, but the log is checked under {chosen.name}"
                )
                faults = Faults(subject_of(result), found)
                faults.add("other-ruleset", message, key=RULESET_KEY, path=result.path_of(run))
    return found


def may_name_its_ruleset(log: Path) -> bool:
    try:
        return log.is_file() and EventLog(log, log_format=None).mentions_early(RULESET_KEY)
    except OSError:  # which the check itself reports
        return False


def is_named_in_logs(ruleset: Ruleset) -> bool:
    return SUITE_KEY in ruleset.common_keys


def may_name_a_suite(benchmark: str | None) -> bool:
    return benchmark in _benchmarks_of_named_suites()


@functools.cache
def _benchmarks_of_named_suites() -> frozenset[str]:
    suites = filter(is_named_in_logs, bundled_rulesets())
    return frozenset(name for suite in suites for name in suite.benchmarks)

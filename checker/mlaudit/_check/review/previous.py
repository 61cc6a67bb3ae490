"""Holds a round to the one before it."""

from collections.abc import Sequence

from mlaudit._check.result.copies import check_copied_from_earlier
from mlaudit._model.faults import Fault
from mlaudit._model.report import Report, Result
from mlaudit._packages.layout import Layout
from mlaudit._packages.scope import Scope
from mlaudit._packages.sources import Source

from .preview import check_previews
from .resubmission import check_resubmissions
from .reuse import reused_runs


def check_against_previous(
    results: Sequence[Result], previous: Report, layout: Layout, source: Source, scope: Scope
) -> list[Fault]:
    if scope.ruleset.records:
        return check_copied_from_earlier(results, previous.results)
    reuses = list(reused_runs(results, previous.results))
    with_old_runs = {reuse.result.path for reuse in reuses}
    # Only a whole package shows what its organisation has left out, and only a round who is absent.
    packages = {scope.organisation_of(package): scope.relative(package) for package in layout.packages}
    is_round = not source.archive and any(package.parent in source.targets for package in layout.packages)
    return [
        *check_resubmissions(reuses),
        *check_previews(previous, results, with_old_runs, packages, scope.ruleset, is_round=is_round),
    ]

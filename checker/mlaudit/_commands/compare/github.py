"""A report of comparisons as GitHub Actions annotations."""

from mlaudit._output.changes import format_change
from mlaudit._output.runners import without_commands, workflow_command
from mlaudit._output.spans import escape_controls, plain_text

from .model import Comparison, ComparisonReport
from .tracked import tracked_worded
from .words import claim_worded, distinct_title, gate, headline, notes, unaccounted


def github_annotations(report: ComparisonReport) -> str:
    """GitHub shows only the first few, so the gravest come first."""
    by_kind: dict[str, list[str]] = {"error": [], "warning": [], "notice": []}
    for each in report.comparisons:
        changes = map(format_change, (*each.settings, *each.system))
        text = [headline(each), *notes(each, report.margin), *changes, *map(tracked_worded, each.tracked)]
        kind, title = _gravity(each, report), escape_controls(distinct_title(each, report))
        by_kind[kind].append(workflow_command(kind, text, {"title": title}))
    kind = "error" if report.only_old and report.fail_above is not None else "warning"
    by_kind[kind] += [workflow_command(kind, [line], {"title": "compare"}) for line in unaccounted(report)]
    lines = [line for own in by_kind.values() for line in own]
    if report.caveat:
        lines.append(report.caveat)
    for outcome in filter(None, (*map(claim_worded, report.comparisons), gate(report))):
        lines.append(without_commands(escape_controls(plain_text(*outcome))))
    return "".join(f"{line}\n" for line in lines)


def _gravity(comparison: Comparison, report: ComparisonReport) -> str:
    if report.fails(comparison):
        return "error"
    is_in_doubt = comparison.verdict in ("slower", "unknown") or comparison.new.left_out
    return "warning" if is_in_doubt or comparison.is_slower_by(report.margin) else "notice"

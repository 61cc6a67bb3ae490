"""A report of comparisons as GitHub Actions annotations."""

from mlaudit._output.changes import format_change
from mlaudit._output.runners import without_commands, workflow_command
from mlaudit._output.spans import escape_controls, plain_text

from .model import Comparison, ComparisonReport
from .words import distinct_title, gate, headline, notes, unaccounted

_GRAVEST_FIRST = ("error", "warning", "notice")


def github_annotations(report: ComparisonReport) -> str:
    """GitHub shows only the first few, so the gravest come first."""
    annotations: dict[str, list[str]] = {kind: [] for kind in _GRAVEST_FIRST}

    def annotate(kind: str, title: str, *lines: str) -> None:
        text = "\n".join(map(escape_controls, lines))
        annotations[kind].append(workflow_command(kind, text, {"title": escape_controls(title)}))

    for each in report.comparisons:
        changes = map(format_change, (*each.settings, *each.system))
        lines = [headline(each), *notes(each, report.margin), *changes]
        annotate(_gravity(each, report), distinct_title(each, report), *lines)
    for line in unaccounted(report):
        annotate("error" if report.only_old and report.fail_above is not None else "warning", "compare", line)
    lines = [line for own in annotations.values() for line in own]
    if verdict := gate(report):
        lines.append(without_commands(escape_controls(plain_text(*verdict))))
    return "".join(f"{line}\n" for line in lines)


def _gravity(comparison: Comparison, report: ComparisonReport) -> str:
    if report.fails(comparison):
        return "error"
    is_in_doubt = comparison.verdict in ("slower", "unknown") or comparison.new.left_out
    return "warning" if is_in_doubt or comparison.is_slower_by(report.margin) else "notice"

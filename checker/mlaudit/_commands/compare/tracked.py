"""The figures that both sides' runs measured for themselves, such as step time and memory."""

from statistics import median

from mlaudit._base.groups import unique
from mlaudit._base.numbers import safe_ratio
from mlaudit._model.changes import Change
from mlaudit._output.document import Table, table_of
from mlaudit._output.figures import format_significant

from .groups import Group
from .words import format_effect


def tracked_on_both(old: Group, new: Group) -> list[Change]:
    before, after = _medians(old), _medians(new)
    return [Change(name, before[name], after[name]) for name in sorted(before) if name in after]


def _medians(group: Group) -> dict[str, float]:
    runs = [*group.converged, *group.failed]
    names = unique(name for run in runs for name in run.tracked)
    return {name: median(run.tracked[name] for run in runs if name in run.tracked) for name in names}


def tracked_table(tracked: tuple[Change, ...]) -> Table:
    rows = [
        [each.key, format_significant(each.old), format_significant(each.new), _change(each)]
        for each in tracked
    ]
    figures = ("old", "new", "change")
    return table_of(("tracked figure (median)", *figures), rows, right=figures, kind="tracked")


def tracked_worded(figure: Change) -> str:
    return f"{figure.key}: {format_significant(figure.old)} -> {format_significant(figure.new)} (median)"


def _change(figure: Change) -> str:
    ratio = safe_ratio(figure.new, figure.old)
    return format_effect(ratio) if ratio and ratio > 0 else ""

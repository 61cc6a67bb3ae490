"""Who decided what about which result."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from msgspec.structs import asdict

from mlaudit._base.words import on_one_line
from mlaudit._model.report import Result

from .document import Table, table_of


def decisions_table(results: Iterable[Result]) -> Table:
    rows = [
        (result.path, each.what, each.who, on_one_line(each.reason), each.link or "")
        for result in results
        for each in result.decisions
    ]
    return table_of(("result", "decision", "by", "reason", "link"), rows, title="The committee's decisions")


def count_withheld(results: Iterable[Result]) -> list[str]:
    """For example `1 pending` and `2 rejected`."""
    counts = Counter(result.standing for result in results if result.withheld)
    return [f"{count} {standing}" for standing, count in sorted(counts.items())]


def decisions_data(result: Result) -> list[dict[str, Any]]:
    return [
        {name: value for name, value in asdict(each).items() if name not in ("digest", "line")}
        for each in result.decisions
    ]

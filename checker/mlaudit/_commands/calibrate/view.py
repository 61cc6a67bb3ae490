"""A calibration as a table, and as a reference file."""

import json
from collections.abc import Iterable, Iterator, Mapping
from statistics import fmean

from mlaudit._base.numbers import int_if_whole
from mlaudit._base.stats import population_deviation, without_extremes
from mlaudit._output.document import Block, Line, table_of
from mlaudit._output.figures import format_minutes
from mlaudit._rules.reference import ReferenceEntry

from .calibration import Calibration


def calibration_view(calibration: Calibration) -> Iterator[Block]:
    for remark in calibration.left_out:
        yield Line(("left out", "yellow"), f": {remark}")
    figures = ("batch size", "runs", "mean to converge", "deviation", "minutes")
    rows = [
        [
            point.benchmark.name,
            str(point.batch_size),
            str(len(point.amounts)),
            f"{fmean(without_extremes(point.amounts, point.benchmark.drop)):.8g}",
            f"{population_deviation(point.amounts):.6g}",
            format_minutes(point.minutes),
        ]
        for point in calibration.points
    ]
    yield table_of(("benchmark", *figures), rows, right=figures)


def reference_json(entries: Mapping[str, ReferenceEntry], source: str) -> str:
    """With one line for each point, so that a change reads well in a diff."""
    benchmarks = ",\n".join(_benchmark_lines(name, entries[name]) for name in sorted(entries))
    head = ["{", ' "format": 1,', f' "source": {json.dumps(source)},', ' "benchmarks": {']
    return "\n".join([*head, benchmarks, " }", "}"]) + "\n"


def _benchmark_lines(name: str, entry: ReferenceEntry) -> str:
    opening = f'  {json.dumps(name)}: {{"minutes": {json.dumps(entry.minutes)}, "points": {{'
    points = ",\n".join(f'   "{size}": {_amounts_json(amounts)}' for size, amounts in entry.points.items())
    return "\n".join([opening, points, "  }}"])


def _amounts_json(amounts: Iterable[float]) -> str:
    return json.dumps(list(map(int_if_whole, amounts)))

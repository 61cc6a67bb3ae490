"""Turn closed reference runs into convergence points and reference times. Each batch size needs twice as
many valid runs as a result has. Name the written file as `reference` in your rule file."""

import argparse
from pathlib import Path

from .._api import check
from .._calibration import measured_points, reference_entries, reference_text
from .._files import replacing
from .._output.terminal import Terminal
from .._output.text import minutes_text
from .._rules.loading import full_name, load_without_reference
from .._rules.reference import read_reference
from .._statistics import deviation, mean, trimmed
from . import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="logs, or folders of logs")
    options.add_ruleset_arguments(parser, required=True)
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="FILE",
        help="the JSON file to write; its other benchmarks are kept",
    )
    parser.add_argument(
        "--source",
        default="Measured with mlaudit calibrate",
        metavar="TEXT",
        help="who measured the runs, and on what",
    )


def run(args: argparse.Namespace) -> int:
    ruleset = load_without_reference(full_name(args.ruleset, args.usage))
    earlier = read_reference(args.output) if args.output.is_file() else {}
    points, left_out = measured_points(check(args.paths, ruleset, jobs=None), ruleset)
    with replacing(args.output) as scratch:
        scratch.write_text(
            reference_text({**earlier, **reference_entries(points)}, args.source), encoding="utf-8"
        )
    terminal = Terminal()
    for remark in left_out:
        terminal.line(("left out", "yellow"), f": {remark}")
    figures = ("batch size", "runs", "mean to converge", "deviation", "minutes")
    rows = [
        [
            point.benchmark.name,
            str(point.batch_size),
            str(len(point.amounts)),
            f"{mean(trimmed(point.amounts, point.benchmark.drop)):.8g}",
            f"{deviation(point.amounts):.6g}",
            minutes_text(point.minutes),
        ]
        for point in points
    ]
    terminal.table(("benchmark", *figures), rows, right=figures)
    terminal.line(f"Wrote {args.output}")
    return 0

"""Turn closed reference runs into convergence points and reference times. Each batch size needs twice as
many valid runs as a result has. Name the written file as `reference` in your rule file."""

import argparse
from pathlib import Path

from mlaudit._analysis.calibration import calibrate
from mlaudit._base.files import replace_file
from mlaudit._check.api import check
from mlaudit._render.calibration import print_calibration, reference_json
from mlaudit._render.terminal import Terminal
from mlaudit._rules.loading import full_name, load_without_reference
from mlaudit._rules.reference import read_reference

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
    options.add_jobs(parser)


def run(args: argparse.Namespace) -> int:
    ruleset = load_without_reference(full_name(args.ruleset, args.usage))
    earlier = read_reference(args.output) if args.output.is_file() else {}
    report = check(args.paths, ruleset, jobs=args.jobs)
    options.require_all_checked(report)
    calibration = calibrate(report)
    entries = {**earlier, **calibration.reference_entries()}
    with replace_file(args.output) as scratch:
        scratch.write_text(reference_json(entries, args.source), encoding="utf-8")
    terminal = Terminal()
    print_calibration(calibration, terminal)
    terminal.line(f"Wrote {args.output}")
    return 0

"""Turn closed reference runs into convergence points and reference times. Each batch size needs twice as
many valid runs as a result has. Name the written file as `reference` in your rule file."""

import argparse
from collections.abc import Mapping
from pathlib import Path

from mlaudit._base.files import replace_file
from mlaudit._base.json_files import read_optional_fields
from mlaudit._base.locks import locked
from mlaudit._check.api import check
from mlaudit._check.rulesets import load_without_reference
from mlaudit._commands.common import options
from mlaudit._output.terminal import Terminal
from mlaudit._rules.loading import full_name
from mlaudit._rules.reference import ReferenceEntry, read_reference

from .calibration import calibrate
from .view import calibration_view, reference_json

EXAMPLES = ["calibrate runs/ --ruleset suite.yaml -o suite.json"]
_USUAL_SOURCE = "Measured with mlaudit calibrate"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="logs, or folders of logs")
    options.add_ruleset_arguments(parser, required=True)
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="FILE",
        help="the JSON file to write; its other benchmarks and batch sizes are kept",
    )
    parser.add_argument(
        "--source",
        default=_USUAL_SOURCE,
        metavar="TEXT",
        help="who measured the runs, and on what (default: what the file says)",
    )
    options.add_jobs(parser)


def run(args: argparse.Namespace) -> int:
    ruleset = load_without_reference(full_name(args.ruleset, args.usage))
    _stored(args.output)  # a fault in the file need not wait for the check
    report = check(args.paths, ruleset, jobs=args.jobs)
    options.require_all_checked(report)
    calibration = calibrate(report)
    with locked(args.output), replace_file(args.output) as scratch:
        entries = calibration.added_to(_stored(args.output))
        stored_source = read_optional_fields(args.output).get("source")
        source = stored_source if stored_source and args.source == _USUAL_SOURCE else args.source
        scratch.write_text(reference_json(entries, source), encoding="utf-8")
    terminal = Terminal()
    terminal.show(calibration_view(calibration))
    terminal.line(f"Wrote {args.output}")
    return 0


def _stored(file: Path) -> Mapping[str, ReferenceEntry]:
    return read_reference(file) if file.is_file() else {}

"""Check a package and, if it has no error, write it as a reproducible archive with a manifest of checksums.
The package itself is never written to."""

import argparse
import os
from pathlib import Path
from typing import Any

from .._api import ARCHIVE_SUFFIXES
from .._errors import MlauditError
from .._layout import FLAGS_FILE
from .._output.terminal import Terminal
from .._packaging.contents import Contents
from .._packaging.pack import write_archive
from .._values import counted, listed
from . import check, options

_ALTERING_OPTIONS = ("rcp_bypass", "seed_checker_bypass", "rcp_bert_train_samples", "custom_rcps")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("package", type=Path, metavar="PACKAGE", help="the folder that holds results/")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help="a .tar.gz, .tgz or .tar file (default: PACKAGE.tar.gz, beside the package)",
    )
    options.add_check_arguments(parser)


def run(args: argparse.Namespace) -> int:
    package = Path(os.path.abspath(args.package))
    if not (package / "results").is_dir():
        raise MlauditError(f"{args.package} is not a package: name the folder that holds results/")
    output = args.output or package.with_name(f"{package.name}.tar.gz")
    if not output.name.endswith(ARCHIVE_SUFFIXES):
        raise MlauditError(
            f"the archive's name must end in {listed(ARCHIVE_SUFFIXES, 'or')}, unlike {output}"
        )
    contents = Contents(package)
    for file in filter(None, (output, args.log_output)):
        if contents.covers(Path(file)):
            raise MlauditError(f"{file} is inside the package; name a file outside it")

    report = options.checked(args, [package])
    check.show(report, quiet=args.quiet)
    terminal = Terminal()
    if not report.passed:
        terminal.line(("Not packed", "bold red"), ": mend the errors first")
        return 1
    used = [f"--{name.replace('_', '-')}" for name in _ALTERING_OPTIONS if getattr(args, name)]
    manifest = write_archive(contents, report, used, output)
    terminal.line()
    for remark in contents.remarks:
        terminal.line(("note", "bold cyan"), f": {remark}")
    if used:
        terminal.line(
            ("note", "bold cyan"),
            f": checking the archive needs {listed(used)} too; a bypass in {FLAGS_FILE} travels with it",
        )
    terminal.line(("Wrote", "bold"), f" {output}: {_described(manifest)}")
    return 0


def _described(manifest: dict[str, Any]) -> str:
    parts = [counted(len(manifest["files"]), "file")]
    if manifest["computed"]:
        parts.append(f"with {counted(len(manifest['computed']), 'computed scaling factor')}")
    if git := manifest["git"]:
        parts.append(f"from commit {git['commit'][:12]}{' and uncommitted changes' if git['dirty'] else ''}")
    return ", ".join(parts)

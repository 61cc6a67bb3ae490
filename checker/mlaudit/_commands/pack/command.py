"""Check a package and, if it has no error and no secret, write it as a reproducible archive with a manifest
of checksums. The package itself is never written to."""

import argparse
import os
from pathlib import Path

from mlaudit._base.errors import MlauditError
from mlaudit._base.words import join_words
from mlaudit._commands.common import options
from mlaudit._commands.common.inputs import kind_by_content
from mlaudit._output.report_text import print_report
from mlaudit._output.terminal import Terminal
from mlaudit._packages.archive.names import ARCHIVE_SUFFIXES

from .archive import is_archive_of, write_archive
from .contents import Contents
from .secrets import with_secrets_refused
from .view import packed_view

EXAMPLES = ["pack ExampleOrg --ruleset training-5.1"]
_ALTERING_OPTIONS = ("rcp_bypass", "seed_checker_bypass", "rcp_bert_train_samples", "custom_rcps", "waivers")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("package", type=Path, metavar="PACKAGE", help="the folder that holds results/")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help="a .tar.gz, .tgz or .tar file (default: PACKAGE.tar.gz, beside the package)",
    )
    options.add_verbose(parser)
    options.add_check_arguments(parser)


def run(args: argparse.Namespace) -> int:
    package = Path(os.path.abspath(args.package))
    if not (package / "results").is_dir():
        raise MlauditError(f"{args.package} is not a package: name the folder that holds results/")
    output = args.output or package.with_name(f"{package.name}.tar.gz")
    if not output.name.endswith(ARCHIVE_SUFFIXES):
        raise MlauditError(
            f"the archive's name must end in {join_words(ARCHIVE_SUFFIXES, 'or')}, unlike {output}"
        )
    if args.log_output and Path(args.log_output).resolve() == output.resolve():
        raise MlauditError("one file is named for two outputs; give each its own")
    contents = Contents(package)
    for file in (output, args.log_output):
        if file and contents.covers(Path(file)):
            raise MlauditError(f"{file} is inside the package; name a file outside it")
    if output.is_file() and kind_by_content(output) and not is_archive_of(output, package):
        raise MlauditError(
            f"{output} was not packed from {package.name} by mlaudit, and is not replaced; "
            "move it away, or name another file with --output"
        )

    report = options.run_check(args, [package], lambda found: with_secrets_refused(found, contents))
    terminal = Terminal()
    print_report(report, terminal, quiet=args.quiet, verbose=args.verbose)
    if not report.passed:
        terminal.line(("Not packed", "bold red"), ": mend the errors first")
        return 1
    used = [f"--{name.replace('_', '-')}" for name in _ALTERING_OPTIONS if getattr(args, name)]
    manifest = write_archive(contents, report, used, output)
    terminal.show(packed_view(output, manifest, contents.remarks))
    return 0

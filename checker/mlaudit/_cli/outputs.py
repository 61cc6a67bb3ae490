"""Writes the files that a command was asked for, but never over anything that looks like an input."""

from collections.abc import Mapping
from pathlib import Path

from mlaudit._base.errors import MlauditError
from mlaudit._base.files import PathLike, replace_file
from mlaudit._check.inputs import input_kind
from mlaudit._model.report import Report
from mlaudit._render.report_text import print_report
from mlaudit._render.terminal import Terminal


def write_outputs(contents: Mapping[Path, bytes], report: Report) -> None:
    for path in contents:
        _refuse_replacing_input(path, report)
    for path, content in contents.items():
        with replace_file(path) as scratch:
            scratch.write_bytes(content)


def write_text_report(output: str, report: Report, *, quiet: bool) -> None:
    _refuse_replacing_input(output, report)
    with replace_file(Path(output)) as scratch, scratch.open("w", encoding="utf-8") as stream:
        print_report(report, Terminal(stream, plain=True), quiet=quiet, verbose=not quiet)


def _refuse_replacing_input(output: PathLike, report: Report) -> None:
    target = Path(output).resolve()
    checked = [system.path for system in report.systems]
    for result in report.results:
        checked += [*result.rests_on, *map(result.path_of, result.runs)]
    for path in checked:
        file = report.root / path
        if file.name == target.name and file.resolve() == target:
            raise MlauditError(f"{output} is one of the checked files; name another file to write")
    # After `--csv result_*.txt`, the first log has become the output and is not among the checked files.
    if kind := input_kind(Path(output)):
        raise MlauditError(
            f"{output} looks like {kind}, and no output replaces an input; name another file to write"
        )

"""Writes the files that a command was asked for, but never over anything that looks like an input."""

import argparse
from collections.abc import Collection, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import TypeVar

from mlaudit._base.errors import MlauditError
from mlaudit._base.files import PathLike, replace_file
from mlaudit._base.words import join_words
from mlaudit._model.report import Report
from mlaudit._output.report_text import print_report
from mlaudit._output.terminal import Terminal

from .inputs import input_kind

_Renderer = TypeVar("_Renderer")


def add_outputs(
    parser: argparse.ArgumentParser, help_text: str, flags: Sequence[str] = ("-o", "--output")
) -> None:
    help_text += "; may be repeated"
    parser.add_argument(*flags, action="append", default=[], type=Path, metavar="FILE", help=help_text)


def by_suffix(output: Path, renderers: Mapping[str, _Renderer], flag: str = "--output") -> _Renderer:
    if output.suffix.lower() not in renderers:
        raise MlauditError(f"{flag} {output}: the name must end in {join_words(renderers, 'or')}")
    return renderers[output.suffix.lower()]


def write_outputs(
    contents: Mapping[Path, str | bytes], *reports: Report, renewed: Collection[Path] = ()
) -> None:
    """The `renewed` files were read, and nothing that they held is lost."""
    for path in contents:
        if path not in renewed:
            refuse_replacing_input(path, *reports)
    for path, content in contents.items():
        data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
        with replace_file(path) as scratch:
            scratch.write_bytes(data)


def write_text_report(output: str, report: Report) -> None:
    refuse_replacing_input(output, report)
    with replace_file(Path(output)) as scratch, scratch.open("w", encoding="utf-8") as stream:
        print_report(report, Terminal(stream, plain=True), verbose=True)


def refuse_replacing_input(output: PathLike, *reports: Report) -> None:
    target = Path(output).resolve()
    for file in chain.from_iterable(map(_checked_files, reports)):
        if file.name == target.name and file.resolve() == target:
            raise MlauditError(f"{output} is one of the checked files; name another file to write")
    # After `--csv result_*.txt`, the first log has become the output and is not among the checked files.
    if kind := input_kind(Path(output)):
        raise MlauditError(
            f"{output} looks like {kind}, and no output replaces an input; name another file to write"
        )


def _checked_files(report: Report) -> list[Path]:
    checked = [system.path for system in report.systems]
    for result in report.results:
        checked += [*result.rests_on, *map(result.path_of, result.runs)]
    return [report.root / path for path in checked]

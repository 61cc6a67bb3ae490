"""Writes the folder of `check --lists`."""

from collections.abc import Collection, Iterator
from pathlib import Path

from mlaudit._commands.common.outputs import write_outputs
from mlaudit._model.grouping import Level
from mlaudit._model.report import Report
from mlaudit._model.triage import EVERYTHING, Selection

from .lists import as_withdrawn, file_names, submitter_lists

_LEVELS_IN_A_ROUND = 4  # from a result up to the folder of the packages


def write_lists(folder: Path, report: Report, selection: Selection, levels: Collection[Level]) -> None:
    lists = submitter_lists(report, selection, levels)
    titles = list(submitter_lists(report, EVERYTHING, levels=()))
    files = {title: folder / name for title, name in zip(titles, file_names(titles), strict=True)}
    folder.mkdir(parents=True, exist_ok=True)
    contents = {files[title]: text for title, text in lists.items()}
    write_outputs(contents | dict(_withdrawn(folder, files.values(), report)), report)


def _withdrawn(folder: Path, current: Collection[Path], report: Report) -> Iterator[tuple[Path, str]]:
    """Earlier lists, with their new text. A package that lies beside what was checked is still in."""
    around = (report.root, *report.root.parents[:_LEVELS_IN_A_ROUND])
    present = file_names({results.parent.name for top in around for results in top.glob("*/results")})
    for file in sorted(folder.glob("*.md")):
        is_absent = file not in current and file.name not in present and file.is_file()
        if is_absent and (text := as_withdrawn(file.read_text(encoding="utf-8", errors="replace"))):
            yield file, text

"""Copies the chosen runs into result folders."""

import os
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from mlaudit._base.errors import MlauditError
from mlaudit._base.words import join_words
from mlaudit._packages.names import POWER_FOLDER, SCALING_FILE, is_log_name, power_folder_of

from .dump import Candidate
from .selection import Selection


def copy_chosen(selection: Selection, output: Path) -> dict[str, Path]:
    """Returns the folder of each benchmark. Where there are several, each has its own inside `output`."""
    chosen = {}
    for name, choices in selection.by_benchmark.items():
        results = [choice for choice in choices if choice.median]
        if len(results) > 1:
            keys = join_words(sorted({key for choice in results for key in choice.settings}))
            raise MlauditError(
                f"{len(results)} series of {name} have a result, and they differ in {keys}; "
                "say which to copy with --where KEY=VALUE"
            )
        if results:
            chosen[name] = results[0].chosen
    folders = {name: output / name if len(selection.by_benchmark) > 1 else output for name in chosen}
    for folder in folders.values():
        _refuse_if_taken(folder)
    for name, runs in chosen.items():
        _copy_runs(runs, folders[name])
    return folders


def _refuse_if_taken(folder: Path) -> None:
    names = sorted(os.listdir(folder)) if folder.exists() else []
    taken = [name for name in names if is_log_name(name) or name in (POWER_FOLDER, SCALING_FILE)]
    if taken:
        found = join_words(taken, most=3)
        raise MlauditError(f"{folder} already has {found}; nothing is overwritten, so name another folder")


def _copy_runs(runs: Sequence[Candidate], folder: Path) -> None:
    """As result_0.txt and so on, uncompressed, with their power logs."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".mlaudit-", dir=folder) as name:
        scratch = Path(name)
        for number, candidate in enumerate(runs):
            copy = scratch / f"result_{number}.txt"
            candidate.content.copy_to(copy)
            for power_log in candidate.power_logs:
                power_folder_of(copy).mkdir(parents=True, exist_ok=True)
                shutil.copyfile(power_log, power_folder_of(copy) / power_log.name)
        for path in list(scratch.iterdir()):
            path.rename(folder / path.name)

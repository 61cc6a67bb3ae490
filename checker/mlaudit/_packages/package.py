"""Tells a package from other folders, even where its own folders are misspelt."""

import os
from pathlib import Path

from .layout import Listing
from .names import RESULTS_FOLDER, SYSTEMS_FOLDER, is_spelling_of

_BESIDE_RESULTS = (SYSTEMS_FOLDER, "benchmarks", "submission.json")
_LOGS_IN_RESULTS = ("*/*/result_*.txt", "*/strong/*/result_*.txt", "*/weak/*/result_*.txt")


def results_folder(folder: Path, listing: Listing) -> Path | None:
    if RESULTS_FOLDER in listing.folders:
        return folder / RESULTS_FOLDER
    return next((folder / name for name in listing.folders if is_spelling_of(name, RESULTS_FOLDER)), None)


def is_package(folder: Path, listing: Listing) -> bool:
    systems = [folder / name for name in listing.folders if is_spelling_of(name, SYSTEMS_FOLDER)]
    results = results_folder(folder, listing)
    if results is None:
        return any(any(each.glob("*.json")) for each in systems)
    if systems or any(name in listing.folders or name in listing.files for name in _BESIDE_RESULTS):
        return True
    return any(any(results.glob(pattern)) for pattern in _LOGS_IN_RESULTS)


def results_around(path: Path) -> Path | None:
    """The folder of a package's results that the path is, or lies in."""
    for folder in (path, *path.parents[:3]):
        is_results = is_spelling_of(folder.name, RESULTS_FOLDER)
        if is_results and any(os.path.exists(folder.parent / name) for name in _BESIDE_RESULTS):
            return folder
    return None

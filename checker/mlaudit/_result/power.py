"""A result's power folder: which logs it has, and the energy of each run."""

import os
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import msgspec

from .._findings import Findings
from .._layout import POWER_FOLDER, ResultFolder, number_order
from .._model import Run, System
from .._values import counted, listed
from .power_log import PowerFacts, is_switch

_NAME = re.compile(r"(node|sw)_.*\.txt")
_SHORTEST_COVER = 0.9

PowerFiles = dict[Path, list[Path]]  # by the folder of each run


def power_files(result: ResultFolder) -> PowerFiles:
    if POWER_FOLDER not in result.listing.folders:
        return {}
    folders = [result.folder / POWER_FOLDER / log.stem for log in result.logs]
    return {folder: [folder / name for name in _names(folder) if _NAME.fullmatch(name)] for folder in folders}


def _names(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder), key=number_order)
    except OSError:
        return []


def energies(
    files: PowerFiles,
    read: Mapping[Path, PowerFacts],
    runs: Sequence[Run],
    system: System | None,
    findings: Findings,
    relative: Callable[[Path], str],
) -> list[float | None]:
    """Joules for each run. A fault is an error only in a run that the score keeps."""
    shapes = [Counter("sw" if is_switch(file) else "node" for file in logs) for logs in files.values()]
    usual = max((shape for shape in shapes if shape["node"]), key=shapes.count, default=Counter())
    if system and system.nodes and 0 < usual["node"] < system.nodes:
        message = (
            f"the runs have power logs of {counted(usual['node'], 'node')}, but the system has {system.nodes}"
        )
        findings.add("power-coverage", message)
    joules: list[float | None] = []
    for (folder, logs), shape, run in zip(files.items(), shapes, runs, strict=True):
        start = len(findings.items)
        _check_files(relative(folder), logs, shape, usual, findings)
        for log in logs:
            findings.items += read[log].findings
            seconds = read[log].seconds
            if seconds and run.valid and run.minutes and seconds < _SHORTEST_COVER * 60 * run.minutes:
                message = f"power is measured for {seconds:.0f} s of a run of {60 * run.minutes:.0f} s"
                findings.add("power-coverage", message, path=read[log].path)
        watts = [value for log in logs if (value := read[log].watts) is not None]
        complete = shape == usual and 0 < len(watts) == len(logs)
        joules.append(sum(watts) * run.minutes * 60 if complete and run.minutes else None)
        for index in range(start, len(findings.items)) if not run.kept else ():
            if findings.items[index].severity == "error":
                findings.items[index] = msgspec.structs.replace(findings.items[index], severity="warning")
    return joules


def _check_files(
    path: str, logs: list[Path], shape: Counter[str], usual: Counter[str], findings: Findings
) -> None:
    if not shape["node"]:
        findings.add("power-files", "the run has no power log node_0.txt", path=path)
    elif shape != usual:
        found, wanted = (f"{each['node']} node and {each['sw']} switch logs" for each in (shape, usual))
        findings.add("power-files", f"the run has {found}, but the other runs have {wanted}", path=path)
    else:
        wanted_names = {f"{kind}_{index}.txt" for kind, count in shape.items() for index in range(count)}
        if odd := [log.name for log in logs if re.sub(r"_0+(?=\d)", "_", log.name) not in wanted_names]:
            findings.add(
                "power-names", f"power logs are numbered from 0 without gaps, unlike {listed(odd)}", path=path
            )

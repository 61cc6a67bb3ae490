"""A result's power folder: which logs it has, and the energy of each run."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from statistics import mode

from msgspec import Struct
from msgspec.structs import replace

from mlaudit._base.words import format_count, join_words
from mlaudit._check.scope import Scope
from mlaudit._families.layout import ResultFolder
from mlaudit._families.mlperf.names import POWER_FOLDER, number_order
from mlaudit._model.faults import Faults, Subject
from mlaudit._model.report import Run, System

from .power_log import PowerFacts, is_switch

_NAME = re.compile(r"(node|sw)_.*\.txt")
_SHORTEST_COVER = 0.9


class PowerFolder(Struct, frozen=True):
    """The power logs of one run."""

    subject: Subject
    logs: list[Path]


class _LogCounts(Struct, frozen=True):
    nodes: int
    switches: int

    def __str__(self) -> str:
        return f"{self.nodes} node and {self.switches} switch logs"


def find_power_logs(place: ResultFolder, result: Subject, scope: Scope) -> list[PowerFolder]:
    """One for each run, or none at all."""
    if POWER_FOLDER not in place.listing.folders:
        return []
    folders = []
    for log in place.logs:
        folder = place.folder / POWER_FOLDER / log.stem
        subject = replace(result, kind="power", path=scope.relative(folder), run=log.name)
        folders.append(
            PowerFolder(subject, [folder / name for name in _names_in(folder) if _NAME.fullmatch(name)])
        )
    return folders


def _names_in(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder), key=number_order)
    except OSError:
        return []


def run_energies(
    power: Sequence[tuple[PowerFolder, Sequence[PowerFacts]]],
    runs: Sequence[Run],
    system: System | None,
    faults: Faults,
) -> list[float | None]:
    """Joules for each run."""
    if not power:
        return [None] * len(runs)
    counts = [_count_logs(folder) for folder, _ in power]
    with_nodes = [each for each in counts if each.nodes]
    usual = mode(with_nodes) if with_nodes else _LogCounts(0, 0)
    if system and system.nodes and 0 < usual.nodes < system.nodes:
        measured = format_count(usual.nodes, "node")
        faults.add(
            "power-coverage", f"the runs have power logs of {measured}, but the system has {system.nodes}"
        )
    energies = []
    for (folder, logs), own_counts, run in zip(power, counts, runs, strict=True):
        about_run = faults.about(folder.subject)
        _check_files(folder, own_counts, usual, about_run)
        for log in logs:
            about_run.items.extend(log.faults)
            _check_coverage(log, run, about_run)
        energies.append(_joules(logs, run) if own_counts == usual else None)
    return energies


def _count_logs(folder: PowerFolder) -> _LogCounts:
    switches = sum(map(is_switch, folder.logs))
    return _LogCounts(len(folder.logs) - switches, switches)


def _check_files(folder: PowerFolder, counts: _LogCounts, usual: _LogCounts, faults: Faults) -> None:
    if not counts.nodes:
        faults.add("power-files", "the run has no power log node_0.txt")
    elif counts != usual:
        faults.add("power-files", f"the run has {counts}, but the other runs have {usual}")
    else:
        wanted = {f"node_{index}.txt" for index in range(counts.nodes)}
        wanted |= {f"sw_{index}.txt" for index in range(counts.switches)}
        if odd := [log.name for log in folder.logs if _without_leading_zeros(log.name) not in wanted]:
            faults.add(
                "power-names", f"power logs are numbered from 0 without gaps, unlike {join_words(odd)}"
            )


def _without_leading_zeros(name: str) -> str:
    return re.sub(r"_0+(?=\d)", "_", name)


def _check_coverage(log: PowerFacts, run: Run, faults: Faults) -> None:
    if not log.seconds or not run.valid or not run.minutes:
        return
    if log.seconds < _SHORTEST_COVER * 60 * run.minutes:
        message = f"power is measured for {log.seconds:.0f} s of a run of {60 * run.minutes:.0f} s"
        faults.add("power-coverage", message, path=log.path)


def _joules(logs: Sequence[PowerFacts], run: Run) -> float | None:
    watts = [log.watts for log in logs if log.watts is not None]
    if not watts or len(watts) < len(logs) or not run.minutes:
        return None
    return sum(watts) * run.minutes * 60

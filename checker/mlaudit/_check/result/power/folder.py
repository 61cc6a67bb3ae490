"""A result's power folder: which logs it has, and the energy of each run."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from statistics import mode

from msgspec import Struct
from msgspec.structs import replace

from mlaudit._base.words import format_count, join_words
from mlaudit._model.faults import Faults, Subject
from mlaudit._model.report import Run, System
from mlaudit._packages.layout import ResultFolder
from mlaudit._packages.names import number_order, power_folder_of
from mlaudit._packages.scope import Scope
from mlaudit._rules.spec import SystemSpec

from .log import PowerFacts, is_switch
from .of_run import check_power_of_run

_NAME = re.compile(r"(node|sw)_.*\.txt")


class PowerFolder(Struct, frozen=True):
    """The power logs of one run."""

    subject: Subject
    logs: list[Path]


class Energy(Struct, frozen=True):
    joules: float | None = None
    is_estimate: bool = False


class _LogCounts(Struct, frozen=True):
    nodes: int
    switches: int

    def __str__(self) -> str:
        return f"{self.nodes} node and {self.switches} switch logs"


def find_power_logs(place: ResultFolder, result: Subject, scope: Scope) -> list[PowerFolder]:
    """One for each run."""
    folders = []
    for log in place.logs:
        subject = replace(result, kind="power", path=scope.relative(power_folder_of(log)), run=log.name)
        folders.append(PowerFolder(subject, power_logs_of(log)))
    return folders


def power_logs_of(log: Path) -> list[Path]:
    folder = power_folder_of(log)
    return [folder / name for name in _names_in(folder) if _NAME.fullmatch(name)]


def _names_in(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder), key=number_order)
    except OSError:
        return []


def run_energies(
    power: Sequence[tuple[PowerFolder, Sequence[PowerFacts]]],
    runs: Sequence[Run],
    system: System | None,
    rules: SystemSpec,
    faults: Faults,
) -> list[Energy]:
    """One for each run."""
    if not power:
        return [Energy()] * len(runs)
    counts = [_count_logs(folder) for folder, _ in power]
    with_nodes = [each for each in counts if each.nodes]
    usual = mode(with_nodes) if with_nodes else _LogCounts(0, 0)
    if system and system.nodes and 0 < usual.nodes < system.nodes:
        measured = format_count(usual.nodes, "node")
        faults.add(
            "power-coverage", f"the runs have power logs of {measured}, but the system has {system.nodes}"
        )
    energies = []
    first_with_digest: dict[int, str] = {}
    for (folder, logs), own_counts, run in zip(power, counts, runs, strict=True):
        about_run = faults.about(folder.subject)
        _check_files(folder, own_counts, usual, about_run)
        is_whole = own_counts == usual
        for log in logs:
            about_run.items.extend(log.faults)
            is_whole &= check_power_of_run(log, run, system, rules, about_run)
        _check_readings_are_its_own(logs, first_with_digest, about_run)
        is_estimate = any(log.measured.is_estimate for log in logs if log.measured)
        energies.append(Energy(_joules(logs, run) if is_whole else None, is_estimate))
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


def _check_readings_are_its_own(logs: Sequence[PowerFacts], seen: dict[int, str], faults: Faults) -> None:
    """`seen` has the path of the first log with each digest."""
    for log in logs:
        if log.measured and log.measured.digest is not None:
            first = seen.setdefault(log.measured.digest, log.path)
            if first != log.path:
                other = "/".join(first.split("/")[-3:])
                faults.add("power-copied", f"every reading is the same as in {other}", path=log.path)


def _joules(logs: Sequence[PowerFacts], run: Run) -> float | None:
    watts = [log.watts for log in logs if log.watts is not None]
    if not watts or len(watts) < len(logs) or not run.minutes:
        return None
    return sum(watts) * run.minutes * 60

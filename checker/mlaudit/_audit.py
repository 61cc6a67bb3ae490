"""From layouts to results: has every file read once, and judges what comes back."""

import contextlib
import itertools
import os
import stat
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ._files import why_unreadable
from ._findings import Findings
from ._hygiene import check_package_files, check_result_files
from ._layout import Layout, ResultFolder
from ._model import Finding, Result, System
from ._result.consistency import identity
from ._result.flags import FlagFiles, Flags
from ._result.judge import Evidence, judge
from ._result.power import PowerFiles, power_files
from ._result.power_log import check_power_log
from ._result.system import SystemFile, system_file
from ._rules.ruleset import Ruleset
from ._run.facts import Expectation
from ._run.log_file import check_log
from ._values import counted, listed
from ._workers import Job, Progress, run_jobs


class Audit(NamedTuple):
    ruleset: Ruleset
    root: Path
    flags: Flags
    processes: int
    progress: Progress | None

    def relative(self, path: Path) -> str:
        text, prefix = str(path), f"{self.root}{os.sep}"
        inside = text[len(prefix) :] if text.startswith(prefix) else os.path.relpath(path, self.root)
        return inside.replace(os.sep, "/")


class _Planned(NamedTuple):
    place: ResultFolder
    system: System | None
    power: PowerFiles


def audit_logs(layout: Layout, audit: Audit) -> tuple[list[Result], list[Finding]]:
    ruleset, relative = audit.ruleset, audit.relative
    findings = Findings(ruleset._severities, ".")
    places = _results_among(layout.results, ruleset)
    systems = {
        key: SystemFile(*key, ruleset, relative) for key in _system_keys(places, layout.packages, ruleset)
    }
    plan = [
        _Planned(
            place,
            systems[place.package, place.system].system if place.package and place.system else None,
            power_files(place),
        )
        for place in places
    ]

    def check_the_rest() -> None:
        for system in systems.values():
            findings.items += system.check()
        _check_folders(layout, places, findings, relative)

    jobs = [job for planned in plan for job in _jobs(planned, audit)]
    flag_files, results = FlagFiles(audit.flags, findings, relative), []
    # Each result is judged as soon as its files are in, while the workers read on.
    with contextlib.closing(run_jobs(jobs, audit.processes, audit.progress, check_the_rest)) as answers:
        for place, system, power in plan:
            runs = [next(answers) for _ in place.logs]
            read = {log: next(answers) for logs in power.values() for log in logs}
            flags = flag_files.in_force(_folders_with_a_say(place, audit.root))
            result, found = judge(Evidence(place, system, flags, runs, power, read), ruleset, relative)
            results.append(result)
            findings.items += found
    findings.items += _shared_runs(results, ruleset)
    return results, findings.items


def _check_folders(
    layout: Layout, places: Sequence[ResultFolder], findings: Findings, relative: Callable[[Path], str]
) -> None:
    for folder, error in dict(layout.unreadable).items():
        message = f"the folder cannot be read: {why_unreadable(folder, error)}"
        findings.add("unreadable-file", message, path=relative(folder))
    with_results = {place.package for place in places}
    for package in layout.packages:
        check_package_files(package, findings, relative)
        if package not in with_results:
            findings.add("empty-package", "the package has no results", path=relative(package))
    check_result_files(places, findings, relative)


def _jobs(planned: _Planned, audit: Audit) -> Iterator[Job]:
    """The runs' logs, then the power logs."""
    place, system, power = planned
    expected = Expectation(place.folder.name if place.package else None, system.division if system else None)
    for log in place.logs:
        yield _job(check_log, log, audit.relative(log), audit.ruleset, expected, special=place.lone)
    for log in itertools.chain(*power.values()):
        yield _job(check_power_log, log, audit.relative(log), audit.ruleset)


def _job(function: Callable[..., object], file: Path, *arguments: object, special: bool = False) -> Job:
    """Only a file that was named by itself may be a pipe: nobody would write to one in a package."""
    try:
        status = file.stat()
    except OSError:
        return Job(0, function, (file, *arguments))
    is_plain = stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)
    return Job(status.st_size, function, (file if is_plain or special else Path(os.devnull), *arguments))


def _results_among(folders: Iterable[ResultFolder], ruleset: Ruleset) -> list[ResultFolder]:
    """A folder without logs is a result if it is named after a benchmark, or holds misnamed logs."""
    places: dict[Path, ResultFolder] = {}
    for place in folders:
        owner = place.between[-1] if place.between else None
        if not place.logs and ruleset._find(owner) and place.package:
            place = ResultFolder(
                place.folder.parent, [], place.listing, place.package, place.system, place.between[:-1]
            )
        if (
            place.logs
            or ruleset._find(place.folder.name)
            or any(name.lower().startswith("result") for name in place.listing.files)
        ):
            places.setdefault(place.logs[0] if place.lone else place.folder, place)
    return list(places.values())


def _system_keys(
    places: Sequence[ResultFolder], packages: Iterable[Path], ruleset: Ruleset
) -> list[tuple[Path, str]]:
    keys = [(place.package, place.system) for place in places if place.package and place.system]
    for package in packages:
        files = sorted((package / "systems").glob("[!.]*.json"))
        keys += [(package, file.stem) for file in files if file == system_file(package, file.stem, ruleset)]
    return list(dict.fromkeys(keys))


def _folders_with_a_say(place: ResultFolder, root: Path) -> list[Path]:
    if place.lone:
        return []
    top = place.package if place.package and root.is_relative_to(place.package) else root
    above = len(place.folder.parts) - len(top.parts)
    return [*reversed(place.folder.parents[:above]), place.folder]


def _shared_runs(results: Sequence[Result], ruleset: Ruleset) -> list[Finding]:
    owners: dict[object, Result] = {}
    findings = []
    for result in results:
        shared: dict[str, list[str]] = defaultdict(list)
        for run in result.runs if result.system else ():
            if clock := identity(run):
                owner = owners.setdefault((clock, result.benchmark, result.kind), result)
                if owner is not result:
                    shared[owner.path].append(run.file)
        found = Findings(ruleset._severities, result.path, result.path)
        for path, files in shared.items():
            found.add(
                "shared-runs", f"{counted(len(files), 'run')} in common with {path}: {listed(files, most=3)}"
            )
        findings += found.items
    return findings

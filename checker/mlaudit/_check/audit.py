"""From a layout to results and faults: has every file read once, and judges what comes back."""

import os
import stat
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from mlaudit._model.faults import Fault, Faults, Subject
from mlaudit._model.report import Result, System
from mlaudit._packages.layout import Layout, ResultFolder
from mlaudit._packages.names import POWER_FOLDER, is_misnamed_log, system_file
from mlaudit._packages.scope import Scope
from mlaudit._rules.ruleset import Ruleset

from .code.review import CodeReview
from .flags import FlagFiles, Flags
from .hygiene import check_packages
from .policy import standing_results
from .result.copies import check_shared_runs
from .result.entry import judge_entry
from .result.judge import Evidence, judge
from .result.power.folder import PowerFolder, find_power_logs
from .result.power.log import check_power_log
from .result.precedent import check_precedents
from .review.waiving import Waiving
from .run.facts import Expectation
from .run.record import check_record
from .system import SystemFile, read_systems
from .unchecked import name_unchecked
from .workers import Job, Workers, running


class Audit(Struct, frozen=True):
    results: list[Result]  # whose `valid` is left to the policy
    faults: list[Fault]
    flags: dict[str, Flags]  # in force for each result, by its path
    systems: list[System]  # whose descriptions were named by themselves


class _Plan(Struct, frozen=True):
    """What is known of a result before its logs are read."""

    place: ResultFolder
    subject: Subject
    system: System | None
    power: list[PowerFolder]
    has_code: bool
    is_moved_to_open: bool


def audit_round(
    layout: Layout, scope: Scope, given: Flags, workers: Workers, waiving: Waiving | None, *, tracked: bool
) -> Audit:
    places = _results_among(layout.folders, scope.ruleset)
    systems = read_systems(places, layout, scope)
    audit = Audit([], [], {}, [systems[each.file].system for each in layout.descriptions])
    code = CodeReview(scope)
    plans = [_plan(place, systems, scope, waiving, has_code=code.has_code(place)) for place in places]
    jobs = [job for plan in plans for job in _jobs(plan, scope, workers.source.copies, waiving, tracked)]
    flag_files = FlagFiles(given, scope, audit.faults)
    with running(jobs, workers.processes, workers.progress) as answers:
        # While the workers read: first what needs no log, then each result as soon as its files are in.
        for system in systems.values():
            audit.faults.extend(system.check())
        audit.faults.extend(check_packages(layout, places, scope))
        audit.faults.extend(code.check_folders(places))
        audit.faults.extend(name_unchecked(layout, places, scope))
        for plan in plans:
            runs = [next(answers) for _ in plan.place.logs]
            if waiving:
                runs = [waiving.marked_run(facts, scope.ruleset) for facts in runs]
            power = [(folder, [next(answers) for _ in folder.logs]) for folder in plan.power]
            flags = flag_files.in_force(plan.place)
            evidence = Evidence(
                plan.place, plan.subject, plan.system, flags, runs, power, plan.is_moved_to_open
            )
            result, faults = judge(evidence, scope)
            rests_on = code.check_result(plan.place, runs, plan.system, Faults(plan.subject, faults))
            audit.results.append(replace(result, code=rests_on))
            audit.faults.extend(faults)
            audit.flags[result.path] = flags
    for entry in layout.entries:
        result, faults = judge_entry(entry, scope)
        audit.results.append(result)
        audit.faults.extend(faults)
    if waiving:
        audit.results[:] = map(waiving.deciding.applied_to, audit.results)
    standing = standing_results(audit.results)
    if any(result.system for result in standing):
        audit.faults.extend(check_shared_runs(standing))
        audit.faults.extend(check_precedents(standing))
    return audit


def _results_among(folders: Iterable[ResultFolder], ruleset: Ruleset) -> list[ResultFolder]:
    """A folder without logs is a result if it is named after a benchmark, or holds misnamed logs."""
    places: dict[Path, ResultFolder] = {}
    for place in folders:
        if not place.logs and place.folder.parent.parent == place.package:
            continue  # a system's folder
        if not place.logs and place.between and ruleset.find_benchmark(place.between[-1]):
            # It is a folder inside that of a benchmark, which is the result.
            place = replace(place, folder=place.folder.parent, between=place.between[:-1])
        is_named = ruleset.find_benchmark(place.folder.name) is not None
        if place.logs or is_named or any(map(is_misnamed_log, place.listing.files)):
            places.setdefault(place.location, place)
    return list(places.values())


def _plan(
    place: ResultFolder,
    systems: Mapping[Path, SystemFile],
    scope: Scope,
    waiving: Waiving | None,
    *,
    has_code: bool,
) -> _Plan:
    subject = scope.subject_of(place)
    system = None
    if place.package and place.system:
        system = systems[system_file(place.package, place.system, scope.ruleset)].system
    has_power = POWER_FOLDER in place.listing.folders
    power = find_power_logs(place, subject, scope) if has_power else []
    is_moved_to_open = waiving is not None and waiving.deciding.moves_to_open(subject.path)
    return _Plan(place, subject, system, power, has_code, is_moved_to_open)


def _jobs(
    plan: _Plan, scope: Scope, copies: Mapping[Path, Path], waiving: Waiving | None, tracked: bool
) -> Iterator[Job]:
    """The runs' logs, then the power logs."""
    place = plan.place
    expected = Expectation(
        benchmark=place.folder.name if place.package else None,
        division=plan.system.division if plan.system else None,
        accelerators=plan.system.accelerators if plan.system else None,
        waivers=waiving.in_force_for(plan.subject.path) if waiving else (),
        wants_tracked=tracked,
        wants_places=plan.has_code,
        is_moved_to_open=plan.is_moved_to_open,
    )
    for log in place.logs:
        subject = replace(plan.subject, kind="run", path=scope.relative(log), run=log.name)
        yield _job(check_record, copies.get(log, log), subject, scope.ruleset, expected)
    for folder in plan.power:
        for log in folder.logs:
            yield _job(check_power_log, log, replace(folder.subject, path=scope.relative(log)), scope.ruleset)


def _job(function: Callable[..., object], file: Path, *arguments: object) -> Job:
    """A pipe or a device counts as empty: nobody would write to one in a package."""
    try:
        status = file.stat()
    except OSError:
        return Job(0, function, (file, *arguments))
    is_plain = stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)
    if not is_plain:
        file = Path(os.devnull)
    return Job(status.st_size, function, (file, *arguments))

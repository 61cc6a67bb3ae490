"""The runs in a dump of logs, each checked by itself, and all that is not one of them."""

import contextlib
import os
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from mlaudit._base.errors import MlauditError
from mlaudit._base.groups import group_by
from mlaudit._check.api import check
from mlaudit._model.report import Report, Run
from mlaudit._packages.names import POWER_FOLDER, archive_stem, is_log_name, number_order, power_folder_of
from mlaudit._packages.sources import opened
from mlaudit._readers import EventLog, Launch
from mlaudit._rules.ruleset import Ruleset

from .files import AN_ARCHIVE, NOT_A_RUN, LeftOut, LogFile, sort_files, unusable


class Candidate(Struct, frozen=True, eq=False):
    log: Path
    line: int | None  # where its launch begins, in a log that holds several
    content: EventLog  # with just this run
    run: Run
    start_ms: float  # that of its first event, if it failed before run_start

    def name(self, root: Path) -> str:
        return os.path.relpath(self.log, root) + (f":{self.line}" if self.line else "")

    @property
    def power_logs(self) -> list[Path]:
        """Those of a log with several launches are not known to be this one's."""
        return [] if self.line else sorted(power_folder_of(self.log).glob("*.txt"))


class Dump(Struct, frozen=True):
    report: Report  # of the files as they are, for its ruleset
    root: Path
    candidates: list[Candidate]  # by start
    left_out: list[LeftOut]


@contextlib.contextmanager
def read_dump(paths: Sequence[Path], ruleset: Ruleset | None) -> Iterator[Dump]:
    for path in paths:
        if path.is_file() and archive_stem(path.name) is not None:
            raise _unpack_first(path)
    with opened(paths) as source, tempfile.TemporaryDirectory(prefix="mlaudit-") as scratch:
        logs, left_out = sort_files(source)
        if not logs:
            for each in left_out:
                if each.reason == AN_ARCHIVE:
                    raise _unpack_first(each.path)
            raise MlauditError(f"no log of a run in {', '.join(map(str, paths))}")
        report = check([log.content.file for log in logs], ruleset, jobs=None)
        candidates = _candidates(logs, report, Path(scratch))
        candidates.sort(key=lambda each: (each.start_ms, number_order(each.log.name), each.log))
        candidates = _without_copies(candidates, source.root, left_out)
        yield Dump(report, source.root, candidates, _without_power_logs(left_out, candidates))


def _unpack_first(archive: Path) -> MlauditError:
    return MlauditError(f"{os.path.relpath(archive)} is an archive; unpack it, and select from its folder")


def _runs_by_file(report: Report) -> dict[str, Run]:
    return {
        os.path.normpath(report.root / result.path_of(run)): run
        for result in report.results
        for run in result.runs
    }


def _candidates(logs: Sequence[LogFile], report: Report, scratch: Path) -> list[Candidate]:
    runs = _runs_by_file(report)
    candidates = []
    pieces: list[tuple[LogFile, Launch, EventLog]] = []
    for log in logs:
        run = runs.get(str(log.content.file))
        if run is None:
            raise unusable(log.path, "no ruleset fits it, which --ruleset would settle")
        if run.valid or len(log.launches) == 1:
            candidates.append(_candidate(log, None, log.content, run, log.launches[0]))
        else:
            files = [scratch / f"{len(pieces) + index}.txt" for index in range(len(log.launches))]
            split = log.content.split(log.launches, files)
            pieces += [(log, launch, piece) for launch, piece in zip(log.launches, split, strict=True)]
    if pieces:
        runs = _runs_by_file(check([piece.file for _, _, piece in pieces], report.rules, jobs=None))
        for log, launch, piece in pieces:
            candidates.append(_candidate(log, launch.first_line, piece, runs[str(piece.file)], launch))
    return candidates


def _candidate(log: LogFile, line: int | None, content: EventLog, run: Run, launch: Launch) -> Candidate:
    start_ms = launch.began_ms if run.start_ms is None else run.start_ms
    if start_ms is None:
        raise unusable(log.path, "it has no dated event, and so no place in the order")
    return Candidate(log.path, line, content, run, start_ms)


def _without_copies(candidates: list[Candidate], root: Path, left_out: list[LeftOut]) -> list[Candidate]:
    """A run is often there twice: in its own log, and in the job's output."""
    copies = set()
    for alike in group_by(
        candidates, lambda each: (each.start_ms, str(each.run.settings.get("seed")))
    ).values():
        if len({each.run.stop_ms for each in alike} - {None}) > 1:
            continue
        best = max(_originals(alike), key=_completeness)
        for each in alike:
            if each is not best and _may_be_copy(each.run, best.run):
                copies.add(each)
                left_out.append(LeftOut(each.log, f"it is the same run as {best.name(root)}", each.line))
    return [each for each in candidates if each not in copies]


def _originals(alike: list[Candidate]) -> list[Candidate]:
    """Of files with the same content, the oldest: the others may be what `select` copied earlier."""
    if len(alike) == 1:
        return alike
    return [
        min(same, key=lambda each: (not each.power_logs, each.log.stat().st_mtime_ns))
        for same in group_by(alike, lambda each: each.content.digest()).values()
    ]


def _completeness(candidate: Candidate) -> tuple[object, ...]:
    run = candidate.run
    is_named = is_log_name(candidate.log.name)
    return run.valid, run.stop_ms is not None, len(run.evaluations), bool(candidate.power_logs), is_named


def _may_be_copy(run: Run, original: Run) -> bool:
    """Jobs that were launched together may die in the same millisecond, but not with other settings."""
    shared = run.settings.keys() & original.settings.keys()
    return all(str(run.settings[key]) == str(original.settings[key]) for key in shared)


def _without_power_logs(left_out: Sequence[LeftOut], candidates: Sequence[Candidate]) -> list[LeftOut]:
    """Those of a run go with it."""
    taken = {file for candidate in candidates for file in candidate.power_logs}
    others = []
    for each in left_out:
        if each.path in taken:
            continue
        is_power_log = each.reason == NOT_A_RUN and each.path.parent.parent.name == POWER_FOLDER
        others.append(
            LeftOut(each.path, "it is a power log, but of no one run here") if is_power_log else each
        )
    return others

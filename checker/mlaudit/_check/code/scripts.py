"""Did this code write these logs? Every event names its file and its line."""

import posixpath
import re
from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple

from mlaudit._base.groups import group_by
from mlaudit._base.words import format_value
from mlaudit._check.run.facts import Place, RunFacts
from mlaudit._model.faults import Circumstance, Faults
from mlaudit._packages.code import PackageCode, implementation_of
from mlaudit._rules.conventions import conventions

from .calls import Call, Script
from .submitted import Submitted

_MOST_SCRIPTS = 50  # of a run
_MOST_COPIES = 100  # of a script
_MOST_MODULES = 200  # in which a helper is looked for


class _Fit(NamedTuple):
    file: str
    missed: frozenset[int]  # the named lines that hold no logging call


class ScriptCheck:
    """For one package, whose results often share their scripts."""

    def __init__(self, code: PackageCode, shown: str) -> None:
        """`shown` is the package's path in the report."""
        self._code = code
        self._shown = shown
        self._script = cache(self._read)
        self._missed = cache(self._lines_without_a_call)
        self._is_script = cache(_is_script)

    @staticmethod
    def is_of_harness(runs: Sequence[RunFacts]) -> bool:
        files = {place.file for facts in runs for place in facts.places}
        return any(re.search(conventions().harness, file) for file in files)

    def check(
        self, runs: Sequence[RunFacts], submitted: Submitted, launched: Collection[str], faults: Faults
    ) -> list[str]:
        """Returns the files that may be the scripts. Its configuration lies in the `launched` folders."""
        found = {}
        is_harness = self.is_of_harness(runs)
        for facts in runs:
            own = (place for place in facts.places if self._is_script(place.file))
            for logged, places in list(group_by(own, lambda place: place.file).items())[:_MOST_SCRIPTS]:
                lines = frozenset(place.lineno for place in places)
                fits = _best(self._copies_of(logged, lines, submitted), len(lines), launched)
                found[logged] = [fit.file for fit in fits]
                if not fits:
                    self._report_absent(facts, places[0], submitted, faults, is_harness=is_harness)
                elif fits[0].missed:
                    self._report_misfit(facts, places, fits[0], faults)
        if not found and not is_harness and any(facts.run.settings for facts in runs):
            message = "no event names a line outside libraries, so the logs cannot be held against the code"
            faults.add("code-unchecked", message, key="scripts")
        return [file for files in found.values() for file in files]

    def _copies_of(self, logged: str, lines: frozenset[int], submitted: Submitted) -> list[_Fit]:
        name = posixpath.basename(logged)
        fits = self._fits(submitted.named(name), lines)
        if not fits:  # benchmarks may share a script, but most that share a name have nothing else in common
            fits = [fit for fit in self._fits(self._code.by_name.get(name, []), lines) if not fit.missed]
        return fits

    def _fits(self, files: Sequence[str], lines: frozenset[int]) -> list[_Fit]:
        readable = [file for file in files[:_MOST_COPIES] if self._script(file)]
        return [_Fit(file, self._missed(file, lines)) for file in readable]

    def _read(self, file: str) -> Script | None:
        text = self._code.text_of(file)
        return None if text is None else Script(text)

    def _lines_without_a_call(self, file: str, lines: frozenset[int]) -> frozenset[int]:
        script = self._script(file)
        assert script
        calls = {line: script.calls_at(line) for line in lines}
        missed = _without_a_call(calls, helpers=set())
        if missed:
            names = {_function_of(call) for line in missed for call in calls[line]}
            missed = _without_a_call(calls, self._helpers_among(names, file))
        return missed

    def _helpers_among(self, names: set[str], file: str) -> set[str]:
        beside = self._code.files_under((implementation_of(file),)) if names else []
        # Whole libraries are copied into deeper folders.
        modules = sorted((each for each in beside if each.endswith(".py")), key=lambda each: each.count("/"))
        scripts = map(self._script, modules[:_MOST_MODULES])
        return {name for script in scripts if script for name in script.helpers(names)}

    def _report_absent(
        self, facts: RunFacts, place: Place, submitted: Submitted, faults: Faults, *, is_harness: bool
    ) -> None:
        name = posixpath.basename(place.file)
        if unread := submitted.named(name) or self._code.unfollowed_for(submitted.folders):
            message = f"{name} is not compared with the logs, as {self._path(unread[0])} is not read"
            faults.add("code-unchecked", message, key=name)
            return
        message = (
            f"events are logged from {format_value(place.file)}, "
            f"but {self._path(submitted.folders[0])} has no {name}"
        )
        circumstance = Circumstance.WORKLOAD_OF_THE_HARNESS if is_harness else None
        _report_at(faults, "script-missing", message, facts, place, circumstance)

    def _report_misfit(self, facts: RunFacts, places: Sequence[Place], fit: _Fit, faults: Faults) -> None:
        first = next(place for place in places if place.lineno in fit.missed)
        where = (
            f"{len(fit.missed)} of the {len(places)} lines that the events name, such as line {first.lineno}"
        )
        if len(places) == 1:
            where = f"line {first.lineno}, the only one that the events name"
        message = f"{self._path(fit.file)} has no logging call at {where}"
        circumstance = None if _is_most(fit, len(places)) else Circumstance.MOST_LINES_FIT
        _report_at(faults, "script-differs", message, facts, first, circumstance)

    def _path(self, file: str) -> str:
        return posixpath.normpath(f"{self._shown}/{file}")


def _report_at(
    faults: Faults, code: str, message: str, facts: RunFacts, place: Place, circumstance: Circumstance | None
) -> None:
    """At the first line of that run's log that names the place."""
    key = posixpath.basename(place.file)
    faults.add(code, message, key=key, path=facts.path, line=place.log_line, circumstance=circumstance)


def _best(fits: Sequence[_Fit], lines: int, launched: Collection[str]) -> list[_Fit]:
    """Where none fits, fewer misses are only chance."""

    def rank(fit: _Fit) -> tuple[int, bool, int]:
        misses = lines if _is_most(fit, lines) else len(fit.missed)
        return misses, implementation_of(fit.file) not in launched, len(fit.missed)

    best = min(map(rank, fits), default=None)
    return [fit for fit in fits if rank(fit) == best]


def _is_most(fit: _Fit, lines: int) -> bool:
    return 2 * len(fit.missed) > lines


def _is_script(file: str) -> bool:
    return not re.search(conventions().libraries, file) and not re.search(conventions().harness, file)


def _function_of(call: Call) -> str:
    return call.name.rpartition(".")[2]


def _without_a_call(calls: dict[int, list[Call]], helpers: set[str]) -> frozenset[int]:
    """One interpreter names either the first line of every call, or the last."""
    logging = [call for own in calls.values() for call in own if call.logs or _function_of(call) in helpers]
    by_first = frozenset(calls) - {call.first_line for call in logging}
    by_last = frozenset(calls) - {call.last_line for call in logging}
    return min(by_first, by_last, key=len)

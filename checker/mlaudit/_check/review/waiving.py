"""Gives each fault the waiver that covers it, and reports the entries of the file that had no effect."""

import os
import posixpath
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec.structs import replace

from mlaudit._base.files import relative_name
from mlaudit._base.groups import group_by, unique
from mlaudit._base.words import closest_name, join_words
from mlaudit._check.policy import has_error
from mlaudit._check.run.facts import RunFacts
from mlaudit._model.decisions import Decision
from mlaudit._model.faults import Circumstance, Fault, Faults, Subject, Waiver
from mlaudit._model.report import Finding, Result
from mlaudit._packages.code import is_under
from mlaudit._packages.sources import Source
from mlaudit._rules.ruleset import Ruleset

from .deciding import LAPSED, Deciding, why_without_effect
from .digests import Digests
from .waiver_file import WaiverFile

NO_SCORE = "the result has no score, and a waiver cannot give it one"
_MOST_SUGGESTIONS = 20  # each one searches all paths


class Waiving:
    def __init__(self, stored: WaiverFile, file: Path, source: Source, digests: Digests) -> None:
        self._source = source
        self._file = relative_name(Path(os.path.abspath(file)), source.named_root)
        self._waivers = [replace(each, result=as_reported(each.result, source)) for each in stored.waivers]
        decisions = [replace(each, result=as_reported(each.result, source)) for each in stored.decisions]
        self.deciding = Deciding(decisions, digests.holds, str(file))
        in_force = filter(digests.holds, self._waivers)
        self._in_force = group_by(in_force, lambda waiver: waiver.result)

    def in_force_for(self, path: str) -> tuple[Waiver, ...]:
        return tuple(self._in_force.get(path, ()))

    def marked(self, fault: Fault) -> Fault:
        for waiver in self._in_force.get(fault.about, ()):
            if waiver.covers(fault):
                return replace(fault, waiver=waiver)
        return fault

    def marked_run(self, facts: RunFacts, ruleset: Ruleset) -> RunFacts:
        """A run whose errors are all waived counts, if it has a time and reached its target."""
        faults = [self.marked(fault) for fault in facts.faults]
        run = facts.run
        if ruleset.has_target_on_mean:
            run = replace(run, valid=run.quality is not None and not has_error(faults, ruleset))
        elif not run.valid and run.converged and run.minutes is not None and not has_error(faults, ruleset):
            run = replace(run, valid=_has_settled_quality(facts, ruleset))
        return replace(facts, faults=faults, run=run)

    def without_effect(self, findings: Sequence[Finding], results: Sequence[Result]) -> list[Fault]:
        faults = Faults(Subject("package", self._file))
        known = KnownFindings(findings, results)
        for waiver in self._waivers:
            if waiver.result not in known.paths and self._lies_beside(waiver.result):
                continue
            name = f"the waiver of {waiver.code} for {waiver.result}"
            key = f"{waiver.code} {waiver.result}"  # which keeps the findings of one file apart
            covered = known.covered_by(waiver)
            if not covered:
                problem = known.why_none(waiver, may_suggest=len(faults.items) < _MOST_SUGGESTIONS)
                faults.add("unused-waiver", f"{name} has no effect: {problem}", key=key, line=waiver.line)
            elif waiver not in self.in_force_for(waiver.result):
                faults.add("lapsed-waiver", f"{name} {LAPSED}", key=key, line=waiver.line)
            elif all(finding.waived is None for finding in covered):
                faults.add("unused-waiver", f"{name} has no effect: {NO_SCORE}", key=key, line=waiver.line)
        for decision in self.deciding.decisions:
            if decision.result in known.paths or not self._lies_beside(decision.result):
                self._check_effect(decision, known, faults)
        return faults.items

    def _check_effect(self, decision: Decision, known: "KnownFindings", faults: Faults) -> None:
        name = f"the decision {decision.decision} for {decision.result}"
        key = f"{decision.decision} {decision.result}"
        result = known.results.get(decision.result)
        if result and decision in self.deciding.lapsed:
            faults.add("lapsed-waiver", f"{name} {LAPSED}", key=key, line=decision.line)
        elif problem := known.why_without_effect(decision, may_suggest=len(faults.items) < _MOST_SUGGESTIONS):
            # The path may have a slip, or the submitter may have renamed the result.
            is_astray = not result and known.is_in_a_package(decision.result)
            circumstance = Circumstance.MAY_MEAN_ANOTHER if is_astray else None
            message = f"{name} has no effect: {problem}"
            faults.add("unused-waiver", message, key=key, line=decision.line, circumstance=circumstance)

    def _lies_beside(self, path: str) -> bool:
        """It exists outside the checked paths, as when a round's waivers are used for one package."""
        location = Path(os.path.normpath(self._source.root / path))
        return os.path.lexists(location) and not any(map(location.is_relative_to, self._source.targets))


class KnownFindings:
    """A report's findings and results, as a committee's file names them."""

    def __init__(self, findings: Sequence[Finding], results: Sequence[Result]) -> None:
        self._about = group_by(findings, lambda finding: finding.about)
        self.results = {result.path: result for result in results}
        self.paths = {*self._about, *(path for result in results for path in result.rests_on)}

    def covered_by(self, waiver: Waiver) -> list[Finding]:
        own = self._about.get(waiver.result, ())
        return [each for each in own if each.code == waiver.code and waiver.key in (None, each.key)]

    def why_none(self, waiver: Waiver, *, may_suggest: bool = True) -> str:
        """For a waiver that covers nothing."""
        if waiver.result not in self.paths:
            hint = _hint(waiver.result, self.paths) if may_suggest else ""
            return f"no result or finding has that path{hint}"
        paths = self.results[waiver.result].rests_on if waiver.result in self.results else [waiver.result]
        of_code = [each for path in paths for each in self._about.get(path, ()) if each.code == waiver.code]
        if not of_code:
            return "there is no such finding"
        if all(each.about != waiver.result for each in of_code):
            return f"that finding is about {of_code[0].about}, which the waiver has to name"
        keys = unique(each.key or "no key" for each in of_code)
        return f"that finding is about {join_words(keys)}, not {waiver.key}"

    def why_without_effect(self, decision: Decision, *, may_suggest: bool = True) -> str | None:
        if decision.result in self.results:
            return why_without_effect(decision, self.results[decision.result])
        hint = _hint(decision.result, self.results) if may_suggest else ""
        return f"no result has that path{hint}"

    def is_in_a_package(self, path: str) -> bool:
        """Of those that were checked. Where one is checked alone, other packages' entries are no slips."""
        packages = {result.package for result in self.results.values() if result.package}
        return is_under(path, packages) or ("." in packages and path.startswith("results/"))


def _hint(path: str, known: Iterable[str]) -> str:
    close = closest_name(path, sorted(known), 0.8)
    return f"; did you mean {close}?" if close else ""


def as_reported(named: str, source: Source) -> str:
    """A waiver's path may start at a folder above the report's root."""
    path = posixpath.normpath(named.strip())
    folders = [source.root] if source.archive else [source.root, *source.root.parents]
    for spelling in (path, path.replace("\\", "/")):  # the second as Windows has it
        for folder in folders:
            if os.path.lexists(folder / spelling):
                return relative_name(Path(os.path.normpath(folder / spelling)), source.root)
    return path


def _has_settled_quality(facts: RunFacts, ruleset: Ruleset) -> bool:
    """A fault in the evaluations hides whether they met the target. Waiving it does not waive the target."""
    benchmark = ruleset.find_benchmark(facts.benchmark)
    run = facts.run
    if benchmark is None or run.quality is None:
        return False
    is_miss_waived = any(fault.code == "target-missed" for fault in facts.faults)
    return is_miss_waived or benchmark.target(facts.division or "closed").is_met(run.quality, run.settings)

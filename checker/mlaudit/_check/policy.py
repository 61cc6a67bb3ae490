"""The one place that decides how grave a fault is, and with that which results are valid.

1. The rules speak: the fault's circumstance, the broken rule's own severity, or the ruleset's for the code.
   That decides whether a run counts.
2. An error may be excused: the score drops its run or counts its miss, or its check is bypassed.
   A committee's decision sets aside the findings that it settles.
3. A waiver makes a note of it, unless that would pass a result that has no score.
4. `--werror` makes every warning an error.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from mlaudit._base.groups import group_by
from mlaudit._model.faults import Circumstance, Fault, Waiver
from mlaudit._model.report import Finding, Inference, Lowering, Result
from mlaudit._rules.codes import (
    ABOUT_SCALING,
    CODES,
    CODES_OF_DECISIONS,
    LEAVE_NO_SCORE,
    SEVERITIES,
    Severity,
)
from mlaudit._rules.ruleset import Ruleset

from .flags import Flags

_SEVERITY_IN: Mapping[Circumstance, Severity] = {
    Circumstance.NO_RULES_APPLY: "error",
    Circumstance.MAY_BE_MADE_UP_FOR: "warning",
    Circumstance.NEARLY_ONCE_A_SECOND: "note",
    Circumstance.STORED_FACTOR_IS_LARGER: "note",
    Circumstance.TIME_STANDS: "warning",
    Circumstance.CLOCKS_OF_RANKS: "warning",
    Circumstance.PACE_UNKNOWN: "warning",
    Circumstance.ONLY_ALIKE: "warning",
    Circumstance.MAY_BE_A_REPEAT: "warning",
    Circumstance.OUTSIDE_A_PACKAGE: "note",
    Circumstance.LESSER_MODEL: "note",
    Circumstance.SELDOM_FILLED: "note",
    Circumstance.NO_MANIFEST: "warning",
    Circumstance.BENCHMARK_GONE: "note",
    Circumstance.MOST_LINES_FIT: "note",
    Circumstance.WORKLOAD_OF_THE_HARNESS: "note",
    Circumstance.NO_RIVAL: "note",
    Circumstance.NAMES_THE_MAKER: "note",
    Circumstance.ONLY_NOTES: "note",
    Circumstance.NOTHING_ELSE_STANDS: "error",
    Circumstance.MAY_MEAN_ANOTHER: "error",
}
_MISSES = {"not-converged", "target-missed"}
_SEED_CODES = {"seed-invalid", "seed-missing", "seed-repeated", "seed-reused", "several-seeds"}
_CONVERGENCE_CODES = {"convergence-too-fast", "convergence-unknown", "no-reference-point", "pruning-differs"}


class _Ruling(Struct, frozen=True):
    severity: Severity
    lowered: Lowering | None = None
    is_told: bool = False  # the finding's message gives the reason too


def is_error(fault: Fault, ruleset: Ruleset) -> bool:
    """By the rules and the waivers. A run with such a fault does not count, whatever excuses its result."""
    return fault.waiver is None and _by_the_rules(fault, ruleset).severity == "error"


def has_error(faults: Iterable[Fault], ruleset: Ruleset) -> bool:
    return any(is_error(fault, ruleset) for fault in faults)


class Policy:
    """`flags` are those in force for each of the `results`, by its path. Those `given` cover any other."""

    def __init__(
        self,
        ruleset: Ruleset,
        *,
        werror: bool = False,
        results: Iterable[Result] = (),
        flags: Mapping[str, Flags] | None = None,
        given: Flags | None = None,
    ) -> None:
        self._ruleset = ruleset
        self._werror = werror
        self._results = {result.path: result for result in results}
        self._flags = flags or {}
        self._given = given or Flags()
        standing = standing_results(self._results.values())
        self._only_of_rejected = _paths_under(self._results.values()) - _paths_under(standing)

    def findings(self, faults: Sequence[Fault]) -> list[Finding]:
        """With their waivers, which have to be judged together."""
        waived = {fault.about for fault in faults if fault.waiver}
        refused_anyway = {
            fault.about
            for fault in faults
            if fault.about in waived
            and (fault.waiver is None or fault.code in LEAVE_NO_SCORE)
            and self._ruling(fault).severity == "error"
        }
        return [self.finding(fault, self._waiver_in_force(fault, refused_anyway)) for fault in faults]

    def finding(self, fault: Fault, waiver: Waiver | None = None) -> Finding:
        ruling = self._ruling(fault)
        if waiver:
            ruling = _Ruling("note", Lowering("waiver", waiver.reason))
        message = fault.message
        if ruling.lowered and ruling.is_told:
            message += f" ({ruling.lowered.reason})"
        if self._werror and ruling.severity == "warning":
            ruling = _Ruling("error")
        return Finding(
            code=fault.code,
            severity=ruling.severity,
            path=fault.path,
            line=fault.line,
            message=message,
            help=fault.help,
            key=fault.key,
            logged_at=fault.logged_at,
            excerpt=fault.excerpt,
            result=fault.subject.result,
            subject=fault.subject.kind,
            organisation=fault.subject.organisation,
            lowered=ruling.lowered,
            waived=waiver.reason if waiver else None,
            waiver_link=waiver.link if waiver else None,
            waived_by=waiver.by if waiver else None,
        )

    def _ruling(self, fault: Fault) -> _Ruling:
        if settled := self._settled_by_decision(fault):
            return _Ruling("note", Lowering("decision", settled), is_told=True)
        ruling = _by_the_rules(fault, self._ruleset)
        return (self._excuse(fault) or ruling) if ruling.severity == "error" else ruling

    def _settled_by_decision(self, fault: Fault) -> str | None:
        if fault.about in self._only_of_rejected and fault.code not in CODES_OF_DECISIONS:
            return "the result is rejected"
        result = self._results.get(fault.about)
        if result and fault.code in ABOUT_SCALING and result.decided("scale"):
            return "the committee's factor takes its place"
        return None

    def _waiver_in_force(self, fault: Fault, refused_anyway: Collection[str]) -> Waiver | None:
        if fault.waiver is None:
            return None
        result = self._results.get(fault.about)
        if result is None or _has_its_figure(result) or self._ruling(fault).severity != "error":
            return fault.waiver
        return fault.waiver if fault.about in refused_anyway and fault.code not in LEAVE_NO_SCORE else None

    def _excuse(self, fault: Fault) -> _Ruling | None:
        subject = fault.subject
        if subject.result not in self._results:
            return _bypassed(fault.code, self._given)
        result = self._results[subject.result]
        is_kept = any(run.kept and run.file == subject.run for run in result.runs)
        if subject.kind == "run" and result.score is not None:
            if not is_kept:
                return _Ruling("warning", Lowering("dropped-run", "the score drops this run"), is_told=True)
            if fault.code in _MISSES:
                return _Ruling("note", Lowering("circumstance", "the score counts runs that miss the target"))
        if subject.kind == "power" and not is_kept:
            return _Ruling("warning", Lowering("dropped-run", "the energy does not count this run"))
        if fault.code in _SEED_CODES and fault.code != "seed-invalid" and result.kind == "log":
            return _Ruling("warning", Lowering("lone-log", "seeds are a matter for a whole result"))
        return _bypassed(fault.code, self._flags.get(result.path, self._given))


def with_verdicts(results: Iterable[Result], findings: Iterable[Finding]) -> tuple[Result, ...]:
    """Whether each is valid, and what was waived or bypassed in it."""
    findings_about = group_by(findings, lambda finding: finding.about)
    judged = []
    for result in results:
        own = [finding for path in result.rests_on for finding in findings_about.get(path, ())]
        valid = not result.withheld and all(finding.severity != "error" for finding in own)
        judged.append(
            replace(
                result, valid=valid, waived=_lowered_by("waiver", own), bypassed=_lowered_by("bypass", own)
            )
        )
    return tuple(judged)


def standing_results(results: Iterable[Result]) -> list[Result]:
    """A rejected result is nobody's rival or original."""
    return [result for result in results if not result.decided("reject")]


def _paths_under(results: Iterable[Result]) -> set[str]:
    return {path for result in results for path in result.rests_on}


def _lowered_by(cause: str, findings: Iterable[Finding]) -> tuple[str, ...]:
    return tuple(sorted({each.code for each in findings if each.lowered and each.lowered.cause == cause}))


def _has_its_figure(result: Result) -> bool:
    if result.kind == "log":
        return result.runs[0].valid
    if result.kind == "inference":
        return result.inference not in (None, Inference())
    return result.score is not None


def _by_the_rules(fault: Fault, ruleset: Ruleset) -> _Ruling:
    severity = ruleset.severity_of(fault.code)
    if fault.circumstance:
        severity = _SEVERITY_IN[fault.circumstance]
        why = Lowering("circumstance", fault.circumstance.value)
    elif severity == "error" and fault.rule_severity != "error":
        severity = fault.rule_severity
        why = Lowering("rule", f"{ruleset.name} makes it a {severity} for {fault.key}")
    elif fault.code in ruleset.severities:
        why = Lowering("ruleset", f"{ruleset.name} makes it a {severity}")
    else:
        return _Ruling(severity)
    is_lower = SEVERITIES.index(severity) > SEVERITIES.index(CODES[fault.code].severity)
    return _Ruling(severity, why if is_lower else None)


def _bypassed(code: str, flags: Flags) -> _Ruling | None:
    bypass = _bypass_of(code, flags)
    return _Ruling("warning", Lowering("bypass", f"bypassed by {bypass}"), is_told=True) if bypass else None


def _bypass_of(code: str, flags: Flags) -> str | None:
    if code in _SEED_CODES:
        return flags.seed_checker_bypass
    if code in _CONVERGENCE_CODES:
        return flags.rcp_bypass
    return None

"""A comparison in sentences, which every form shares."""

from collections.abc import Iterator

from mlaudit._base.groups import group_by
from mlaudit._base.intervals import MOST_RUNS
from mlaudit._base.words import format_count, join_words
from mlaudit._output.document import Line
from mlaudit._output.figures import format_factor
from mlaudit._output.findings import location
from mlaudit._output.time_split import delay_place, delay_words
from mlaudit._rules.codes import RECORD_CODES

from .model import Comparison, ComparisonReport, Effect, Side, Verdict

PART_NAMES = {
    "throughput": "pace",
    "evaluation": "evaluation",
    "convergence": "convergence",
    "other": "other time",
}
_UNDECIDED: dict[Verdict, str] = {"noise": "only noise", "unknown": "open"}


def format_effect(factor: float) -> str:
    if factor >= 100:
        return format_factor(factor)
    change = factor - 1
    if abs(change) < 0.0005:
        return "0.0%"
    return f"{change:+.1%}" if change < 1 else f"{change:+.0%}"


def title(comparison: Comparison) -> str:
    return comparison.benchmark or "unknown benchmark"


def hardware(comparison: Comparison) -> str:
    return _from_and_to(comparison.old.hardware, comparison.new.hardware)


def systems(comparison: Comparison) -> str:
    return _from_and_to(comparison.old.system, comparison.new.system)


def _from_and_to(old: str, new: str) -> str:
    return old if old == new else f"{old or 'unknown'} -> {new or 'unknown'}"


def distinct_title(comparison: Comparison, report: ComparisonReport) -> str:
    """For where its sides are not listed."""
    if len(report.comparisons) == 1:
        return title(comparison)
    return f"{comparison.old.path} -> {comparison.new.path}"


def describe_side(side: Side) -> str:
    runs = format_count(len(side.runs), "run")
    return f"{runs} of {len(side.runs) + len(side.left_out)}" if side.left_out else runs


def headline(comparison: Comparison) -> str:
    """What changed, what is only noise, and the total."""
    clauses = []
    if comparison.record:
        clauses.append("a new record" if comparison.record.is_record else "no record")
    if comparison.is_identical:
        return "; ".join([*clauses, "the runs are identical"])
    if comparison.fails_more:
        clauses.append(_how_it_fails(comparison))
    if comparison.ratio and comparison.unit != "minutes":
        return "; ".join([*clauses, _total(f"the total in {comparison.unit}", comparison)])
    changes = [effect for effect in comparison.effects if effect.is_change]
    for effect in sorted(changes, key=lambda each: each.part != comparison.cause):
        clauses.append(f"{PART_NAMES[effect.part]} is {effect.verdict} ({format_effect(effect.factor)} time)")
    by_verdict = group_by(comparison.effects, lambda effect: effect.verdict)
    for verdict, words in _UNDECIDED.items():
        named = [
            f"{PART_NAMES[each.part]} ({format_effect(each.factor)})" for each in by_verdict.get(verdict, ())
        ]
        if named:
            clauses.append(_is_or_are(named, words))
    if not changes and (same := [PART_NAMES[effect.part] for effect in by_verdict.get("same", ())]):
        clauses.append(_is_or_are(same, "unchanged"))
    if comparison.ratio:
        clauses.append(_total("the total", comparison))
    return "; ".join(clauses) or "there is nothing to compare"


def _how_it_fails(comparison: Comparison) -> str:
    if comparison.record:
        return "the entry does not pass the target"
    return "the new runs fail more often" if comparison.ratio else "no new run has a time to the target"


def claim_worded(comparison: Comparison) -> Line:
    """Empty outside a contest."""
    claim, old, new = comparison.record, comparison.old.path, comparison.new.path
    if claim is None:
        return Line()
    if not claim.is_record:
        return Line(("NO RECORD", "bold red"), f": {new} against {old}: {'; '.join(claim.objections)}")
    gain = format_effect(comparison.ratio or 1).lstrip("-")
    return Line(("RECORD", "bold green"), f": {new} is valid, and beats {old} by {gain}, beyond chance")


def _is_or_are(names: list[str], state: str) -> str:
    return f"{join_words(names)} {'is' if len(names) == 1 else 'are'} {state}"


def _total(name: str, comparison: Comparison) -> str:
    verdict = comparison.verdict
    words = "unchanged" if verdict == "same" else _UNDECIDED.get(verdict, verdict)
    return f"{name} ({format_effect(comparison.ratio or 1)}) is {words}"


def notes(comparison: Comparison, margin: float) -> Iterator[str]:
    """The remarks, where time was lost, and what would decide each open question."""
    yield from comparison.remarks
    yield from _delays(comparison)
    for effect in comparison.effects:
        if effect.verdict == "noise" and effect.interval:
            yield _to_decide(effect, comparison, margin)


def _to_decide(effect: Effect, comparison: Comparison, margin: float) -> str:
    size = max(effect.factor, 1 / effect.factor, 1 + margin / 100)
    question = f"a change of {format_effect(size).lstrip('+')} from {PART_NAMES[effect.part]}"
    if effect.more_runs is None:
        return f"Even {MOST_RUNS} runs on each side would not show {question}."
    old, new = len(comparison.old.runs), len(comparison.new.runs)
    if old == new:
        return f"About {format_count(effect.more_runs, 'more run')} on each side would show {question}."
    return f"About {min(old, new) + effect.more_runs} runs on each side would show {question}."


def _delays(comparison: Comparison) -> Iterator[str]:
    """The worst of each side, since one stall can widen an interval or look like a change."""
    for side in (comparison.old, comparison.new):
        found = [(run, delay) for run in side.runs for delay in run.delays]
        if found:
            run, delay = max(found, key=lambda pair: pair[1].lost_s)
            file = side.path if side.path.endswith(run.file) else f"{side.path}/{run.file}"
            more = f" (the worst of {len(found)} delays)" if len(found) > 1 else ""
            yield f"{delay_place(file, delay)}: {delay_words(delay)}{more}"


def unaccounted(report: ComparisonReport, *, are_listed: bool = False) -> Iterator[str]:
    """What lies under a side, and is in no comparison. `are_listed` says that a table has the unpaired."""
    for name, paths, side in (("old", report.only_old, report.old), ("new", report.only_new, report.new)):
        if paths:
            which = format_count(len(paths), "result") if are_listed else join_words(paths)
            yield f"Without a counterpart, of the {name} side: {which}."
        for finding in side.findings:
            if finding.code == "unchecked-path":
                yield f"Not read, of the {name} side: {finding.message}."
        doubts = (
            finding
            for finding in side.findings
            if finding.code in RECORD_CODES and finding.severity != "note"
        )
        for first, *others in group_by(doubts, lambda finding: finding.code).values():
            more = f" (and {len(others)} more like it)" if others else ""
            yield f"Of the {name} side, {location(side.root, first)}: {first.message}{more}."


def gate(report: ComparisonReport) -> Line:
    """The last line under --fail-above. Without that, it is empty."""
    if report.fail_above is None:
        return Line()
    limit = f"{report.fail_above:g}%"
    if not report.passed:
        reasons = [_why_failed(each, report) for each in report.comparisons if report.fails(each)]
        reasons += [f"{path} has no counterpart" for path in report.only_old]
        return Line(("FAIL", "bold red"), f": {join_words(reasons, most=4)}; the limit is {limit}")
    text = f": the runs show no slowdown above {limit}"
    ceiling = 1 + report.fail_above / 100
    open_parts = {
        PART_NAMES[effect.part]
        for each in report.comparisons
        for effect in each.effects
        if not effect.is_change and effect.interval and effect.interval[1] > ceiling
    }
    if open_parts:
        text += f", but cannot rule one out in {join_words(sorted(open_parts), 'or')}"
    return Line(("PASS", "bold green"), text)


def _why_failed(comparison: Comparison, report: ComparisonReport) -> str:
    name = comparison.new.path if len(report.comparisons) > 1 else title(comparison)
    if comparison.fails_more:
        return f"{name} {'does not pass the target' if comparison.record else 'fails more often'}"
    return f"{name} is slower by {format_effect(comparison.slowdown).lstrip('+')} beyond noise"

"""A report for a person: findings, scores, and a one-line verdict."""

from collections import Counter
from collections.abc import Hashable, Iterator
from pathlib import Path

from mlaudit._base.groups import group_by
from mlaudit._base.numbers import safe_ratio
from mlaudit._base.words import format_count, join_words
from mlaudit._model.grouping import LEVELS, Level, count_by_level, count_warnings, group_repeats, level_of
from mlaudit._model.report import Finding, Report, Result, System
from mlaudit._model.triage import EVERYTHING, Kind, Selection, kind_of, triage

from .decisions import count_withheld, decisions_table
from .document import Block, Line, Note, Table, table_of
from .figures import (
    format_lone_score,
    format_mean,
    format_minutes,
    format_optional,
    format_p,
    format_quality,
    mark_estimate,
)
from .findings import count_worded, error_codes, finding_lines, triage_table, why_not_valid
from .runs_text import recorded_runs_table, runs_view
from .spans import Span
from .terminal import Terminal

_MOST_WARNINGS_OF_A_KIND = 3


def print_report(
    report: Report, terminal: Terminal | None = None, *, quiet: bool = False, verbose: bool = False
) -> None:
    """As `mlaudit check` does. `quiet` shows errors only; `verbose` adds notes, every warning and run."""
    terminal = terminal or Terminal()
    terminal.show(report_view(report, EVERYTHING, terminal.width, quiet=quiet, verbose=verbose))


def report_view(
    report: Report, selection: Selection, width: int | None, *, quiet: bool, verbose: bool
) -> Iterator[Block]:
    if report.ruleset_reason:
        yield from ruleset_choices(report)
        yield Line()
    levels = levels_shown(quiet, verbose, selection)
    groups = group_repeats(
        each for each in report.findings if level_of(each) in levels and selection.has(each)
    )
    is_round = len({result.organisation for result in report.results}) > 1
    if groups and is_round:
        yield triage_table(triage(groups))
        yield Line()
    if verbose or selection.codes or selection.organisations:
        for group in groups:
            yield from finding_lines(group, report.root)
    else:
        yield from _first_findings(groups, report.root, by_habit=is_round)
    if results := selection.results_of(report):
        yield from _results(report, results, width, verbose=verbose)
    if report.systems:
        yield _systems_table(report)
        yield Line()
    if left_out := left_out_worded(report, selection):
        yield Note(left_out, "yellow")
    if report.caveat:
        yield Note(report.caveat)
    yield verdict(report, notes_shown="note" in levels)


def levels_shown(quiet: bool, verbose: bool = False, selection: Selection = EVERYTHING) -> tuple[Level, ...]:
    """To choose a code is to ask for its notes too."""
    if quiet:
        return ("error",)
    return LEVELS if verbose or selection.codes else ("error", "warning", "waived")


def left_out_worded(report: Report, selection: Selection) -> str:
    """Empty unless the selection hides more than notes."""
    counts = count_by_level(group_repeats(each for each in report.findings if not selection.has(each)))
    hidden = [count_worded(count, level) for level, count in counts.items() if count and level != "note"]
    return f"Not shown, but counted in the verdict: {', '.join(hidden)}" if hidden else ""


def ruleset_choice(name: str, reason: str) -> Line:
    return Line(("ruleset", "bold"), f": {name}, because {reason}")


def ruleset_choices(report: Report) -> list[Line]:
    """A line for each part, where they differ in their rulesets."""
    if len(report.rulesets) < 2:
        return [ruleset_choice(report.ruleset, report.ruleset_reason)] if report.ruleset_reason else []
    return [
        Line(
            ("ruleset", "bold"), f" of {shown_path(report, part.path)}: {part.ruleset}, because {part.reason}"
        )
        for part in report.parts
    ]


def count_valid(report: Report) -> str:
    """For example `2 of 3 results`."""
    counts = []
    if report.results or not report.systems:
        noun = "log" if all(result.kind == "log" for result in report.results) else "result"
        valid = sum(result.valid for result in report.results)
        counts.append(f"{valid} of {format_count(len(report.results), noun)}")
    if report.systems:
        valid = sum(_is_valid(system, report) for system in report.systems)
        counts.append(f"{valid} of {format_count(len(report.systems), 'system description')}")
    return join_words(counts)


def verdict(report: Report, *, notes_shown: bool = True) -> Line:
    counts = count_by_level(group_repeats(report.findings))
    tally = ", ".join(
        count_worded(count, level) for level, count in counts.items() if count or level == "error"
    )
    if withheld := count_withheld(report.results):
        tally = f"{', '.join(withheld)}; {tally}"
    if counts["note"] and not notes_shown:
        tally += " (see -v)"
    word = ("PASS", "bold green") if report.passed else ("FAIL", "bold red")
    if report.caveat and not report.rules.is_contest:
        runs = [run for result in report.results for run in result.runs]
        reaching = f"{sum(run.converged for run in runs)} of {format_count(len(runs), 'run')}"
        return Line(word, f": {reaching} reached the target ({ruleset_list(report)}); {tally}")
    return Line(word, f": {count_valid(report)} valid under {ruleset_list(report)}; {tally}")


def ruleset_list(report: Report) -> str:
    return join_words(report.rulesets or [report.ruleset])


def _first_findings(groups: list[list[Finding]], root: Path, *, by_habit: bool) -> Iterator[Block]:
    """A few warnings of each kind, and all else. `by_habit`, one stands for its submitter's others."""

    def entry_of(group: list[Finding]) -> Hashable:
        first = group[0]
        return (kind_of(first), first.organisation) if by_habit and first.severity == "warning" else id(group)

    seen: Counter[Kind] = Counter()
    hidden: Counter[str] = Counter()
    for group, *others in group_by(groups, entry_of).values():
        kind = kind_of(group[0])
        seen[kind] += 1
        if kind.level == "warning" and seen[kind] > _MOST_WARNINGS_OF_A_KIND:
            hidden[kind.code] += 1 + len(others)
        else:
            hidden[kind.code] += len(others)
            yield from finding_lines(group, root, len(others))
    if counts := [f"{count} {code}" for code, count in hidden.items() if count]:
        advice = "which `mlaudit check` shows with --code CODE or --verbose"
        yield Note(f"More warnings, {advice}: {', '.join(counts)}", "yellow")
        yield Line()


def _results(report: Report, results: list[Result], width: int | None, *, verbose: bool) -> Iterator[Block]:
    for result in results:
        # Without a score, the runs show how far the result has come, unless none of them counts.
        is_unfinished = result.score is None and any(run.valid for run in result.runs)
        if report.rules.is_contest and len(results) > 1 and not verbose:
            continue
        if not result.is_audited:
            yield Line((f"Runs of {_name(report, result)}", "bold"))
            yield recorded_runs_table(result, verbose=verbose)
            yield Line()
        elif result.runs and (verbose or (is_unfinished and result.kind != "log")):
            yield Line((f"Runs of {_name(report, result)}", "bold"))
            yield from runs_view(result, width, with_time=verbose)
            yield Line()
    yield results_table(report, results)
    yield Line()
    if (decisions := decisions_table(results)).rows:
        yield decisions
        yield Line()


def results_table(report: Report, results: list[Result]) -> Table:
    figures = ("runs", "minutes", "factor", "score", "mean", "p", "kJ", "USD", "latency ms")
    headers = ("result", "benchmark", "division", *figures, "quality", "warnings", "status")
    warnings = count_warnings(report)
    errors = error_codes(report)
    rows = [_result_row(report, result, warnings[result.path], errors[result.path]) for result in results]
    return table_of(headers, rows, right=(*figures, "warnings"))


def _systems_table(report: Report) -> Table:
    rows: list[list[Span]] = [
        [
            system.path,
            system.division or "",
            format_optional(system.nodes, ".0f"),
            format_optional(system.accelerators, ".0f"),
            ("valid", "green") if _is_valid(system, report) else ("invalid", "red"),
        ]
        for system in report.systems
    ]
    counts = ("nodes", "accelerators")
    return table_of(("system description", "division", *counts, "status"), rows, right=counts)


def _is_valid(system: System, report: Report) -> bool:
    return not any(each.severity == "error" and each.about == system.path for each in report.findings)


def shown_path(report: Report, path: str) -> str:
    return report.root.name if path == "." else path


def _name(report: Report, result: Result) -> str:
    """Its path without the `results` that every package has in it."""
    *folders, last = shown_path(report, result.path).split("/")
    if "results" in folders and result.is_audited:
        folders.remove("results")
    return "/".join([*folders, last])


def _result_row(report: Report, result: Result, warnings: int, errors: list[str]) -> list[Span]:
    name = _name(report, result)
    is_lone_log, is_contest = result.kind == "log", report.rules.is_contest
    valid_runs = sum(run.valid for run in result.runs)
    kilojoules = format_optional(safe_ratio(result.joules, 1000), ".1f")
    return [
        name,
        result.benchmark if result.benchmark and _needs_naming(result, name, report) else "",
        result.division or "",
        f"{valid_runs}/{len(result.runs)}" if result.runs and not is_lone_log else "",
        "" if is_contest else _minutes_cell(result),
        f"{result.scaling_factor:.4f}" if result.scaling_factor != 1 and result.score else "",
        (format_lone_score(result.score, result.unit), "bold"),
        format_mean(result.significance),
        format_p(result.significance),
        mark_estimate(kilojoules, is_estimate=result.joules_estimated),
        format_optional(result.usd, ".4g" if (result.usd or 0) < 100 else ".0f"),
        format_optional(result.inference.mean_ms if result.inference else None, ".4g"),
        format_quality(result.quality) if is_lone_log else "",
        (str(warnings or ""), "yellow"),
        _status_in_contest(result, errors) if is_contest else _status_cell(result),
    ]


def _needs_naming(result: Result, name: str, report: Report) -> bool:
    """Its benchmark."""
    is_the_only_one = not result.is_audited and len(report.rules.benchmarks) == 1
    return not is_the_only_one and result.benchmark not in name.split("/")


def _minutes_cell(result: Result) -> Span:
    if result.kind == "log":
        return format_minutes(result.runs[0].minutes)
    if result.provisional_minutes:
        return f"{format_minutes(result.provisional_minutes)} (provisional)", "italic"
    return format_minutes(result.minutes)


def _status_in_contest(result: Result, errors: list[str]) -> Span:
    if result.valid:
        return ", ".join(["valid", *(mark for mark in result.marks if mark != "unaudited")]), "green"
    return why_not_valid(result, errors), "red"


def _status_cell(result: Result) -> Span:
    status = ", ".join([result.standing, *result.marks])
    if result.no_score_because:
        status += f": {result.no_score_because}"
    return status, "green" if result.valid else "red"

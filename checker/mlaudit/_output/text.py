"""A report for a person: findings, scores, and a one-line verdict."""

import os
import posixpath
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from .._model import Finding, Quality, Report, Result, Run
from .._values import amount_text, counted, listed
from .grouping import SEVERITIES, fault_groups
from .terminal import Span, Terminal

STYLES = {"error": "bold red", "warning": "bold yellow", "note": "bold cyan"}
_MOST_WARNINGS_OF_A_CODE = 3


def print_report(report: Report, terminal: Terminal, *, quiet: bool = False, verbose: bool = False) -> None:
    """`quiet` shows errors only. `verbose` adds notes, every warning and every run."""
    if report.ruleset_reason:
        terminal.line(("ruleset", "bold"), f": {report.ruleset}, because {report.ruleset_reason}")
        terminal.line()
    groups = fault_groups(report.findings)
    seen: Counter[str] = Counter()
    for group in groups:
        severity, code = group[0].severity, group[0].code
        if severity == "warning" and not quiet and not verbose:
            seen[code] += 1
            if seen[code] > _MOST_WARNINGS_OF_A_CODE:
                continue
        if severity == "error" or (not quiet and (verbose or severity == "warning")):
            print_finding(group, report.root, terminal)
    if hidden := [
        f"{count - _MOST_WARNINGS_OF_A_CODE} {code}"
        for code, count in seen.items()
        if count > _MOST_WARNINGS_OF_A_CODE
    ]:
        terminal.line((f"More warnings, shown with --verbose: {', '.join(hidden)}", "yellow"))
        terminal.line()
    _print_results(report, terminal, verbose=verbose)
    terminal.line(*verdict(report, groups, notes_shown=verbose and not quiet))


def location(root: Path, finding: Finding) -> str:
    """As the user can open it from here."""
    path = os.path.normpath(root / finding.path)
    here = os.path.join(os.getcwd(), "")
    return path.removeprefix(here) + (f":{finding.line}" if finding.line else "")


def print_finding(group: list[Finding], root: Path, terminal: Terminal) -> None:
    first = group[0]
    terminal.line((f"{first.severity}[{first.code}]", STYLES[first.severity]), (f": {first.message}", "bold"))
    remarks = [f"logged at {first.logged_at}"] if first.logged_at else []
    files = list(dict.fromkeys(finding.path for finding in group))[1:]
    if len(files) > 2:
        noun = (
            "other run"
            if all(posixpath.dirname(file) in (first.result, "") for file in files)
            else "other file"
        )
        alike = "also" if len({finding.message for finding in group}) == 1 else "similar"
        remarks.append(f"{alike} in {counted(len(files), noun)}")
    elif len(group) > 1:
        names = [
            f"{posixpath.relpath(item.path, item.result or '.')}{f':{item.line}' if item.line else ''}"
            for item in group[1:]
        ]
        remarks.append(f"also at {listed(names, most=3)}")
    terminal.line(
        ("  --> ", "blue"), location(root, first), (f"  ({'; '.join(remarks)})" if remarks else "", "dim")
    )
    terminal.line(("  help", "cyan"), f": {first.help}")
    terminal.line()


def minutes_text(minutes: float | None) -> str:
    return "" if minutes is None else f"{minutes:.3f}" if minutes >= 0.1 else f"{minutes:.4f}"


def quality_text(quality: Quality | None) -> str:
    if isinstance(quality, Mapping):
        return ", ".join(f"{name} {value:.5g}" for name, value in quality.items())
    return "" if quality is None else f"{quality:.5g}"


def _figure(value: float | None, form: str) -> str:
    return "" if value is None else format(value, form)


def _print_results(report: Report, terminal: Terminal, *, verbose: bool) -> None:
    for result in report.results:
        # Without a score, the runs show how far the result has come, unless none of them counts.
        unfinished = result.score is None and any(run.valid for run in result.runs)
        if result.kind != "log" and result.runs and (verbose or unfinished):
            terminal.line((f"Runs of {_name(report, result)}", "bold"))
            rows = [_run_row(run, scored=result.score is not None) for run in result.runs]
            terminal.table(
                ("run", "minutes", "trained", "quality", "status"), rows, right=("minutes", "trained")
            )
            terminal.line()
    figures = ("runs", "minutes", "factor", "score", "kJ", "USD", "latency ms")
    headers = ("result", "benchmark", "division", *figures, "quality", "status")
    terminal.table(headers, [_result_row(report, result) for result in report.results], right=figures)
    terminal.line()


def _name(report: Report, result: Result) -> str:
    return report.root.name if result.path == "." else f"/{result.path}".replace("/results/", "/", 1)[1:]


def _run_row(run: Run, *, scored: bool) -> list[Span]:
    status: Span = "dropped" if scored and not run.kept else "valid"
    amount = "" if run.amount is None else amount_text(run.amount)
    return [
        run.file,
        minutes_text(run.minutes),
        amount,
        quality_text(run.quality),
        status if run.valid else ("failed", "red"),
    ]


def _result_row(report: Report, result: Result) -> list[Span]:
    name, lone = _name(report, result), result.kind == "log"
    minutes = result.runs[0].minutes if lone else result.minutes
    status = "valid" if result.valid else "invalid"
    status += f": {result.no_score_because}" if result.no_score_because else ""
    valid_runs = sum(run.valid for run in result.runs)
    provisional = (
        f"{minutes_text(result.provisional_minutes)} (provisional)" if result.provisional_minutes else ""
    )
    return [
        name,
        "" if result.benchmark in name.split("/") else result.benchmark or "",
        result.division or "",
        "" if lone or not result.runs else f"{valid_runs}/{len(result.runs)}",
        minutes_text(minutes) or (provisional, "italic"),
        f"{result.scaling_factor:.4f}" if result.scaling_factor != 1 and result.score else "",
        (minutes_text(result.score), "bold"),
        _figure(result.joules and result.joules / 1000, ".1f"),
        _figure(result.usd, ".4g" if (result.usd or 0) < 100 else ".0f"),
        _figure(result.inference.mean_ms if result.inference else None, ".4g"),
        quality_text(result.quality) if lone else "",
        (status, "green" if result.valid else "red"),
    ]


def verdict(report: Report, groups: list[list[Finding]], *, notes_shown: bool = True) -> list[Span]:
    counts = Counter(group[0].severity for group in groups)
    tally = ", ".join(
        counted(counts[severity], severity)
        for severity in SEVERITIES
        if counts[severity] or severity == "error"
    )
    tally += " (see -v)" if counts["note"] and not notes_shown else ""
    noun = "log" if all(result.kind == "log" for result in report.results) else "result"
    valid = f"{sum(result.valid for result in report.results)} of {counted(len(report.results), noun)} valid"
    word = ("PASS", "bold green") if report.passed else ("FAIL", "bold red")
    return [word, f": {valid} under {report.ruleset}; {tally}"]

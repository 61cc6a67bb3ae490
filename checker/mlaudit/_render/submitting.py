"""What `init`, `pack` and `export` say of the files that they wrote."""

import shlex
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from mlaudit._base.words import format_count, format_number, join_words
from mlaudit._check.system import UNFILLED, allowed_statuses
from mlaudit._families.dawnbench.export import ExportedTable
from mlaudit._families.mlperf.names import FLAGS_FILE
from mlaudit._model.report import Result
from mlaudit._rules.benchmark import Benchmark
from mlaudit._rules.ruleset import Ruleset
from mlaudit._submit.skeleton import Skeleton

from .figures import format_minutes
from .findings import print_note
from .terminal import Terminal


def print_skeleton(
    skeleton: Skeleton, package: Path, ruleset: Ruleset, description: Mapping[str, Any], terminal: Terminal
) -> None:
    terminal.line(("ruleset", "bold"), f": {ruleset.name}")
    for path in skeleton.paths:
        terminal.line(("made", "green") if path in skeleton.made else ("kept", "yellow"), f" {path}")
    steps = []
    if skeleton.description_file in skeleton.made:
        steps.append(_review_step(skeleton.description_file, ruleset, description))
    steps.append(
        f"Put the logs in {skeleton.log_folder} as result_0.txt and so on, or let `mlaudit select` do it."
    )
    steps.append(shlex.join(["mlaudit", "pack", str(package), "--ruleset", ruleset.name]))
    terminal.line()
    for number, step in enumerate(steps, 1):
        terminal.line((f"{number}. ", "bold"), step)


def _review_step(file: Path, ruleset: Ruleset, description: Mapping[str, Any]) -> str:
    unfilled = format_count(list(description.values()).count(UNFILLED), "field")
    step = f'In {file}, review what was detected and replace "{UNFILLED}" in {unfilled}.'
    if description["status"] == UNFILLED and ruleset.system.statuses:
        step += f" The status is {allowed_statuses(ruleset.system)}."
    return step


def print_packed(
    output: Path, manifest: Mapping[str, Any], remarks: Iterable[str], terminal: Terminal
) -> None:
    terminal.line()
    for remark in remarks:
        print_note(remark, terminal)
    if manifest["options"]:
        options = join_words(manifest["options"])
        print_note(
            f"checking the archive needs {options} too; a bypass in {FLAGS_FILE} travels with it", terminal
        )
    parts = [format_count(len(manifest["files"]), "file")]
    if manifest["computed"]:
        parts.append(f"with {format_count(len(manifest['computed']), 'computed scaling factor')}")
    if git := manifest["git"]:
        changes = " and uncommitted changes" if git["dirty"] else ""
        parts.append(f"from commit {git['commit'][:12]}{changes}")
    terminal.line(("Wrote", "bold"), f" {output}: {', '.join(parts)}")


def print_exported(
    result: Result, task: Benchmark, table: ExportedTable, lacking: Sequence[str], terminal: Terminal
) -> None:
    """`lacking` are the options that would complete the entry."""
    target = task.target()
    reached = next(row for row in table.rows if target.is_met(row.quality))
    minutes = format_minutes(reached.hours * 60)
    scale = "" if table.factor == 1 else f" (the logged quality times {format_number(table.factor)})"
    terminal.line(f"{minutes} minutes to a {target.key} of {format_number(reached.quality)}{scale}")
    print_note(
        f"this is a run of {result.benchmark}; it compares with other {task.name} entries only if it "
        f"trained on that data and measured {target.key}",
        terminal,
    )
    if table.left_out:
        print_note(
            f"the table leaves out {format_count(table.left_out, 'earlier evaluation')} at or over the "
            "task's target, so that the entry has the run's time; --whole-curve keeps them",
            terminal,
        )
    if lacking:
        print_note(f"the entry is incomplete without {join_words(lacking)}", terminal)

"""What a new waiver covers, and what it does to the results."""

from pathlib import Path

from mlaudit._base.words import format_count
from mlaudit._model.faults import Waiver
from mlaudit._model.report import Finding, Report, Result
from mlaudit._output.figures import format_minutes
from mlaudit._output.findings import print_finding
from mlaudit._output.terminal import Terminal


def print_effect(groups: list[list[Finding]], before: Report, after: Report, terminal: Terminal) -> None:
    for group in groups:
        print_finding(group, after.root, terminal)
    for old, new in zip(before.results, after.results, strict=True):
        if _standing(old) != _standing(new):
            terminal.line((new.path, "bold"), f" was {_standing(old)}, and is now {_standing(new)}")


def print_stored(
    waiver: Waiver, groups: list[list[Finding]], file: Path, terminal: Terminal, *, is_renewed: bool
) -> None:
    action = "Renewed in" if is_renewed else "Added to"
    lasting = "lapses when their files change" if waiver.digest else "has no digest, and does not lapse"
    terminal.line(
        (f"{action} {file}", "bold"), f": it covers {format_count(len(groups), 'finding')}, and {lasting}"
    )


def _standing(result: Result) -> str:
    score = "no score" if result.score is None else f"the score {format_minutes(result.score)}"
    return f"{'valid' if result.valid else 'invalid'} with {score}"

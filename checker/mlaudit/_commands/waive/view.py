"""What a new entry covers, and what a change of the file does to the results."""

from collections.abc import Iterator
from pathlib import Path

from mlaudit._base.words import format_count
from mlaudit._model.faults import Waiver
from mlaudit._model.report import Finding, Report, Result
from mlaudit._output.document import Block, Line
from mlaudit._output.figures import format_lone_score
from mlaudit._output.findings import finding_lines

from .editing import Entry


def effect_view(groups: list[list[Finding]], before: Report, after: Report) -> Iterator[Block]:
    for group in groups:
        yield from finding_lines(group, after.root)
    for old, new in zip(before.results, after.results, strict=True):
        if _standing(old) != _standing(new):
            yield Line((new.path, "bold"), f" was {_standing(old)}, and is now {_standing(new)}")


def stored_view(
    entry: Entry, groups: list[list[Finding]], file: Path, *, is_renewed: bool
) -> Iterator[Block]:
    action = "Renewed in" if is_renewed else "Added to"
    if isinstance(entry, Waiver):
        effect, owner = f"it covers {format_count(len(groups), 'finding')}, and", "their"
    else:
        effect, owner = f"the result is {entry.worded}. That", "its"
    lasting = f"lapses when {owner} files change" if entry.digest else "has no digest, and does not lapse"
    yield Line((f"{action} {file}", "bold"), f": {effect} {lasting}")


def removed_view(code: str, result: str, file: Path) -> Block:
    return Line((f"Removed from {file}", "bold"), f": {code} for {result}")


def _standing(result: Result) -> str:
    score = (
        "no score" if result.score is None else f"the score {format_lone_score(result.score, result.unit)}"
    )
    division = " in the open division" if result.decided("open") else ""
    return f"{result.standing}{division} with {score}"

"""What a new waiver covers, and what it does to the results."""

from collections.abc import Iterator
from pathlib import Path

from mlaudit._base.words import format_count
from mlaudit._model.faults import Waiver
from mlaudit._model.report import Finding, Report, Result
from mlaudit._output.document import Block, Line
from mlaudit._output.figures import format_lone_score
from mlaudit._output.findings import finding_lines


def effect_view(groups: list[list[Finding]], before: Report, after: Report) -> Iterator[Block]:
    for group in groups:
        yield from finding_lines(group, after.root)
    for old, new in zip(before.results, after.results, strict=True):
        if _standing(old) != _standing(new):
            yield Line((new.path, "bold"), f" was {_standing(old)}, and is now {_standing(new)}")


def stored_view(
    waiver: Waiver, groups: list[list[Finding]], file: Path, *, is_renewed: bool
) -> Iterator[Block]:
    action = "Renewed in" if is_renewed else "Added to"
    lasting = "lapses when their files change" if waiver.digest else "has no digest, and does not lapse"
    covered = format_count(len(groups), "finding")
    yield Line((f"{action} {file}", "bold"), f": it covers {covered}, and {lasting}")


def _standing(result: Result) -> str:
    score = (
        "no score" if result.score is None else f"the score {format_lone_score(result.score, result.unit)}"
    )
    return f"{'valid' if result.valid else 'invalid'} with {score}"

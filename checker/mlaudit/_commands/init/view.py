"""What `init` says of the files that it made, and of the next steps."""

import shlex
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from mlaudit._base.words import format_count
from mlaudit._check.system import allowed_statuses
from mlaudit._check.system_answers import UNFILLED
from mlaudit._output.document import Block, Line
from mlaudit._rules.ruleset import Ruleset

from .skeleton import Skeleton


def skeleton_view(
    skeleton: Skeleton, package: Path, ruleset: Ruleset, description: Mapping[str, Any]
) -> Iterator[Block]:
    yield Line(("ruleset", "bold"), f": {ruleset.name}")
    for path in skeleton.paths:
        yield Line(("made", "green") if path in skeleton.made else ("kept", "yellow"), f" {path}")
    steps = []
    if skeleton.description_file in skeleton.made:
        steps.append(_review_step(skeleton.description_file, ruleset, description))
    steps.append(
        f"Put the logs in {skeleton.log_folder} as result_0.txt and so on, or let `mlaudit select` do it."
    )
    steps.append(shlex.join(["mlaudit", "pack", str(package), "--ruleset", ruleset.name]))
    yield Line()
    for number, step in enumerate(steps, 1):
        yield Line((f"{number}. ", "bold"), step)


def _review_step(file: Path, ruleset: Ruleset, description: Mapping[str, Any]) -> str:
    unfilled = format_count(list(description.values()).count(UNFILLED), "field")
    step = f'In {file}, review what was detected and replace "{UNFILLED}" in {unfilled}.'
    if description["status"] == UNFILLED and ruleset.system.statuses:
        step += f" The status is {allowed_statuses(ruleset.system)}."
    return step

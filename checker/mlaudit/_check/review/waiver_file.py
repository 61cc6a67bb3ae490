"""Reads a committee's waivers and decisions, as schemas/waivers.schema.json describes them."""

import math
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from mlaudit._base.words import suggest
from mlaudit._model.decisions import DECISION_KINDS, Decision
from mlaudit._model.faults import Waiver
from mlaudit._rules.bundled import load_schema
from mlaudit._rules.codes import CODES, CODES_ABOUT_WAIVERS, CODES_OF_DECISIONS
from mlaudit._rules.reading import read_document
from mlaudit._rules.schema_mistakes import MOST_SHOWN, Mistake, as_one_error, schema_mistakes

WAIVERS_FORMAT = 1


class WaiverFile(NamedTuple):
    waivers: list[Waiver]
    decisions: list[Decision]


def read_waivers(file: Path) -> WaiverFile:
    """Raises RuleFileError, which names the line of each mistake."""
    document = read_document(file, "a file of waivers", "format and waivers")
    if mistakes := waiver_mistakes(document.data):
        raise as_one_error(document.error(place, problem) for place, problem in mistakes)

    def entries(name: str) -> Iterator[dict[str, Any]]:
        for index, fields in enumerate(document.data.get(name) or ()):
            yield {**fields, "line": document.lines[document.known_part((name, index))]}

    return WaiverFile(
        [Waiver(**fields) for fields in entries("waivers")],
        [Decision(**fields) for fields in entries("decisions")],
    )


def waiver_mistakes(data: dict[str, Any]) -> list[Mistake]:
    if against_schema := list(islice(schema_mistakes(data, load_schema("waivers")), MOST_SHOWN)):
        return against_schema
    mistakes = chain(_code_mistakes(data.get("waivers") or []), _factor_mistakes(data.get("decisions") or []))
    return list(islice(mistakes, MOST_SHOWN))


def _code_mistakes(waivers: list[dict[str, str]]) -> Iterator[Mistake]:
    for index, fields in enumerate(waivers):
        code, place = fields["code"], ("waivers", index, "code")
        if code in DECISION_KINDS:
            yield place, f"that is no finding; write `decision: {code}` in a list named decisions"
        elif code not in CODES:
            yield place, f"no such finding code; {suggest(code, [*DECISION_KINDS, *sorted(CODES)])}"
        elif code in (*CODES_ABOUT_WAIVERS, *CODES_OF_DECISIONS):
            yield place, f"{code} cannot be waived; renew or remove the entry that it names"


def _factor_mistakes(decisions: list[dict[str, Any]]) -> Iterator[Mistake]:
    for index, fields in enumerate(decisions):
        place = ("decisions", index, "factor")
        if fields["decision"] == "scale" and math.isnan(fields.get("factor", math.nan)):
            yield place, "scale needs one, of at least 1"
        elif fields["decision"] != "scale" and "factor" in fields:
            yield place, f"only scale takes one, not {fields['decision']}"

"""Reads a committee's waivers, as schemas/waivers.schema.json describes them."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from mlaudit._base.words import suggest
from mlaudit._model.faults import Waiver
from mlaudit._rules.bundled import load_schema
from mlaudit._rules.codes import CODES, CODES_ABOUT_WAIVERS
from mlaudit._rules.reading import read_document
from mlaudit._rules.schema_mistakes import MOST_SHOWN, Mistake, as_one_error, schema_mistakes

WAIVERS_FORMAT = 1


def read_waivers(file: Path) -> list[Waiver]:
    """Raises RuleFileError, which names the line of each mistake."""
    document = read_document(file, "a file of waivers", "format and waivers")
    if mistakes := waiver_mistakes(document.data):
        raise as_one_error(document.error(place, problem) for place, problem in mistakes)
    return [
        Waiver(**fields, line=document.lines[document.known_part(("waivers", index))])
        for index, fields in enumerate(document.data["waivers"] or ())
    ]


def waiver_mistakes(data: dict[str, Any]) -> list[Mistake]:
    against_schema = list(islice(schema_mistakes(data, load_schema("waivers")), MOST_SHOWN))
    return against_schema or list(islice(_code_mistakes(data["waivers"] or []), MOST_SHOWN))


def _code_mistakes(waivers: list[dict[str, str]]) -> Iterator[Mistake]:
    for index, fields in enumerate(waivers):
        code = fields["code"]
        if code not in CODES:
            yield ("waivers", index, "code"), f"no such finding code; {suggest(code, sorted(CODES))}"
        elif code in CODES_ABOUT_WAIVERS:
            yield ("waivers", index, "code"), f"{code} cannot be waived; renew or remove the waiver it names"

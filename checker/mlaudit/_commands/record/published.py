"""From MLCommons' repositories of results to rows of the history."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from mlaudit._base.groups import unique
from mlaudit._base.words import join_words
from mlaudit._commands.history import row_in_minutes
from mlaudit._history.row import Row
from mlaudit._model.report import Report
from mlaudit._output.findings import error_codes
from mlaudit._rules.bundled import DATA
from mlaudit._rules.codes import CODES_OF_DECISIONS
from mlaudit._rules.reading import read_document


class _Correction(Struct, frozen=True):
    round: str
    results: dict[str, dict[str, Any]]  # fields, by a pattern for the end of a result's path
    because: str = ""


def published_rows(report: Report) -> Iterator[Row]:
    """A committee admitted these, so an error leaves the score standing."""
    document = read_document(DATA / "history" / "corrections.yaml")
    corrections = msgspec.convert(document.data["corrections"], list[_Correction])
    errors = error_codes(report)
    for result in report.results:
        row = row_in_minutes(result)
        path = (report.root / result.path).as_posix()
        notes = [row.note, result.no_score_because]
        if codes := [code for code in errors[result.path] if code not in ("run-count", *CODES_OF_DECISIONS)]:
            notes.append(f"mlaudit finds {join_words(codes)}")
        for correction in corrections:
            for pattern, fields in correction.results.items():
                if correction.round == row.round and fnmatchcase(path, f"*/{pattern}"):
                    row = replace(row, **fields)
                    notes.append(correction.because)
        yield replace(row, published=True, note="; ".join(unique(filter(None, notes))))

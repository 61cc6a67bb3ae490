"""The lines in which two files of code differ, without secrets."""

import difflib
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from mlaudit._base.secrets import Masker, is_output
from mlaudit._base.words import format_count
from mlaudit._model.report import SourceFile

_MOST_LINES_COMPARED = 10_000  # of a file, as the time can grow with their square
_MOST_LINES_SHOWN = 400
_LONGEST_LINE = 300
_CONTEXT = 2


class PatchLine(NamedTuple):
    sign: Literal["+", "-", " ", "@"]  # the last stands for lines that are skipped
    number: int | None  # in the new file, or for a removed line in the old
    text: str


class Patch(NamedTuple):
    added: int
    removed: int
    lines: list[PatchLine]

    @property
    def size(self) -> str:
        return f"+{self.added} -{self.removed}"


def patch_between(old: SourceFile | None, new: SourceFile | None, name: str) -> Patch | None:
    """None where the text of one is unknown or too long. A file that is not there counts as empty."""
    before, after = _lines_of(old), _lines_of(new)
    if before is None or after is None or min(len(before), len(after)) > _MOST_LINES_COMPARED:
        return None
    lines = list(_differing(before, after))
    signs = [line.sign for line in lines]
    masker = Masker(lambda _: None, is_code=not is_output(PurePosixPath(name)))
    shown = [line._replace(text=_shortened(masker.text("", line.text))) for line in lines[:_MOST_LINES_SHOWN]]
    if left_out := sum(sign in "+-" for sign in signs[_MOST_LINES_SHOWN:]):
        shown.append(PatchLine("@", None, f"and {format_count(left_out, 'more line')}"))
    return Patch(signs.count("+"), signs.count("-"), shown)


def _lines_of(file: SourceFile | None) -> list[str] | None:
    text = "" if file is None else file.text
    if text is None:
        return None
    return text.removesuffix("\n").split("\n") if text else []


def _differing(before: list[str], after: list[str]) -> Iterator[PatchLine]:
    hunks = difflib.SequenceMatcher(None, before, after).get_grouped_opcodes(_CONTEXT)
    for index, hunk in enumerate(hunks):
        if index:
            yield PatchLine("@", None, "")
        for change, old_start, old_end, new_start, new_end in hunk:
            if change != "equal":
                yield from (PatchLine("-", at + 1, before[at]) for at in range(old_start, old_end))
            for at in range(new_start, new_end):
                yield PatchLine(" " if change == "equal" else "+", at + 1, after[at])


def _shortened(line: str) -> str:
    line = line.expandtabs(4)
    return line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}..."

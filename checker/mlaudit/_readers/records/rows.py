"""Reads rows of named cells, whether they come from a table, from JSON or from a pattern's groups."""

import math
import re
from collections.abc import Collection, Mapping
from typing import Any

from mlaudit._base.dates import is_date
from mlaudit._base.numbers import LARGEST, as_finite, int_if_whole
from mlaudit._base.words import format_value, suggest
from mlaudit._readers.interface import Point

from .recording import Query, RecordError, Recording

_STEP_NAMES = ("_step", "step", "global_step", "steps", "iteration", "iter", "epoch")  # the first one counts
_SECONDS_NAME = "_runtime"
_BOOKKEEPING = (*_STEP_NAMES, _SECONDS_NAME, "_timestamp", "")
_EMPTY = ("", "-", "#n/a", "n/a", "na", "none", "null")
_COMMAS_IN_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_POINTS_IN_THOUSANDS = re.compile(r"[1-9]\d{0,2}(\.\d{3})+(,\d+)?")
_SPACE_IN_THOUSANDS = re.compile(r"(?<=\d)\s(?=\d{3}\b)")
_UNFINISHED = (".", ",", "e", "e-", "e+")
_USUAL_SHORTFALL = 2  # of one number's characters beside another's in its column


def step_name(names: Collection[str], query: Query) -> str | None:
    if query.how.step:
        return query.how.step if query.how.step in names else None
    by_letters = {name.lower(): name for name in names}
    return next((by_letters[name] for name in _STEP_NAMES if name in by_letters), None)


def looks_like_a_record(names: Collection[str], query: Query) -> bool:
    return step_name(names, query) is not None or query.metric in names or query.how.seconds in names


def flat_row(row: Mapping[str, Any]) -> dict[str, Any]:
    """With dotted names for one level of nesting."""
    flat = dict(row)
    for name, value in row.items():
        if type(value) is dict:
            flat |= {f"{name}.{inner}": each for inner, each in value.items()}
    return flat


class Rows:
    """`names` are the columns, as far as they are known at the start.

    `clocks` are those that may hold a row's time, each with the seconds in its unit.
    """

    def __init__(
        self,
        recording: Recording,
        names: Collection[str],
        delimiter: str = ",",
        clocks: Mapping[str, float] | None = None,
    ) -> None:
        self._recording = recording
        self._delimiter = delimiter
        query = recording.query
        self.step = step_name(names, query)
        self.clocks = clocks or {query.how.seconds or _SECONDS_NAME: 1}
        self._no_metrics = {*_BOOKKEEPING, self.step, *self.clocks} - {query.metric}
        self._shortest: dict[str, int] = {}
        for flag, name in (("--step", query.how.step), ("--seconds", query.how.seconds)):
            if name and name not in names and query.metric in names:
                raise RecordError(f"there is no {name}; {suggest(name, list(names))}", f"correct {flag}")

    def add(self, row: Mapping[str, Any], line: int) -> None:
        recording = self._recording
        for name, cell in row.items():
            if cell == "" or name in self._no_metrics or not recording.needs(name):
                continue
            is_asked = name == recording.query.metric
            value = self._required(row, name, line) if is_asked else self._number_or_none(cell)
            if value is None:
                continue
            if is_asked:
                recording.add(name, self._evaluation(value, row, line))
            else:
                recording.add(name, Point(quality=value, line=line))

    def seems_cut(self, name: str, cell: str) -> bool:
        """For a file's last cell, where no line end shows that it is whole."""
        if name not in self._shortest or cell.lower() in (*_EMPTY, "nan"):
            return False
        return len(cell) < self._shortest[name] - _USUAL_SHORTFALL or cell.endswith(_UNFINISHED)

    def _evaluation(self, value: float, row: Mapping[str, Any], line: int) -> Point:
        step = as_finite(self._required(row, self.step, line)) if self.step else None
        seconds = self._seconds(row, line)
        return Point(
            quality=value, step=None if step is None else int_if_whole(step), clock=seconds, line=line
        )

    def _seconds(self, row: Mapping[str, Any], line: int) -> float | None:
        for name, seconds_in_a_unit in self.clocks.items():
            time = as_finite(self._required(row, name, line))
            if time is None:
                continue
            seconds = time * seconds_in_a_unit
            if seconds < 0 or is_date(1000 * seconds) or is_date(seconds):
                message = f"{name} is {format_value(row[name])}, not a time since the start"
                raise RecordError(message, "name a column that counts seconds from zero", line)
            return seconds
        return None

    def _required(self, row: Mapping[str, Any], name: str, line: int) -> float | None:
        """None for an empty cell, or after a flaw."""
        cell = row.get(name)
        try:
            number = self._number(cell, is_step=name == self.step)
        except ValueError:
            message = f"{name} is {format_value(cell)}, not a plain number such as 0.95"
            self._recording.add_flaw("damaged-record", message, line)
            if name == self._recording.query.metric:
                self._recording.metrics.setdefault(name)
            return None
        if number is not None and isinstance(cell, str):
            self._shortest[name] = min(len(cell), self._shortest.get(name, len(cell)))
        return number

    def _number_or_none(self, cell: object) -> float | None:
        try:
            return self._number(cell, is_step=False)
        except ValueError:
            return None

    def _number(self, cell: object, *, is_step: bool) -> float | None:
        if cell is None or type(cell) is float:
            return cell
        if type(cell) is int:
            return cell if abs(cell) < LARGEST else math.inf
        if not isinstance(cell, str):
            raise ValueError(cell)
        text = cell.strip()
        if text.lower() in _EMPTY:
            return None
        return float(self._plain(text, is_count=is_step and (self.step or "").lower() != "epoch"))

    def _plain(self, text: str, *, is_count: bool) -> str:
        """As Python spells it. 1,250 and 1.250 depend on the delimiter, unless they count steps."""
        if not text.isascii() or " " in text:
            text = _SPACE_IN_THOUSANDS.sub("", text)
        if "," not in text and not is_count:
            return text
        if _COMMAS_IN_THOUSANDS.fullmatch(text) and (self._delimiter == "," or is_count or "." in text):
            return text.replace(",", "")
        if _POINTS_IN_THOUSANDS.fullmatch(text) and ("," in text or self._delimiter == ";"):
            text = text.replace(".", "")
        return text.replace(",", ".")

"""Tables in CSV or JSON lines, as Lightning, Keras, Weights & Biases or a spreadsheet write them."""

import csv
import itertools
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from mlaudit._base.files import open_text, without_gzip
from mlaudit._base.numbers import as_non_negative

from .reader import RecordReader
from .recording import Query, RecordError, Recording
from .rows import Rows, flat_row, looks_like_a_record
from .settings_files import read_settings_beside

LONGEST_LINE = 4 << 20

_SUFFIXES = (".csv", ".tsv", ".jsonl", ".ndjson", ".json")
_DELIMITERS = ",;\t"
_LINES_FOR_NAMES = 1000  # of JSON lines, which have no header
_LINES_FOR_A_HEADER = 20
_BINARY = re.compile(r"[\x01-\x08\x0e-\x1a]")
_JSON_DOCUMENT = re.compile(r"\[\s*\{|[\[{]$")
_NOT_A_HEADER = ("#", "sep=", '"sep=')


class _Header(NamedTuple):
    line: int
    names: list[str]
    delimiter: str


class TableReader(RecordReader):
    name = "table"

    def records_in_file(self, file: Path, query: Query, *, is_named: bool) -> Sequence[Path]:
        if is_named:
            return [file]
        suffix = Path(without_gzip(file.name)).suffix.lower()
        if suffix not in _SUFFIXES:
            return []
        try:
            with open_text(file) as stream:
                head = _head(_lines(stream))
        except RecordError:
            return []
        if suffix == ".json" and (len(head) < 2 or not all(map(_object_in, head[:2]))):
            return []  # a configuration may have an epoch too
        return [file] if looks_like_a_record(_names_in(head, query), query) else []

    def read(self, record: Path, recording: Recording) -> None:
        with open_text(record) as stream:
            lines = _lines(stream)
            head = _head(lines)
            if _BINARY.search(_first_line(head)):
                raise RecordError("it is not text", "unpack an archive, or save a spreadsheet as CSV")
            if _JSON_DOCUMENT.match(_first_line(head)):
                raise RecordError("it is one JSON document", "save it as CSV, or as one JSON object a line")
            read_lines = _read_json_lines if _is_json(head) else _read_delimited
            read_lines(head, lines, recording)
        read_settings_beside(record.parent, recording)


def _lines(stream: TextIO) -> Iterator[str]:
    while line := stream.readline(LONGEST_LINE):
        if len(line) == LONGEST_LINE:
            raise RecordError(
                f"a line has over {LONGEST_LINE >> 20} MiB", "save the metrics as a plain table"
            )
        yield line.replace("\0", "")  # a crash may leave these, and csv refuses them


def _head(lines: Iterator[str]) -> list[str]:
    head, size = [], 0
    for line in itertools.islice(lines, _LINES_FOR_NAMES):
        head.append(line)
        size += len(line)
        if size > LONGEST_LINE:
            break
    return head


def _is_json(head: Sequence[str]) -> bool:
    return _first_line(head).startswith("{")


def _first_line(head: Sequence[str]) -> str:
    return next((line.strip() for line in head if not _is_blank(line)), "")


def _is_blank(line: str) -> bool:
    return not line.strip() or line.startswith(("#", "//"))


def _names_in(head: Sequence[str], query: Query) -> list[str]:
    if _is_json(head):
        return list({name: None for line in head for name in flat_row(_object_in(line) or {})})
    return _header(head, query).names


def _object_in(line: str) -> dict[str, Any] | None:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return row if isinstance(row, dict) else None


def _read_json_lines(head: list[str], rest: Iterator[str], recording: Recording) -> None:
    rows = Rows(recording, _names_in(head, recording.query))
    for number, line in enumerate(itertools.chain(head, rest), 1):
        if (row := _object_in(line)) is not None:
            rows.add(flat_row(row), number)
        elif _is_blank(line):
            continue
        elif line.endswith("\n"):
            recording.add_flaw("damaged-record", "this line is not one JSON object", number)
        else:
            recording.add_cut_line(number)


def _header(head: Sequence[str], query: Query) -> _Header:
    """A title may stand above it."""
    candidates = []
    for number, line in enumerate(head[:_LINES_FOR_A_HEADER], 1):
        if line.strip(f" \r\n{_DELIMITERS}") and not line.startswith(_NOT_A_HEADER):
            delimiter = max(_DELIMITERS, key=lambda each: len(_cells(line, each)))
            candidates.append(_Header(number, _cells(line, delimiter), delimiter))

    def promise(header: _Header) -> tuple[bool, bool]:
        has_a_number = any(as_non_negative(name) is not None for name in header.names)
        is_header = looks_like_a_record(header.names, query) and not has_a_number
        return is_header and query.metric in header.names, is_header

    return max(candidates, key=promise, default=_Header(0, [], ","))


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
    except csv.Error:
        return []


def _read_delimited(head: list[str], rest: Iterator[str], recording: Recording) -> None:
    header_line, names, delimiter = _header(head, recording.query)
    metric = recording.query.metric
    if metric and names.count(metric) > 1:
        raise RecordError(f"there are {names.count(metric)} columns {metric}", "keep one", header_line)
    rows = Rows(recording, names, delimiter)
    has_line_end = True

    def body() -> Iterator[str]:
        nonlocal has_line_end
        for line in itertools.chain(head[header_line:], rest):
            has_line_end = line.endswith(("\n", "\r"))
            yield line

    reader = csv.reader(body(), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            line = header_line + reader.line_num
            if not any(cells) or cells[0].startswith("#") or [cell.strip() for cell in cells] == names:
                continue
            if not has_line_end and (len(cells) < len(names) or rows.seems_cut(names[-1], cells[-1])):
                recording.add_cut_line(line)
            elif any(cells[len(names) :]):
                message = f"this row has {len(cells)} cells, but the header has {len(names)}"
                recording.add_flaw("damaged-record", message, line)
            else:
                rows.add(dict(zip(names, cells, strict=False)), line)
    except csv.Error as error:
        message = f"the table cannot be read from here on: {error}"
        recording.add_flaw("damaged-record", message, header_line + reader.line_num)

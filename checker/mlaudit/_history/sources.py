"""Where the bundled history comes from, and what it lacks."""

import functools

import msgspec
from msgspec import Struct

from mlaudit._rules.bundled import DATA
from mlaudit._rules.reading import read_document


class Absence(Struct, frozen=True):
    what: str
    why: str


class Sources(Struct, frozen=True):
    repositories: str
    retrieved: str
    lacking_logs: str  # why most results without a score have none
    absent: tuple[Absence, ...]  # and without a row


@functools.cache
def read_sources() -> Sources:
    return msgspec.convert(read_document(DATA / "history" / "sources.yaml").data, Sources)

"""The order of rounds, and the versions of a benchmark, within which results may be compared."""

import functools
import re
from typing import NamedTuple

import msgspec
from msgspec import Struct

from mlaudit._base.words import respelt_name
from mlaudit._rules.bundled import DATA
from mlaudit._rules.reading import read_bundled

_NUMBERED = re.compile(r"(.*)-(\d{1,4})\.(\d{1,4})")


class Version(NamedTuple):
    """A benchmark, under its latest name, from one round until it changed."""

    benchmark: str
    first_round: str


class _Span(Struct, frozen=True):
    benchmark: str
    first: str
    last: str
    formerly: str | None = None


@functools.lru_cache(maxsize=1024)
def round_order(name: str) -> tuple[str, int, int]:
    """By suite, then by number."""
    numbered = _NUMBERED.fullmatch(name)
    return (numbered[1], int(numbered[2]), int(numbered[3])) if numbered else (name, 0, 0)


@functools.lru_cache(maxsize=1024)
def version_of(benchmark: str, round_name: str) -> Version:
    """`benchmark` may have the name that it had in that round."""
    for span in _spans():
        is_within = round_order(span.first) <= round_order(round_name) <= round_order(span.last)
        if is_within and benchmark in (span.benchmark, span.formerly):
            return Version(span.benchmark, span.first)
    return Version(benchmark, round_name)


@functools.lru_cache(maxsize=1024)
def respelt_benchmark(name: str) -> str:
    """A name that differs from a known one only in case or punctuation is that one."""
    return respelt_name(name, [*(span.benchmark for span in _spans()), *latest_names()]) or name


def latest_names() -> dict[str, str]:
    """Of the renamed benchmarks, by their former names."""
    return {span.formerly: span.benchmark for span in _spans() if span.formerly}


@functools.cache
def _spans() -> list[_Span]:
    versions = read_bundled(DATA / "history" / "compatibility.yaml").data["versions"]
    return msgspec.convert(versions, list[_Span])

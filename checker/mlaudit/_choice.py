"""Chooses a ruleset from the evidence, when the caller names none."""

import os
import re
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ._errors import MlauditError
from ._layout import ResultFolder
from ._log.formats import FORMATS
from ._log.reader import LogReader
from ._rules.loading import load_ruleset, ruleset_names
from ._rules.ruleset import Ruleset
from ._run.clock import is_date
from ._values import listed

_ROUND_IN_NAME = re.compile(r"(training|hpc)[-_](?:results[-_])?v?(\d\.\d)")
_MOST_LOGS = 60
_HEAD_BYTES = 1 << 20


class Glimpse(NamedTuple):
    log_format: str
    benchmark: str | None
    month: str | None


def choose_ruleset(root: Path, places: Sequence[ResultFolder]) -> tuple[Ruleset, str]:
    """The ruleset, and the reason for it."""
    for folder in (root, *root.parents):
        named = _ROUND_IN_NAME.search(folder.name)
        if named and (name := f"{named[1]}-{named[2]}") in ruleset_names():
            return load_ruleset(name), f"the folder {folder.name} is named after it"
    places = [place for place in places if place.logs]
    sampled = places[:: len(places) // _MOST_LOGS + 1]
    glimpses = [seen for place in sampled if (seen := next(filter(None, map(glimpse, place.logs[:3])), None))]
    folders = [place.folder.name for place in places if place.package]
    if not glimpses and not folders and all(os.path.isfile(log) for place in places for log in place.logs):
        # Under any ruleset, the findings then say why the logs have no events.
        return max(
            map(load_ruleset, ruleset_names()), key=last_month
        ), "it is the latest, and no log has events"
    return ruleset_for(glimpses, folders)


def ruleset_for(glimpses: Sequence[Glimpse], folders: Sequence[str] = ()) -> tuple[Ruleset, str]:
    formats = Counter(each.log_format for each in glimpses) or Counter(["mllog"])
    names = sorted({each.benchmark for each in glimpses if each.benchmark}.union(folders))
    rulesets = [
        each for each in map(load_ruleset, ruleset_names()) if each._log_format == formats.most_common()[0][0]
    ]
    known = {each: [name for name in names if each._find(name)] for each in rulesets}
    most = max(map(len, known.values()))
    fitting = sorted((each for each in rulesets if len(known[each]) == most), key=last_month)
    benchmarks = listed(known[fitting[0]], most=4)
    if len(fitting) == 1:
        return fitting[0], f"no other ruleset has {benchmarks if len(rulesets) > 1 else 'this line format'}"
    if not most:
        what = (
            f"no ruleset has the benchmark {listed(names, 'or')}" if names else "no log names its benchmark"
        )
        raise MlauditError(
            f"cannot choose a ruleset, because {what}; name one with --ruleset (see mlaudit rules)"
        )
    month = max((each.month for each in glimpses if each.month), default=None)
    if month and (later := [each for each in fitting if last_month(each) >= month]):
        return later[0], f"it is the first round with {benchmarks} after the latest run, of {month}"
    return fitting[-1], f"it is the latest round with {benchmarks}"


def ruleset_of_entries() -> tuple[Ruleset, str]:
    ruleset = next(each for each in map(load_ruleset, ruleset_names()) if each._log_format == "dawnbench")
    return ruleset, "the folders hold entries of its kind"


def last_month(ruleset: Ruleset) -> str:
    month: str = ruleset._data.get("runs_until", "")
    return month


def month_of(time_ms: float) -> str | None:
    return time.strftime("%Y-%m", time.gmtime(time_ms / 1000)) if is_date(time_ms) else None


def glimpse(log: Path) -> Glimpse | None:
    """What the first events of a log say about its round."""
    try:
        if not log.is_file():
            return None
        with log.open("rb") as stream:
            heads = iter(lambda: stream.read(_HEAD_BYTES), b"")
            log_format = next(
                (name for head in heads for name, form in FORMATS.items() if form.marker in head), None
            )
            if log_format is None:
                return None
            stream.seek(0)
            benchmark = month = None
            for batch in LogReader(log_format).batches(stream):
                for event in batch:
                    if event.key == "submission_benchmark" and isinstance(event.value, str):
                        benchmark = benchmark or event.value
                    month = month or month_of(event.time_ms)
                    if benchmark and month:
                        return Glimpse(log_format, benchmark, month)
            return Glimpse(log_format, benchmark, month)
    except OSError:
        return None

"""Chooses a ruleset from the evidence, when the caller names none."""

import itertools
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import mode
from typing import NamedTuple

from msgspec import Struct

from mlaudit._base.dates import format_date
from mlaudit._base.errors import MlauditError
from mlaudit._base.words import join_words
from mlaudit._families.layout import Layout, ResultFolder
from mlaudit._families.mlperf.formats import detect_log_format
from mlaudit._families.mlperf.reader import LogReader
from mlaudit._model.event import Event
from mlaudit._rules.bundled import ruleset_names
from mlaudit._rules.loading import bundled_ruleset_of_format, bundled_rulesets, latest_ruleset, load_ruleset
from mlaudit._rules.ruleset import Ruleset
from mlaudit._rules.spec import DEFAULT_LOG_FORMAT

_ROUND_IN_NAME = re.compile(r"(?P<usage>training|hpc)[-_](?:results[-_])?v?(?P<version>\d\.\d)")
_MOST_RESULTS_SAMPLED = 60
_MOST_LOGS_TRIED = 3


class Choice(NamedTuple):
    ruleset: Ruleset
    reason: str


class LogClues(Struct, frozen=True):
    """What the first events of a log say about its round."""

    log_format: str
    benchmark: str | None
    month: str | None


def choose_as_packed(archive: Path, name: str) -> Choice:
    if name not in ruleset_names():
        raise MlauditError(f"{archive} was packed under {name}; name that rule file with --ruleset")
    return Choice(load_ruleset(name), "the archive's manifest names it")


def choose_ruleset(root: Path, layout: Layout) -> Choice:
    if layout.log_format:
        return Choice(bundled_ruleset_of_format(layout.log_format), "the folders hold entries of its kind")
    for folder in (root, *root.parents):
        if named := _ROUND_IN_NAME.search(folder.name):
            name = f"{named['usage']}-{named['version']}"
            if name in ruleset_names():
                return Choice(load_ruleset(name), f"the folder {folder.name} is named after it")
    places = [place for place in layout.folders if place.logs]
    clues = _sample_clues(places)
    folder_names = [place.folder.name for place in places if place.package]
    are_plain_files = all(os.path.isfile(log) for place in places for log in place.logs)
    if not clues and not folder_names and are_plain_files:
        # Under any ruleset, the findings then say why the logs have no events.
        return Choice(latest_ruleset(), "it is the latest, and no log has events")
    return choose_by_clues(clues, folder_names)


def choose_by_clues(clues: Sequence[LogClues], folder_names: Sequence[str] = ()) -> Choice:
    """Of the rulesets that have the logs' line format and most of their benchmarks, the one of their time."""
    log_format = mode(clue.log_format for clue in clues) if clues else DEFAULT_LOG_FORMAT
    names = sorted({*(clue.benchmark for clue in clues if clue.benchmark), *folder_names})
    candidates = [ruleset for ruleset in bundled_rulesets() if ruleset.log_format == log_format]
    known = {each.name: [name for name in names if each.find_benchmark(name)] for each in candidates}
    most_known = max(map(len, known.values()))
    fitting = [each for each in candidates if len(known[each.name]) == most_known]
    fitting.sort(key=lambda each: each.runs_until)
    benchmarks = join_words(known[fitting[0].name], most=4)
    if len(candidates) == 1:
        return Choice(fitting[0], "no other ruleset has this line format")
    if len(fitting) == 1:
        return Choice(fitting[0], f"no other ruleset has {benchmarks}")
    if not most_known:
        cause = (
            f"no ruleset has the benchmark {join_words(names, 'or')}"
            if names
            else "no log names its benchmark"
        )
        raise MlauditError(
            f"cannot choose a ruleset, because {cause}; name one with --ruleset (see mlaudit rules)"
        )
    month = max((clue.month for clue in clues if clue.month), default=None)
    for ruleset in fitting:
        if month and ruleset.runs_until >= month:
            return Choice(
                ruleset, f"it is the first round with {benchmarks} after the latest run, of {month}"
            )
    return Choice(fitting[-1], f"it is the latest round with {benchmarks}")


def month_of(event: Event) -> str | None:
    return format_date(event.time_ms, "%Y-%m")


def _sample_clues(places: Sequence[ResultFolder]) -> list[LogClues]:
    """From one log each of results that are spread over all."""
    sample = []
    step = len(places) // _MOST_RESULTS_SAMPLED + 1
    for place in places[::step]:
        for log in place.logs[:_MOST_LOGS_TRIED]:
            if clues := _read_clues(log):
                sample.append(clues)
                break
    return sample


def _read_clues(log: Path) -> LogClues | None:
    try:
        if not log.is_file():
            return None
        with log.open("rb") as stream:
            log_format = detect_log_format(stream)
            if log_format is None:
                return None
            stream.seek(0)
            return _clues_in(log_format, itertools.chain.from_iterable(LogReader(log_format).batches(stream)))
    except OSError:
        return None


def _clues_in(log_format: str, events: Iterable[Event]) -> LogClues:
    benchmark = month = None
    for event in events:
        if not benchmark and event.key == "submission_benchmark" and isinstance(event.value, str):
            benchmark = event.value
        if not month:
            month = month_of(event)
        if benchmark and month:
            break
    return LogClues(log_format, benchmark, month)

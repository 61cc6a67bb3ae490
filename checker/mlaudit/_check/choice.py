"""Chooses a ruleset from the evidence, when the caller names none."""

import itertools
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import mode
from typing import NamedTuple

from msgspec import Struct

from mlaudit._base.dates import format_date
from mlaudit._base.errors import MlauditError
from mlaudit._base.groups import unique
from mlaudit._base.words import closest_name, format_value, join_words, respelt_name
from mlaudit._model.event import UNREADABLE, Event
from mlaudit._packages.discovery import find_logs
from mlaudit._packages.layout import Description, Layout, ResultFolder
from mlaudit._packages.names import RESULTS_FOLDER
from mlaudit._readers import event_log
from mlaudit._rules.bundled import ruleset_names
from mlaudit._rules.loading import bundled_ruleset, bundled_rulesets, latest_ruleset
from mlaudit._rules.ruleset import Ruleset
from mlaudit._rules.spec import DEFAULT_LOG_FORMAT

from .suites import RULESET_KEY, SUITE_KEY, is_named_in_logs, may_name_a_suite

_ROUND_IN_NAME = re.compile(r"(?P<usage>training|hpc)[-_](?P<results>results[-_])?v?(?P<version>\d+\.\d+)")
_MOST_RESULTS_SAMPLED = 60
_MOST_LOGS_TRIED = 3
_MOST_EVENTS_OF_SET_UP = 5000
_AFTER_THE_SETTINGS = ("run_start", "run_stop")


class Choice(NamedTuple):
    ruleset: Ruleset
    reason: str | None  # None where the caller named it


class NoRulesetError(MlauditError):
    def __init__(self, cause: str, fix: str) -> None:
        super().__init__(cause, fix)
        self.cause = cause
        self.fix = fix

    def __str__(self) -> str:
        return f"{self.cause}; {self.fix}"


class LogClues(Struct, frozen=True):
    """What the first events of a log say about its round."""

    log_format: str
    benchmark: str | None
    month: str | None
    suite: str | None = None  # or any other rules that it names
    are_complete: bool = True  # false if a later event may yet name a suite


def _choose(name: str, reason: str) -> Choice:
    return Choice(bundled_ruleset(name), reason)


def choose_as_packed(archive: Path, name: str) -> Choice:
    if name not in ruleset_names():
        raise MlauditError(f"{archive} was packed under {name}; name that rule file with --ruleset")
    return _choose(name, "the archive's manifest names it")


def round_named_by(folder_name: str) -> str | None:
    """It may be one that we have no rules for, if the name leaves no doubt that it means a round."""
    named = _ROUND_IN_NAME.search(folder_name.lower())
    if not named:
        return None
    name = f"{named['usage']}-{named['version']}"
    is_plain = named["results"] or named[0] == folder_name.lower().removeprefix("submissions_")
    return name if is_plain or name in ruleset_names() else None


def nearest_named_round(path: Path) -> tuple[Path, str] | None:
    """The folder, at or above the path, and the round that it is named for."""
    for folder in (path, *path.parents):
        if name := round_named_by(folder.name):
            return folder, name
    return None


def choose_by_name(folder: Path, round_name: str) -> Choice:
    if round_name in ruleset_names():
        return _choose(round_name, f"the folder {folder.name} is named after it")
    usage = round_name.partition("-")[0]
    first, *_, last = (name for name in ruleset_names() if name.startswith(usage))
    raise NoRulesetError(
        f"{folder.name} is named for the round {round_name}, for which mlaudit has no rules "
        f"(it has {first} to {last})",
        "check it by itself, with --ruleset naming a rule file or the round to judge it by",
    )


def choose_for_log(log: Path, log_format: str, events: Iterable[Event]) -> Choice | None:
    """As for that log alone. None while its events do not tell."""
    if named := nearest_named_round(log.parent):
        return choose_by_name(*named)
    clues = _clues_in(log_format, events)
    return choose_by_clues([clues]) if clues.benchmark and clues.are_complete else None


def choose_by_content(layout: Layout, copies: Mapping[Path, Path]) -> Choice:
    """`copies` are read in place of the pipes that they were made from."""
    places = [place for place in layout.folders if place.logs] or _results_of(layout.descriptions)
    if not places:
        return Choice(latest_ruleset(), "it is the latest, and a system description names no round")
    clues = sample_clues(places, copies)
    folder_names = [place.folder.name for place in places if place.package]
    if not clues and not folder_names:
        # Under any ruleset, the findings then say why the logs have no events.
        return Choice(latest_ruleset(), "it is the latest, and no log has an event that can be read")
    return choose_by_clues(clues, folder_names)


def _results_of(descriptions: Iterable[Description]) -> list[ResultFolder]:
    """Their packages' logs tell the round, though they are not checked."""
    folders = unique(each.package / RESULTS_FOLDER for each in descriptions if each.package)
    places = [place for folder in folders for place in find_logs(folder).folders]
    return [place for place in places if place.logs]


def choose_by_clues(clues: Sequence[LogClues], folder_names: Sequence[str] = ()) -> Choice:
    """Of the rulesets that have the logs' line format and most of their benchmarks, the one of their time."""
    if suites := [clue.suite for clue in clues if clue.suite]:
        return _choose_by_suite(mode(suites))
    log_format = mode(clue.log_format for clue in clues) if clues else DEFAULT_LOG_FORMAT
    candidates = [each for each in bundled_rulesets() if each.log_format == log_format and not each.records]
    all_benchmarks = unique(name for each in candidates for name in each.benchmarks)
    found = {*(clue.benchmark for clue in clues if clue.benchmark), *folder_names}
    # A name in other letters still tells the round, and the check then says how to spell it.
    names = sorted({respelt_name(name, all_benchmarks) or name for name in found})
    known = {each.name: [name for name in names if each.find_benchmark(name)] for each in candidates}
    most_known = max(map(len, known.values()))
    fitting = [each for each in candidates if len(known[each.name]) == most_known]
    fitting.sort(key=lambda each: each.runs_until)
    benchmarks = join_words(known[fitting[0].name], most=4)
    if len(candidates) == 1:
        return _choose(fitting[0].name, "no other ruleset has this line format")
    if len(fitting) == 1:
        return _choose(fitting[0].name, f"no other ruleset has {benchmarks}")
    if not most_known:
        raise _no_ruleset_has(names, all_benchmarks)
    unnamed = [each for each in fitting if not is_named_in_logs(each)]
    if clues and len(unnamed) == 1:
        return _choose(unnamed[0].name, f"it has {benchmarks}, and the logs name no other suite")
    month = max((clue.month for clue in clues if clue.month), default=None)
    for ruleset in fitting:
        if month and ruleset.runs_until >= month:
            return _choose(
                ruleset.name, f"it is the first round with {benchmarks} after the latest run, of {month}"
            )
    return _choose(fitting[-1].name, f"it is the latest round with {benchmarks}")


def _choose_by_suite(suite: str) -> Choice:
    """No file is opened on a log's word."""
    if suite.startswith("./"):
        raise NoRulesetError(
            f"the logs were made under the rule file {format_value(suite.removeprefix('./'))}",
            "name that file with --ruleset",
        )
    if suite not in ruleset_names():
        raise NoRulesetError(
            f"the logs are of the suite {format_value(suite)}, for which mlaudit has no rules",
            "name its rule file with --ruleset",
        )
    return _choose(suite, "the logs name it")


def _no_ruleset_has(names: Sequence[str], all_benchmarks: Sequence[str]) -> NoRulesetError:
    fix = "name one with --ruleset (see mlaudit rules)"
    if not names:
        return NoRulesetError("cannot choose a ruleset, because no log names its benchmark", fix)
    if meant := unique(filter(None, (closest_name(name.lower(), all_benchmarks) for name in names))):
        fix = f"if {join_words(meant, 'or')} is meant, use that exact name; otherwise {fix}"
    return NoRulesetError(
        f"cannot choose a ruleset, because no ruleset has the benchmark {join_words(names, 'or')}", fix
    )


def month_of(event: Event) -> str | None:
    return format_date(event.time_ms, "%Y-%m")


def sample_clues(places: Sequence[ResultFolder], copies: Mapping[Path, Path]) -> list[LogClues]:
    """From one log each of results that are spread over all."""
    sample = []
    step = len(places) // _MOST_RESULTS_SAMPLED + 1
    for place in places[::step]:
        for log in place.logs[:_MOST_LOGS_TRIED]:
            if clues := _read_clues(copies.get(log, log)):
                sample.append(clues)
                break
    return sample


def _read_clues(file: Path) -> LogClues | None:
    try:
        log = event_log(file) if file.is_file() else None
        if log is None or not log.has_marker:
            return None
        events = (each for each in log.events() if each.key != UNREADABLE)
        first = next(events, None)
        return _clues_in(log.log_format, itertools.chain([first], events)) if first else None
    except OSError:
        return None


def _clues_in(log_format: str, events: Iterable[Event]) -> LogClues:
    benchmark = month = suite = None
    has_started = False
    for count, event in enumerate(events):
        if not benchmark and event.key == "submission_benchmark" and isinstance(event.value, str):
            benchmark = event.value
        if not month:
            month = month_of(event)
        is_of_a_suite = benchmark is None or may_name_a_suite(benchmark)
        names_rules = event.key == RULESET_KEY or (event.key == SUITE_KEY and is_of_a_suite)
        if not suite and names_rules and isinstance(event.value, str):
            suite = event.value
        has_started = has_started or event.key in _AFTER_THE_SETTINGS or count > _MOST_EVENTS_OF_SET_UP
        if benchmark and month and (suite or has_started):
            return LogClues(log_format, benchmark, month, suite)
    return LogClues(log_format, benchmark, month, suite, are_complete=not may_name_a_suite(benchmark))

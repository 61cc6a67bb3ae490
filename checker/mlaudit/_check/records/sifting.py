"""Sorts records into results, without those that are no runs or that repeat a run in another format."""

import difflib
import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from mlaudit._base.errors import MlauditError
from mlaudit._base.groups import group_by, unique
from mlaudit._base.words import join_words, letters_of
from mlaudit._check.run.facts import RunFacts
from mlaudit._packages.layout import PassedOver
from mlaudit._packages.records import Record, by_result, by_stated_result
from mlaudit._rules.target import metric_of

_MOST_NEAR_NAMES = 3
_MOST_NAMES = 25
_SINGLE_PRECISION = 1e-6
_FEWEST_TO_TELL_A_RUN_BY = 2


class Checked(Struct, frozen=True):
    """What a worker makes of a record. Its runs have neither a name nor a result yet."""

    name: str
    metrics: list[str]
    has_metric: bool
    is_sound: bool  # nothing in it was cut or unreadable
    runs: list[RunFacts]


Found = tuple[Record, Checked]


def runs_by_result(
    found: Sequence[Found], metric: str, results: str | None
) -> tuple[dict[Path, list[Found]], list[PassedOver]]:
    """With what is left out. Where the rules say what a result is, no other has a say in its runs."""
    require_metric(metric, found)
    checked = dict(found)
    if results is None:
        kept, left_out = _sifted(found, metric)
        by_folder = by_result([record for record, _ in kept])
        return {
            folder: [(each, checked[each]) for each in own] for folder, own in by_folder.items()
        }, left_out
    with_runs, without_runs, left_out = {}, {}, []
    for folder, records in by_stated_result(list(checked), results).items():
        own = [(record, checked[record]) for record in records]
        kept, own_left_out = _sifted(own, metric)
        if kept:
            with_runs[folder] = kept
            left_out += own_left_out
        else:
            without_runs[folder] = own, own_left_out
    above_runs = {parent for folder in with_runs for parent in folder.parents}
    for folder, (own, own_left_out) in without_runs.items():
        holds_notes = folder in above_runs or any(parent in with_runs for parent in folder.parents)
        left_out += own_left_out if holds_notes else [_without_runs(folder, own, metric)]
    return with_runs, left_out


def _without_runs(folder: Path, own: Sequence[Found], metric: str) -> PassedOver:
    if names := unique(name for _, checked in own for name in checked.metrics):
        return PassedOver(
            folder, f"in {folder.name}, {no_such_metric(metric, names)}", f"record it as {metric}"
        )
    files = join_words((record.path.name for record, _ in own), most=3)
    why = (
        f"no evaluation was found in {files}" if own else "it has no record of a format that the rules accept"
    )
    return PassedOver(folder, f"{folder.name} has no runs: {why}", "add its runs, or move it elsewhere")


def _sifted(found: Sequence[Found], metric: str) -> tuple[list[Found], list[PassedOver]]:
    """A record without the metric is a run that never got there, if others of its kind have it."""
    uses = Counter(record.path.name for record, _ in found)

    def kind_of(record: Record) -> tuple[str, str]:
        """Each run's folder may have a train.csv and a val.csv."""
        is_usual_name = record.format == "table" and uses[record.path.name] > 1
        return record.format, record.path.name if is_usual_name else ""

    kinds_with_it = {kind_of(record) for record, checked in found if checked.has_metric}
    kept, left_out = [], []
    for record, checked in found:
        is_a_run = checked.metrics and kind_of(record) in kinds_with_it
        if checked.has_metric or is_a_run or not checked.is_sound:
            kept.append((record, checked))
        else:
            lacks = f"no {metric}, like all records of its kind" if checked.metrics else "no values"
            message = f"{checked.name or record.path.name} has {lacks}, and is not counted as a run"
            left_out.append(PassedOver(record.path, message, "", "record-left-out"))
    twins = _twins(kept)
    return [each for each in kept if each[0].path not in twins], [*left_out, *twins.values()]


def require_metric(metric: str, found: Sequence[Found]) -> None:
    if any(checked.has_metric for _, checked in found):
        return
    if names := unique(name for _, checked in found for name in checked.metrics):
        raise no_such_metric(metric, names)
    if all(checked.is_sound for _, checked in found):
        paths = join_words((record.path.name for record, _ in found), most=3)
        raise MlauditError(f"no value of {metric}, or of any other metric, was found in {paths}")


def no_such_metric(metric: str, names: Sequence[str]) -> MlauditError:
    letters = letters_of(metric[:100])
    by_letters = group_by(names, lambda name: letters_of(name[:100]))
    close = difflib.get_close_matches(letters, by_letters, _MOST_NEAR_NAMES)
    containing = [each for each in by_letters if letters and letters in each]
    near = [name for each in unique([*close, *containing]) for name in by_letters[each]]
    if near:
        hint = f"did you mean {join_words(near, 'or')}?"
    else:
        hint = f"they have {join_words(names, most=_MOST_NAMES)}"
    if any("\ufffd" in name for name in near or names):
        hint += " (a name cannot be read; save the table as UTF-8)"
    return MlauditError(f"no run has the metric {metric}; {hint}")


def _twins(found: Sequence[Found]) -> dict[object, PassedOver]:
    """A script with two loggers records each run twice. The record with a clock counts."""
    twins: dict[object, PassedOver] = {}
    if len({record.format for record, _ in found}) < 2:
        return twins
    originals: dict[object, list[tuple[Record, list[float]]]] = {}
    for record, checked in sorted(found, key=lambda each: not _has_clock(each[1])):
        values = [
            metric_of(point.quality, None) or 0 for facts in checked.runs for point in facts.run.evaluations
        ]
        rivals = originals.setdefault((record.target, len(values)), [])
        original = next((other for other, own in rivals if _is_twin(record, values, other, own)), None)
        if original is None:
            rivals.append((record, values))
        else:
            message = (
                f"{record.path.name} has the same values as {original.path.name}, so that run counts once"
            )
            twins[record.path] = PassedOver(record.path, message, "", "recorded-twice")
    return twins


def _has_clock(checked: Checked) -> bool:
    return any(point.minutes is not None for facts in checked.runs for point in facts.run.evaluations[:1])


def _is_twin(record: Record, values: Sequence[float], other: Record, other_values: Sequence[float]) -> bool:
    if record.format == other.format or len(set(values)) < _FEWEST_TO_TELL_A_RUN_BY:
        return False
    return all(
        math.isclose(a, b, rel_tol=_SINGLE_PRECISION) for a, b in zip(values, other_values, strict=True)
    )

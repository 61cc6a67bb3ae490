"""Sets a contest's entries beside the standing record, and says of each whether it takes it."""

import math
from collections.abc import Iterator, Sequence

from mlaudit._base.groups import group_by
from mlaudit._base.words import format_count, join_words
from mlaudit._check.result.copies import runs_in_common
from mlaudit._check.result.shortfall import SHORTFALLS
from mlaudit._model.changes import Change
from mlaudit._output.figures import format_score
from mlaudit._rules.ruleset import Ruleset

from .groups import Group
from .model import Claim, Verdict

_NOT_FASTER: dict[Verdict, str] = {
    "slower": "it is slower",
    "same": "it is no faster",
    "noise": "the difference may be chance",
    "unknown": "the runs cannot show that it is faster",
}


def pair_with_records(old: Sequence[Group], new: Sequence[Group]) -> list[tuple[Group, Group]]:
    """The best valid result holds the record, or without one, the best. An entry may lie among the old."""
    rivals = group_by(old, lambda group: group.benchmark)
    pairs = []
    for entry in new:
        own = rivals.get(entry.benchmark, [])
        others = [group for group in own if group.location != entry.location] or own
        if others:
            pairs.append((min(others, key=_standing), entry))
    return pairs


def _standing(group: Group) -> tuple[bool, bool, bool, float]:
    result = group.result
    return not result.valid, result.score is None, result.unit != "minutes", result.score or 0


def claim_of(old: Group, new: Group, verdict: Verdict) -> Claim:
    objections = tuple(_objections(old, new, verdict))
    return Claim(
        is_record=not objections,
        is_valid=new.result.valid,
        is_faster=verdict == "faster",
        objections=objections,
    )


def _objections(old: Group, new: Group, verdict: Verdict) -> Iterator[str]:
    if not new.result.valid:
        withheld = new.result.withheld
        yield (
            f"the entry is {withheld.worded}"
            if withheld
            else f"the entry is invalid ({', '.join(new.errors)})"
        )
    if verdict != "faster":
        yield _NOT_FASTER[verdict]
    elif (new.result.score or 0) >= (old.result.score or math.inf):  # though its geometric mean is lower
        yield "its score is no better"
    # A record whose test was waived still has a time to beat, unlike one on other hardware.
    doubts = [code for code in old.errors if code not in SHORTFALLS]
    if old.result.withheld:
        doubts = [old.result.withheld.worded]
    if doubts:
        yield f"the old result is no measure ({', '.join(doubts)})"
    if old.result.unit != new.result.unit:
        yield f"the old score is in {old.result.unit}, and the new in {new.result.unit}"
    for one, _, files in runs_in_common([old.result, new.result]):
        if one is new.result and old.location != new.location:
            yield f"it has {format_count(len(files), 'run')} of the old result"


def remark_on_machines(settings: Sequence[Change], ruleset: Ruleset) -> Iterator[str]:
    required = ruleset.records.require if ruleset.records else {}
    if differing := [change.key for change in settings if change.key in required]:
        yield (
            f"The sides differ in {join_words(differing)}, which may account for some of the time. "
            "To rule that out, run the record again beside the entry."
        )


def remarks_on_record(record: Group, entry: Group, old: Sequence[Group]) -> Iterator[str]:
    rivals = [each for each in old if each.benchmark == record.benchmark and each.location != entry.location]
    if len(rivals) < 2:
        return
    yield f"The old result is the best {'valid one ' if record.result.valid else ''}of {len(rivals)}."
    best = record.result.score or 0
    better = [each for each in rivals if each.result.score is not None and each.result.score < best]
    if better:
        named = (
            f"{each.shown_path} ({format_score(each.result.score, each.result.unit)})" for each in better
        )
        yield f"Better, but invalid: {join_words(named, most=3)}. --waivers admits those that were accepted."

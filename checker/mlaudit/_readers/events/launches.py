"""Finds where each launch begins in a log that several jobs appended to."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from mlaudit._base.dates import is_date
from mlaudit._model.event import UNREADABLE, Event

_BENCHMARK = "submission_benchmark"
_OPENING = ("cache_clear", "init_start", "submission_")  # the starts of keys that a launch begins with
_END_OF_SET_UP = ("init_stop", "run_start")
_TRAINING = ("block_start", "epoch_start", "eval_start")
_STRUCTURE = ("run_stop", *_END_OF_SET_UP, *_TRAINING)
_RANKS_APART_MS = 10_000


class Launch(Struct, frozen=True):
    first_line: int  # 1 for the first, and for another that of its first event
    began_ms: float | None  # None where it has no date
    has_stopped: bool


def find_launches(events: Iterable[Event]) -> list[Launch]:
    """Empty for a log that is not a run's, such as a power log."""
    marks = _marks(events)
    if not any(mark.key in _STRUCTURE or mark.key.startswith(_OPENING) for mark in marks):
        return []
    launches: list[Launch] = []
    begin = 0
    while begin < len(marks):
        end = _next_launch(marks, begin)
        own = marks[begin:end]
        began_ms = next((mark.time_ms for mark in own if is_date(mark.time_ms)), None)
        has_stopped = any(mark.key == "run_stop" for mark in own)
        launches.append(Launch(own[0].line if launches else 1, began_ms, has_stopped))
        begin = end
    return launches


def _marks(events: Iterable[Event]) -> list[Event]:
    """The few events that show a log's structure. Of training, one stands for all until the next mark."""
    marks: list[Event] = []
    for event in events:
        key = event.key
        if key == UNREADABLE or (marks and key in _TRAINING and marks[-1].key in _TRAINING):
            continue
        if not marks or key == marks[0].key or key in _STRUCTURE or key.startswith(_OPENING):
            marks.append(event)
    return marks


def _next_launch(marks: Sequence[Event], begin: int) -> int:
    """The index of its first mark. A late init_start may be a slow rank's, so more has to speak for it."""
    seen: dict[str, Event] = {}
    opening: dict[str, int] = {}  # by key, the first of the marks that may be the next launch's
    for index in range(begin, len(marks)):
        mark = marks[index]
        is_structure = mark.key in _STRUCTURE
        is_set_up = any(key in seen for key in ("run_stop", *_END_OF_SET_UP))
        is_setting_up = _BENCHMARK in seen and "init_start" in seen
        if not is_structure and (is_set_up or (is_setting_up and mark.key in seen)):
            opening.setdefault(mark.key, index)
        if "init_start" in opening:
            sets_up_again = mark.key in _END_OF_SET_UP and mark.key in seen
            if "run_stop" in seen or sets_up_again or _begins_again(marks, opening, seen):
                return _first_of(opening, marks[begin])
        if is_structure:
            opening.clear()
        seen.setdefault(mark.key, mark)
    if "init_start" in opening and any(key in seen for key in _TRAINING):
        return _first_of(opening, marks[begin])  # it died while it was setting up
    return len(marks)


def _begins_again(marks: Sequence[Event], opening: dict[str, int], seen: dict[str, Event]) -> bool:
    """After a launch that died while it was setting up, and too late for it to be another rank's doing."""
    if _BENCHMARK not in opening or _BENCHMARK not in seen or "cache_clear" not in opening:
        return False
    return abs(marks[opening[_BENCHMARK]].time_ms - seen[_BENCHMARK].time_ms) > _RANKS_APART_MS


def _first_of(opening: dict[str, int], earlier_start: Event) -> int:
    """The same script begins with the same key."""
    return opening.get(earlier_start.key, min(opening.values()))

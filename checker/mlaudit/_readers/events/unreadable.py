"""What can be said of a line that has a marker, but no event that can be read."""

import re
from typing import NamedTuple

from mlaudit._model.event import Event

from .formats import LASTING_CAUSES, NO_TIME

_KEY = re.compile(rb'"key": ?"(\w+)"')


class Trouble(NamedTuple):
    key: str | None
    lasting_fix: str | None  # where the cause usually holds for all events of a log
    is_wrapped: bool  # the whole log is, whereas each event without a time is logged by a line of its own


def trouble_with(unreadable: Event) -> Trouble:
    named = _KEY.search(unreadable.raw[:1000])
    fix = LASTING_CAUSES.get(unreadable.value)
    return Trouble(named[1].decode() if named else None, fix, fix is not None and unreadable.value != NO_TIME)

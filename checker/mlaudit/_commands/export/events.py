"""A log's events for other tools, whichever round's line format it has."""

import contextlib
import json
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct

from mlaudit._base.errors import MlauditError
from mlaudit._base.files import PathLike, why_unreadable
from mlaudit._base.numbers import int_if_whole
from mlaudit._check.archive.names import is_archive
from mlaudit._check.sources import opened
from mlaudit._families.mlperf.formats import detect_log_format
from mlaudit._families.mlperf.opening import open_log
from mlaudit._families.mlperf.reader import LogReader
from mlaudit._model.event import UNREADABLE, Event
from mlaudit._rules.spec import DEFAULT_LOG_FORMAT

_DECODER = json.JSONDecoder()


class LogEvent(Struct, frozen=True, kw_only=True):
    """An event as it was logged."""

    line: int
    time_ms: float
    key: str
    value: Any
    metadata: Any  #: nearly always a dict
    event_type: str | None = None  #: rounds 0.5 and 0.6 have neither of these
    namespace: str | None = None


class EventLog(Struct, frozen=True):
    """It can be read several times, also where it came through a pipe."""

    name: str
    file: Path

    def events(self, on_unreadable: Callable[[str], object] = lambda _: None) -> Iterator[LogEvent]:
        try:
            with open_log(self.file) as stream:
                log_format = detect_log_format(stream) or DEFAULT_LOG_FORMAT
                stream.seek(0)
                reader = LogReader(log_format)
                has_events = False
                for event in reader.each_event(stream):
                    has_events = True
                    if event.key == UNREADABLE:
                        on_unreadable(
                            f"{self.name}:{event.line}: an event is left out, because {event.value}"
                        )
                    else:
                        yield (
                            _as_logged(event) if log_format == DEFAULT_LOG_FORMAT else _from_old_format(event)
                        )
        except OSError as error:
            raise MlauditError(f"{self.name} cannot be read: {why_unreadable(self.file, error)}") from None
        if not has_events:
            raise MlauditError(f"{self.name} has no events: {reader.why_no_events()}")


def read_events(
    log: PathLike, *, on_unreadable: Callable[[str], object] = warnings.warn
) -> Iterator[LogEvent]:
    """Yields the events of a log in its order, in bounded memory. It needs no ruleset.

    `on_unreadable` gets a message for each broken event. Raises MlauditError if the file is no log.
    """
    with event_log(Path(log)) as opened_log:
        yield from opened_log.events(on_unreadable)


@contextlib.contextmanager
def event_log(path: Path) -> Iterator[EventLog]:
    if path.is_dir() or is_archive(path):
        raise MlauditError(f"{path} is {'a folder' if path.is_dir() else 'an archive'}; name a log")
    with opened([path]) as source:
        (target,) = source.targets
        yield EventLog(str(path), source.copies.get(target, target))


def _as_logged(event: Event) -> LogEvent:
    """The checker's events leave out the fields that no rule reads."""
    fields, _ = _DECODER.raw_decode(event.raw.decode(errors="replace").lstrip())
    event_type, namespace = fields.get("event_type"), fields.get("namespace")
    return LogEvent(
        line=event.line,
        time_ms=int_if_whole(event.time_ms),
        key=event.key,
        value=fields.get("value"),
        metadata=fields.get("metadata", {}),
        event_type=event_type if isinstance(event_type, str) else None,
        namespace=namespace if isinstance(namespace, str) else None,
    )


def _from_old_format(event: Event) -> LogEvent:
    time_ms = int_if_whole(event.time_ms)
    return LogEvent(line=event.line, time_ms=time_ms, key=event.key, value=event.value, metadata=event.fields)

"""A log's events for other tools, whichever round's line format it has."""

import contextlib
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec import Struct

from mlaudit._base.errors import MlauditError
from mlaudit._base.files import PathLike, why_unreadable
from mlaudit._model.event import UNREADABLE
from mlaudit._packages.archive.names import is_archive
from mlaudit._packages.sources import opened
from mlaudit._readers import LogEvent, as_logged, event_log


class NamedLog(Struct, frozen=True):
    """It can be read several times, also where it came through a pipe."""

    name: str
    file: Path

    def events(self, on_unreadable: Callable[[str], object] = lambda _: None) -> Iterator[LogEvent]:
        try:
            log = event_log(self.file)
            has_events = False
            for event in log.events():
                has_events = True
                if event.key == UNREADABLE:
                    on_unreadable(f"{self.name}:{event.line}: an event is left out, because {event.value}")
                else:
                    yield as_logged(event, log)
        except OSError as error:
            raise MlauditError(f"{self.name} cannot be read: {why_unreadable(self.file, error)}") from None
        if not has_events:
            raise MlauditError(f"{self.name} has no events: {log.seen.why_no_events()}")


def read_events(
    log: PathLike, *, on_unreadable: Callable[[str], object] = warnings.warn
) -> Iterator[LogEvent]:
    """Yields the events of a log in its order, in bounded memory. It needs no ruleset.

    `on_unreadable` gets a message for each broken event. Raises MlauditError if the file is no log.
    """
    with named_log(Path(log)) as opened_log:
        yield from opened_log.events(on_unreadable)


@contextlib.contextmanager
def named_log(path: Path) -> Iterator[NamedLog]:
    if path.is_dir() or is_archive(path):
        what = "a folder" if path.is_dir() else "an archive"
        raise MlauditError(f"{path} is {what}; name a log, or give --metric and a target")
    with opened([path]) as source:
        (target,) = source.targets
        yield NamedLog(str(path), source.copies.get(target, target))

"""Turns records into runs. Other layers use these names only, so they open no log and name no format."""

from .events.feed import Feed, Wanted
from .events.formats import has_loose_marks
from .events.launcher import LauncherStamps, Stamp
from .events.launches import Launch
from .events.log import EventLog, event_log, quotes_an_event
from .events.logged import LogEvent, as_logged
from .events.parser import COMPRESSED_STREAMS
from .events.tail import ReplacedError
from .events.unreadable import trouble_with
from .interface import Proof, Reader, RecordedRun, Series
from .registry import HEAD_BYTES, READERS, is_record, may_be_record, reader_of

__all__ = [
    "COMPRESSED_STREAMS",
    "HEAD_BYTES",
    "READERS",
    "EventLog",
    "Feed",
    "Launch",
    "LauncherStamps",
    "LogEvent",
    "Proof",
    "Reader",
    "RecordedRun",
    "ReplacedError",
    "Series",
    "Stamp",
    "Wanted",
    "as_logged",
    "event_log",
    "has_loose_marks",
    "is_record",
    "may_be_record",
    "quotes_an_event",
    "reader_of",
    "trouble_with",
]

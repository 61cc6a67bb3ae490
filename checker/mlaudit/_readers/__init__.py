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
from .interface import Flaw, Point, Proof, Reader, Series
from .records.reader import Folder, RecordReader
from .records.recording import SCRIPT_KEY, TOTAL_STEPS_KEY, Query
from .records.registry import (
    OTHER_TOOLS,
    RECORD_READERS,
    Content,
    holds_recorded_runs,
    read_record,
    readers_for,
)
from .records.searching import compile_pattern
from .records.text import require_named_groups
from .registry import HEAD_BYTES, READERS, is_record, may_be_record, proof_of, reader_of

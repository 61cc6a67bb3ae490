"""Logs of events, as MLPerf's rounds and mllog write them."""

from pathlib import Path

from mlaudit._base.files import open_unpacked
from mlaudit._rules.target import Target

from .events.formats import FORMATS
from .events.log import EventLog
from .interface import Proof, Reader

_STARTS_OF_MARKERS = (b":::MLL", b":::MLPv0.5.0")  # so that a log of broken events is found, and reported
_PIECE_BYTES = 1 << 16


class MlperfReader(Reader):
    formats = tuple(FORMATS)
    suffixes = (".txt", ".log", ".out")
    proof = Proof.EVENTS

    def recognises(self, record: Path, within_bytes: int) -> bool:
        if not record.is_file():
            return False
        overlap = max(map(len, _STARTS_OF_MARKERS))
        with open_unpacked(record) as stream:
            text = b""
            while stream.tell() < within_bytes and (piece := stream.read(_PIECE_BYTES)):
                text = text[-overlap:] + piece
                if any(start in text for start in _STARTS_OF_MARKERS):
                    return True
        return False

    def read(self, record: Path, log_format: str, target: Target | None) -> EventLog:
        return EventLog(record, log_format)

"""What a reader of records is. It finds those of its format, and hands their values to a Recording."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from .recording import Query, Recording


class Folder(NamedTuple):
    path: Path
    files: Sequence[str]
    folders: Sequence[str]


class FolderRecord(NamedTuple):
    path: Path
    covers: Sequence[str]  # the subfolders that are part of it, and so are not searched


class RecordReader(ABC):
    name: str  # as a rule file's `records.formats` has it

    def records_in_file(self, file: Path, query: Query, *, is_named: bool) -> Sequence[Path]:
        """The file itself, or a path below it for each record of a store. The user chose one `is_named`."""
        return ()

    def record_in_folder(self, folder: Folder) -> FolderRecord | None:
        return None

    @abstractmethod
    def read(self, record: Path, recording: Recording) -> None:
        """Never writes. May raise OSError, or RecordError."""

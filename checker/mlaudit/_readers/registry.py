"""Every reader, and which one a ruleset or a record needs."""

from pathlib import Path

from mlaudit._rules.ruleset import Ruleset

from .dawnbench import DawnbenchReader
from .interface import Proof, Reader
from .mlperf import MlperfReader

HEAD_BYTES = 16 << 20  # of a file, by which it is told unless there is a reason to read on
READERS: list[Reader] = [
    MlperfReader(),
    DawnbenchReader(),
]


def reader_of(ruleset: Ruleset) -> Reader:
    return next(reader for reader in READERS if ruleset.log_format in reader.formats)


def proof_of(ruleset: Ruleset) -> Proof:
    return Proof.EVALUATIONS if ruleset.records else reader_of(ruleset).proof


def may_be_record(name: str) -> bool:
    """By its name alone, for a search among other files."""
    return any(name.endswith(reader.suffixes) for reader in READERS if reader.proof != Proof.STATEMENT)


def is_record(path: Path, within_bytes: int = HEAD_BYTES) -> bool:
    try:
        return any(reader.recognises(path, within_bytes) for reader in READERS)
    except OSError:
        return True  # to be reported as unreadable

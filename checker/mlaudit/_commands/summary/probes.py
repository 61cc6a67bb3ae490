"""The figures that `mlaudit probe` stored in a system's description, which users may have edited."""

from typing import Annotated, Literal

import msgspec

from .entry import Entry

_Positive = Annotated[float, msgspec.Meta(gt=0, lt=1e100)]


class Probe(msgspec.Struct, frozen=True):
    operation: str
    median_ms: _Positive
    shape: str = ""
    precision: str = ""
    rate: _Positive | None = None
    unit: str = ""

    @property
    def name(self) -> str:
        return " ".join(filter(None, (self.operation, self.shape, self.precision)))


class Probes(msgspec.Struct, frozen=True):
    format: Literal[1]
    measurements: list[Probe]
    framework: str = ""
    device: str = ""


def read_probes(entry: Entry) -> Probes | None:
    """Raises ValueError, naming the faulty field, where they cannot be read."""
    stored = entry.description.get("probes")
    return None if stored is None else msgspec.convert(stored, Probes, strict=False)

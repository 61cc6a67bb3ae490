"""Settings that note which of them were read: the evidence for one whose effect cannot be observed."""

from collections.abc import Iterator
from typing import Any

from ..._define.interfaces import Hyperparameters


class NotedSettings(dict[str, Any]):
    def __init__(self, settings: Hyperparameters) -> None:
        super().__init__(settings)
        self.read: set[str] = set()

    def __getitem__(self, key: str) -> Any:
        self.read.add(key)
        return super().__getitem__(key)

    def get(self, key: str, default: Any = None, /) -> Any:
        self.read.add(key)
        return super().get(key, default)

    def items(self) -> Any:
        self.read.update(self)
        return super().items()

    def __iter__(self) -> Iterator[str]:
        """Without a method of this name, a copy or `**` would bypass `__getitem__`."""
        return super().__iter__()

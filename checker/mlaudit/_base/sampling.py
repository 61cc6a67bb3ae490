"""Even samples of a series."""

from collections.abc import Sequence
from typing import Generic, TypeVar

_Item = TypeVar("_Item")


class EvenSample(Generic[_Item]):
    """Keeps every item of a short series. Of a long one it keeps every second, fourth and so on."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._kept: list[_Item] = []
        self._stride = 1
        self.count = 0
        self.last: _Item | None = None

    def extend(self, items: Sequence[_Item]) -> None:
        if not items:
            return
        first_on_stride = -self.count % self._stride
        self._kept += items[first_on_stride :: self._stride]
        self.count += len(items)
        self.last = items[-1]
        while len(self._kept) >= self._most:
            self._kept = self._kept[::2]
            self._stride *= 2

    def items(self) -> list[_Item]:
        """At most `most` of them, with the first and the last."""
        if self.last is None or self._kept[-1] is self.last:
            return self._kept
        return [*self._kept, self.last]


def thinned(items: Sequence[_Item], stride: int, keeping: _Item | None) -> list[_Item]:
    """One item in `stride`, with the last one and `keeping`."""
    return [
        item
        for index, item in enumerate(items)
        if index % stride == 0 or item is keeping or item is items[-1]
    ]


def at_most(most: int, items: Sequence[_Item], keeping: _Item | None) -> Sequence[_Item]:
    """Thinned, if there are more."""
    return items if len(items) <= most else thinned(items, len(items) // (most - 2) + 1, keeping)

"""The values that a setting can take. These limits are the code's, so they hold in the open division too."""

from dataclasses import dataclass
from typing import Any

from mlaudit import MlauditError
from mlaudit.toolkit import join_words


@dataclass(frozen=True, kw_only=True)
class Count:
    """A whole number."""

    default: int | None = None
    at_least: int = 1
    at_most: int = 10**12
    multiple_of: int = 1

    def require(self, what: str, value: Any) -> None:
        if type(value) is not int or not self.at_least <= value <= self.at_most:
            raise MlauditError(
                f"{what} is {value!r}, but must be a whole number from {self.at_least} to {self.at_most}"
            )
        if value % self.multiple_of:
            raise MlauditError(f"{what} is {value}, but must be a multiple of {self.multiple_of}")


@dataclass(frozen=True, kw_only=True)
class Number:
    """A number within the limits that are given."""

    default: float | None = None
    at_least: float | None = None
    above: float | None = None
    at_most: float | None = None
    below: float | None = None

    def require(self, what: str, value: Any) -> None:
        if type(value) not in (int, float) or not self._allows(value):
            limits = {
                "at least": self.at_least,
                "above": self.above,
                "at most": self.at_most,
                "below": self.below,
            }
            wanted = " and ".join(f"{word} {limit}" for word, limit in limits.items() if limit is not None)
            raise MlauditError(f"{what} is {value!r}, but must be {wanted or 'a finite number'}")

    def _allows(self, value: float) -> bool:
        return (
            abs(value) < float("inf")
            and (self.at_least is None or value >= self.at_least)
            and (self.above is None or value > self.above)
            and (self.at_most is None or value <= self.at_most)
            and (self.below is None or value < self.below)
        )


@dataclass(frozen=True, kw_only=True)
class Choice:
    """One of a few words."""

    default: str | None = None
    one_of: tuple[str, ...]

    def require(self, what: str, value: Any) -> None:
        if value not in self.one_of:
            raise MlauditError(f"{what} must be {join_words(self.one_of, 'or')}, not {value!r}")


Option = Count | Number | Choice

"""What a committee decides about a whole result."""

from typing import Literal, TypeAlias, get_args

from msgspec import Struct

from mlaudit._base.words import format_number, on_one_line

DecisionKind: TypeAlias = Literal["reject", "pending", "open", "scale"]
DECISION_KINDS: tuple[DecisionKind, ...] = get_args(DecisionKind)

_DONE = {"reject": "rejected", "pending": "held as pending", "open": "moved to open", "scale": "scaled"}


class Decision(Struct, frozen=True, kw_only=True):
    """A committee rejects a result, holds it as pending, moves it to the open division or sets its factor."""

    decision: DecisionKind
    result: str  #: its path
    factor: float | None = None  #: for `scale`
    reason: str
    by: str | None = None  #: who decided
    link: str | None = None
    digest: str | None = None
    line: int | None = None  #: in its file

    @property
    def what(self) -> str:
        """For example `rejected` or `scaled x1.05`."""
        done = _DONE[self.decision]
        return done if self.factor is None else f"{done} x{format_number(self.factor)}"

    @property
    def who(self) -> str:
        return on_one_line(self.by or "the committee")

    @property
    def worded(self) -> str:
        return f"{self.what} by {self.who}"

    @property
    def matter(self) -> str:
        """A result has at most one decision on each."""
        return "standing" if self.decision in ("reject", "pending") else self.decision

"""All that the other layers know of a kind of benchmark. They ask these fields, never for its name."""

from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from .layout import Layout


class Family(Struct, frozen=True, kw_only=True):
    find: Callable[[Path], Layout]
    has_logs: bool  # which can be watched, selected from and laid out in packages
    has_divisions: bool  # and with them a convergence check, and official tables by division

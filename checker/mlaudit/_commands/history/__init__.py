"""The published results, their trends, and a new result's place among them."""

from .arguments import add_history_arguments, check_paths, load_history, refuse_replacing_history, system_size
from .names import accelerator_named, benchmarks_named, round_named
from .new_rows import PROVISIONAL, Stated, own_rows, row_in_minutes
from .records import named_row

__all__ = [
    "PROVISIONAL",
    "Stated",
    "accelerator_named",
    "add_history_arguments",
    "benchmarks_named",
    "check_paths",
    "load_history",
    "named_row",
    "own_rows",
    "refuse_replacing_history",
    "round_named",
    "row_in_minutes",
    "system_size",
]

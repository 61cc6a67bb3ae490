"""The published results, their trends, and a new result's place among them."""

from .arguments import add_history_arguments, check_paths, load_history, refuse_replacing_history, system_size
from .names import accelerator_named, benchmarks_named, round_named
from .new_rows import PROVISIONAL, Stated, own_rows, published_rows
from .records import history_csv, named_row

__all__ = [
    "PROVISIONAL",
    "Stated",
    "accelerator_named",
    "add_history_arguments",
    "benchmarks_named",
    "check_paths",
    "history_csv",
    "load_history",
    "named_row",
    "own_rows",
    "published_rows",
    "refuse_replacing_history",
    "round_named",
    "system_size",
]

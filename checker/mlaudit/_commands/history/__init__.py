"""The published results, their trends, and a new result's place among them."""

from .arguments import add_history_arguments, check_paths, load_history, refuse_replacing_history, system_size
from .names import accelerator_named, benchmarks_named, round_named
from .new_rows import PROVISIONAL, Stated, own_rows, row_in_minutes
from .records import named_row

"""The table of results: who is compared with whom, and where each stands."""

from .arguments import add_summary_arguments, summarise_paths
from .entry import Entry, entries_of
from .fields import WARNINGS, Field, tabulate
from .probe_tables import probes_section
from .summary import Summary, by_contest
from .tables import boards, facts_table, legend, records_over_time, side_by_side, suite_section, time_split
from .unbeaten import figures_to_beat
from .view import conclusion_view

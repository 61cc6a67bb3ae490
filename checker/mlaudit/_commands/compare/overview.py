"""Many comparisons at a glance, and the results that are in none."""

from collections import Counter
from collections.abc import Iterator

from mlaudit._base.numbers import safe_ratio
from mlaudit._base.words import MOST_WORDS_JOINED, format_count, join_words
from mlaudit._output.document import Block, Cell, Line, Section, table_of
from mlaudit._output.figures import number_cell

from .model import Comparison, ComparisonReport
from .parts_table import VERDICT_STYLES
from .words import PART_NAMES, format_effect, hardware, systems, title

_HEADERS = ("benchmark", "verdict", "total", "score", "cause", "gate", "hardware", "system")


def anchor_of(number: int) -> str:
    return f"comparison-{number}"


def overview(report: ComparisonReport) -> Iterator[Block]:
    if len(report.comparisons) > 1:
        rows = [_row(each, number, report) for number, each in enumerate(report.comparisons, 1)]
        table = table_of(
            _HEADERS, rows, right=("total", "score"), kind="overview stacked", sorted_as="overview"
        )
        counts = Counter(_verdict(each).text for each in report.comparisons).most_common()
        headline = join_words((f"{count} {verdict}" for verdict, count in counts), most=len(counts))
        yield Section(format_count(len(rows), "comparison"), [table], headline=headline, anchor="overview")
        yield Line()


def unpaired(report: ComparisonReport) -> Iterator[Block]:
    """Where they are more than the warning names."""
    if max(len(report.only_old), len(report.only_new)) > MOST_WORDS_JOINED:
        rows = [("old", path) for path in report.only_old] + [("new", path) for path in report.only_new]
        table = table_of(("side", "path"), rows, folded_under="Their paths", sorted_as="unpaired")
        yield Section(f"{len(rows)} results without a counterpart", [table], anchor="unpaired")
        yield Line()


def _row(comparison: Comparison, number: int, report: ComparisonReport) -> list[str | Cell]:
    return [
        Cell(title(comparison), anchor=anchor_of(number)),
        _verdict(comparison),
        number_cell(comparison.ratio, format_effect),
        number_cell(safe_ratio(comparison.new.score, comparison.old.score), format_effect),
        PART_NAMES[comparison.cause] if comparison.cause else "",
        Cell("failed", style="bold red") if report.fails(comparison) else "",
        hardware(comparison),
        systems(comparison),
    ]


def _verdict(comparison: Comparison) -> Cell:
    if comparison.fails_more:
        return Cell("failing", style="bold red")
    words = "identical" if comparison.is_identical else comparison.verdict
    return Cell(words, style=VERDICT_STYLES[comparison.verdict])

"""The history in a terminal, and the blocks that its page has too."""

from collections.abc import Iterator, Sequence

from mlaudit._base.groups import group_by, unique
from mlaudit._base.words import format_count, join_words
from mlaudit._history.sources import Sources
from mlaudit._output.document import Block, Document, Items, Line, Note, Section
from mlaudit._output.history_words import hardware, notice, rounds_title, short_round

from . import tables
from .selection import Comparable, Selection
from .standing import Standing
from .trends import TRENDS

_EVERY_TABLE = ("results", *TRENDS)
_STANDING_MEANING = (
    "Each rank is among the results of its division, in the rounds that may be compared with its own. "
    "Like systems have as many accelerators of the same model."
)


def notice_on(selection: Selection) -> str:
    derived = "Speed-ups, efficiencies, paces and ranks"
    return notice(derived, selection.rows, has_own=bool(selection.standings))


def history_view(selection: Selection, view: str | None, sources: Sources | None) -> Document:
    """The part that was asked for, since the whole is too long for a terminal."""
    heading = [Note(text, "yellow") for text in narrowing(selection)]
    if view == "missing":
        return Document([*heading, *_missing(selection, sources)])
    if view:
        blocks = _versions(selection, [view])
    elif selection.standings:
        blocks = standings(selection.standings)
    elif selection.filters or not selection.rows:
        blocks = _versions(selection, _EVERY_TABLE)
    else:
        blocks = _overview(selection)
    return Document([*heading, *blocks], small_print=notice_on(selection))


def narrowing(selection: Selection) -> list[str]:
    return [f"Only {selection.narrowed_to}. Every best and rank is among those."] if selection.filters else []


def _overview(selection: Selection) -> Iterator[Block]:
    yield tables.overview_table(selection.versions)
    yield Line()
    missing = f", and {len(selection.unscored)} without (--view missing)" if selection.unscored else ""
    yield Line(f"{format_count(len(selection.rows), 'result')} with a score{missing}.")
    yield Line("Narrow them with --benchmark or --accelerator, or write a page with --output FILE.html.")


def _versions(selection: Selection, views: Sequence[str]) -> Iterator[Block]:
    shown = [each for each in selection.versions if "results" in views or any(map(each.trends.get, views))]
    for comparable in shown:
        blocks = list(_version(comparable, views))
        yield Section(comparable.version.benchmark, blocks, detail=rounds_title(comparable.rounds))
        yield Line()
    if not shown:
        yield Line("These results are too few for that view." if selection.versions else "No result matches.")


def _version(comparable: Comparable, views: Sequence[str]) -> Iterator[Block]:
    if comparable.unscored:  # one of which may have been the best
        count = format_count(len(comparable.unscored), "result")
        rounds = join_words(unique(short_round(row.round) for row in comparable.unscored))
        yield Note(f"Left out for want of a score: {count} of {rounds}.", "yellow")
    for view in views:
        if view == "results":
            yield Line()
            yield tables.results_table(comparable.rows)
        elif comparable.trends[view]:
            yield tables.trend_table(view, comparable.trends[view])


def _missing(selection: Selection, sources: Sources | None) -> Iterator[Block]:
    if selection.unscored:
        yield tables.missing_table(selection.unscored)
    else:
        yield Line("Each of these results has a score.")
    if sources:
        yield Line()
        yield from why_unscored(selection, sources)
        yield Line("Not listed at all:")
        yield absences(sources)


def why_unscored(selection: Selection, sources: Sources | None) -> Iterator[Line]:
    if sources and any(row.published and not row.is_withheld for row in selection.unscored):
        yield Line(f"Most lack runs because {sources.lacking_logs}.")


def absences(sources: Sources) -> Items:
    return Items([Line(f"{absence.what}: {absence.why}") for absence in sources.absent], indent="  ")


def standings(every: Sequence[Standing]) -> Iterator[Block]:
    for system, own in group_by(every, _system_and_rules).items():
        remarks = Items([Line(tables.standing_remark(standing)) for standing in own])
        yield Section(system, [tables.standings_table(own), remarks])
        yield Line()
    yield Note(_STANDING_MEANING)


def _system_and_rules(standing: Standing) -> str:
    row = standing.row
    return ", ".join(filter(None, (row.label, hardware(row), row.round)))

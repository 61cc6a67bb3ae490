"""The history as a document, and as a page with a card for each version of a benchmark."""

from collections.abc import Iterator, Sequence

from mlaudit._base.groups import group_by, unique
from mlaudit._base.words import format_count, join_words
from mlaudit._history.sources import Sources
from mlaudit._output.document import Block, Document, Items, Line, Note, Section
from mlaudit._output.history_words import hardware, notice, rounds_title, short_round, short_span
from mlaudit._output.page.rendering import as_page

from . import tables
from .charts import plots_of
from .selection import Comparable, Selection
from .standing import Standing
from .trends import TRENDS

_EVERY_TABLE = ("results", *TRENDS)
_MISSING = "missing"
_STANDING_MEANING = (
    "Each rank is among the results of its division, in the rounds that may be compared with its own. "
    "Like systems have as many accelerators of the same model."
)


def notice_on(selection: Selection) -> str:
    derived = "Speed-ups, efficiencies, paces and ranks"
    return notice(derived, selection.rows, has_own=bool(selection.standings))


def history_view(
    selection: Selection, view: str | None, sources: Sources | None, *, is_narrowed: bool
) -> Document:
    """The part that was asked for, since the whole is too long for a terminal."""
    if view == _MISSING:
        return Document(list(_missing(selection, sources)))
    if view:
        blocks = _versions(selection, [view])
    elif selection.standings:
        blocks = _standings(selection.standings)
    elif is_narrowed or not selection.rows:
        blocks = _versions(selection, _EVERY_TABLE)
    else:
        blocks = _overview(selection)
    return Document(list(blocks), small_print=notice_on(selection))


def history_page(selection: Selection, sources: Sources | None) -> str:
    """All the parts."""
    blocks: list[Block] = []
    if selection.standings:
        standings = list(_standings(selection.standings))
        blocks.append(Section("Where these results would rank", standings, anchor="standings"))
    if selection.rows or not selection.standings:
        blocks += _versions(selection, _EVERY_TABLE)
    if selection.unscored or sources:
        blocks.append(Section("What is missing", list(_missing(selection, sources)), anchor=_MISSING))
    return as_page(
        Document(blocks, small_print=notice_on(selection)),
        title="History of results",
        heading="Time to train, round by round",
        kicker=f"{len(selection.rows)} results. Only those on one card may be compared.",
    )


def _overview(selection: Selection) -> Iterator[Block]:
    yield tables.overview_table(selection.versions)
    yield Line()
    missing = f", and {len(selection.unscored)} without (--view missing)" if selection.unscored else ""
    yield Line(f"{format_count(len(selection.rows), 'result')} with a score{missing}.")
    yield Line("Narrow them with --benchmark or --accelerator, or write a page with --output FILE.html.")


def _versions(selection: Selection, views: Sequence[str]) -> Iterator[Block]:
    shown = [each for each in selection.versions if "results" in views or any(map(each.trends.get, views))]
    for comparable in shown:
        version = comparable.version
        yield Section(
            version.benchmark,
            list(_version(comparable, views, selection.standings)),
            detail=rounds_title(comparable.rounds),
            anchor=f"{version.benchmark}/{version.first_round}",
            in_menu=short_span(comparable.rounds),
        )
        yield Line()
    if not shown:
        yield Line("These results are too few for that view." if selection.versions else "No result matches.")


def _version(comparable: Comparable, views: Sequence[str], standings: Sequence[Standing]) -> Iterator[Block]:
    if comparable.unscored:  # one of which may have been the best
        count = format_count(len(comparable.unscored), "result")
        rounds = join_words(unique(short_round(row.round) for row in comparable.unscored))
        yield Note(f"Left out for want of a score: {count} of {rounds}.", "yellow", anchor=_MISSING)
    yield plots_of(comparable, [each.row for each in standings if each.row.version == comparable.version])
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
        if any(row.published and not row.is_withheld for row in selection.unscored):
            yield Line(f"Most lack runs because {sources.lacking_logs}.")
        yield Line("Not listed at all:")
        yield Items([Line(f"{absence.what}: {absence.why}") for absence in sources.absent], indent="  ")


def _standings(standings: Sequence[Standing]) -> Iterator[Block]:
    for system, own in group_by(standings, _system_and_rules).items():
        remarks = Items([Line(tables.standing_remark(standing)) for standing in own])
        yield Section(system, [tables.standings_table(own), remarks])
        yield Line()
    yield Note(_STANDING_MEANING)


def _system_and_rules(standing: Standing) -> str:
    row = standing.row
    return ", ".join(filter(None, (row.label, hardware(row), row.round)))

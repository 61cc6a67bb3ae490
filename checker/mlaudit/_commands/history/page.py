"""The history as a page, with a card for each version of a benchmark. history.js works out the trends."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from urllib.parse import quote

from msgspec.structs import replace

from mlaudit._base.groups import unique
from mlaudit._base.words import format_count
from mlaudit._history.row import Row
from mlaudit._history.sources import Sources
from mlaudit._history.versions import Version, round_order
from mlaudit._output.document import Block, Column, Document, Figure, Line, Plots, Section, Table
from mlaudit._output.figures import format_significant
from mlaudit._output.history_words import UNVERIFIED, marks, rounds_title, short_round
from mlaudit._output.page.rendering import as_page
from mlaudit._output.page.results import Listed, Results, availabilities, page_results
from mlaudit._output.spans import escape_controls

from . import tables, view
from .selection import Comparable, Selection

_CAPTIONS = {
    "best": "The fastest closed result among those that are shown.",
    "software": "The gain from software, though hosts, networks and submitters may differ.",
}
_TREND_FIGURES = [
    Figure(trend.title, _CAPTIONS.get(name, trend.meaning), name)
    for name, trend in tables.TREND_VIEWS.items()
]
_ON_COVERING = "A number counts markers that cover each other, and a click lists them."
_RATIOS = {
    "best": "speed-up since the round before",
    "software": "speed-up since its first round",
    "scaling": "efficiency",
    "generations": "speed-up over the slowest",
}


def history_page(selection: Selection, sources: Sources | None, looks: Mapping[str, int]) -> str:
    count = format_count(len(selection.rows), "result")
    unscored = f" with a score, and {len(selection.unscored)} without" if selection.unscored else ""
    return as_page(
        Document(
            list(_blocks(selection, sources)),
            warnings=view.narrowing(selection),
            small_print=view.notice_on(selection),
        ),
        title="History of results",
        heading="Time to train, round by round",
        kicker=f"{count}{unscored}. Only those on one card may be compared.",
        assets=[Path(__file__).with_name("history.js")],
        results=_results(selection, looks),
    )


def _blocks(selection: Selection, sources: Sources | None) -> Iterator[Block]:
    if selection.standings:
        blocks = list(view.standings(selection.standings))
        note = "The ranks do not follow this page's filters."
        yield Section("Where these results would rank", blocks, note=note, anchor="standings")
    elif not selection.rows:
        yield Line("No result with a score matches.")
    with_own = {standing.row.version for standing in selection.standings}
    for comparable in selection.versions:
        yield _card(comparable, has_own=comparable.version in with_own)
    if selection.unscored:
        blocks = [tables.missing_table(selection.unscored), *view.why_unscored(selection, sources)]
        yield Section("Results without a score", blocks, anchor="missing", has_results=True)
    if sources:
        yield Section("Not listed at all", [view.absences(sources)], anchor="absent")


def _card(comparable: Comparable, *, has_own: bool) -> Section:
    caption = f"{_ON_COVERING} A ring marks yours, which are {UNVERIFIED}." if has_own else _ON_COVERING
    figures = [Figure("Closed results", caption, "results", is_wide=True), *_TREND_FIGURES]
    anchor = _anchor(comparable.version)
    results = replace(tables.results_table(comparable.rows), sorted_as=anchor)
    return Section(
        comparable.version.benchmark,
        [Plots(figures), results, *map(_empty_table, _RATIOS)],
        detail=rounds_title(comparable.rounds),
        anchor=anchor,
        has_results=True,
    )


def _anchor(version: Version) -> str:
    return f"{version.benchmark}/{version.first_round}"


def _empty_table(trend: str) -> Table:
    names = ("round", "hardware", "minutes", "status", _RATIOS[trend], "system")
    columns = [Column(name, numeric=name in ("minutes", _RATIOS[trend])) for name in names]
    return Table(columns, [], folded_under=tables.TREND_VIEWS[trend].title, kind=f"trend {trend}")


def _results(selection: Selection, looks: Mapping[str, int]) -> Results:
    rows = [*selection.rows, *selection.unscored]
    rounds = sorted(unique(row.round for row in rows), key=round_order)
    listed = {tables.id_of(row): _listed(row, rounds.index(row.round)) for row in rows}
    own = [
        {
            "label": escape_controls(f"{row.label or 'yours'} ({UNVERIFIED})"),
            "group": quote(_anchor(row.version)),
            "accelerator": escape_controls(row.accelerator),
            "accelerators": row.accelerators,
            "score": row.score,
            "round": escape_controls(short_round(row.round)),
        }
        for row, *_ in selection.standings
        if row.score and row.accelerators
    ]
    return page_results(listed, looks, selection.narrowed_to, own=own)


def _listed(row: Row, round_number: int) -> Listed:
    more = {"nodes": str(row.nodes or ""), "availability": row.availability, "framework": row.framework}
    return Listed(
        label=row.label or "not named",
        group=quote(_anchor(row.version)),
        accelerator=row.accelerator,
        values={
            "benchmark": [row.benchmark],
            "round": [row.round],
            "division": [row.division],
            "availability": availabilities(row.availability),
            "organisation": [row.organisation],
            "accelerator": [row.accelerator],
            "chips": ["" if row.accelerators is None else str(row.accelerators)],
        },
        searched=[
            tables.id_of(row),
            row.label,
            row.benchmark,
            row.round,
            row.hardware,
            row.framework,
            marks(row),
        ],
        figures={
            "round": escape_controls(short_round(row.round)),
            "roundOrder": round_number,
            "hardware": escape_controls(row.hardware),
            "accelerators": row.accelerators,
            "score": row.score,
            "minutes": format_significant(row.score),
            "marks": escape_controls(marks(row)),
            "isThroughput": bool(row.models),
            "more": {name: escape_controls(text) for name, text in more.items()},
        },
    )

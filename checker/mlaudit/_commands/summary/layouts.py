"""The fields with which results are shown: those of packages, of entries, and of other tools' records."""

from collections.abc import Mapping

from msgspec import Struct

from . import fields
from .fields import CHIPS, CLOCK, LATENCY, ORGANISATION, QUALITY, SCORE, SPEED_UP, SYSTEM, USD, Field


class Ranking(Struct, frozen=True):
    by: Field
    figures: tuple[Field, ...]


class TableLayout(Struct, frozen=True, kw_only=True):
    has_divisions: bool  # and with them a convergence check, and official tables by division
    rankings: Mapping[str, Ranking]  # by measure
    score: Field
    name: Field  # names a system in one column
    brief_names: tuple[Field, ...]  # in a few, on the page
    full_names: tuple[Field, ...]
    published_names: tuple[Field, ...]  # in the table to publish
    beside_score: tuple[Field, ...]  # further figures of the page's ranking by score
    marks: Field = fields.MARKS


OF_PACKAGES = TableLayout(
    has_divisions=True,
    rankings={
        "time": Ranking(SCORE, (CHIPS, SCORE, fields.SPREAD, fields.TOO_CLOSE, SPEED_UP)),
        "throughput": Ranking(fields.MODELS_AN_HOUR, (CHIPS, fields.MODELS, SCORE, fields.MODELS_AN_HOUR)),
        "latency": Ranking(
            LATENCY, (LATENCY, fields.MEDIAN_LATENCY, fields.P99_LATENCY, fields.INFERENCE_COST)
        ),
    },
    score=SCORE,
    name=fields.LABEL,
    brief_names=(ORGANISATION, SYSTEM, CHIPS),
    full_names=(ORGANISATION, SYSTEM, fields.AVAILABILITY, fields.ACCELERATOR),
    published_names=(
        ORGANISATION,
        SYSTEM,
        fields.PROCESSOR,
        fields.DESCRIBED_ACCELERATOR,
        CHIPS,
        fields.FRAMEWORK,
    ),
    beside_score=(USD, fields.ENERGY, fields.POWER),
)
OF_RECORDS = TableLayout(
    has_divisions=False,
    rankings={"time": Ranking(SCORE, (SCORE, fields.SPREAD, fields.TOO_CLOSE, SPEED_UP, fields.RUNS))},
    score=SCORE,
    name=fields.LABEL,
    brief_names=(SYSTEM,),
    full_names=(SYSTEM,),
    published_names=(SYSTEM,),
    beside_score=(),
    marks=fields.RECORD_MARKS,
)
OF_CONTESTS = TableLayout(
    has_divisions=False,
    rankings={
        "time": Ranking(
            SCORE,
            (
                SCORE,
                fields.SPREAD,
                fields.CLOSE_IN_CONTEST,
                SPEED_UP,
                fields.RUNS,
                fields.MEAN,
                fields.P,
                fields.DATE,
            ),
        )
    },
    score=SCORE,
    name=fields.ENTRY,
    brief_names=(fields.ENTRY,),
    full_names=(fields.ENTRY,),
    published_names=(fields.ENTRY,),
    beside_score=(),
    marks=fields.RECORD_MARKS,
)
# Entries have neither divisions nor repeated runs, and their times read h:mm:ss.
OF_ENTRIES = TableLayout(
    has_divisions=False,
    rankings={
        "time": Ranking(CLOCK, (CLOCK, SPEED_UP, QUALITY)),
        "cost": Ranking(USD, (USD, CLOCK)),
        "latency": Ranking(LATENCY, (LATENCY, QUALITY)),
        "inference_cost": Ranking(fields.INFERENCE_COST, (fields.INFERENCE_COST, LATENCY)),
    },
    score=CLOCK,
    name=fields.ENTRY,
    brief_names=(ORGANISATION, fields.MODEL, SYSTEM),
    full_names=(ORGANISATION, fields.MODEL, SYSTEM, fields.FRAMEWORK),
    published_names=(ORGANISATION, fields.MODEL, SYSTEM, fields.FRAMEWORK),
    beside_score=(),
)

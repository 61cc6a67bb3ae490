"""What the records under some paths hold, for a user who has not yet named a metric and a target."""

import re
import shlex
from collections import Counter
from collections.abc import Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal

from msgspec import Struct

from mlaudit._base.errors import MlauditError
from mlaudit._base.files import from_here
from mlaudit._base.numbers import as_finite
from mlaudit._base.words import format_count, format_number, join_words
from mlaudit._check.choice import Choice
from mlaudit._check.workers import Workers
from mlaudit._packages.records import Record
from mlaudit._packages.sources import Source
from mlaudit._readers import OTHER_TOOLS, Content, Query, Series
from mlaudit._rules.ruleset import Ruleset
from mlaudit._rules.spec import RecordsSpec

from .question import Question, reading_of, rules_for
from .reading import find_records, nothing_to_check, read_records
from .sifting import no_such_metric

_HELD_OUT = {"dev", "eval", "test", "val", "valid", "validation"}
_HIGHER = {"acc", "accuracy", "auc", "bleu", "dice", "f1", "iou", "map", "reward", "score", "top1", "top5"}
_LOWER = {"cer", "err", "error", "fid", "loss", "mae", "mse", "nll", "perplexity", "ppl", "rmse", "wer"}
_DIGITS = 3  # of a target to try


class Span(Struct, frozen=True):
    """Of one run's values of a metric."""

    count: int
    lowest: float
    highest: float
    rises: bool


class SurveyedRun(Struct, frozen=True):
    name: str
    format: str
    span: Span | None  # of the metric to try


class Survey(Struct, frozen=True):
    runs: list[SurveyedRun]
    metrics: dict[str, int]  # each with the number of records that have it
    records: int
    metric: str  # to try
    is_higher_better: bool
    value: float | None  # that every run with the metric reaches

    @property
    def flags(self) -> list[str]:
        bound = "--at-least" if self.is_higher_better else "--at-most"
        value = "X" if self.value is None else format_number(self.value)
        return [*as_flag("--metric", self.metric), *as_flag(bound, value)]


def as_flag(flag: str, value: str) -> list[str]:
    """So that a value which begins with a dash is not taken for another flag."""
    return [f"{flag}={value}"] if value.startswith("-") else [flag, value]


class NoTargetError(MlauditError):
    def __init__(self, survey: Survey) -> None:
        super().__init__(survey)
        self.survey = survey

    def __str__(self) -> str:
        survey = self.survey
        found = f"{format_count(len(survey.runs), 'recorded run')} with {join_words(survey.metrics, most=8)}"
        return f"found {found}; such runs need a target, such as {shlex.join(survey.flags)}"


def choose_by_question(question: Question, ruleset: Ruleset | None, workers: Workers) -> Choice:
    choice = rules_for(question, ruleset)
    if choice is None:
        raise _why_no_answer(workers, question, reading_of(question, ruleset))
    return choice


def offer_records(workers: Workers) -> None:
    """For paths without logs. Raises NoTargetError if they hold other tools' records."""
    error = _why_no_answer(workers, Question(), RecordsSpec(formats=OTHER_TOOLS))
    if isinstance(error, NoTargetError):
        raise error from None


def _why_no_answer(workers: Workers, question: Question, how: RecordsSpec) -> MlauditError:
    """The error to raise. It is a NoTargetError if there is anything that a target could be named for."""
    records, passed_over = find_records(workers.source, Query(how, question.metric))
    if not records:
        return nothing_to_check(passed_over)
    listed = [answer for _, answer in read_records(workers, records, Query(how), _metrics_in)]
    metrics = Counter(name for names, _ in listed for name in names)
    if not metrics:
        why = listed[0][1] or "no value of any metric was found"
        return MlauditError(f"{from_here(records[0].path)}: {why}")
    metric = question.metric or max(metrics, key=lambda name: (_promise(name), metrics[name]))
    answers = read_records(workers, records, Query(how, metric), _spans_in)
    runs = [run for record, (name, spans) in answers for run in _runs_of(record, workers.source, name, spans)]
    spans = [run.span for run in runs if run.span]
    if not spans and metric not in metrics:
        return no_such_metric(metric, list(metrics))
    is_higher_better = _is_higher_better(metric, spans)
    value = _reached_by_all(spans, is_higher_better=is_higher_better)
    return NoTargetError(Survey(runs, dict(metrics), len(records), metric, is_higher_better, value))


def _metrics_in(content: Content) -> tuple[list[str], str | None]:
    return content.metrics, next((flaw.message for run in content.runs for flaw in run.flaws), None)


def _spans_in(content: Content) -> tuple[str, list[Span | None]]:
    return content.name, list(map(_span_of, content.runs))


def _span_of(series: Series) -> Span | None:
    values = [value for point in series.points if (value := as_finite(point.quality)) is not None]
    return Span(len(values), min(values), max(values), rises=values[-1] >= values[0]) if values else None


def _runs_of(
    record: Record, source: Source, own_name: str, spans: Sequence[Span | None]
) -> list[SurveyedRun]:
    path = source.named_root / record.path.relative_to(source.root)
    name = from_here(path) + (f" ({own_name})" if own_name else "")
    return [
        SurveyedRun(f"{name} #{number}" if len(spans) > 1 else name, record.format, span)
        for number, span in enumerate(spans, 1)
    ]


def _words(metric: str) -> set[str]:
    return set(re.findall(r"[a-z]+\d*", metric.lower()))


def _promise(metric: str) -> tuple[bool, bool, bool, bool]:
    """A quality on held-out data is the likeliest. A test is often run only once, at the end."""
    words = _words(metric)
    is_quality = bool(words & (_HIGHER | _LOWER))
    return is_quality, bool(words & _HELD_OUT), "test" not in words, bool(words & _HIGHER)


def _is_higher_better(metric: str, spans: Sequence[Span]) -> bool:
    words = _words(metric)
    if words & (_HIGHER | _LOWER):
        return not words & _LOWER
    return 2 * sum(span.rises for span in spans) >= len(spans)


def _reached_by_all(spans: Sequence[Span], *, is_higher_better: bool) -> float | None:
    if not spans:
        return None
    if is_higher_better:
        value, rounding = min(span.highest for span in spans), ROUND_FLOOR
    else:
        value, rounding = max(span.lowest for span in spans), ROUND_CEILING
    return float(Context(_DIGITS, rounding).create_decimal(Decimal(f"{value:.7g}")))

"""Where the time goes, as the columns and sentences that every output shares."""

from collections.abc import Callable
from typing import NamedTuple

from mlaudit._base.dates import format_seconds
from mlaudit._model.report import Delay, Result, TimeSplit

from .figures import format_significant


class TimeColumn(NamedTuple):
    name: str
    meaning: str
    value: Callable[[TimeSplit], float | None]
    form: Callable[[float], str]

    def text(self, split: TimeSplit) -> str:
        value = self.value(split)
        return "" if value is None else self.form(value)


def format_part(seconds: float) -> str:
    return f"{seconds:.2f}" if seconds < 10 else format_significant(seconds)


TIME_COLUMNS = (
    TimeColumn("init s", "initialisation, before the clock", lambda split: split.init_s, format_part),
    TimeColumn(
        "train s",
        "training; it includes a part that the logs do not mark, whose column is then empty",
        lambda split: split.train_s,
        format_part,
    ),
    TimeColumn("eval s", "evaluation that training waits for", lambda split: split.eval_s, format_part),
    TimeColumn("other s", "the rest of the time on the clock", lambda split: split.other_s, format_part),
    TimeColumn(
        "samples/s", "over the seconds of training", lambda split: split.samples_per_s, format_significant
    ),
    TimeColumn(
        "per chip",
        "samples a second for each accelerator",
        lambda split: split.samples_per_accelerator_s,
        format_significant,
    ),
)
SAMPLES = TimeColumn("samples", "trained on until the target", lambda split: split.samples, "{:.0f}".format)


def mean_run_name(result: Result) -> str:
    return "mean of kept" if result.score is not None else "mean of converged"


def delay_place(file: str, delay: Delay) -> str:
    return f"{file}:{delay.from_line}-{delay.to_line}"


def delay_words(delay: Delay) -> str:
    lost = format_seconds(delay.lost_s)
    if delay.kind == "stall":
        return f"a stall of {lost}"
    what = "slow training" if delay.kind == "slow-training" else "a slow evaluation"
    return f"{what}: {format_seconds(delay.seconds)}, which is {lost} more than usual"

"""Where the time goes, as the columns and sentences that every output shares."""

from collections.abc import Callable
from typing import NamedTuple

from mlaudit._base.dates import format_seconds
from mlaudit._model.report import Delay, Result, TimeSplit

from .document import Cell, Column
from .figures import format_significant, number_cell


class TimeFigure(NamedTuple):
    name: str
    field: str  # of TimeSplit
    form: Callable[[float], str]
    meaning: str

    @property
    def column(self) -> Column:
        return Column(self.name, numeric=True, meaning=self.meaning)

    def cell(self, split: TimeSplit) -> Cell:
        return number_cell(getattr(split, self.field), self.form)


def format_part(seconds: float) -> str:
    return f"{seconds:.2f}" if seconds < 10 else format_significant(seconds)


_TRAINING = "training; it includes a part that the logs do not mark, whose column is then empty"
TIME_FIGURES = (
    TimeFigure("init s", "init_s", format_part, "initialisation, before the clock"),
    TimeFigure("train s", "train_s", format_part, _TRAINING),
    TimeFigure("eval s", "eval_s", format_part, "evaluation that training waits for"),
    TimeFigure("other s", "other_s", format_part, "the rest of the time on the clock"),
    TimeFigure("samples/s", "samples_per_s", format_significant, "over the seconds of training"),
    TimeFigure(
        "per chip", "samples_per_accelerator_s", format_significant, "samples a second for each accelerator"
    ),
)
SAMPLES = TimeFigure("samples", "samples", "{:.0f}".format, "trained on until the target")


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

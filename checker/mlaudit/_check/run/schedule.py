"""Whether a closed run evaluates when the rules say. Evaluating more often finds the target sooner."""

import math
from collections.abc import Callable

from mlaudit._base.numbers import as_finite
from mlaudit._base.words import format_number
from mlaudit._rules.schedule import Schedule
from mlaudit._rules.section import with_section

from .context import RunContext
from .measurement import Measurement

_ROUNDING = 1e-6
_EPOCHS = "epoch_num"


class ScheduleCheck:
    """An `aspect` is one of the schedule's formulas: `first`, `every` or `multiple_of`."""

    def __init__(self, context: RunContext, schedule: Schedule, axis: str) -> None:
        self._context = context
        self._schedule = schedule
        self._axis = axis
        self._previous: float | None = None
        self._extra: float | None = None  # an evaluation since that one, at an epoch's end
        self._wanted = {
            aspect: _usable(formula(context.settings)) for aspect, formula in schedule.formulas.items()
        }
        self._tolerance = _usable(schedule.tolerance(context.settings)) or 0

    def add(self, measurements: list[Measurement]) -> None:
        schedule = self._schedule
        if not measurements or not self._context.can_compute(schedule.inputs):
            return
        if self._has_refused_evaluation():
            return  # it is not among the measurements, and would seem to have been skipped
        for aspect in schedule.binding:
            self._check_computable(aspect, measurements)
        placed = [(each.amount, each) for each in measurements if each.amount is not None]
        if schedule.any_order:
            for amount, measurement in placed:
                self._check_is_a_point(amount, measurement)
            return
        if not schedule.binding:
            placed.sort(key=lambda pair: pair[0])  # ranks and evaluators may report out of order
        every = self._wanted.get("every")
        may_repeat = "every" not in schedule.binding
        for amount, measurement in placed:
            if amount < schedule.start or (may_repeat and amount in (self._previous, self._extra)):
                continue
            self._check_multiple(amount, measurement)
            if self._previous is None:
                self._check_first(amount, measurement)
            elif every and not self._is_near("every", amount - self._previous, every):
                if self._is_extra_at_epoch_end(amount, amount - self._previous, every):
                    self._extra = amount
                    continue
                self._check_interval(amount, amount - self._previous, every, measurement)
            self._previous, self._extra = amount, None

    def _is_extra_at_epoch_end(self, amount: float, gap: float, every: float) -> bool:
        """Where an epoch holds several intervals, a trainer also evaluates when it runs out of data."""
        epoch = 1 if self._axis == _EPOCHS else _usable(self._context.settings.get("train_samples"))
        if self._schedule.binding or self._extra is not None or not epoch or not gap < every < epoch:
            return False
        epochs = round(amount / epoch)
        return epochs > 0 and self._is_on_grid("every", amount, epoch, epochs)

    def _has_refused_evaluation(self) -> bool:
        context = self._context
        target = context.rules.target
        return target is not None and target.key in context.faulty and context.has_error_about(*target.keys)

    def _check_computable(self, aspect: str, measurements: list[Measurement]) -> None:
        """A binding rule is not passed for want of a number."""
        if aspect in self._wanted and not self._wanted[aspect]:
            cause = self._context.why_not_computable(self._schedule.inputs) or ", which cannot be computed"
            self._report(aspect, measurements[0], f"is due on a schedule{cause}")
        for measurement in measurements:
            if measurement.amount is None and self._axis in measurement.event.fields:
                self._report(aspect, measurement, f"has a {self._axis} that is not a number")

    def _check_is_a_point(self, amount: float, measurement: Measurement) -> None:
        self._check_multiple(amount, measurement)
        first = self._wanted.get("first") or 0
        every = self._wanted.get("every")
        if amount < first and not self._is_near("first", amount, first):
            self._report("first", measurement, f"is before the first point, {format_number(first)}")
        elif every and not self._is_on_grid("every", amount - first, every, round((amount - first) / every)):
            problem = (
                f"is not a multiple of {format_number(every)} after the first point, {format_number(first)}"
            )
            self._report("every", measurement, problem)

    def _check_multiple(self, amount: float, measurement: Measurement) -> None:
        step = self._wanted.get("multiple_of")
        if step and not self._is_on_grid("multiple_of", amount, step, round(amount / step)):
            self._report("multiple_of", measurement, f"is not at a multiple of {format_number(step)}")

    def _check_first(self, amount: float, measurement: Measurement) -> None:
        first = self._wanted.get("first")
        if not first or self._is_near("first", amount, first):
            return
        every = self._wanted.get("every")
        if every and "first" not in self._schedule.binding:
            intervals = round(first / self._in_whole_batches(every, math.ceil))
            if self._is_on_grid("first", amount, every, intervals):
                return
        self._report("first", measurement, f"is the first, which the rules put at {format_number(first)}")

    def _check_interval(self, amount: float, gap: float, every: float, measurement: Measurement) -> None:
        """For a `gap` that is not the interval."""
        if self._extra is not None and self._is_near("every", amount - self._extra, every):
            return
        # A run that started a little off the grid may step back onto it.
        may_catch_up = self._slack("every") > 0 and round(gap / every) == 1
        if may_catch_up and self._is_on_grid("every", amount, every, round(amount / every)):
            return
        problem = (
            f"comes {format_number(gap)} after the one before, but the interval is {format_number(every)}"
        )
        self._report("every", measurement, problem)

    def _slack(self, aspect: str) -> float:
        return 0 if aspect in self._schedule.binding else self._tolerance

    def _is_near(self, aspect: str, amount: float, wanted: float) -> bool:
        return abs(amount - wanted) < (self._slack(aspect) or _ROUNDING)

    def _is_on_grid(self, aspect: str, amount: float, step: float, steps: int) -> bool:
        """Each step may have been rounded up or down to whole batches, and that adds up."""
        if not self._slack(aspect):
            return self._is_near(aspect, amount, steps * step)
        low = steps * self._in_whole_batches(step, math.floor)
        high = steps * self._in_whole_batches(step, math.ceil)
        nearest_allowed = min(max(amount, low), high)
        return self._is_near(aspect, amount, nearest_allowed)

    def _in_whole_batches(self, step: float, rounding: Callable[[float], int]) -> float:
        """The tolerance stands for a batch."""
        if not self._tolerance:
            return step
        batches = rounding(round(step / self._tolerance, 9))
        return batches * self._tolerance if batches else step

    def _report(self, aspect: str, measurement: Measurement, problem: str) -> None:
        """One fault for all binding aspects, and one for each of the others."""
        is_binding = aspect in self._schedule.binding
        if not self._context.is_first_time(("schedule", "binding" if is_binding else aspect)):
            return
        where = "" if measurement.amount is None else f" at {self._axis} {format_number(measurement.amount)}"
        code = "evaluation-point" if is_binding else "evaluation-schedule"
        message = with_section(f"the evaluation{where} {problem}", self._schedule.section)
        self._context.faults.add(code, message, measurement.event)


def _usable(amount: object) -> float | None:
    number = as_finite(amount)
    return number if number is not None and number > _ROUNDING else None

"""Whether a closed run evaluates when the rules say. Evaluating more often finds the target sooner."""

import math
from collections.abc import Callable

from .._rules.target import Schedule
from .._values import computed, finite
from .context import RunContext
from .quality import Measured

_ROUNDING = 1e-6


class ScheduleCheck:
    def __init__(self, context: RunContext, schedule: Schedule, axis: str) -> None:
        self._context, self._schedule, self._axis = context, schedule, axis
        self._previous: float | None = None
        self._wanted = {
            name: _usable(formula(context.settings)) for name, formula in schedule.formulas.items()
        }
        self._tolerance = _usable(schedule.tolerance(context.settings)) or 0

    def add(self, measured: list[Measured]) -> None:
        context, schedule = self._context, self._schedule
        if not measured or not context.can_compute(schedule.inputs):
            return
        for name in schedule.binding:
            if name in self._wanted and not self._wanted[name]:
                problem = context.non_number(schedule.inputs) or ", which cannot be computed"
                self._report(name, measured[0], f"is due on a schedule{problem}")
            for point in measured:
                if point.amount is None and self._axis in point.event.fields:
                    self._report(name, point, f"has a {self._axis} that is not a number")
        placed = [(point.amount, point) for point in measured if point.amount is not None]
        in_sequence = "every" in schedule.binding
        if not schedule.binding:
            placed.sort(key=lambda pair: pair[0])  # ranks and evaluators may report out of order, or twice
        for amount, point in placed:
            if amount >= schedule.start and (in_sequence or amount != self._previous):
                self._check(amount, point)
                self._previous = amount

    def _check(self, amount: float, point: Measured) -> None:
        first, every, step = (
            self._wanted.get("first"),
            self._wanted.get("every"),
            self._wanted.get("multiple_of"),
        )
        if step and not self._on_grid("multiple_of", amount, step, round(amount / step)):
            self._report("multiple_of", point, f"is not at a multiple of {computed(step)}")
        if self._previous is None:
            if first and not self._is_near("first", amount, first):
                index = round(first / self._rounded(every, math.ceil)) if every else 0
                if not (
                    every
                    and "first" not in self._schedule.binding
                    and self._on_grid("first", amount, every, index)
                ):
                    self._report("first", point, f"is the first, which the rules put at {computed(first)}")
        elif every and not self._is_near("every", gap := amount - self._previous, every):
            # A run that started a little off the grid may step back onto it.
            catches_up = self._slack("every") and round(gap / every) == 1
            if not (catches_up and self._on_grid("every", amount, every, round(amount / every))):
                message = f"comes {computed(gap)} after the one before, but the interval is {computed(every)}"
                self._report("every", point, message)

    def _slack(self, aspect: str) -> float:
        return 0 if aspect in self._schedule.binding else self._tolerance

    def _is_near(self, aspect: str, amount: float, wanted: float) -> bool:
        return abs(amount - wanted) < (self._slack(aspect) or _ROUNDING)

    def _on_grid(self, aspect: str, amount: float, step: float, index: int) -> bool:
        """Each step may have been rounded up or down to whole batches, and that adds up."""
        if not self._slack(aspect):
            return self._is_near(aspect, amount, index * step)
        low, high = (index * self._rounded(step, direction) for direction in (math.floor, math.ceil))
        return self._is_near(aspect, amount, min(max(amount, low), high))

    def _rounded(self, step: float, direction: Callable[[float], int]) -> float:
        return (
            direction(round(step / self._tolerance, 9)) * self._tolerance or step if self._tolerance else step
        )

    def _report(self, aspect: str, point: Measured, problem: str) -> None:
        binding = aspect in self._schedule.binding
        if self._context.is_new(("schedule", binding or aspect)):
            where = "" if point.amount is None else f" at {self._axis} {computed(point.amount)}"
            code = "evaluation-point" if binding else "evaluation-schedule"
            self._context.findings.add(code, f"the evaluation{where} {problem}", point.event)


def _usable(amount: float | None) -> float | None:
    return amount if amount and finite(amount) and amount > _ROUNDING else None

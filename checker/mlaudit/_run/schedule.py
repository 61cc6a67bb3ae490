"""Whether a closed run evaluates when the rules say. Evaluating more often finds the target sooner."""

from .._rules.target import Schedule
from .._values import computed
from .context import RunContext
from .quality import Measured

_ROUNDING = 1e-6


class ScheduleCheck:
    def __init__(self, context: RunContext, schedule: Schedule, axis: str) -> None:
        self._context, self._schedule, self._axis = context, schedule, axis
        self._previous: float | None = None

    def add(self, measured: list[Measured]) -> None:
        context, schedule = self._context, self._schedule
        if not measured or not context.can_compute(schedule.inputs):
            return
        wanted = {name: formula(context.settings) for name, formula in schedule.formulas.items()}
        tolerance = schedule.tolerance(context.settings) or 0
        limits = {name: _ROUNDING + (0 if name in schedule.binding else tolerance) for name in wanted}
        if schedule.binding and (
            unplaced := next((point for point in measured if point.amount is None), None)
        ):
            if self._axis in unplaced.event.fields:
                self._report(
                    schedule.binding[0], unplaced, f"{self._axis} of {unplaced.event.key} is not a number"
                )
        if any(not wanted[name] for name in schedule.binding if name in wanted):
            problem = context.non_number(schedule.inputs) or ", which cannot be computed"
            self._report(schedule.binding[0], measured[0], f"evaluations must follow a schedule{problem}")
        first, every, step = wanted.get("first"), wanted.get("every"), wanted.get("multiple_of")
        placed = [(point.amount, point) for point in measured if point.amount is not None]
        if "every" not in schedule.binding:
            placed.sort(key=lambda pair: pair[0])  # ranks and evaluators may report out of order
        for amount, point in placed:
            previous = self._previous
            if amount < schedule.start or (amount == previous and "every" not in schedule.binding):
                continue
            self._previous = amount
            if step and abs(amount - round(amount / step) * step) > limits["multiple_of"]:
                self._report(
                    "multiple_of", point, f"{self._at(amount)} is not at a multiple of {computed(step)}"
                )
            if previous is None:
                if first and abs(amount - first) > limits["first"]:
                    self._report(
                        "first",
                        point,
                        f"{self._at(amount)} is the first, which the rules put at {computed(first)}",
                    )
            elif every and abs(amount - previous - every) > limits["every"]:
                gap = f"comes {computed(amount - previous)} after the one before"
                self._report(
                    "every", point, f"{self._at(amount)} {gap}, but the interval is {computed(every)}"
                )

    def _at(self, amount: float) -> str:
        return f"the evaluation at {self._axis} {computed(amount)}"

    def _report(self, aspect: str, point: Measured, message: str) -> None:
        binding = aspect in self._schedule.binding
        if self._context.is_new(("schedule", binding or aspect)):
            self._context.findings.add(
                "evaluation-point" if binding else "evaluation-schedule", message, point.event
            )

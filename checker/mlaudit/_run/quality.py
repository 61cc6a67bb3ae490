"""A run's evaluations: whether and when they met the target, and how much training that took."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from .._log.event import Event
from .._model import Evaluation, Quality
from .._rules.target import Target
from .._values import computed, finite, is_number, listed, respelt, shown
from .clock import MINUTE_MS, Clock, is_date
from .context import RunContext
from .values import report_missing_metadata

_MOST_CURVE_POINTS = 2000
_MOST_UNSETTLED = 20_000
_LOGGING_DELAY_MS = 1000


class Measured(Struct, gc=False):
    event: Event
    amount: float | None
    quality: Any


class QualityTracker:
    def __init__(self, context: RunContext, target: Target) -> None:
        self._context, self._target = context, target
        self._count = 0
        self._stride = 1
        self._curve: list[Measured] = []
        self._by_amount: dict[float | None, Measured] = {}  # where each metric is an event of its own
        self._before_stop: Measured | None = None
        self._best: Measured | None = None
        self._least_amount_met: float | None = None
        self.last: Measured | None = None
        self.first_met: Measured | None = None

    def add(self, events: list[Event], stop: Event | None) -> list[Measured]:
        measured = [point for event in events if (point := self._measured(event))]
        if self._target._named_by:
            self._gather(measured)
            if len(self._by_amount) > _MOST_UNSETTLED:
                newest = dict([self._by_amount.popitem()])  # its other metrics may be in the next piece
                self.settle(stop, complete=True)
                self._by_amount = newest
        else:
            self._record(measured, stop)
        return measured

    def _measured(self, event: Event) -> Measured | None:
        target, fields = self._target, event.fields
        if target._named_by and target._named_by not in fields:
            return None
        for axis in target._axes:
            if axis in fields:
                amount = finite(fields[axis])
                break
        else:
            amount = None
            report_missing_metadata(self._context, event, target._axes, None)
        value = event.value
        if target._named_by or None in target._specs:
            quality = self._number(event, value, event.key)
        elif isinstance(value, dict) and all(name in value for name in target._specs):
            numbers = {
                name: self._number(event, value[name], f"{name} of {event.key}") for name in target._specs
            }
            quality = None if None in numbers.values() else numbers
        else:
            self._refuse(
                "wrong-type",
                event,
                f"{event.key} is {shown(value)}, but must hold {listed(map(str, target._specs))}",
            )
            return None
        return None if quality is None else Measured(event, amount, quality)

    def _number(self, event: Event, value: Any, name: str) -> Any:
        allowed = self._target._range
        if type(value) is float and -1e100 < value < 1e100 and not allowed:
            return value
        value = respelt(value)
        if not is_number(value):
            self._refuse("wrong-type", event, f"{name} is {shown(value)}, but must be a number")
        elif value != value:
            self._refuse("not-a-number", event, f"{name} is NaN, but must be a number")
        elif allowed and not allowed[0] <= value <= allowed[1]:
            self._refuse(
                "disallowed-value",
                event,
                f"{name} is {shown(value)}, but must be from {allowed[0]} to {allowed[1]}",
            )
        else:
            return finite(value)
        return None

    def _refuse(self, code: str, event: Event, message: str) -> None:
        if self._target.key not in self._context.faulty:
            self._context.faulty.add(self._target.key)
            self._context.findings.add(code, message, event)

    def _gather(self, measured: list[Measured]) -> None:
        for point in measured:
            whole = self._by_amount.setdefault(point.amount, Measured(point.event, point.amount, {}))
            whole.event = point.event
            whole.quality[str(point.event.fields[self._target._named_by or ""])] = point.quality

    def _record(self, measured: list[Measured], stop: Event | None) -> None:
        if not measured:
            return
        target, settings = self._target, self._context.settings
        met = [point for point in measured if target.is_met(point.quality, settings)]
        if met:
            self.first_met = min(
                [*filter(None, [self.first_met]), *met], key=lambda point: point.event.time_ms
            )
            amounts = [self._least_amount_met, *(point.amount for point in met)]
            self._least_amount_met = min((amount for amount in amounts if amount is not None), default=None)
        elif not self.first_met:
            goal = target.thresholds(settings)[0]
            self._best = (max if goal.better == "higher" else min)(
                [*filter(None, [self._best]), *measured],
                key=lambda point: point.quality if goal.metric is None else point.quality[goal.metric],
            )
        timed = (point for point in reversed(measured) if not stop or point.event.precedes(stop))
        self._before_stop = next(timed, self._before_stop)
        self.last = measured[-1]
        self._curve += measured[-self._count % self._stride :: self._stride]
        self._count += len(measured)
        while len(self._curve) >= _MOST_CURVE_POINTS:
            self._curve, self._stride = self._curve[::2], self._stride * 2

    def settle(self, stop: Event | None, *, complete: bool) -> None:
        """Joins metrics that came as separate events."""
        whole = []
        for amount, point in sorted(self._by_amount.items(), key=lambda item: item[0] or 0):
            lacking = [str(name) for name in self._target._specs if name not in point.quality]
            if not lacking:
                whole.append(point)
            elif complete and amount is not None:
                where = f"{self._target._axes[0]} {computed(amount)}"
                self._refuse(
                    "missing-event", point.event, f"the evaluation at {where} has no {listed(lacking)}"
                )
        self._record(whole, stop)

    def check(self, clock: Clock, logged: bool) -> None:
        """For a run that says that it succeeded."""
        context, target = self._context, self._target
        if (
            target.key in context.faulty
            or context.faulty & target._inputs
            or not context.is_new(("metadata", target.key))
        ):
            return
        if not self._count and not (logged and not target._named_by):
            named = f" with {target._named_by} in its metadata" if logged else ""
            context.findings.add(
                "missing-event", f"{target.key}{named} is required, but the log has none", key=target.key
            )
        elif not self.first_met:
            message = f"run_stop says success, but {self.shortfall()}"
            context.findings.add(
                "target-missed", message, self._best.event if self._best else None, key=target.key
            )
        elif self._count < target._evaluations:
            message = f"{target._evaluations} evaluations are required, but the log has {self._count}"
            context.findings.add("missing-event", message, self.first_met.event)
        elif (
            clock.start and clock.stop and clock.start.time_ms < clock.stop.time_ms and not target._off_clock
        ):
            event = self.first_met.event
            late, early = event.time_ms - clock.stop.time_ms, clock.start.time_ms - event.time_ms
            same_clock = is_date(event.time_ms) == is_date((clock.stop if late > 0 else clock.start).time_ms)
            if same_clock and max(late, early) > _LOGGING_DELAY_MS:
                side = (
                    f"after run_stop (line {clock.stop.line})"
                    if late > 0
                    else f"before run_start (line {clock.start.line})"
                )
                message = f"the target is first met {max(late, early) / 1000:.1f} s {side}, off the clock"
                context.findings.add("target-off-clock", message, event)

    def shortfall(self) -> str:
        wanted = self._target._goal_worded(self.quality, self._context.settings)
        if self.first_met:
            return f"{self._target.key} did reach {shown(self.first_met.quality)}"
        if self._best:
            return f"the best {self._target.key} is {shown(self._best.quality)}, and the target is {wanted}"
        return f"no {self._target.key} meets the target of {wanted}"

    @property
    def quality(self) -> Quality | None:
        point = self.first_met or self._best
        quality: float | Mapping[str, float] | None = point.quality if point else None
        return quality

    @property
    def amount(self) -> float | None:
        """The training until convergence, counted as the official convergence check does."""
        point = self._before_stop or self.last
        amount = self._least_amount_met if self._target._named_by else point.amount if point else None
        return None if amount is None else round(amount, 3)

    def curve(self, start: Event | None) -> tuple[Evaluation, ...]:
        points = self._curve if not self.last or self._curve[-1] is self.last else [*self._curve, self.last]
        return tuple(
            Evaluation(
                (point.event.time_ms - start.time_ms) / MINUTE_MS if start else None,
                point.amount,
                point.quality,
            )
            for point in points
        )

"""Reads an evaluation's event: how much training it follows, and the quality that it gives."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from mlaudit._base.numbers import as_finite, is_nan, is_number, restore_non_finite
from mlaudit._base.words import format_value, join_words
from mlaudit._model.event import Event
from mlaudit._rules.target import Quality, Target

from .context import RunContext
from .event_values import report_missing_metadata


class Measurement(Struct, gc=False):
    event: Event
    amount: float | None
    quality: Any  # a number, or one for each metric


class MeasurementReader:
    def __init__(self, context: RunContext, target: Target) -> None:
        self._context = context
        self._target = target

    def read(self, event: Event) -> Measurement | None:
        """None after a fault, or if the event is of no metric."""
        target = self._target
        fields = event.fields
        if target.named_by and target.named_by not in fields:
            return None
        amount = self._amount(event, fields)
        if target.named_by or not target.metric_names:
            quality: Quality | None = self._number(event, event.value, event.key)
        else:
            quality = self._numbers(event)
        return None if quality is None else Measurement(event, amount, quality)

    def refuse(self, code: str, event: Event, message: str) -> None:
        """Only the first fault of a run's evaluations is reported."""
        if self._target.key not in self._context.faulty:
            self._context.faulty.add(self._target.key)
            self._context.faults.add(code, message, event)

    def _amount(self, event: Event, fields: Mapping[str, Any]) -> float | None:
        for axis in self._target.axes:
            if axis in fields:
                return as_finite(fields[axis])
        report_missing_metadata(self._context, event, self._target.axes, None)
        return None

    def _numbers(self, event: Event) -> dict[str, float] | None:
        names = self._target.metric_names
        values = event.value
        if self._target.may_be_list and isinstance(values, list) and len(values) == len(names):
            values = dict(zip(names, values, strict=True))
        if not isinstance(values, dict) or any(name not in values for name in names):
            message = f"{event.key} is {format_value(event.value)}, but must hold {join_words(names)}"
            self.refuse("wrong-type", event, message)
            return None
        numbers = {}
        for name in names:
            number = self._number(event, values[name], f"{name} of {event.key}")
            if number is not None:
                numbers[name] = number
        return numbers if len(numbers) == len(names) else None

    def _number(self, event: Event, value: Any, name: str) -> float | None:
        allowed = self._target.range
        value = restore_non_finite(value)
        if not is_number(value):
            self.refuse("wrong-type", event, f"{name} is {format_value(value)}, but must be a number")
        elif is_nan(value):
            self.refuse("not-a-number", event, f"{name} is NaN, but must be a number")
        elif allowed and not allowed[0] <= value <= allowed[1]:
            message = f"{name} is {format_value(value)}, but must be from {allowed[0]} to {allowed[1]}"
            self.refuse("disallowed-value", event, message)
        else:
            return as_finite(value)
        return None

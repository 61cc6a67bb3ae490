"""What a log says itself of why its run does not count."""

import re

from mlaudit._base.words import format_value, join_words
from mlaudit._model.event import Event
from mlaudit._model.faults import Faults
from mlaudit._rules.codes import CODES

from .history import History
from .quality import QualityTracker

# Reasons that mllog gives. Its first release logged an exception's class without the `error`.
_RESUMED = "the run was resumed"
_CUT_SHORT = re.compile(r"SIGTERM|the timed run did not finish|\w{0,99}(?:Error|Exception|Exit|Interrupt)")
_LONGEST_ERROR = 300


def report_failure(stop: Event, quality: QualityTracker | None, faults: Faults) -> None:
    """For a run_stop whose status is not success."""
    fields = stop.fields
    reason = fields.get("reason")
    message = f'run_stop has the status {format_value(fields["status"])}, not "success"'
    if reason == _RESUMED:
        faults.add("not-converged", f"{message}: {reason}", stop, help=CODES["resumed-run"].fix)
    elif isinstance(reason, str) and ("error" in fields or _CUT_SHORT.fullmatch(reason)):
        cause = " ".join(f"{reason}: {fields.get('error', '')}".removesuffix(": ").split())[:_LONGEST_ERROR]
        fix = "mend what stopped the job; this says nothing of how the model learns"
        faults.add("not-converged", f"{message}: the job was cut short ({cause})", stop, help=fix)
    else:
        faults.add("not-converged", f"{message}; {quality.shortfall()}" if quality else message, stop)


def report_resuming(history: History, faults: Faults) -> None:
    event = history.first("resumed_from")
    if event is None or not isinstance(event.value, dict):
        return
    behind = join_words(f"{name} {format_value(count)}" for name, count in event.value.items())
    message = f"the run is resumed from {behind}, so the training before that is not on the clock"
    faults.add("resumed-run", message, event)

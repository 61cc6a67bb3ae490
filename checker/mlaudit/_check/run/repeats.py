"""Checks of the events that a log has more often than it should."""

from collections.abc import Sequence

from mlaudit._base.groups import group_by
from mlaudit._base.words import format_value

from .context import RunContext
from .facts import Seed
from .history import History, first_with_other_value

_REFUSED = "the official checker refuses a closed result for that"


def check_repeats(context: RunContext, history: History, seeds: Sequence[Seed]) -> None:
    are_seeds_checked = context.rules.division == "closed" and context.ruleset.seeds != "unchecked"
    repeated_seed = _first_repeated(seeds) if are_seeds_checked else []
    is_echoed = _is_echoed(history)
    if is_echoed:
        _report_echo(context, history, repeated_seed)
    elif repeated_seed:
        _report_seed(context, repeated_seed)
    for key, rule in context.active.items():
        events = history.events.get(key)
        if rule.count != "1" or not events or len(events) == 1 or context.was_reported(("repeat", key)):
            continue
        first = events[0]
        times = f"{key} is logged {history.count(key)} times"
        if other := first_with_other_value(first, events):
            values = f"{format_value(first.value)} at line {first.line} and {format_value(other.value)} here"
            context.report(
                "conflicting-values", f"{times}, with {values}, but must have one value", other, rule
            )
        elif not is_echoed and not (key == "seed" and repeated_seed):
            context.report("repeated-event", f"{times}, but is required once", events[1], rule)


def _first_repeated(seeds: Sequence[Seed]) -> list[Seed]:
    by_value = group_by(seeds, lambda seed: seed.value)
    return next((same for same in by_value.values() if len(same) > 1), [])


def _is_echoed(history: History) -> bool:
    """Whether every key comes again at the very same time, as it does through a second log handler."""
    return "run_start" in history.events and all(
        len(events) > 1 and events[0].time_ms == events[1].time_ms for events in history.events.values()
    )


def _report_echo(context: RunContext, history: History, repeated_seed: Sequence[Seed]) -> None:
    message = f"every event is logged {history.count('run_start')} times"
    if repeated_seed:
        message += f", the seed too; {_REFUSED}"
    context.faults.add(
        "repeated-event",
        message,
        history.events["seed" if repeated_seed else "run_start"][1],
        help="write each line once: remove the second log handler, or keep either the file or the output",
    )


def _report_seed(context: RunContext, same: Sequence[Seed]) -> None:
    message = f"the seed {same[0].value} is logged {len(same)} times"
    if len({seed.logged_at for seed in same}) < len(same):
        message += f" from one line of code; {_REFUSED}"
    context.faults.add("repeated-event", message, key="seed", line=same[1].line)

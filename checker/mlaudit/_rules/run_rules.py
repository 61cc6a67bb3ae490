"""All that applies to one log, gathered once for the many logs that share it."""

from msgspec import Struct

from .benchmark import Benchmark
from .event_rule import EventRule, EventRules, compile_events
from .formula import Settings
from .schedule import Schedule
from .spec import EventLayers, RulesetSpec
from .target import Target


class RunRules(Struct, frozen=True, kw_only=True):
    """The log's benchmark or its division may be unknown."""

    benchmark: Benchmark | None
    division: str | None
    target: Target | None
    schedule: Schedule | None
    events: EventRules
    conditional: tuple[EventRule, ...]  # the rules with a `when`
    timed: tuple[EventRule, ...]  # the rules with a time limit
    time_origins: frozenset[str]  # the keys that those limits count from
    keys_read: frozenset[str]  # the keys whose values decide what is required

    def in_force(self, settings: Settings) -> dict[str, EventRule]:
        """Without the rules whose `when` those settings do not meet."""
        rules = self.events.copy()
        for rule in self.conditional:
            if any(settings.get(name) != value for name, value in rule.when.items()):
                del rules[rule.key]
        return rules


def gather_run_rules(suite: RulesetSpec, benchmark: Benchmark | None, division: str | None) -> RunRules:
    target = schedule = None
    if benchmark is None:
        events = compile_events(suite, EventLayers(), division, values={})
    else:
        events = benchmark.events(division)
        target = benchmark.target(division or "open")
        if division == "closed":
            schedule = benchmark.schedule
    keys_read = {"submission_benchmark", "submission_division"}
    for rule in events.values():
        keys_read |= rule.keys_read
    if target:
        keys_read |= target.inputs
    if schedule:
        keys_read |= schedule.inputs
    return RunRules(
        benchmark=benchmark,
        division=division,
        target=target,
        schedule=schedule,
        events=events,
        conditional=tuple(rule for rule in events.values() if rule.when),
        timed=tuple(rule for rule in events.values() if rule.within),
        time_origins=frozenset(rule.within.of for rule in events.values() if rule.within),
        keys_read=frozenset(keys_read),
    )

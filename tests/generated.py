"""Invented logs and packages that obey any ruleset, for tests to break.

events = valid_events("training-5.1", "llama2_70b_lora")        # a list of dicts
write_log(tmp_path / "result_0.txt", changed(events, "lora_rank", value=32))
org = write_package(tmp_path)                                    # ExampleOrg/results/box/llama2_70b_lora
"""

import calendar
import json
import math
import random
import re
import statistics
import time

import mlaudit
from mlaudit._rules.bundled import load_schema
from mlaudit._rules.formula import Formula

RULESET, BENCHMARK = "training-5.1", "llama2_70b_lora"
EPOCH_MS = 1_758_000_000_000
SCRIPT = (
    "import mllog\n" + "\n" * 7 + "def log(key, value):\n    mllog.event(key, value)\n"
)  # as `event` has it
_STRUCTURE = {
    *("cache_clear", "init_start", "init_stop", "run_start", "run_stop", "staging_start", "staging_stop"),
    *("block_start", "block_stop", "epoch_start", "epoch_stop", "eval_start", "eval_stop", "eval_result"),
}
_GUESSES = (1, 16, 0.02, 1e-4, 1000, 2e-5, 0.9, 0.1, True, [40, 50], [128] * 3, 1_192_000, "text")


def event(time_ms, key, value=None, **metadata):
    kind = {"start": "INTERVAL_START", "stop": "INTERVAL_END"}.get(key.split("_")[-1], "POINT_IN_TIME")
    fields = {"file": "train.py", "lineno": 10, **metadata}
    return {
        "namespace": "",
        "time_ms": time_ms,
        "event_type": kind,
        "key": key,
        "value": value,
        "metadata": fields,
    }


def start_ms(index, ruleset=RULESET):
    """In September 2025, or for an earlier round, two months before its publication."""
    published = mlaudit.load_ruleset(ruleset).runs_until or "2100-01"
    before_publication = 1000 * (calendar.timegm(time.strptime(published, "%Y-%m")) - 61 * 86_400)
    return (EPOCH_MS if published >= "2025-11" else before_publication) + index * 36_000_000


def rules_of(ruleset, benchmark, division):
    loaded = mlaudit.load_ruleset(ruleset)
    return loaded.run_rules(loaded.benchmark(benchmark), division)


def _allowed(rule, values, settings):
    guesses = [*rule.limits.one_of]
    if rule.limits.length is not None:
        guesses.append([round(steps * 16 / settings["global_batch_size"]) for steps in (60_000, 80_000)])
    for limits in (rule.limits, rule.written_limits):
        if limits.equals is not None:
            guesses.append(limits.equals)
        for formula in (limits.formula, *(limit for _, limit in limits.bounds())):
            value = None if formula is None else Formula(formula, values)(settings)
            if value:  # a rate of 0 would hide mistakes in the formulas that read it
                guesses.append(int(value) if value == int(value) else value)
    constraints = (*rule.constraints, *rule.written)
    return next(
        guess for guess in (*guesses, *_GUESSES) if all(c.holds(guess, settings) for c in constraints)
    )


def valid_settings(ruleset, benchmark, division="closed", **chosen):
    """A value for every key that has a rule, besides those that give a log its structure."""
    rules = rules_of(ruleset, benchmark, division)
    curve = rules.benchmark.reference_curve
    settings = {
        "submission_benchmark": benchmark,
        "submission_division": division,
        "submission_org": "ExampleOrg",
        "submission_platform": "box",
        "global_batch_size": int(curve.points[0].batch_size) if curve else 1024,
        "seed": 100,
        **chosen,
    }
    waiting = [
        rule
        for key, rule in rules.events.items()
        if key not in (*_STRUCTURE, *rules.target.keys) and not rule.each_once
    ]
    for rule in sorted(waiting, key=lambda rule: len(rule.keys_read - {"global_batch_size"})):
        if rule.key not in settings and all(settings.get(key) == value for key, value in rule.when.items()):
            settings[rule.key] = _allowed(rule, rules.benchmark._spec.values, settings)
    return settings


def qualities(rules, settings):
    """One that misses the closed target, and one that meets it."""
    missing, meeting = {}, {}
    for metric, better, goal in rules.benchmark.target().thresholds(settings):
        sign = 1 if better == "higher" else -1
        missing[metric], meeting[metric] = (
            round(goal * (1 - 0.02 * sign), 6),
            round(goal * (1 + 0.002 * sign), 6),
        )
    return missing.get(None, missing), meeting.get(None, meeting)


def _amounts(rules, settings):
    """Evaluation points on the schedule, ending no sooner than the reference converges."""
    schedule = rules.benchmark.schedule
    value = {name: formula(settings) for name, formula in schedule.formulas.items()} if schedule else {}
    curve = rules.benchmark.reference_curve
    point = curve.at(settings["global_batch_size"]) if curve else None
    needed = point.mean if point else 0
    step = value.get("every") or value.get("multiple_of") or max(math.ceil(needed / 3), 1)
    first = value.get("first") or max(math.ceil(needed / step) - 2, 1) * step
    amounts = [round(first + n * step, 6) for n in range(max(math.ceil((needed - first) / step) + 1, 3))]
    return [int(amount) if amount == int(amount) else amount for amount in amounts]


def _share_done(number, amounts):
    """At one pace, where the amounts allow that."""
    if all(isinstance(each, int | float) and each > 0 for each in amounts) and amounts == sorted(amounts):
        return amounts[number - 1] / amounts[-1]
    return number / len(amounts)


def _own_quality(quality, index, number):
    """Within 0.5% of that, and unlike another run's."""
    if isinstance(quality, dict):
        return {name: _own_quality(value, index, number) for name, value in quality.items()}
    return round(quality * (1 + random.Random(1000 * index + number).uniform(-0.005, 0.005)), 6)


def valid_events(
    ruleset=RULESET, benchmark=BENCHMARK, division="closed", *, index=0, minutes=10, amounts=None, **chosen
):
    """Run number `index`, which has a seed and a start of its own. `chosen` sets or adds logged values."""
    rules = rules_of(ruleset, benchmark, division)
    settings = valid_settings(ruleset, benchmark, division, **{"seed": 100 + index, **chosen})
    start = start_ms(index, ruleset)
    events = [event(start - 9000, "cache_clear", True), event(start - 8000, "init_start")]
    for key, value in settings.items():
        fields = rules.events[key].fields if key in rules.events else ()
        events.append(
            event(start - 7000, key, value, **{field.name: field.limits.one_of[0] for field in fields})
        )
    for key, rule in rules.events.items():
        events += [
            event(start - 6000, key, **{name_set.field: name})
            for name_set in rule.each_once
            for name in name_set.names
        ]
    events += [event(start, "init_stop"), event(start, "run_start")]
    amounts = list(amounts or _amounts(rules, settings))
    missing, meeting = qualities(rules, settings)
    now = start
    for number, amount in enumerate(amounts, 1):
        where = {"epoch_num": number, "samples_count": amount, rules.benchmark.axis: amount}
        block = {"first_epoch_num": number, "epoch_count": 1, **where}
        events += [event(now, "block_start", **block), event(now, "epoch_start", **where)]
        now = start + round(minutes * 60_000 * _share_done(number, amounts))
        events += [event(now, "epoch_stop", **where), event(now, "eval_start", **where)]
        quality = meeting if number == len(amounts) else _own_quality(missing, index, number)
        for key in rules.target.keys:
            if rules.target.named_by:
                events += [event(now, key, value, metric=name, **where) for name, value in quality.items()]
            else:
                events.append(event(now, key, quality, **where))
        events += [event(now, "eval_stop", **where), event(now, "block_stop", **block)]
    return [*events, event(now, "run_stop", status="success")]


def at_one_pace(index, minutes, **chosen):
    """A LoRA run that needs more training for each minute more."""
    return valid_events(index=index, minutes=minutes, amounts=range(1536, 384 * minutes + 1, 384), **chosen)


def changed(events, key, **fields):
    return [{**each, **fields} if each["key"] == key else each for each in events]


def without(events, *keys):
    return [each for each in events if each["key"] not in keys]


def aborted(events):
    return changed(events, "run_stop", metadata={"status": "aborted"})


def line_of(events, key):
    return next(number for number, each in enumerate(events, 1) if each["key"] == key)


def log_text(events):
    return "".join(f":::MLLOG {json.dumps(each)}\n" for each in events)


def with_output(events):
    """As a framework adds it."""
    return f"{log_text(events)}Training has ended.\n"


def as_round_0_6(events):
    return "".join(
        f":::MLL {each['time_ms'] / 1000:.3f} {each['key']}: "
        f"{json.dumps({name: each[name] for name in ('value', 'metadata')})}\n"
        for each in events
    )


def write_log(path, content):
    """`content` is events, text or bytes."""
    content = log_text(content) if isinstance(content, list) else content
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def system_description(**fields):
    """A field that is given as None is left out."""
    described = {
        **dict.fromkeys(load_schema("system")["required"], "example"),
        "submitter": "ExampleOrg",
        "system_name": "box",
        "division": "closed",
        "status": "Available on-premise",
        "number_of_nodes": "1",
        "host_processors_per_node": "2",
        "accelerators_per_node": "8",
        **fields,
    }
    return {key: value for key, value in described.items() if value is not None}


def launch_configuration(description, logs):
    """It gives what most of those logs have."""
    text = "".join(log.read_text(errors="replace") for log in logs if log.is_file())
    lines = [f"export DGXNNODES={description.get('number_of_nodes')}"]
    for variable, key in (("GBS", "global_batch_size"), ("LR", r"\w*opt_base_learning_rate")):
        if values := re.findall(rf'"key": "{key}", "value": ([^,]+)', text):
            lines.append(f"export {variable}={statistics.mode(values)}")
    return "\n".join([*lines, ""])


def write_package(
    root,
    runs=None,
    *,
    ruleset=RULESET,
    benchmark=BENCHMARK,
    org="ExampleOrg",
    system="box",
    folder=None,
    count=None,
    files=None,
    **fields,
):
    """Adds one result to root/org, and returns that folder.

    `runs(index)` gives a log's content. `fields` go into the system description. `files` are by their path
    from the result's folder, which `folder` names if it is not the benchmark.
    """
    package = root / org
    description = system_description(**{"submitter": org, "system_name": system, **fields})
    write_log(package / "systems" / f"{system}.json", json.dumps(description, indent=1))
    write_log(package / "benchmarks" / benchmark / "implementations" / "README.md", "Run train.py.\n")
    write_log(package / "benchmarks" / benchmark / "implementations" / "train.py", SCRIPT)
    division = "open" if description.get("division") == "open" else "closed"
    result = package / "results" / system / (folder or benchmark)
    result.mkdir(parents=True, exist_ok=True)
    for index in range(mlaudit.load_ruleset(ruleset).benchmark(benchmark).runs if count is None else count):
        content = (
            runs(index)
            if runs
            else valid_events(ruleset, benchmark, division, index=index, submission_org=org)
        )
        write_log(result / f"result_{index}.txt", content)
    configuration = launch_configuration(description, sorted(result.iterdir()))
    write_log(package / "benchmarks" / benchmark / "implementations" / f"config_{system}.sh", configuration)
    for path, content in (files or {}).items():
        write_log(result / path, content)
    return package


def power_events(index, watts=1000.0, seconds=600, every=1):
    """The readings swing about `watts`, in each run by another amount."""
    start = start_ms(index)
    swing = watts * (index + 1) / 1000
    readings = [
        event(start + second * 1000, "power_reading", watts + swing * (-1) ** number)
        for number, second in enumerate(range(every, seconds + 1, every))
    ]
    return [
        event(start, "power_measurement_start"),
        *readings,
        event(start + seconds * 1000, "power_measurement_stop"),
    ]


def power_files(count=10, **options):
    return {f"power/result_{index}/node_0.txt": power_events(index, **options) for index in range(count)}


def codes(report, *severities):
    """The distinct codes of a report's errors and warnings, or of those severities."""
    return {
        finding.code
        for finding in report.findings
        if finding.severity in (severities or ("error", "warning"))
    }

"""Seeded properties of the reader and the engine."""

import contextlib
import io
import json
import random
import tempfile
from pathlib import Path

from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

import mlaudit
import mllog
from generated import (
    RULESET,
    aborted,
    changed,
    log_text,
    rules_of,
    valid_events,
    without,
    write_log,
    write_package,
)
from mlaudit._output.report_json import report_json
from mlaudit._readers.events.parser import LineParser

seeded = settings(
    derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
texts = st.text() | st.lists(st.sampled_from([":::MLLOG ", "{", '"', "\\", "\n", "\r", "\x1b[0m"])).map(
    "".join
)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=6,
)
noise = st.binary(max_size=40).filter(lambda data: b":::MLLOG" not in data)
ROUNDS = [
    (name, benchmark)
    for name in mlaudit.ruleset_names()
    if name >= "training-5"
    for benchmark in mlaudit.load_ruleset(name).benchmarks
]


def checked(content, ruleset=RULESET):
    with tempfile.TemporaryDirectory() as folder:
        return mlaudit.check(write_log(Path(folder) / "result_0.txt", content), ruleset)


@seeded
@given(st.lists(st.tuples(texts.filter(bool), values, values), max_size=5))
def test_whatever_the_logger_writes_the_reader_returns(entries):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        logger = mllog.MLLogger()
        for key, value, extra in entries:
            logger.event(key, value, {"extra": extra})
    events = LineParser("mllog").events(output.getvalue().encode())
    assert [(event.key, event.value, event.fields["extra"]) for event in events] == entries


def without_lines(results):
    (result,) = results
    (run,) = result.runs
    stretches = [replace(each, from_line=0, to_line=0) for each in run.stretches]
    return replace(result, runs=replace(run, stretches=stretches))


@seeded
@given(
    st.sampled_from([16, 32]),
    st.lists(st.tuples(noise, st.sampled_from([b"\n", b"\r\n", b"\r", b" "])), min_size=1),
)
def test_noise_and_prefixes_never_change_a_verdict(rank, fillers):
    events = valid_events(lora_rank=rank)
    lines = log_text(events).encode().splitlines()
    noisy = b"".join(
        before + line + end for line, (before, end) in zip(lines, fillers * len(lines), strict=False)
    )
    clean, dirty = checked(events), checked(noisy)
    assert [finding.message for finding in dirty.findings] == [finding.message for finding in clean.findings]
    assert without_lines(dirty.results) == without_lines(clean.results)


@settings(seeded, max_examples=15)
@given(st.permutations(range(10)), st.integers(0, 2))
def test_the_order_of_files_never_changes_a_score(order, failed):
    def outcome(numbers):
        def run(index):
            events = valid_events(index=numbers[index], minutes=random.Random(numbers[index]).uniform(5, 15))
            return aborted(events) if numbers[index] < failed else events

        with tempfile.TemporaryDirectory() as folder:
            (result,) = mlaudit.check(write_package(Path(folder), run), RULESET).results
        return result.valid, result.score, result.convergence

    assert outcome(order) == outcome(range(10))


@settings(seeded, max_examples=300)
@given(st.sampled_from(ROUNDS), st.data())
def test_any_single_violation_of_a_rule_is_found(where, data):
    events, rules = valid_events(*where), rules_of(*where, "closed")
    rule = data.draw(st.sampled_from([rule for rule in rules.events.values() if rule.count == "1"]))
    if rule.limits.equals is not None and data.draw(st.booleans()):
        value = data.draw(values)
        assume(value != rule.limits.equals)
        broken = changed(events, rule.key, value=value)
    else:
        broken = without(events, rule.key)
    errors = [finding for finding in checked(broken, where[0]).findings if finding.severity == "error"]
    assert [finding.key for finding in errors] == [rule.key]


@settings(seeded, max_examples=300)
@given(st.sampled_from(ROUNDS), st.data())
def test_no_value_of_any_field_breaks_the_report(where, data):
    events = valid_events(*where)
    key = data.draw(st.sampled_from(sorted({event["key"] for event in events})))
    odd = data.draw(values | st.floats() | st.sampled_from([10**400, -(10**30), 5e-324, 1.7e308]))
    field = data.draw(
        st.sampled_from(["value", "time_ms", "metadata", "samples_count", "epoch_num", "status", "metric"])
    )
    fields = (
        {field: odd}
        if field in events[0]
        else {"metadata": {"status": "success", "samples_count": 1, field: odd}}
    )
    report = checked(changed(events, key, **fields), where[0])
    assert json.loads(report_json(report))["passed"] == report.results[0].runs[0].valid

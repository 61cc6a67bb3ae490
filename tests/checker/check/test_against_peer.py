"""Every benchmark and division of every round: a valid log, and mutations of it, get the peer's verdict.

Mutations are made for each key that either tool has a rule for, so a rule that we lack shows as well. Where
we differ on purpose, `difference` says why; docs/differences.md is the same list in prose.
"""

import functools
import json
import logging
import re
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml
from mlperf_logging import benchmark_meta
from mlperf_logging.compliance_checker import mlp_compliance, mlp_parser

import mlaudit
from generated import (
    as_round_0_6,
    changed,
    event,
    qualities,
    rules_of,
    valid_events,
    with_output,
    without,
    write_log,
)
from mlaudit._check.run.facts import Expectation
from mlaudit._check.run.record import check_record
from mlaudit._model.faults import Subject

PEER_RULES = Path(mlp_compliance.__file__).parent
ROUNDS = [name for name in mlaudit.ruleset_names() if re.match(r"hpc|training-(?!0\.[56])", name)]
AXES = ("epoch_num", "samples_count", "step_num")


def check_run(log, ruleset):
    """Without the checks of a result, such as that of seeds, which the peer's log checker lacks."""
    return check_record(log, Subject("run", log.name), ruleset, Expectation())


@pytest.fixture(autouse=True)
def quick_peer(monkeypatch):
    """The peer parses its rule files, compiles their code and strips the same lines again for every log."""
    parse = functools.cache(lambda name: yaml.load(Path(name).read_text(), Loader=yaml.CBaseLoader))
    compiled = functools.cache(lambda text, mode: compile(text, "rule", mode))

    class Yaml:
        BaseLoader = None
        load = staticmethod(lambda file, **_: parse(file.name))

    monkeypatch.setattr(mlp_compliance, "yaml", Yaml)
    for run in (eval, exec):
        cached = lambda text, *scopes, run=run: run(compiled(text, run.__name__), *scopes)  # noqa: E731
        monkeypatch.setattr(mlp_compliance, run.__name__, cached, raising=False)
    for name, parser in vars(mlp_parser).items():
        if name.startswith("ruleset_"):
            monkeypatch.setattr(parser, "re", SimpleNamespace(sub=functools.cache(re.sub)))
    monkeypatch.setattr(mlp_compliance, "preety_dict", lambda _: "")
    monkeypatch.setattr(logging.root, "disabled", True)


def peer_passes(ruleset, log):
    """None where it crashes."""
    usage, version = ruleset.split("-")
    mlp_compliance.enqueued_configs.clear()
    checker = mlp_compliance.make_checker(usage, f"{version}.0", quiet=True, werror=False)
    try:
        return bool(checker.check_file(str(log), f"{usage}_{version}.0/common.yaml"))
    except Exception:
        return None


def test_the_peer_passes_the_contradiction_in_the_readme():
    log = Path(__file__).parents[3] / "docs/late-start/result_0.txt"
    assert peer_passes("training-5.1", log)
    assert not mlaudit.check(log, "training-5.1").passed


@functools.cache
def peer_keys(ruleset, benchmark, division):
    folder = PEER_RULES / f"{ruleset.replace('-', '_')}.0"
    files = [
        folder / "common.yaml",
        folder / f"{division}_common.yaml",
        *folder.glob(f"{division}_{benchmark}*.yaml"),
    ]
    return {key for file in files for key in re.findall(r"NAME:\s*(\w+)", file.read_text())}


def other_values(value):
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int | float):
        return [value * 1.5 + 0.001, value * 2, value + 1, 0, -1, "text"]
    return [[], value[:1], [*value, 7], [41, 51]] if isinstance(value, list) else ["other", ""]


def moved(events, key, before):
    rest, index = without(events, key), [each["key"] for each in without(events, key)].index(before)
    return [*rest[:index], *(each for each in events if each["key"] == key), *rest[index:]]


def with_metadata(events, key, **fields):
    """A field that is given as None is removed."""

    def edited(metadata):
        return {name: value for name, value in {**metadata, **fields}.items() if value is not None}

    return [{**each, "metadata": edited(each["metadata"])} if each["key"] == key else each for each in events]


def mutations(events, rules, keys):
    """Yields (kind, key, events)."""
    first = {each["key"]: each for each in reversed(events)}
    measure = rules.target.key
    for key in sorted(keys & first.keys()):
        original, at = first[key], events.index(first[key]) + 1
        yield "missing", key, without(events, key)
        yield "repeated", key, [*events[:at], original, *events[at:]]
        if original["value"] is None:
            yield "repeated first", key, [original, *events]
            yield "repeated last", key, [*events, original]
        if original["value"] is not None and key not in rules.target.keys:
            others = other_values(original["value"])
            yield "conflicting", key, [*events[:at], {**original, "value": others[0]}, *events[at:]]
            for value in others:
                yield f"value {value}", key, changed(events, key, value=value)
        for field in sorted(original["metadata"].keys() - {"file", "lineno"}):
            yield f"no {field}", key, with_metadata(events, key, **{field: None})
        if "epoch_num" in original["metadata"]:
            yield (
                "no axis",
                key,
                with_metadata(events, key, **dict.fromkeys((*AXES, "first_epoch_num", "epoch_count"))),
            )
    for key in sorted(keys - first.keys() - {"aggregated_eval_accuracy"}):
        for value in (-1, 0.5, 1, "text"):
            yield f"added {value}", key, [*events[:-1], event(events[-1]["time_ms"], key, value), events[-1]]
    for pair in (
        ("block_start", "epoch_start"),
        ("block_stop", "epoch_stop"),
        ("block_start", "eval_start"),
        ("block_stop", "eval_stop"),
    ):
        yield "missing both", pair[1], without(events, *pair)
    for field in ("epoch_count", *AXES):
        yield f"negative {field}", "block_start", with_metadata(events, "block_start", **{field: -1})
    for key, before in (
        ("init_stop", "init_start"),
        ("run_start", "init_stop"),
        ("run_stop", "run_start"),
        ("block_start", "run_start"),
    ):
        yield "early", key, moved(events, key, before)
    for minutes in (19, 21, 29, 31, 239, 241):
        yield (
            f"{minutes} minutes",
            "init_start",
            changed(events, "init_start", time_ms=first["init_stop"]["time_ms"] - minutes * 60_000),
        )
    yield from target_mutations(events, rules, measure)


def target_mutations(events, rules, measure):
    def scaled(each, factor, only):
        value = each["value"]
        if each["key"] not in rules.target.keys or only not in (None, each["metadata"].get("metric", only)):
            return each
        if isinstance(value, dict):
            return {
                **each,
                "value": {
                    name: part * factor if only in (None, name) else part for name, part in value.items()
                },
            }
        return {**each, "value": value * factor}

    _, meeting = qualities(rules, {each["key"]: each["value"] for each in events})
    for only in meeting if isinstance(meeting, dict) else [None]:
        for factor in (0, -1, 0.5, 0.997, 0.9985, 1.0015, 1.003, 1.5, 100):
            yield f"quality x{factor}", measure, [scaled(each, factor, only) for each in events]
    evaluations = [each for each in events if each["key"] == measure]
    for name, skipped in (("first", evaluations[0]), ("second", evaluations[1])):
        yield f"no {name} evaluation", measure, [each for each in events if each is not skipped]
    last = {**evaluations[-1], "metadata": {**evaluations[-1]["metadata"], "samples_count": 7}}
    yield "off the grid", measure, [last if each is evaluations[-1] else each for each in events]


OF_THEIR_DAY = {
    ("training-2.1", "opt_lamb_epsilon"),
    ("training-1.1", "weights_initialization"),
    ("training-3.0", "opt_lamb_epsilon"),
}
ANY_ORDER = ("repeated", "no first evaluation", "no second evaluation")
# The peer has no rules for these in the open division, so it has no verdict to compare.
NO_OPEN_RULES = {
    *((f"training-{version}", "gpt3") for version in ("3.0", "3.1")),
    *((f"training-{version}", "llama2_70b_lora") for version in ("4.0", "4.1")),
}


def difference(ruleset, rules, kind, key, events, findings):
    """Why we may pass a mutation that the peer refuses, or None."""
    if (ruleset, key) in OF_THEIR_DAY and any(finding.key == key for finding in findings):
        return "each round keeps the rules of its day"
    if (ruleset, key, kind) == ("training-2.1", "opt_lamb_epsilon", "missing"):
        return "that round's name for it, opt_epsilon, will do"
    if rules.schedule and rules.schedule.any_order and key == rules.target.key and kind in ANY_ORDER:
        return "the written rules let checkpoints be evaluated in any order"
    if rules.division != "open":
        return None
    if kind in ("no epoch_num", "no step_num") and key == rules.target.key:
        return "open logs may count samples"
    closed, settings = rules.benchmark.target(), {each["key"]: each["value"] for each in events}
    is_about_quality = kind.startswith("quality") or key in rules.target.keys[1:]
    if is_about_quality and any(
        closed.is_met(each["value"], settings) for each in events if each["key"] == closed.key
    ):
        return "an open target is never harder than the closed one"
    return None


def is_unusable_number(rules, kind, key, findings):
    """Whether we refuse a value that no run can have used, which the peer does not look at."""
    if key not in rules.events or not rules.events[key].limits.is_numeric:
        return False
    if not any(each.key == key and each.code in ("disallowed-value", "wrong-type") for each in findings):
        return False
    is_zero_size = kind == "value 0" and rules.events[key].limits.above == 0
    return is_zero_size or kind in ("value -1", "value text", "added -1", "added text")


def variants(ruleset, benchmark, division):
    """Settings that choose between sets of rules."""
    conditions = {json.dumps(rule.when) for rule in rules_of(ruleset, benchmark, division).events.values()}
    return [json.loads(condition) for condition in sorted(conditions) if condition != "{}"] or [{}]


CASES = [
    (name, benchmark, division)
    for name in ROUNDS
    for benchmark in mlaudit.load_ruleset(name).benchmarks
    for division in ("closed", "open")
]


@pytest.mark.parametrize(("ruleset", "benchmark", "division"), CASES)
def test_mutations_get_the_peers_verdict(ruleset, benchmark, division, tmp_path):
    log, loaded, rules = (
        tmp_path / "result_0.txt",
        mlaudit.load_ruleset(ruleset),
        rules_of(ruleset, benchmark, division),
    )

    def verdicts(events):
        log.write_text(with_output(events))
        facts = check_run(log, loaded)
        return facts.run.valid, peer_passes(ruleset, log), facts.faults

    wrong, refused = [], 0
    for chosen in variants(ruleset, benchmark, division):
        events = valid_events(ruleset, benchmark, division, **chosen)
        if "num_prompts_per_step" in rules.events:  # the peer wants a formula's inputs first
            events = moved(events, "num_prompts_per_step", "num_generations_per_prompt")
        ours, peer, findings = verdicts(events)
        assert (ours, findings) == (True, [])
        if division == "open" and (ruleset, benchmark) in NO_OPEN_RULES:
            assert not peer
            return
        if not peer and division == "open":  # its target is harder than the closed one
            events = changed(events, rules.target.key, value=0.9)
            assert verdicts(events)[:2] == (True, True)
        else:
            assert peer
        for kind, key, mutated in mutations(
            events, rules, {*rules.events, *rules.target.keys, *peer_keys(ruleset, benchmark, division)}
        ):
            ours, peer, findings = verdicts(mutated)
            refused += not ours
            if ours == bool(peer):
                continue
            if ours:
                is_meant = difference(ruleset, rules, kind, key, mutated, findings)
            else:
                is_meant = is_unusable_number(rules, kind, key, findings)
            if not is_meant:
                wrong.append((kind, key, peer, [finding.code for finding in findings]))
    assert not wrong, (ruleset, benchmark, division, json.dumps(wrong))
    assert refused > 20


@pytest.mark.parametrize("benchmark", ["gnmt", "maskrcnn", "resnet", "ssd", "transformer"])
def test_in_round_0_6_what_the_peer_refuses_is_a_warning(benchmark, tmp_path):
    """The peer has no working rules for that round's minigo."""
    log, ruleset = tmp_path / "result_0.txt", "training-0.6"
    rules, missed = rules_of(ruleset, benchmark, "closed"), []
    for chosen in variants(ruleset, benchmark, "closed"):
        events = valid_events(ruleset, benchmark, **chosen)
        for kind, key, mutated in [("valid", None, events), *mutations(events, rules, set(rules.events))]:
            write_log(log, as_round_0_6(mutated))
            findings = check_run(log, mlaudit.load_ruleset(ruleset)).faults
            peer = peer_passes(ruleset, log)
            assert kind != "valid" or (peer and not findings)
            # The peer also follows the nesting of epochs and blocks, and refuses the other optimiser's keys.
            if not peer and not findings and not re.match("block|epoch|eval", key) and "added" not in kind:
                missed.append((kind, key))
    assert missed == []


@pytest.mark.parametrize("ruleset", ROUNDS)
def test_benchmarks_and_run_counts_are_the_peers(ruleset):
    usage, version = ruleset.split("-")
    counts = benchmark_meta.get_result_file_counts(usage)
    theirs = {name: counts[name] for name in benchmark_meta.get_allowed_benchmarks(usage, version)}
    assert {name: each.runs for name, each in mlaudit.load_ruleset(ruleset).benchmarks.items()} == theirs

"""The plain forms of rule files: named values, a stated direction, and stated severities."""

import pickle

import pytest
import yaml

import mlaudit
from generated import BENCHMARK, RULESET, codes, valid_events, write_log
from mlaudit._rules.bundled import bundled_file
from mlaudit._rules.direction import with_stated_directions
from mlaudit._rules.inheritance import resolve_bundled
from mlaudit._rules.reading import read_document

HEAD = f"extends: {RULESET}\nbenchmarks:\n  {BENCHMARK}:\n"


@pytest.fixture
def rule_file(tmp_path):
    return lambda text: write_log(tmp_path / "rules.yaml", text)


def test_a_named_value_is_computed_whole_and_quoted_in_full(rule_file, check_log):
    rules = rule_file(
        HEAD + "    values: {half: global_batch_size - 4, rank: values.half * 2}\n"
        "    closed:\n      lora_rank: {equals: null, formula: values.rank}\n"
    )
    assert check_log(valid_events(global_batch_size=8, lora_rank=8), rules).findings == ()
    (finding,) = check_log(valid_events(global_batch_size=8, lora_rank=0), rules).findings
    assert finding.message.endswith("requires 8 ((global_batch_size - 4) * 2)")


def test_changing_an_inherited_value_changes_every_formula_that_uses_it(rule_file, check_log):
    rules = rule_file(HEAD + "    values: {eval_interval: 768}\n")
    events = valid_events(global_batch_size=8, amounts=[3072, 3840, 4608])
    assert codes(check_log(events, rules)) == set()
    assert codes(check_log(events)) == {"evaluation-schedule"}


def test_an_inherited_value_that_nothing_uses_may_name_a_deleted_key(rule_file):
    base = write_log(
        rule_file("").with_name("base.yaml"),
        "benchmarks:\n  a: {runs: 1, target: {at_least: 1}, values: {v: seed}, common: {seed: {}}}\n",
    )
    copy = rule_file(f"extends: {base.name}\nbenchmarks:\n  b: {{like: a, common: {{seed: null}}}}\n")
    assert list(mlaudit.load_ruleset(copy).benchmarks) == ["a", "b"]


@pytest.mark.parametrize("limits", ["at_least: 0, at_most: 0.5", "at_most: 0.5, at_least: 0"])
@pytest.mark.parametrize(("better", "goal"), [("lower", 0.5), ("higher", 0)])
def test_a_stated_direction_does_not_depend_on_the_order_of_limits(limits, better, goal, rule_file):
    rules = rule_file(f"benchmarks:\n  a: {{runs: 1, target: {{{limits}, better: {better}}}}}\n")
    assert mlaudit.load_ruleset(rules).benchmark("a").target().thresholds() == ((None, better, goal),)


@pytest.mark.parametrize("name", mlaudit.ruleset_names())
def test_a_bundled_ruleset_states_its_directions(name):
    data = resolve_bundled(name).data
    assert with_stated_directions(data) == data


@pytest.mark.parametrize("name", mlaudit.ruleset_names())
def test_a_bundled_ruleset_has_the_same_goals_with_its_keys_sorted(name, rule_file):
    def goals(ruleset):
        return [
            sorted(benchmark.target(division).thresholds())
            for benchmark in ruleset.benchmarks.values()
            for division in ("closed", "open")
        ]

    bundled = mlaudit.load_ruleset(name)
    with_sorted_keys = yaml.safe_dump(yaml.safe_load(bundled.to_yaml()), sort_keys=True)
    assert goals(mlaudit.load_ruleset(rule_file(with_sorted_keys))) == goals(bundled)


@pytest.mark.parametrize("name", mlaudit.ruleset_names())
def test_a_bundled_ruleset_never_switches_an_error_on_with_null(name):
    def severities(entry):
        for field, value in entry.items():
            if field == "severity":
                yield value
            elif field == "severities":
                yield from value.values()
            elif isinstance(value, dict):
                yield from severities(value)

    assert None not in severities(read_document(bundled_file(name)).data)


def test_rules_cannot_be_changed():
    ruleset = mlaudit.load_ruleset(RULESET)
    benchmark = ruleset.benchmark(BENCHMARK)
    for owner, field in ((ruleset, "seeds"), (benchmark, "runs"), (benchmark.target(), "key")):
        with pytest.raises(AttributeError):
            setattr(owner, field, None)
    with pytest.raises(TypeError):
        ruleset.severities["fixed-value"] = "note"


def test_rules_can_be_sent_to_another_process():
    ruleset = mlaudit.load_ruleset(RULESET)
    assert pickle.loads(pickle.dumps(ruleset)) == ruleset
    assert ruleset.benchmark(BENCHMARK).target().is_met(0.9)  # compiled formulas stay behind
    assert pickle.loads(pickle.dumps(ruleset.benchmarks))[BENCHMARK].target().is_met(0.9)

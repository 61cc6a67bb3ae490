"""Rule files that were written for the release keep their meaning. Never edit the files in stored/rules/."""

import functools
import json
from pathlib import Path

import pytest

import mlaudit
from generated import (
    SCRIPT,
    aborted,
    changed,
    event,
    start_ms,
    valid_events,
    with_output,
    without,
    write_log,
    write_package,
)
from release.examples import ROOT

RULES = Path(__file__).parent / "stored/rules"
CLOSED_DIGITS = {
    "global_batch_size": 64,
    "precision": "fp32",
    "dropout": 0.1,
    "opt_name": "adam",
    "opt_betas": [0.9, 0.999],
    "opt_epsilon": 1.005e-8,
    "opt_base_learning_rate": 1e-3,
    "opt_weight_decay": 4e-4,
    "opt_warmup_steps": 100,
    "opt_decay_steps": 100,
    "model_width": 16,
    "train_samples": 60032,
}
TENSORS = ("layer1.weight", "layer1.bias", "layer2.weight", "layer2.bias")
START, MINUTE = start_ms(0), 60_000


@functools.cache
def rules(name):
    return mlaudit.load_ruleset(RULES / f"{name}.yaml")


def findings(report):
    found = (each for each in report.findings if each.code != "code-unchecked")  # which no rule file decides
    return sorted(f"{each.severity} {each.code} {each.key or '-'}" for each in found)


def check_log(events, name):
    return mlaudit.check(write_log(Path("result_0.txt"), with_output(events)), rules(name))


def log(benchmark, division, settings, evaluations, index=0, minutes=10):
    """`evaluations` are the key, the value and the metadata of each."""
    start = start_ms(index)
    stop = start + minutes * MINUTE
    settings = {"submission_benchmark": benchmark, "submission_division": division, **settings}
    return [
        event(start - 1000, "init_start"),
        *(event(start, key, value) for key, value in settings.items()),
        *(event(start, "weights", tensor=name) for name in TENSORS),
        event(start, "init_stop"),
        event(start, "run_start"),
        event(start, "block_start", samples_count=0),
        *(event(stop, key, value, **metadata) for key, value, metadata in evaluations),
        event(stop, "run_stop", status="success"),
    ]


def digits(index=0, minutes=10, amounts=(2048, 3072, 4096), qualities=(0.5, 0.97), **settings):
    """A closed run that obeys every-field.yaml. Its last evaluation has the second of the qualities."""
    evaluations = [("eval_accuracy", qualities[0], {"samples_count": amount}) for amount in amounts[:-1]]
    evaluations.append(("eval_accuracy", qualities[1], {"samples_count": amounts[-1]}))
    return log("digits", "closed", {**CLOSED_DIGITS, **settings}, evaluations, index, minutes)


def open_digits(quality=0.91, **settings):
    evaluations = [("eval_accuracy", 0.5, {"epoch_num": 1}), ("eval_accuracy", quality, {"epoch_num": 2})]
    return log(
        "digits",
        "open",
        {"global_batch_size": 7, "method": "ours", "model_width": 64, **settings},
        evaluations,
    )


def pictures(index=0, minutes=10, step=500, fid=80):
    evaluations = [
        ("eval_score", 300, {"metric": "FID", "step_num": 50}),
        ("eval_score", 0.1, {"metric": "CLIP", "step_num": 50}),
        ("eval_score", fid, {"metric": "FID", "step_num": step}),
        ("late_score", 0.2, {"metric": "CLIP", "step_num": step}),
    ]
    settings = {"global_batch_size": 8, "precision": "bf16", "dropout": 0.5}
    return log("pictures", "closed", settings, evaluations, index, minutes)


def check_result(runs, folder="solo/digits", name="every-field", status="Ours"):
    system = {"division": "closed", "status": status, "hardware": "box", "framework": "own", "nodes": []}
    write_log(Path("package/machines/box.json"), json.dumps(system))
    write_log(Path("package/submission.json"), '{"org": "Acme"}')
    write_log(Path("package/code/train.py"), SCRIPT)
    for index, events in enumerate(runs):
        write_log(Path(f"package/results/box/{folder}/result_{index}.txt"), events)
    return mlaudit.check("package", rules(name))


@pytest.mark.parametrize(
    ("file", "benchmark", "division", "thresholds"),
    [
        ("every-field", "digits", "closed", [(None, "higher", 0.96)]),
        ("every-field", "digits", "open", [(None, "higher", 0.9)]),
        ("every-field", "pictures", "closed", [("FID", "lower", 90), ("CLIP", "higher", 0.15)]),
        ("every-field", "lower_limit_first", "closed", [(None, "higher", 0.2)]),
        ("every-field", "upper_limit_first", "closed", [(None, "lower", 0.8)]),
        ("every-field", "upper_limit_first", "open", [(None, "lower", 0.8)]),
        ("every-field", "strict_upper_limit_first", "closed", [(None, "lower", 0.8)]),
        ("every-field", "between", "closed", [(None, "higher", 0.2)]),
        ("every-field", "between_and_a_limit", "closed", [(None, "lower", 0.7)]),
        ("every-field", "stated", "closed", [(None, "lower", 0.8)]),
        ("every-field", "two_metrics", "closed", [("loss", "lower", 2), ("hits", "higher", 0.5)]),
        ("every-field", "open_limits_reversed", "open", [(None, "lower", 0.6)]),
        ("every-field", "by_batch_size", "closed", [(None, "higher", 0.75)]),
        ("derived", "letters", "closed", [(None, "higher", 0.9)]),
        ("derived", "upper_limit_first", "closed", [(None, "lower", 0.7)]),
        ("derived", "lower_limit_first", "closed", [(None, "lower", 0.8)]),
        ("derived", "strict_upper_limit_first", "closed", [(None, "higher", 0.2)]),
        ("own-benchmarks", "tuning", "closed", [(None, "lower", 0.925)]),
        ("changed-training", "llama2_70b_lora", "closed", [(None, "lower", 0.95)]),
        ("changed-training", "llama2_70b_lora", "open", [(None, "lower", 1)]),
        ("changed-training", "llama31_8b", "open", [(None, "lower", 3.3)]),
        ("changed-training", "flux1", "closed", [(None, "higher", 0.5)]),
        ("changed-training", "flux1", "open", [(None, "higher", 0.5)]),
        ("changed-training", "gpt_oss_20b", "closed", [(None, "lower", 3.34)]),
        ("changed-training", "qwen35_397b_grpo", "closed", [(None, "higher", 0.69)]),
        ("changed-mini", "image_classification", "closed", [(None, "higher", 0.97)]),
        ("changed-mini", "recommendation", "closed", [(None, "lower", 1)]),
        ("changed-mini", "sentiment_analysis", "closed", [(None, "higher", 0.77)]),
        ("changed-mini", "question_answering", "closed", [(None, "lower", 1)]),
        ("changed-mini", "speech_recognition", "closed", [(None, "lower", 0.1)]),
        ("changed-mini", "translation", "closed", [(None, "lower", 5)]),
        ("changed-mini", "object_detection", "closed", [("BBOX", "higher", 0.6)]),
        ("changed-metrics", "stable_diffusion", "closed", [("FID", "higher", 0), ("CLIP", "lower", 1)]),
        ("resolved-mini-1.0", "speech_recognition", "closed", [(None, "lower", 0.05)]),
        ("resolved-training-6.1", "llama2_70b_lora", "closed", [(None, "lower", 0.925)]),
    ],
)
def test_a_target_has_its_direction_and_its_goal(file, benchmark, division, thresholds):
    assert list(rules(file).benchmark(benchmark).target(division).thresholds()) == thresholds


@pytest.mark.parametrize(
    ("file", "benchmark", "meeting", "missing"),
    [
        ("every-field", "between", [0.2, 0.8], [0.19, 0.81]),
        ("every-field", "strict_upper_limit_first", [0.21, 0.79], [0.2, 0.8]),
        ("every-field", "between_and_a_limit", [0.2, 0.69], [0.19, 0.7]),
        ("derived", "letters", [0.9, 1], [0.89, 1.01]),
        ("derived", "lower_limit_first", [-1, 0.8], [0.81]),
        ("changed-training", "llama2_70b_lora", [0.01, 0.95], [0, 0.96]),
        ("changed-training", "llama31_8b", [-1, 3.3], [3.31]),
        ("changed-training", "flux1", [0.51, 100], [0.5]),
        ("changed-training", "gpt_oss_20b", [3.01, 3.34], [3, 3.35]),
        ("changed-training", "qwen35_397b_grpo", [0.7, 0.9], [0.69, 0.91]),
        ("changed-mini", "image_classification", [0.97, 0.99], [0.96, 1]),
        ("changed-mini", "sentiment_analysis", [0.77, 77], [0.76]),
        ("changed-mini", "speech_recognition", [0.01, 0.1], [0, 0.11]),
        ("changed-mini", "translation", [0, 4.9], [5, 99]),
    ],
)
def test_a_target_keeps_all_its_limits(file, benchmark, meeting, missing):
    target = rules(file).benchmark(benchmark).target()
    assert [quality for quality in meeting + missing if target.is_met(quality)] == meeting


def test_a_target_may_depend_on_the_batch_size():
    target = rules("every-field").benchmark("by_batch_size").target()
    assert target.thresholds({"global_batch_size": 128}) == ((None, "higher", 0.7),)
    assert (target.is_met(0.72), target.is_met(0.72, {"global_batch_size": 128})) == (False, True)


def test_a_benchmark_has_its_names_counts_and_fixed_values():
    ruleset = rules("every-field")
    benchmark = ruleset.benchmark("mnist")
    assert (ruleset.title, benchmark.name, benchmark.title) == ("Every field", "digits", "Handwritten digits")
    assert (benchmark.runs, benchmark.drop, benchmark.axis) == (5, 1, "samples_count")
    assert benchmark.fixed_values() == {"opt_epsilon": 1e-8, "model_width": 16}
    assert benchmark.fixed_values("open") == {"model_width": 64}
    assert ruleset.benchmark("pictures").fixed_values() == {"dropout": 0.5}


def test_like_copies_a_benchmark_and_null_deletes():
    derived, own = rules("derived"), rules("own-benchmarks")
    letters = derived.benchmark("letters")
    assert (letters.runs, letters.fixed_values(), letters.reference_curve) == (3, {"model_width": 32}, None)
    assert (derived.benchmark("mnist").name, derived.benchmark("digits").reference_minutes) == ("digits", 4.5)
    assert "pictures" not in derived.benchmarks
    assert (list(own.benchmarks), own.benchmark("tuning").fixed_values()) == (["tuning"], {"lora_rank": 16})


LOGS = {
    "valid": (digits(), []),
    "equals": (digits(model_width=32), ["error fixed-value model_width"]),
    "tolerance": (digits(opt_epsilon=1.02e-8), ["error fixed-value opt_epsilon"]),
    "formula": (digits(opt_base_learning_rate=2e-3), ["error formula-value opt_base_learning_rate"]),
    "one_of": (digits(precision="fp8"), ["error disallowed-value precision"]),
    "between": (digits(global_batch_size=1024), ["error disallowed-value global_batch_size"]),
    "multiple_of": (digits(global_batch_size=65), ["error disallowed-value global_batch_size"]),
    "type": (digits(global_batch_size=64.5), ["error wrong-type global_batch_size"]),
    "length": (digits(opt_betas=[0.9]), ["error disallowed-value opt_betas"]),
    "satisfies": (digits(opt_weight_decay=3e-4), ["error disallowed-value opt_weight_decay"]),
    "replace": (digits(dropout=1), ["error disallowed-value dropout"]),
    "when": (digits(opt_name="sgd", opt_betas=0), ["error missing-event opt_momentum"]),
    "severity": (digits(opt_warmup_steps=101), ["warning disallowed-value opt_warmup_steps"]),
    "anchor": (digits(opt_decay_steps=101), ["note disallowed-value opt_decay_steps"]),
    "written": (digits(train_samples=50000), ["warning written-rule train_samples"]),
    "count any": (digits(cache_clear=False), ["warning written-rule cache_clear"]),
    "count 1+": ([digits()[0], *digits()], []),
    "severities": ([*digits(), event(START, "precision", "fp32")], ["error repeated-event precision"]),
    "either field": (changed(digits(), "block_start", metadata={"epoch_num": 1}), []),
    "or": ([*without(digits(), "block_start"), event(START, "epoch_start")], []),
    "metadata": (changed(digits(), "block_start", metadata={}), ["error missing-metadata block_start"]),
    "fields and needs": (
        changed(digits(), "block_start", metadata={"epoch_num": 1, "epoch_count": 0}),
        ["error disallowed-value block_start", "error missing-metadata block_start"],
    ),
    "after": (
        [event(START, "block_start", epoch_num=1), *without(digits(), "block_start")],
        ["error event-order block_start"],
    ),
    "before": (
        [event(START, "run_start"), *without(digits(), "run_start")],
        ["error event-order init_start"],
    ),
    "within": (
        changed(digits(), "init_start", time_ms=START - 6 * MINUTE),
        ["error init-too-long init_stop"],
    ),
    "each_once": (
        [*digits(), event(START, "weights", tensor="layer3.bias")],
        ["error incomplete-set weights"],
    ),
    "target": (digits(qualities=(0.5, 0.95)), ["error target-missed eval_accuracy"]),
    "range": (digits(qualities=(0.5, 97)), ["error disallowed-value eval_accuracy"]),
    "evaluations": (digits(amounts=[2048]), ["error missing-event eval_accuracy"]),
    "binding first": (digits(amounts=[2049, 3072]), ["error evaluation-point eval_accuracy"]),
    "every": (digits(amounts=[2048, 2560]), ["warning evaluation-schedule eval_accuracy"]),
    "every within tolerance": (digits(amounts=[2048, 3100]), []),
    "open": (open_digits(), []),
    "open target": (open_digits(quality=0.9), ["error target-missed eval_accuracy"]),
    "open none_of": (open_digits(method=""), ["error disallowed-value method"]),
    "open equals": (open_digits(model_width=16), ["error fixed-value model_width"]),
    "named_by, other_keys and from": (pictures(), []),
    "metrics": (pictures(fid=91), ["error target-missed eval_score"]),
    "schedule multiple_of": (pictures(step=750), ["warning evaluation-schedule eval_score"]),
    "off_clock": (changed(pictures(), "run_stop", time_ms=START + MINUTE), []),
}


@pytest.mark.parametrize("field", LOGS)
def test_each_field_judges_a_log(field):
    events, expected = LOGS[field]
    assert findings(check_log(events, "every-field")) == expected


def test_help_and_means_are_shown():
    events = digits(cache_clear=False, opt_base_learning_rate=1, opt_weight_decay=3e-4)
    by_key = {finding.key: finding for finding in check_log(events, "every-field").findings}
    assert by_key["cache_clear"].help == "drop the caches"
    assert by_key["opt_base_learning_rate"].help == "scale it with the batch size"
    assert by_key["opt_weight_decay"].message.endswith("requires 0.0001 times a power of 2")


def test_elapsed_times_a_log_without_run_stop():
    events = [*without(pictures(), "run_stop"), event(START, "summary", seconds=90)]
    (run,) = check_log(events, "every-field").results[0].runs
    assert (run.valid, run.minutes) == (True, 1.5)


@pytest.mark.parametrize(("count", "minutes"), [(5, 3), (6, None), (7, 4)])
def test_a_result_has_one_of_the_run_counts(count, minutes):
    report = check_result(digits(index, minutes=1 + index) for index in range(count))
    assert (report.passed, report.results[0].minutes) == (minutes is not None, minutes)


def test_the_system_is_found_and_held_to_its_statuses():
    report = check_result(map(digits, range(5)), status="Theirs")
    system = report.results[0].system
    assert (system.path, system.organisation) == ("machines/box.json", "Acme")
    assert findings(report) == ["error system-field status"]


def test_a_mode_makes_a_throughput_result():
    (result,) = check_result(map(digits, range(6)), "fleet/digits").results
    assert (result.kind, result.models, result.minutes) == ("throughput", 6, 5 * 600 + 10)


def test_only_the_first_converged_runs_are_scored():
    runs = [aborted(pictures(0, minutes=1)), pictures(1, minutes=2), pictures(2, minutes=4)]
    (result,) = check_result(runs, "solo/pictures").results
    assert (result.valid, result.minutes) == (True, 3)


def test_seeds_differ_where_they_are_logged():
    report = check_result([digits(0, seed=1), digits(1, seed=1), *map(digits, (2, 3, 4))])
    assert findings(report) == ["error seed-repeated seed"]


def test_runs_agree_on_hyperparameters_only():
    report = check_result([*map(digits, range(4)), digits(4, dropout=0.2, train_samples=60000)])
    assert findings(report) == ["warning hyperparameter-differs dropout"]


def test_convergence_has_a_fallback_a_slack_and_no_computed_scaling():
    runs = [digits(index, amounts=[2048, 3072], trained=3000) for index in range(5)]
    (result,) = check_result(runs).results
    assert (result.convergence.mean, result.convergence.reference_mean) == (3072, 4096)
    assert result.convergence.lowest_mean == pytest.approx(3097.403)
    assert (result.convergence.factor, result.scaling_factor) == (pytest.approx(4 / 3), 1)
    fallen_back = mlaudit.check("package", rules("every-field"), rcp_bert_train_samples=True)
    assert fallen_back.results[0].convergence.mean == 3000


@pytest.mark.parametrize(("file", "severity"), [("every-field", "warning"), ("derived", "error")])
def test_null_deletes_a_users_milder_severity(file, severity):
    report = check_result(map(digits, (0, 0, 1, 2, 3)), name=file)
    assert findings(report) == [f"{severity} duplicate-run -"] * 2
    report = check_log(digits(opt_warmup_steps=101), file)
    assert findings(report) == [f"{severity} disallowed-value opt_warmup_steps"]


@pytest.mark.parametrize(
    ("ruleset", "severity"),
    [("training-2.1", "warning"), (RULES / "severities.yaml", "error")],
    ids=["kept", "deleted"],
)
def test_null_deletes_a_bundled_milder_severity(ruleset, severity, tmp_path):
    def runs(index):
        return valid_events("training-2.1", "bert", index=max(index, 1), seed=index)

    package = write_package(tmp_path, runs, ruleset="training-2.1", benchmark="bert")
    assert findings(mlaudit.check(package, ruleset)) == [f"{severity} duplicate-run -"] * 2
    lacking = write_log(tmp_path / "result_0.txt", without(runs(0), "opt_lamb_epsilon", "opt_epsilon"))
    assert findings(mlaudit.check(lacking, ruleset)) == [f"{severity} missing-event opt_lamb_epsilon"]


OFF_SCHEDULE, OFF_POINT = "warning evaluation-schedule eval_accuracy", "error evaluation-point eval_accuracy"


@pytest.mark.parametrize(
    ("benchmark", "settings", "expected"),
    [
        ("llama2_70b_lora", {"amounts": [100, 868]}, []),
        ("llama2_70b_lora", {"amounts": [1536, 1920]}, [OFF_SCHEDULE]),
        ("llama31_8b", {"amounts": [1, 5, 6], "opt_learning_rate_decay_steps": 1000}, []),
        ("llama31_8b", {}, ["error fixed-value opt_learning_rate_decay_steps"]),
        ("qwen35_397b_grpo", {"global_batch_size": 256, "amounts": [4608, 4864]}, []),
        ("qwen35_397b_grpo", {"global_batch_size": 256, "amounts": [256, 512]}, [OFF_SCHEDULE]),
        ("qwen35_397b_grpo", {"global_batch_size": 256, "amounts": [4608, 5000]}, [OFF_POINT]),
        ("dlrmv4", {"amounts": [1000, 1500, 4000]}, []),
        ("dlrmv4", {"amounts": [1500, 2000]}, [OFF_POINT]),
        ("dlrmv4", {"amounts": [1000, 1700]}, [OFF_POINT]),
    ],
)
def test_a_bundled_schedule_or_formula_is_changed_field_by_field(benchmark, settings, expected):
    events = valid_events("training-6.1", benchmark, **settings)
    assert findings(check_log(events, "changed-training")) == expected


@pytest.mark.parametrize("division", ["closed", "open"])
@pytest.mark.parametrize("name", ["mini-1.0", "training-6.1"])
def test_resolved_rules_mean_what_their_ruleset_does(name, division):
    resolved, bundled = rules(f"resolved-{name}"), mlaudit.load_ruleset(name)
    assert list(resolved.benchmarks) == list(bundled.benchmarks)
    for benchmark in bundled.benchmarks.values():
        copy = resolved.benchmark(benchmark.name)
        assert copy.target(division).thresholds() == benchmark.target(division).thresholds()
        assert copy.fixed_values(division) == benchmark.fixed_values(division)
        since_withdrawn = {"max_steps": 12000} if benchmark.name == "deepseekv3_671b" else {}
        valid = valid_events(name, benchmark.name, division, **since_withdrawn)
        assert findings(check_log(valid, f"resolved-{name}")) == []
        # Another batch size breaks the formulas and the schedule that follow from it.
        faulty = changed(without(valid, "eval_samples"), "global_batch_size", value=3)
        found = findings(check_log(faulty, f"resolved-{name}"))
        assert found == findings(mlaudit.check("result_0.txt", bundled)) != []


def test_resolved_rules_score_real_runs_without_their_reference():
    report = mlaudit.check(ROOT / "tests/release/stored/mini-1.0", rules("resolved-mini-1.0"))
    bundled = mlaudit.check(ROOT / "tests/release/stored/mini-1.0", "mini-1.0")
    assert (report.passed, len(report.results)) == (True, 12)
    assert [result.score for result in report.results] == [result.minutes for result in bundled.results]

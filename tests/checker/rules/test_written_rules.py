"""Each round is held to the written rules of its day, and says where they stand."""

import pytest

import mlaudit
from generated import aborted, valid_events, valid_settings, without, write_log

ROUNDS = [name for name in mlaudit.ruleset_names() if name.startswith(("training", "hpc"))]


def codes(report):
    return [finding.code for finding in report.findings]


@pytest.mark.parametrize("ruleset", ROUNDS)
def test_every_written_rule_and_schedule_names_its_section(ruleset):
    lacking = []
    for name, benchmark in mlaudit.load_ruleset(ruleset).benchmarks.items():
        if benchmark.schedule and not benchmark.schedule.section:
            lacking.append((name, "schedule"))
        for division in ("closed", "open"):
            rules = benchmark.events(division).values()
            lacking += [
                (name, rule.key) for rule in rules if rule.written and not rule.written_limits.section
            ]
    assert lacking == []


def test_findings_show_the_section(check_log):
    report = check_log(valid_events(lora_alpha=16, global_batch_size=8, amounts=[1536, 2304]))
    assert sorted(finding.message.rpartition(" (")[2] for finding in report.findings) == [
        "section: Hyperparameters)",
        "section: Quality measure)",
    ]


def test_the_rules_command_shows_the_section(command):
    output = " ".join(command("rules", "training-5.1", "llama2_70b_lora")[1].split())
    assert "by the written rules 32 (section: Hyperparameters)" in output
    assert "(section: Quality measure)" in output


def test_a_rule_needs_no_section(check_log, tmp_path):
    change = "{llama2_70b_lora: {closed: {lora_alpha: {written: {section: null}}}}}"
    rules = write_log(tmp_path / "rules.yaml", f"extends: training-5.1\nbenchmarks: {change}\n")
    (finding,) = check_log(valid_events(lora_alpha=16), rules).findings
    assert finding.message == "lora_alpha is 16, but the written rules require 32"


RATE = {"opt_base_learning_rate": 8e-4}


@pytest.mark.parametrize(
    ("ruleset", "benchmark", "settings", "is_allowed"),
    [
        ("training-6.0", "gpt_oss_20b", {**RATE, "opt_end_learning_rate": 4e-5}, True),
        ("training-6.0", "gpt_oss_20b", {**RATE, "opt_end_learning_rate": 8e-5}, True),
        ("training-6.0", "gpt_oss_20b", {**RATE, "opt_end_learning_rate": 6e-5}, False),
        ("training-6.0", "llama31_8b", {**RATE, "opt_end_learning_rate": 4e-5}, False),
        ("training-6.1", "gpt_oss_20b", {**RATE, "opt_end_learning_rate": 4e-5}, False),
        ("training-6.1", "gpt_oss_20b", {**RATE, "opt_end_learning_rate": 8e-5}, True),
        ("training-6.0", "deepseekv3_671b", {"max_steps": 60}, True),
        ("training-6.1", "deepseekv3_671b", {"max_steps": 60}, True),
        ("training-5.0", "llama31_405b", {"global_batch_size": 18432}, False),
        ("training-5.1", "llama31_405b", {"global_batch_size": 18432}, True),
        *(
            (
                "training-5.0",
                "llama31_405b",
                {"global_batch_size": 2304, "opt_learning_rate_decay_steps": n},
                ok,
            )
            for n, ok in ((596000, True), (1192000, True), (500, False))
        ),
        ("training-4.0", "gpt3", {"dropout": 0.1}, False),
        ("training-5.1", "llama31_405b", {"dropout": 0.1}, False),
        ("training-6.0", "gpt_oss_20b", {"dropout": 0.1}, False),
        ("training-5.1", "retinanet", {"opt_learning_rate_warmup_epochs": 0.5}, False),
        ("hpc-3.0", "cosmoflow", {"opt_learning_rate_decay_factor": [0.5, 0.25]}, True),
        ("hpc-3.0", "cosmoflow", {"opt_learning_rate_decay_factor": [0.5, 1]}, False),
        ("hpc-1.0", "oc20", {"opt_learning_rate_warmup_factor": 2}, False),
    ],
)
def test_a_value_is_judged_by_its_rounds_text(ruleset, benchmark, settings, is_allowed, check_log):
    report = check_log(valid_events(ruleset, benchmark, **settings), ruleset)
    assert codes(report) == ([] if is_allowed else ["written-rule"])


@pytest.mark.parametrize(
    ("amounts", "expected"),
    [([168000, 171360], []), ([1000, 1020], []), ([84000, 87360], ["evaluation-schedule"])],
    ids=["samples", "epochs", "too early"],
)
def test_unet3d_counts_samples_or_epochs(amounts, expected, check_log):
    events = valid_events("training-4.0", "unet3d", global_batch_size=56, amounts=amounts)
    assert codes(check_log(events, "training-4.0")) == expected


@pytest.mark.parametrize(("ruleset", "expected"), [("training-2.1", []), ("training-3.0", ["warning"])])
def test_berts_epsilon_has_its_old_name_in_2_1(ruleset, expected, check_log):
    events = without(valid_events(ruleset, "bert", opt_epsilon=1e-6), "opt_lamb_epsilon")
    assert [finding.severity for finding in check_log(events, ruleset).findings] == expected
    settings = valid_settings(ruleset, "bert", opt_epsilon=1e-6)
    del settings["opt_lamb_epsilon"]
    findings = mlaudit.check_hyperparameters(settings, benchmark="bert", ruleset=ruleset)
    assert [finding.severity for finding in findings] == expected


def test_single_precision_meets_a_target_only_where_no_program_judged():
    gnmt = mlaudit.load_ruleset("training-0.5").benchmark("gnmt").target()
    qualities = (21.799999237060547, 21.799999237, 21.799997, 1e99)
    assert [gnmt.is_met(quality) for quality in qualities] == [True, True, False, True]
    assert not mlaudit.load_ruleset("training-0.7").benchmark("gnmt").target().is_met(0.23999999463558197)


def test_a_message_names_the_goal_and_not_the_plausible_range(check_log):
    events = valid_events("training-4.0", "stable_diffusion")
    last = events[-1]["time_ms"]
    events = [each for each in events if each["key"] != "eval_accuracy" or each["time_ms"] < last]
    (finding,) = check_log(aborted(events), "training-4.0").findings
    assert finding.message.endswith("the target is FID at most 90, CLIP at least 0.15")


def test_an_evaluation_out_of_range_is_one_finding(check_log):
    events = valid_events("training-6.1", "dlrmv4")
    next(each for each in events if each["key"] == "eval_accuracy")["value"] = 70
    assert codes(check_log(events, "training-6.1")) == ["disallowed-value"]


@pytest.mark.parametrize("ruleset", ["hpc-2.0", "hpc-3.0"])
def test_hpc_scores_are_scaled_only_by_a_stored_factor(ruleset, check_package):
    def runs(index):
        return valid_events(ruleset, "oc20", index=index, amounts=[1, 2])

    (result,) = check_package(runs, ruleset=ruleset, benchmark="oc20", folder="strong/oc20").results
    assert result.convergence.factor > 1
    assert result.score == result.minutes == 10


@pytest.mark.parametrize(
    ("benchmark", "amounts", "is_off"),
    [
        ("rgat", [0.94, 0.99, 1.0, 1.04], False),
        ("rgat", [0.94, 0.99, 1.0, 1.05], False),
        ("rgat", [0.94, 0.99, 1.0, 1.01], True),
        ("rgat", [0.84, 0.89, 0.9], True),
        ("rgat", [0.84, 0.89, 1.0], True),
        ("llama2_70b_lora", [*range(1536, 3841, 384), 3904, 4224], False),
        ("llama2_70b_lora", [*range(1536, 3841, 384), 4000, 4224], True),
    ],
)
def test_an_extra_evaluation_at_an_epochs_end_is_on_the_schedule(benchmark, amounts, is_off, check_log):
    report = check_log(valid_events("training-5.1", benchmark, amounts=amounts))
    assert any(finding.code == "evaluation-schedule" for finding in report.findings) == is_off

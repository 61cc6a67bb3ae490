"""A numeric hyperparameter holds a number that a run can have used."""

import math
import re

import pytest

import mlaudit
from generated import changed, rules_of, valid_events, valid_settings, write_log

RULESETS = [name for name in mlaudit.ruleset_names() if re.match(r"hpc|mini|training-(?!0\.[56])", name)]
UNUSABLE = (None, True, math.inf, "Infinity", -math.inf, -8)
NOT_NUMBERS = re.compile(r"opt_(sparse_)?name|.*_(schedule|func)")
# Published results have these.
ALLOWED = {
    ("start_warmup_step", -8),
    ("opt_gradient_clip_norm", math.inf),
    ("opt_gradient_clip_norm", "Infinity"),
}
TEXT_IN_0_7 = {"lr_rates", "lr_boundaries", "lars_opt_momentum", "lars_opt_learning_rate_decay_steps"}


def is_allowed(ruleset, benchmark, key, value):
    if ruleset == "training-0.7" and key in TEXT_IN_0_7:
        return value == -8
    return benchmark in ("bert", "rnnt") and (key, value) in ALLOWED


@pytest.mark.parametrize("division", ["closed", "open"])
@pytest.mark.parametrize("ruleset", RULESETS)
def test_no_numeric_hyperparameter_takes_an_unusable_value(ruleset, division):
    passed, tried = [], 0
    for benchmark in mlaudit.load_ruleset(ruleset).benchmarks:
        for key, rule in rules_of(ruleset, benchmark, division).events.items():
            if not rule.is_hyperparameter or rule.each_once or NOT_NUMBERS.fullmatch(key):
                continue
            settings = valid_settings(ruleset, benchmark, division, **rule.when)
            if isinstance(settings[key], bool | str) or key == "scheduler_milestones":
                continue
            for value in UNUSABLE:
                findings = mlaudit.check_hyperparameters(
                    {**settings, key: value}, benchmark=benchmark, ruleset=ruleset, division=division
                )
                tried += 1
                is_refused = any(each.key == key and each.severity == rule.severity for each in findings)
                if is_refused == is_allowed(ruleset, benchmark, key, value):
                    passed.append((benchmark, key, value))
    assert passed == []
    assert tried or division == "open"


@pytest.mark.parametrize("value", UNUSABLE)
def test_a_log_gets_one_error_at_the_value(value, check_log):
    (finding,) = check_log(changed(valid_events(), "opt_base_learning_rate", value=value)).findings
    assert (finding.code, finding.severity) == ("disallowed-value", "error")
    assert finding.message.startswith("opt_base_learning_rate is ")


@pytest.mark.parametrize("betas", [[0.9, -1], [None, 0.9], [True, 0.9], [0.9, math.inf]])
def test_each_number_of_a_list_is_checked(betas, check_log):
    (finding,) = check_log(valid_events("hpc-3.0", "deepcam", opt_betas=betas), "hpc-3.0").findings
    assert (finding.key, finding.severity) == ("opt_betas", "error")


def own_rules(folder, first_line, rule):
    benchmark = f"{{runs: 3, target: {{at_least: 1}}, closed: {{opt_base_learning_rate: {rule}}}}}"
    return write_log(folder / "rules.yaml", f"{first_line}\nbenchmarks: {{own: {benchmark}}}\n")


def keys_refused(rules, rate):
    findings = mlaudit.check_hyperparameters({"opt_base_learning_rate": rate}, benchmark="own", ruleset=rules)
    return [finding.key for finding in findings if finding.code != "missing-event"]


@pytest.mark.parametrize("value", UNUSABLE)
def test_a_users_empty_rule_takes_any_value(value, tmp_path):
    assert keys_refused(own_rules(tmp_path, "extends: training-5.1", "{}"), value) == []


@pytest.mark.parametrize(
    ("line", "refused"), [("format: 1", []), ("infinity: refused", ["opt_base_learning_rate"])]
)
def test_a_users_bound_refuses_infinity_on_request(line, refused, tmp_path):
    assert keys_refused(own_rules(tmp_path, line, "{above: 0}"), math.inf) == refused

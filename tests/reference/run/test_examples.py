"""The committed packages, and the reference points that they are held against."""

import json
import re
from pathlib import Path

import pytest

import mlaudit
from mlaudit_reference import find_workload, plan_job

ROOT = Path(__file__).parents[3]
RULES = mlaudit.load_ruleset("mini-2.0")


def test_the_examples_pass_without_a_warning_and_score_all_ten():
    report = mlaudit.check(ROOT / "submissions_example", werror=True)
    assert (report.ruleset, report.passed) == ("mini-2.0", True)
    closed = [result for result in report.results if result.division == "closed"]
    assert {result.benchmark for result in closed if result.score} == set(RULES.benchmarks)
    assert all(result.convergence.passed for result in closed)
    assert (len(closed), len(report.results)) == (13, 14)


def test_the_examples_of_the_first_suite_still_pass():
    report = mlaudit.check(ROOT / "tests/release/stored/mini-1.0", werror=True)
    assert (report.ruleset, report.passed, len(report.results)) == ("mini-1.0", True, 12)


def test_the_faulty_package_has_the_findings_that_its_page_lists():
    folder = ROOT / "docs/faulty-package"
    listed = re.findall(r"`([a-z-]+)` \|$", (folder / "README.md").read_text(encoding="utf-8"), re.MULTILINE)
    found = [finding.code for finding in mlaudit.check(folder).findings if finding.severity != "note"]
    assert sorted(found) == sorted(listed)


@pytest.mark.parametrize("rules", [mlaudit.load_ruleset("mini-1.0"), RULES])
def test_every_default_batch_size_has_a_reference_point_and_time(rules):
    for name, benchmark in rules.benchmarks.items():
        size = plan_job(name).hyperparameters["global_batch_size"]
        assert benchmark.reference_curve.at(size)
        assert benchmark.reference_minutes > 0


@pytest.mark.parametrize("name", RULES.benchmarks)
def test_each_reference_point_has_a_tuned_rate_and_a_test_that_can_fail(name):
    stored = json.loads((ROOT / "rules/mlaudit_rules/reference/mini-2.0.json").read_bytes())
    sizes = list(map(int, stored["benchmarks"][name]["points"]))
    settings = plan_job(name, ruleset="mini-2.0").hyperparameters
    assert len(sizes) >= 2
    assert sizes == list(find_workload(name).recipes["mini-2.0"].learning_rates[settings["opt_name"]])
    for size in sizes:
        point = RULES.benchmark(name).reference_curve.at(size)
        assert point.lowest_mean > settings["first_eval_samples"]

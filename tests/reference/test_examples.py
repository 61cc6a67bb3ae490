"""The committed packages, and the reference points that they are held against."""

import re
from pathlib import Path

import mlaudit
from mlaudit_reference import plan_job

ROOT = Path(__file__).parents[2]
RULES = mlaudit.load_ruleset("mini-1.0")


def test_the_examples_pass_without_a_warning_and_score_all_eight():
    report = mlaudit.check(ROOT / "submissions_example", werror=True)
    assert (report.ruleset, report.passed) == ("mini-1.0", True)
    closed = [result for result in report.results if result.division == "closed"]
    assert {result.benchmark for result in closed if result.score} == set(RULES.benchmarks)
    assert all(result.convergence.passed for result in closed)
    assert (len(closed), len(report.results)) == (11, 12)


def test_the_faulty_package_has_the_findings_that_its_page_lists():
    folder = ROOT / "docs/faulty-package"
    listed = re.findall(r"`([a-z-]+)` \|$", (folder / "README.md").read_text(encoding="utf-8"), re.MULTILINE)
    found = [finding.code for finding in mlaudit.check(folder).findings if finding.severity != "note"]
    assert sorted(found) == sorted(listed)


def test_every_default_batch_size_has_a_reference_point_and_time():
    for name, benchmark in RULES.benchmarks.items():
        assert benchmark.reference_curve.at(plan_job(name).hyperparameters["global_batch_size"])
        assert benchmark.reference_minutes > 0

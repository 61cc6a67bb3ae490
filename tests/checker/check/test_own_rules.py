"""A log is judged by the rules that it names, and an entrant's own files decide nothing."""

import json

import pytest

import mlaudit
import mllog
from generated import BENCHMARK, RULESET, codes, valid_events, write_log, write_package

RESULT = f"results/box/{BENCHMARK}"


def naming(ruleset):
    return lambda index: valid_events(index=index, submission_ruleset=ruleset)


def early(last):
    return lambda index: valid_events(index=index, amounts=range(1536, last + 1, 384))


@pytest.fixture
def contest(tmp_path):
    return write_log(tmp_path / "contest.yaml", f"extends: {RULESET}\ntitle: Ours\n")


def test_a_run_logs_its_ruleset_without_a_folder(contest, tmp_path):
    for ruleset, logged in (("5.0", "training-5.0"), (contest, "./contest.yaml")):
        run = mllog.Run(BENCHMARK, org="Acme", platform="box", ruleset=ruleset)
        with mllog.capture() as events, run:
            pass
        assert (events[0].key, events[0].value) == ("submission_ruleset", logged)


def test_a_bundled_ruleset_that_a_log_names_is_used(tmp_path):
    assert mlaudit.check(write_log(tmp_path / "plain.txt", valid_events())).ruleset == RULESET
    report = mlaudit.check(write_log(tmp_path / "named.txt", naming("training-6.0")(0)))
    assert (report.ruleset, report.ruleset_reason) == ("training-6.0", "the logs name it")


def test_results_that_name_different_rules_get_their_own(tmp_path):
    write_package(tmp_path, naming("training-6.0"), system="next")
    report = mlaudit.check(write_package(tmp_path))
    assert {each.system_folder: each.ruleset for each in report.results} == {
        "box": RULESET,
        "next": "training-6.0",
    }


@pytest.mark.parametrize("named", ["./contest.yaml", "contest.yaml", "{folder}/contest.yaml"])
def test_a_rule_file_is_asked_for_and_never_loaded(contest, tmp_path, monkeypatch, named):
    monkeypatch.chdir(tmp_path)
    log = write_log(tmp_path / "result_0.txt", naming(named.format(folder="/srv"))(0))
    with pytest.raises(mlaudit.MlauditError, match=r"contest\.yaml.*--ruleset"):
        mlaudit.check(log)
    assert mlaudit.check(log, contest).passed


def test_a_rounds_folder_goes_before_its_entrants_logs(tmp_path):
    report = mlaudit.check(write_package(tmp_path / "training_results_v5.1", naming("training-4.0")))
    assert (report.ruleset, codes(report)) == (RULESET, {"other-ruleset"})


@pytest.mark.parametrize(("stored", "factor"), [(1, 1.034722), (1.034, 1.034722), (1.5, 1.5)])
def test_a_stored_factor_only_raises_a_computed_one(check_package, stored, factor):
    report = check_package(early(3072), files={"scaling.json": json.dumps({"scaling_factor": stored})})
    (result,) = report.results
    assert (result.score, result.scaling_is_stored) == (pytest.approx(10 * factor), stored == factor)


def test_an_entrants_bypass_counts_only_in_a_bundled_ruleset(contest, tmp_path):
    package = write_package(tmp_path, early(1536), files={"package_checker_params": "rcp-bypass\n"})
    assert mlaudit.check(package, RULESET).passed
    report = mlaudit.check(package, contest)
    assert (codes(report, "error"), codes(report, "warning")) == ({"convergence-too-fast"}, {"unknown-flag"})
    assert mlaudit.check(package, contest, rcp_bypass=True).passed


def test_a_waiver_lapses_when_what_was_decided_changes(command, tmp_path):
    waivers, previous = tmp_path / "waivers.yaml", write_package(tmp_path / "before", rank_32)
    flags = "--previous", previous, "--waivers", waivers, "--ruleset", RULESET
    package = write_package(tmp_path / "now", rank_32, hw_notes="new fans")
    for code in ("resubmitted-description", "fixed-value"):
        assert command("waive", package, code, RESULT, "--reason", "Seen", *flags)[0] == 0
    assert codes(mlaudit.check(package, RULESET, previous=previous, waivers=waivers)) == set()

    write_package(tmp_path / "now", rank_32, hw_notes="new fans", host_memory_capacity="twice as much")
    report = mlaudit.check(package, RULESET, previous=previous, waivers=waivers)
    assert codes(report) == {"lapsed-waiver", "resubmitted-description"}  # the rank is what it was


def rank_32(index):
    return valid_events(index=index, lora_rank=32)


def test_a_waiver_for_a_folder_lapses_with_its_files(command, tmp_path):
    package, waivers = write_package(tmp_path), tmp_path / "waivers.yaml"
    write_log(package / "late/result_0.txt", valid_events())
    assert (
        command("waive", package, "unchecked-path", "late", "--reason", "Seen", "--waivers", waivers)[0] == 0
    )
    assert mlaudit.check(package, waivers=waivers).passed
    write_log(package / "late/result_1.txt", valid_events(index=1))
    assert not mlaudit.check(package, waivers=waivers).passed


def test_what_follows_from_a_waived_value_is_still_checked(tmp_path):
    def run(index):
        wrong = {"opt_base_learning_rate": 0.001, "opt_end_learning_rate": 0.5}
        return [{**each, "value": wrong.get(each["key"], each["value"])} for each in big_run(index)]

    def big_run(index):
        return valid_events(benchmark="llama31_405b", index=index)

    rules = "extends: training-5.1\nbenchmarks: {llama31_405b: {closed: {opt_end_learning_rate: "
    rules += "{replace: true, formula: opt_base_learning_rate / 100}}}}\n"
    ruleset = write_log(tmp_path / "rules.yaml", rules)
    package = write_package(tmp_path, run, benchmark="llama31_405b")
    waiver = {"code": "formula-value", "key": "opt_base_learning_rate", "reason": "Seen"}
    entries = {"format": 1, "waivers": [{**waiver, "result": "results/box/llama31_405b"}]}
    waivers = write_log(tmp_path / "waivers.yaml", json.dumps(entries))

    def refused(**options):
        findings = mlaudit.check(package, ruleset, **options).findings
        return {each.key for each in findings if each.severity == "error" and each.key}

    assert (refused(), refused(waivers=waivers)) == ({"opt_base_learning_rate"}, {"opt_end_learning_rate"})

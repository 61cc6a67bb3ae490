import json
import math
import shutil

import pytest

from generated import BENCHMARK, RULESET, start_ms, valid_events, write_log, write_package
from mlaudit._cli.main import main

RATE = "opt_base_learning_rate"


def submit(root, org, first=0, minutes=10, system="box", fields=None, **chosen):
    def runs(index):
        return valid_events(
            index=first + index, minutes=minutes, **{"submission_org": org, RATE: 4e-4, **chosen}
        )

    return write_package(root, runs, org=org, system=system, **(fields or {}))


def path_of(org, system="box"):
    return f"{org}/results/{system}/{BENCHMARK}"


@pytest.fixture
def diff(cli):
    return lambda *arguments: cli("diff", "--ruleset", RULESET, "--format", "json", *arguments).json


def test_shows_each_kind_of_change_between_revisions(cli, diff, tmp_path, commit, snapshot):
    repo = tmp_path / "repo"
    submit(repo, "Stays", 0, **{RATE: 5e-4})
    submit(repo, "Leaves", 10, lora_rank=8)
    submit(repo, "Improves", 20, lora_rank=32)
    commit()
    shutil.rmtree(repo / "Leaves")
    submit(repo, "Improves", 30, minutes=9, fields={"cooling": "water"}, **{RATE: 5e-4})
    submit(repo, "Joins", 40, fields={"status": "onprem"})
    commit()
    write_log(repo / path_of("Stays") / "result_0.txt", "not committed")
    before = snapshot(repo)

    data = diff("HEAD~1", "HEAD", "--repo", repo)
    text = cli("diff", "HEAD~1", "HEAD", "--repo", repo, "--ruleset", RULESET)

    assert snapshot(repo) == before
    improves, joins, leaves = data["results"]
    assert (joins["status"], leaves["status"], data["unchanged_results"]) == ("added", "withdrawn", 1)
    assert {"key": "score", "old": None, "new": 9} in improves["changes"]
    assert {"key": RATE, "old": 4e-4, "new": 5e-4} in improves["hyperparameters"]
    assert improves["borrowed_from"] == [
        {"organisation": "Stays", "path": path_of("Stays"), "apart_from": []}
    ]
    assert data["systems"][0]["changes"] == [{"key": "cooling", "old": "example", "new": "water"}]
    assert {each["code"] for each in data["new_findings"]} == {"system-field"}
    assert {(each["code"], each["result"]) for each in data["resolved_findings"]} == {
        ("fixed-value", path_of("Improves"))
    }
    assert text.status == 0
    assert f"hyperparameters borrowed from Stays ({path_of('Stays')})" in text.out
    assert 'cooling: "example" -> "water"' in text.out
    assert "1 added, 1 withdrawn, 1 changed, 1 unchanged" in text.out


@pytest.mark.parametrize(
    ("own", "resubmitted", "system", "expected"),
    [
        ({}, {RATE: 5e-4, "global_batch_size": 16}, "box", [[]]),
        ({}, {RATE: 0.0005000000237487257, "global_batch_size": 16}, "box", [[]]),
        ({}, {RATE: 5e-4}, "box", [["global_batch_size"]]),
        ({}, {RATE: 5e-4}, "larger", [["global_batch_size"]]),
        ({}, {RATE: 6e-4}, "box", []),
        ({}, {RATE: 5e-4, "opt_learning_rate_training_steps": 77}, "box", []),
        ({RATE: 5e-4}, {RATE: 5e-4, "global_batch_size": 32}, "box", []),
        ({RATE: 5e-4}, {RATE: 5e-4}, "larger", []),
    ],
)
def test_borrowing_takes_all_but_the_batch_size(diff, tmp_path, own, resubmitted, system, expected):
    for side in ("old", "new"):
        submit(tmp_path / side, "Lender", **{RATE: 5e-4, "global_batch_size": 16})
        submit(tmp_path / side, "Org", 10, **own)
    submit(tmp_path / "new", "Org", 20, system=system, **resubmitted)
    (result,) = [each for each in diff("old", "new")["results"] if each["runs_added"]]
    assert [lender["apart_from"] for lender in result["borrowed_from"]] == expected


def test_the_working_tree_is_the_default_and_a_folder_narrows_it(diff, tmp_path, commit, monkeypatch):
    for org in ("One", "Two"):
        submit(tmp_path / "repo", org)
    commit()
    for org in ("One", "Two"):
        submit(tmp_path / "repo", org, minutes=11)
    monkeypatch.chdir(tmp_path / "repo/Two")
    (result,) = diff("HEAD")["results"]
    assert result["path"] == f"results/box/{BENCHMARK}"
    assert {"key": "score", "old": 10, "new": 11} in result["changes"]


def test_a_side_without_results_is_empty(diff, tmp_path, commit):
    empty = commit()
    submit(tmp_path / "repo", "Org")
    full = commit()
    assert [each["status"] for each in diff(empty, full, "--repo", "repo")["results"]] == ["added"]
    assert [each["status"] for each in diff(full, empty, "--repo", "repo/Org")["results"]] == ["withdrawn"]


def test_a_revision_is_read_as_committed(diff, tmp_path, commit):
    package = submit(tmp_path / "repo", "Org")
    write_log(tmp_path / "repo/.gitattributes", "*.txt export-ignore\n")
    log = tmp_path / "repo" / path_of("Org") / "result_0.txt"
    log.rename(package / "job.log")
    log.symlink_to("../../../job.log")
    commit()
    assert diff("HEAD", "--repo", "repo")["results"] == []


def test_a_committed_link_is_not_followed_out_of_the_repository(diff, tmp_path, commit):
    submit(tmp_path / "repo", "Org")
    commit()
    log = tmp_path / "repo" / path_of("Org") / "result_0.txt"
    log.symlink_to(log.rename(tmp_path / "outside.log"))
    commit()
    assert "unreadable-file" in {
        each["code"] for each in diff("HEAD~", "HEAD", "--repo", "repo")["new_findings"]
    }


@pytest.mark.parametrize(
    "revision", ["--output=written", "--all", "nothing", "HEAD^{tree}", "HEAD..HEAD", ""]
)
def test_only_a_commit_is_a_revision(cli, tmp_path, commit, snapshot, revision):
    commit()
    before = snapshot(tmp_path)
    outcome = cli("diff", "--repo", "repo", "--", revision, "HEAD")
    assert outcome.status == 2
    assert "neither a folder nor a revision" in outcome.err
    assert snapshot(tmp_path) == before


def test_says_what_is_missing(cli, tmp_path):
    assert "git finds no revisions" in cli("diff", "v1", "v2").err
    (tmp_path / "v1").mkdir()
    assert "name what to compare v1 with" in cli("diff", "v1").err
    assert "no logs in v1" in cli("diff", "v1", "v1").err


def test_a_package_equals_its_archive(cli, diff, tmp_path):
    submit(tmp_path, "Org", system="same-runs")
    cli("pack", submit(tmp_path, "Org", submission_org="Rival"), "--ruleset", RULESET)
    data = diff("Org.tar.gz", "Org")
    assert [data[name] for name in ("results", "systems", "new_findings", "resolved_findings")] == [[]] * 4


def test_the_same_runs_under_another_system_have_moved(diff, tmp_path):
    submit(tmp_path / "old", "Org")
    submit(tmp_path / "new", "Org", system="renamed")
    (result,) = diff("old", "new")["results"]
    assert (result["status"], result["moved_from"]) == ("moved", path_of("Org"))


def test_shifted_lines_and_an_unchanged_nan_are_no_change(diff, tmp_path):
    for side in ("old", "new"):
        submit(tmp_path / side, "Org", lora_rank=32, opt_extra=math.nan)
    for log in tmp_path.glob("new/**/result_*.txt"):
        log.write_text(f"started at {start_ms(0)}\n{log.read_text()}")
    data = diff("old", "new")
    assert data["results"] == data["new_findings"] == data["resolved_findings"] == []


def test_a_nan_is_written_as_strict_json(diff, tmp_path):
    submit(tmp_path / "old", "Org")
    submit(tmp_path / "new", "Org", opt_extra=math.nan)
    assert diff("old", "new")["results"][0]["hyperparameters"] == [
        {"key": "opt_extra", "old": None, "new": "NaN"}
    ]


@pytest.mark.parametrize(
    ("new_run", "words", "edited"),
    [
        (
            lambda index: valid_events(index=index, minutes=9),
            "the same runs, with edited times (10 runs;",
            True,
        ),
        (lambda index: later(valid_events(index=index), lambda line: 5000), "has another date", True),
        (
            lambda index: later(valid_events(index=index), lambda line: 5000 + line**2),
            "deterministic rerun",
            False,
        ),
    ],
)
def test_runs_with_other_times_are_recognised(tmp_path, capsys, new_run, words, edited):
    sides = [str(write_package(tmp_path / "old")), str(write_package(tmp_path / "new", new_run))]
    assert main(["diff", *sides, "--jobs", "1"]) == 0
    output = capsys.readouterr().out
    assert words in output
    assert ("10 runs added" in output) != edited
    main(["diff", *sides, "--jobs", "1", "--format", "json"])
    (result,) = json.loads(capsys.readouterr().out)["results"]
    assert [run["edited"] for run in result["retimed"]] == [edited] * 10


def later(events, delay_ms):
    return [{**each, "time_ms": each["time_ms"] + delay_ms(line)} for line, each in enumerate(events)]

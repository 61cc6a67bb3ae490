"""A round beside the one before: old logs, and Preview results that are due."""

import pytest

import mlaudit
from generated import BENCHMARK, RULESET, valid_events, write_package
from mlaudit._rules.codes import SECTIONS


def against(now, before, **options):
    report = mlaudit.check(now, RULESET, previous=before, **options)
    return [each for each in report.findings if each.code in SECTIONS["Review"]]


def new_runs(minutes, first=50):
    return lambda index: valid_events(index=first + index, minutes=minutes)


@pytest.mark.parametrize(
    ("fields", "code", "words"),
    [
        ({}, "resubmitted-runs", "reuses 10 runs of results/box"),
        ({"number_of_nodes": 1, "status": "onprem", "remark": ""}, "resubmitted-runs", "the same system"),
        ({"hw_notes": "700 W", "cooling": "air"}, "resubmitted-description", 'was "example" and is "700 W"'),
        ({"system": "renamed"}, "resubmitted-description", 'system_name was "box" and is "renamed"'),
        (
            {"framework": "new", "host_processor_model_name": "other"},
            "resubmitted-other-system",
            'but host_processor_model_name was "example" and is "other"; framework',
        ),
        ({"org": "Bolt", "runs": new_runs(10, first=0)}, "resubmitted-other-system", "submitter"),
    ],
)
def test_old_logs_need_their_description(tmp_path, fields, code, words):
    (finding,) = against(write_package(tmp_path / "now", **fields), write_package(tmp_path / "before"))
    assert (finding.code, finding.severity) == (code, "note" if code == "resubmitted-runs" else "warning")
    assert words in finding.message


def test_old_logs_with_other_notes_get_a_note(tmp_path):
    now = write_package(tmp_path / "now", hw_notes="700 W", sw_notes="")
    (finding,) = against(now, write_package(tmp_path / "before"))
    assert (finding.code, finding.severity) == ("resubmitted-description", "note")


def test_new_runs_may_have_any_description(tmp_path):
    now = write_package(tmp_path / "now", new_runs(9), host_processor_model_name="other")
    assert against(now, write_package(tmp_path / "before")) == []


def test_of_two_earlier_places_the_closer_counts(tmp_path):
    write_package(tmp_path / "before", system="another", host_processor_model_name="other")
    before = mlaudit.check(write_package(tmp_path / "before"), RULESET)
    assert [each.code for each in against(write_package(tmp_path / "now"), before)] == ["resubmitted-runs"]


def test_edited_times(tmp_path):
    now = write_package(
        tmp_path / "now", lambda index: valid_events(index=index, minutes=9 if index == 4 else 10)
    )
    (edited,) = [
        each for each in against(now, write_package(tmp_path / "before")) if each.severity == "warning"
    ]
    assert (edited.code, edited.path) == ("resubmitted-edited", f"results/box/{BENCHMARK}/result_4.txt")
    assert "with edited times: result_4.txt takes 9.0 minutes, and result_4.txt took 10.0" in edited.message


@pytest.mark.parametrize(
    ("followers", "words"),
    [
        ([(1, 10.19), (4, 4)], []),
        ([(1, 10.3), (4, 4)], ["3.0% more time"]),
        ([(1, 10), (8, 4.2)], ["5.0% more time"]),
        ([(1, 10), (2, 1)], ["has at least 32 chips"]),
        ([(2, 1), (4, 1)], ["has at most 8 chips"]),
    ],
)
def test_a_preview_comes_back_at_both_ends_of_its_range(tmp_path, followers, words):
    for nodes, minutes in ((1, 10), (2, 1), (4, 4)):
        runs = new_runs(minutes, first=10 * nodes)
        write_package(tmp_path / "before", runs, system=f"n{nodes}", number_of_nodes=nodes, status="Preview")
    for nodes, minutes in followers:
        write_package(
            tmp_path / "now", new_runs(minutes, 100 + 10 * nodes), system=f"a{nodes}", number_of_nodes=nodes
        )
    found = against(tmp_path / "now", tmp_path / "before")
    assert [each.code for each in found] == ["preview-not-available"] * len(words)
    assert all(word in each.message for word, each in zip(words, found, strict=True))


@pytest.mark.parametrize(
    ("now", "words"),
    [
        ({"runs": new_runs(5), "status": "Preview"}, "no Available result on example follows it"),
        ({"runs": new_runs(5), "accelerator_model_name": "another"}, "no Available result"),
        ({}, "reuses old logs"),
        ({"runs": new_runs(21), "accelerators_per_node": 4}, "5.0% more time times chips"),
    ],
)
def test_what_does_not_redeem_a_preview(tmp_path, now, words):
    found = against(
        write_package(tmp_path / "now", **now), write_package(tmp_path / "before", status="preview")
    )
    (finding,) = [each for each in found if each.code == "preview-not-available"]
    assert (finding.severity, finding.organisation) == ("warning", "ExampleOrg")
    assert words in finding.message


def test_only_a_round_shows_who_is_absent(tmp_path):
    write_package(tmp_path / "before", org="Bolt", status="Preview")
    package = write_package(tmp_path / "now", new_runs(10))
    assert against(package, tmp_path / "before") == []
    assert [each.organisation for each in against(package.parent, tmp_path / "before")] == ["Bolt"]


def test_a_renamed_benchmark_is_due_and_a_retired_one_is_a_note(tmp_path):
    before = tmp_path / "training_results_v4.1"
    for benchmark in ("ssd", "gpt3"):
        write_package(before, ruleset="training-4.1", benchmark=benchmark, status="Preview")
    found = against(write_package(tmp_path / "now"), before)
    assert {each.key.rpartition("/")[2]: each.severity for each in found} == {
        "ssd": "warning",
        "gpt3": "note",
    }


def test_a_round_is_not_its_own_predecessor(tmp_path):
    package = write_package(tmp_path)
    for previous, words in ((tmp_path, "overlaps"), (tmp_path / "absent", "--previous: .*no such file")):
        with pytest.raises(mlaudit.MlauditError, match=words):
            against(package, previous)


def test_a_predecessor_without_runs_is_refused(tmp_path):
    before = write_package(tmp_path / "training_results_v5.0", lambda index: "no events\n")
    with pytest.raises(mlaudit.MlauditError, match="no run with a time"):
        against(write_package(tmp_path / "now"), before)

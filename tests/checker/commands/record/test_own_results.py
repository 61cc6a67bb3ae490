"""A user's results: `mlaudit record`, their rank, and the note on one that is far faster."""

from types import SimpleNamespace

import pytest

import mlaudit
from generated import RULESET, power_files, valid_events, write_log, write_package
from invented_history import LORA, row, rows_of, write_history

H100 = {"accelerator_model_name": "NVIDIA H100-SXM5-80GB"}


def package(root, minutes=10, org="ExampleOrg", first=0, **fields):
    def run(index):
        return valid_events(index=first + index, minutes=minutes, submission_org=org)

    return write_package(root, run, org=org, **{**H100, **fields})


@pytest.fixture
def lab(tmp_path):
    for index in range(3):
        write_log(tmp_path / "lab" / f"result_{index}.txt", valid_events(index=index, minutes=20 + index))
    return tmp_path / "lab"


@pytest.fixture
def record(command, tmp_path):
    def run(*arguments):
        file = tmp_path / "mine.csv"
        done = command("record", *arguments, "--output", file)
        return SimpleNamespace(**done._asdict(), rows=rows_of(file.read_text()) if file.exists() else [])

    return run


def test_a_package_is_recorded_with_its_figures(record, tmp_path):
    done = record(write_package(tmp_path, files=power_files(watts=6000), **H100), "--ruleset", RULESET)
    (found,) = done.rows
    assert done.status == 0
    assert (
        found.items()
        >= {
            "round": RULESET,
            "organisation": "ExampleOrg",
            "system": "box",
            "benchmark": LORA,
            "accelerator": "NVIDIA H100",
            "accelerators": "8",
            "score": "10",
            "batch_size": "8",
            "train_s": "600",
            "joules": "3600000",
            "published": "false",
        }.items()
    )


def test_recording_loses_no_row_and_no_column(record, tmp_path):
    write_history(tmp_path / "mine.csv", [row("B200", 8, 9, ticket="T-1")])
    record(package(tmp_path / "monday"))
    record(tmp_path / "monday")
    found = record(package(tmp_path / "tuesday", 12)).rows
    assert [(each["score"], each["ticket"]) for each in found] == [("9", "T-1"), ("10", ""), ("12", "")]


def test_an_endless_description_leaves_the_file_readable(record, tmp_path):
    path = package(tmp_path, framework="x" * 200_000)
    record(path)
    assert [len(each["framework"]) for each in record(path).rows] == [200]


def test_a_file_that_is_no_history_is_left_alone(record, tmp_path):
    (tmp_path / "mine.csv").write_text("name,age\nAda,36\n")
    done = record(package(tmp_path))
    assert (done.status, done.rows) == (2, [{"name": "Ada", "age": "36"}])


def test_lab_runs_are_provisional_and_take_their_system_from_flags(record, lab):
    assert "record again with --accelerator" in record(lab, "--ruleset", RULESET).out
    (found,) = record(
        lab, "--ruleset", RULESET, "--accelerator", "h100", "--accelerators", 16, "--system", "rig"
    ).rows
    assert [found[name] for name in ("system", "accelerator", "accelerators", "score", "note")] == [
        "rig",
        "NVIDIA H100",
        "16",
        "21",
        "provisional: from 3 runs",
    ]


def test_flags_do_not_overrule_a_description(record, tmp_path):
    done = record(package(tmp_path), "--accelerators", 4)
    assert (done.status, done.rows) == (2, [])
    assert "leave out --accelerators" in done.err


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"runs": lambda index: valid_events(index=index, seed=1)}, "invalid: seed-repeated"),
        ({"number_of_nodes": 10**9}, "a figure is out of range"),
    ],
)
def test_a_result_without_a_sound_time_is_not_recorded(record, tmp_path, arguments, reason):
    done = record(write_package(tmp_path, **arguments), "--ruleset", RULESET)
    assert (done.status, done.rows) == (1, [])
    assert reason in done.out


def test_a_published_round_is_corrected_and_keeps_what_it_lacks(record, tmp_path):
    root = tmp_path / "training_results_v1.0"
    place = {
        "ruleset": "training-1.0",
        "org": "Google",
        "system": "tpu-v4-128-TF",
        "accelerator_model_name": "TPU",
    }
    write_package(root, benchmark="resnet", **place)
    write_package(root, benchmark="ssd", count=2, **place)
    stale = row("TPU", 8, 99, "1.0", "resnet", organisation="Google", system="tpu-v4-128-TF")
    write_history(tmp_path / "mine.csv", [stale, {**stale, "system": "other"}])
    found = record(root, "--published").rows
    assert [(each["benchmark"], each["accelerator"], each["score"], each["note"]) for each in found] == [
        ("resnet", "Google TPU v4", "10", ""),
        ("resnet", "TPU", "99", ""),
        ("ssd", "Google TPU v4", "", "2 of 5 runs"),
    ]
    assert {each["published"] for each in found} == {"true"}


def test_a_recorded_result_joins_the_bundled_ones_as_unverified(record, command, answer, tmp_path):
    record(package(tmp_path, accelerator_model_name="Acme X1"))
    also = ("--also", tmp_path / "mine.csv") * 2
    assert [each["score"] for each in answer("history", "--accelerator", "acme-x1", *also)["results"]] == [10]
    text = command("estimate", LORA, "--accelerator", "Acme X1", "--accelerators", 16, *also).out
    assert "8 x Acme X1 10.00 unverified ExampleOrg/box" in " ".join(text.split())


RIVALS = [
    row("H100", 8, 8, "5.0"),
    row("H100", 8, 12),
    row("B200", 8, 5),
    row("H100", 64, 2),
    row("H100", 8, 1, division="open"),
    row("H100", 8, 1, "6.1"),
    row("H100", 8, 1, benchmark="rgat"),
]


def test_a_package_is_ranked_among_comparable_results(answer, command, tmp_path):
    path = package(tmp_path)
    (found,) = answer("history", path, "--ruleset", RULESET, rows=RIVALS)["standings"]
    places = [
        (found[f"{name}_unverified_rank"], found[f"{name}_of"]) for name in ("like", "same_size", "overall")
    ]
    assert places == [(2, 3), (3, 4), (4, 5)]
    text = command("history", path, "--ruleset", RULESET, rows=RIVALS).out
    assert (
        "takes 25.0% more time than the fastest like system: 8.000 minutes, Acme/8xH100 in training-5.0"
        in text
    )
    (found,) = answer("history", path, "--ruleset", RULESET, "--round", "5.1", rows=RIVALS)["standings"]
    assert (found["like_unverified_rank"], found["like_of"]) == (1, 2)


def test_a_published_result_is_not_its_own_rival(answer, tmp_path):
    rows = [*RIVALS, row("H100", 8, 10, organisation="ExampleOrg", system="box")]
    (found,) = answer("history", package(tmp_path), "--ruleset", RULESET, rows=rows)["standings"]
    assert found["like_of"] == 3


def test_lab_runs_are_ranked_as_the_flags_describe_them(answer, lab):
    flags = ("--ruleset", RULESET, "--accelerator", "H100", "--accelerators", 8)
    (found,) = answer("history", lab, *flags, rows=RIVALS)["standings"]
    assert (found["score"], found["like_unverified_rank"]) == (21, 3)


@pytest.mark.parametrize("flag", [("--accelerator", "H100"), ("--accelerators", 8)])
def test_half_a_description_of_lab_runs_asks_for_the_rest(flag, command, lab):
    text = command("history", lab, "--ruleset", RULESET, *flag, rows=RIVALS).out
    assert "give --accelerator and --accelerators" in " ".join(text.split())


def test_an_invalid_result_is_never_ranked(command, tmp_path):
    path = write_package(tmp_path, lambda index: valid_events(index=index, seed=1), **H100)
    text = command("history", path, "--ruleset", RULESET, rows=RIVALS).out
    assert "is not ranked: invalid: seed-repeated" in text
    assert "10.00" not in text


def far_faster(path):
    report = mlaudit.check(path, RULESET)
    assert report.passed
    return {each.organisation: each.message for each in report.findings if each.code == "far-faster"}


@pytest.mark.parametrize(
    ("minutes", "fields", "message"),
    [
        (20, {}, None),
        (
            10,
            {},
            "10 minutes on 8 x NVIDIA H100 is 2.75 times as fast as the best like result, 27.54 minutes on 8",
        ),
        (10, {"number_of_nodes": 3}, None),
        (
            5,
            {"number_of_nodes": 3},
            "in training-4.1, even with perfect scaling",
        ),
        (10, {"accelerator_model_name": "B200"}, None),
        (10, {"accelerator_model_name": "Acme X1"}, None),
    ],
)
def test_a_result_far_faster_than_the_published_is_named(tmp_path, minutes, fields, message):
    found = far_faster(package(tmp_path, minutes, **fields))
    assert message in found["ExampleOrg"] if message else not found


@pytest.mark.parametrize(("minutes", "warned"), [(12.5, True), (11.5, False)])
def test_the_best_rival_of_the_round_sets_the_bar_and_is_named(tmp_path, minutes, warned):
    new = {"accelerator_model_name": "Acme X1"}
    package(tmp_path, 10, **new)
    package(tmp_path, minutes, org="Bolt", first=10, **new)
    package(tmp_path, 13, org="Core", first=20, **new)
    package(tmp_path, 40, org="Dyna", first=30, number_of_nodes=2, **new)
    found = [each for each in mlaudit.check(tmp_path, RULESET).findings if each.code == "far-faster"]
    assert [(each.organisation, each.severity) for each in found] == [("ExampleOrg", "warning")] * warned
    assert all("1.25 times" in each.message and "Bolt/box" in each.message for each in found)


def test_rivals_in_the_round_count_but_an_organisations_own_do_not(tmp_path):
    package(tmp_path, 10)
    package(tmp_path, 10, system="twin", first=10)
    package(tmp_path, 30, org="Bolt", system="new", first=20, accelerator_model_name="Acme X1")
    package(tmp_path, 10, org="Core", system="new", first=30, accelerator_model_name="Acme X1")
    assert set(far_faster(tmp_path)) == {"ExampleOrg", "Core"}
    package(tmp_path, 11, org="Bolt", first=40)
    assert set(far_faster(tmp_path)) == {"Core"}

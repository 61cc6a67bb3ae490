"""A committee rejects a result, holds it, moves it to the open division or sets its factor."""

import csv
import json
from xml.etree import ElementTree

import jsonschema
import pytest

import mlaudit
from generated import BENCHMARK, RULESET, codes, power_files, valid_events, write_log, write_package
from mlaudit._rules.bundled import load_schema

ACME = f"Acme/results/box/{BENCHMARK}"


def submit(root, org, first=0, minutes=10, fields=None, **chosen):
    def runs(index):
        return valid_events(index=first + index, minutes=minutes, submission_org=org, **chosen)

    return write_package(root / "round", runs, org=org, **(fields or {}))


@pytest.fixture(autouse=True)
def round_of_two(tmp_path):
    submit(tmp_path, "Acme")
    submit(tmp_path, "Bolt", 10, 11)


@pytest.fixture
def run(cli):
    return lambda name, *more: cli(
        name, "round", *more, "--ruleset", RULESET, "--waivers", "w.yaml", "--jobs", 1
    )


@pytest.fixture
def decide(run):
    def decided(kind, *more, result=ACME):
        done = run("waive", kind, result, "--reason", "As agreed", "--by", "The chair", *more)
        assert done.status == 0, done.err
        return done

    return decided


def check(path="round", **options):
    return mlaudit.check(path, RULESET, waivers="w.yaml", **options)


def rows_of(file):
    with file.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def test_a_rejected_result_is_left_out_and_counted(run, decide, tmp_path):
    submit(tmp_path, "Acme", lora_rank=32, fields={"status": "soon"})
    assert "is now rejected" in decide("reject").out
    report = check(werror=True)
    assert (report.passed, [each.standing for each in report.results]) == (True, ["rejected", "valid"])
    assert not report.results[0].valid

    done = run(
        "summary", "-o", "all.json", "-o", "all.csv", "--csv", "official.csv", "--publish", "public.md"
    )
    assert "leave out 1 rejected result" in done.out
    data = json.loads((tmp_path / "all.json").read_text())
    jsonschema.validate(data, load_schema("summary"))
    assert [(each["organisation"], each["ranks"]["time"]) for each in data["results"]] == [("Bolt", 1)]
    assert [(each["result"], each["by"]) for each in data["decisions"]] == [(ACME, "The chair")]
    for name in ("all.csv", "official.csv", "public.md"):
        assert "Acme" not in (tmp_path / name).read_text()
    assert "left out: 1 rejected" in (tmp_path / "public.md").read_text()


def test_a_rejected_result_alone_does_not_pass(run, decide):
    decide("reject")
    junit = run("check", "--format", "junit").out.encode()
    assert codes(check("round/Acme")) == {"result-rejected"}
    assert not check(f"round/{ACME}").passed
    assert check("round/Bolt").findings == ()
    assert ElementTree.fromstring(junit).find(".//skipped").get("message") == "rejected by The chair"


def test_a_rejected_result_does_not_pass_under_another_name(run, decide, tmp_path):
    decide("reject")
    package = tmp_path / "round/Acme"
    (package / "results/box").rename(package / "results/crate")
    (package / "systems/box.json").rename(package / "systems/crate.json")
    assert codes(check(), "error") == {"unused-waiver"}
    assert run("waive", "reject", ACME, "--remove").status == 0
    assert check().passed


def test_rejecting_a_copy_clears_the_original(decide, tmp_path):
    submit(tmp_path, "Acme", 10, 11)
    assert "shared-runs" in codes(mlaudit.check("round", RULESET))
    decide("reject")
    assert codes(check()) == set()


def test_a_pending_result_never_looks_accepted(run, decide, tmp_path):
    decide("pending")
    data = run("check", "--format", "json").json
    jsonschema.validate(data, load_schema("report"))
    assert (data["passed"], data["results"][0]["valid"], data["results"][0]["standing"]) == (
        False,
        False,
        "pending",
    )
    assert "1 of 2 results valid under training-5.1; 1 pending" in run("check").out

    assert run("summary", "-o", "all.csv", "--csv", "official.csv", "--publish", "public.csv").status == 1
    acme = next(row for row in rows_of(tmp_path / "all.csv") if row["organisation"] == "Acme")
    assert (acme["rank_time"], acme["public_id"], acme["decided"]) == ("", "", "held as pending by The chair")
    official = rows_of(tmp_path / "official.csv")[0]
    assert (official[BENCHMARK], "pending by The chair" in official["notes"]) == ("", True)
    assert "Acme" not in (tmp_path / "public.csv").read_text()
    assert run("waive", "result-pending", ACME, "--reason", "No").status == 2


def test_a_pending_result_keeps_its_findings(decide, tmp_path):
    submit(tmp_path, "Acme", minutes=5)
    decide("pending")
    assert codes(check()) == {"result-pending", "far-faster"}


def test_one_result_moves_to_open_and_its_system_stays(run, decide, tmp_path):
    submit(tmp_path, "Acme", lora_rank=32)
    write_package(tmp_path / "round", benchmark="rgat", org="Acme")
    assert "was invalid with no score, and is now valid in the open division" in decide("open").out
    report = check(werror=True)
    assert [each.division for each in report.results] == ["open", "closed", "closed"]
    assert (report.passed, report.results[0].convergence) == (True, None)
    run("summary", "--publish", "public.csv")
    moved = rows_of(tmp_path / "public.csv")[-1]
    assert (moved["division"], moved["marks"]) == ("open", f"{BENCHMARK}: moved to open by The chair")


@pytest.mark.parametrize("factor", [1, 1.02, 3])
def test_a_factor_takes_the_place_of_the_computed_and_the_stored(decide, tmp_path, factor):
    files = {"scaling.json": '{"scaling_factor": 1.5}', **power_files()}
    submit(tmp_path, "Acme", fields={"files": files, "cost_per_hour": 60})
    decide("scale", "--factor", factor)
    result = check().results[0]
    assert (result.score, result.scaling_factor, result.valid) == (10 * factor, factor, True)
    assert result.joules == pytest.approx(600_000 * factor)
    assert "scaled" in result.marks


@pytest.mark.parametrize("arguments", [["reject"], ["pending"], ["open"], ["scale", "--factor", 2]])
@pytest.mark.parametrize("file", [f"{ACME}/result_0.txt", "Acme/systems/box.json"])
def test_a_lapsed_decision_leaves_the_result_pending_until_renewed(decide, tmp_path, arguments, file):
    decide(*arguments)
    decided = check().results[0]
    with (tmp_path / "round" / file).open("a") as stream:
        stream.write("\n")
    report = check()
    assert codes(report) == {"lapsed-waiver", "result-pending"}
    assert (report.results[0].division, report.results[0].score) == ("closed", 10)
    assert "Renewed" in decide(*arguments).out
    renewed = check().results[0]
    assert (renewed.standing, renewed.division, renewed.score) == (
        decided.standing,
        decided.division,
        decided.score,
    )


def test_a_hold_ends_in_a_rejection_or_is_lifted_and_the_rest_of_the_file_stays(run, decide, tmp_path):
    file = write_log(tmp_path / "w.yaml", "# Ours\nformat: 1\nwaivers: []\n")
    decide("pending", "--link", "https://example.com/1")
    decide("reject")
    assert [(each.decision, each.link) for each in check().results[0].decisions] == [("reject", None)]
    assert run("waive", "pending", ACME, "--remove").status == 2
    assert "is now valid" in run("waive", "reject", ACME, "--remove").out
    assert (check().findings, file.read_text().startswith("# Ours")) == ((), True)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["scale", ACME], "factor: scale needs one"),
        (["scale", ACME, "--factor", 0.9], "from 1 to"),
        (["reject", ACME, "--factor", 2], "only scale takes one"),
        (["reject", ACME, "--key", "seed"], "about a whole result"),
        (["rejected", ACME], "did you mean reject?"),
        (["reject", f"{ACME}x"], f"did you mean {ACME}?"),
        (["reject", "Acme/systems/box.json"], "no result has that path"),
        (["open", f"Core/results/box/{BENCHMARK}"], "not in the closed division"),
        (["scale", f"Core/results/box/{BENCHMARK}", "--factor", 2], "has no score"),
    ],
)
def test_a_decision_that_cannot_hold_is_refused(run, tmp_path, arguments, words):
    write_package(tmp_path / "round", org="Core", division="open", count=2)
    done = run("waive", *arguments, "--reason", "As agreed")
    assert (done.status, words in done.err, (tmp_path / "w.yaml").exists()) == (2, True, False), done.err


@pytest.mark.parametrize(
    ("entries", "status", "words"),
    [
        ([f"decision: reject, result: {ACME}x"], 1, "error[unused-waiver]"),
        (["decision: reject, result: Absent/results/box/rgat"], 0, "warning[unused-waiver]"),
        ([f"decision: reject, result: {ACME}", f"decision: pending, result: {ACME}/"], 2, "w.yaml:4"),
        ([f"decision: scale, factor: .nan, result: {ACME}"], 2, "w.yaml:3"),
        ([f"decision: scale, factor: '1,05', result: {ACME}"], 2, "is not a number"),
    ],
)
def test_slips_in_a_typed_file(run, tmp_path, entries, status, words):
    lines = "".join(f"  - {{{entry}, reason: As agreed}}\n" for entry in entries)
    write_log(tmp_path / "w.yaml", f"format: 1\ndecisions:\n{lines}")
    done = run("check")
    assert (done.status, words in done.out + done.err) == (status, True), done


def test_the_history_follows_each_decision_and_says_whose_it_was(run, cli, decide, tmp_path):
    def recorded():
        assert run("record", "-o", "history.csv").status == 0
        rows = rows_of(tmp_path / "history.csv")
        return [
            (row["division"], row["score"], row["marks"]) for row in rows if row["organisation"] == "Acme"
        ]

    write_log(tmp_path / "w.yaml", "format: 1\n")
    assert recorded() == [("closed", "10", "")]
    decide("scale", "--factor", 1.5)
    assert recorded() == [("closed", "15", "scaled x1.5 by The chair")]
    run("waive", "scale", ACME, "--remove")
    decide("reject")
    assert recorded() == recorded() == [("closed", "", "rejected by The chair")]
    assert "rejected by The chair" in cli("history", "--history", "history.csv", "--view", "missing").out
    run("waive", "reject", ACME, "--remove")
    decide("open")
    assert recorded() == [("open", "10", "moved to open by The chair")]


@pytest.mark.parametrize("arguments", [["check"], ["check", "--format", "markdown"], ["summary"]])
def test_tables_say_who_decided_what(run, decide, arguments):
    decide("scale", "--factor", 1.5)
    line = next(line for line in run(*arguments).out.splitlines() if "As agreed" in line)
    assert "scaled x1.5" in line
    assert "The chair" in line


def test_a_waiver_says_who_gave_it(run, decide, tmp_path):
    submit(tmp_path, "Acme", lora_rank=32)
    assert "reason: As agreed (by The chair)" in decide("fixed-value").out

"""No command loses what a user stored, or passes off an earlier state as today's."""

import csv
import json
import os
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from generated import BENCHMARK, RULESET, aborted, at_one_pace, valid_events, write_log, write_package

pytestmark = pytest.mark.usefixtures("cli")  # for its empty working folder

RULES = ("--ruleset", RULESET)
LFS_POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 9\n"


def package(org="Acme", system="box", first=0, root="round", edit=lambda events: events, **chosen):
    def run(index):
        return edit(valid_events(index=first + index, submission_org=org, **chosen))

    return write_package(Path(root), run, org=org, system=system)


def at_once(commands):
    program = Path(sys.executable).with_name("mlaudit")
    jobs = [subprocess.Popen([program, *command], stdout=subprocess.DEVNULL) for command in commands]
    return [job.wait() for job in jobs]


def rows():
    return list(csv.DictReader(Path("ours.csv").read_text().splitlines(keepends=True)))


def test_four_commands_at_once_lose_nothing():
    orgs = [package(f"Org{number}", first=10 * number, lora_alpha=16) for number in range(4)]
    assert at_once(["record", org, "-o", "ours.csv"] for org in orgs) == [0] * 4
    waive = ["waive", "round", "written-rule", "--reason", "Seen", "--waivers", "waivers.yaml"]
    assert at_once([*waive, f"{org.name}/results/box/{BENCHMARK}"] for org in orgs) == [0] * 4
    assert (len(rows()), Path("waivers.yaml").read_text().count("code:")) == (4, 4)
    assert sorted(os.listdir()) == ["ours.csv", "round", "waivers.yaml"]


@pytest.mark.parametrize(
    "words",
    [
        ["summary", "round", "-o"],
        ["summary", "round", "--csv"],
        ["check", "round", "--log-output"],
        ["history", "-o"],
    ],
)
def test_no_output_replaces_a_history(cli, words):
    cli("record", package(), "-o", "ours.csv")
    before = rows()
    done = cli(*words, "ours.csv")
    assert (done.status, "a history file" in done.err, rows()) == (2, True, before)
    Path("ours.csv").write_text(f"Our lab\n\n{Path('ours.csv').read_text()}")
    assert cli(*words, "ours.csv").status == 2


def test_history_may_write_its_own_table_again(cli):
    assert [cli("history", "--round", "5.1", "-o", "all.csv").status for _ in range(2)] == [0, 0]


def test_record_keeps_what_was_typed_and_replaces_what_was_provisional(cli):
    def record(runs):
        for index in range(runs):
            write_log(Path(f"lab/result_{index}.txt"), valid_events(index=index, minutes=10 + runs))
        assert (
            cli("record", "lab", "--accelerator", "H100", "--accelerators", 8, "-o", "ours.csv").status == 0
        )

    record(3)
    typed = {"change": "-5", "sum": "=A1+1", "text": "'=no\nformula", "framework": "Ours"}
    (row,) = rows()
    with open("ours.csv", "w", newline="") as file:
        edited = {**row, **typed, "note": f"{row['note']}; new fans"}
        csv.writer(file).writerows([edited, edited.values()])

    for runs, score, note in ((5, "15", "provisional: from 5 runs; new fans"), *[(10, "20", "new fans")] * 2):
        record(runs)
        (row,) = rows()
        assert row.items() >= {**typed, "score": score, "note": note}.items()
    cli("record", package(first=50), "-o", "ours.csv")
    assert row in rows()


def test_a_provisional_row_is_known_without_its_note(cli):
    write_package(Path("round"), count=3)
    cli("record", "round", "-o", "ours.csv")
    Path("ours.csv").write_text(Path("ours.csv").read_text().replace("provisional: from 3 runs", "mine"))
    write_package(Path("round"), lambda index: valid_events(index=index, minutes=12))
    cli("record", "round", "-o", "ours.csv")
    assert [(row["score"], row["note"], row["marks"]) for row in rows()] == [("12", "mine", "")]


def test_history_and_record_keep_the_marks(cli):
    fast = package(amounts=[1536, 1920])
    mark = "bypassed convergence-too-fast"
    assert mark in cli("history", fast, "--rcp-bypass").out
    cli("record", fast, "--rcp-bypass", "-o", "ours.csv")
    assert mark in cli("history", "--history", "ours.csv", "--view", "results").out
    earlier = package(root="earlier", ruleset="training-4.0", amounts=[1536, 1920])
    cli("record", earlier, "--ruleset", "training-4.0", "-o", "ours.csv")
    assert {row["round"]: row["marks"] for row in rows()} == {
        "training-4.0": "convergence-too-fast",
        RULESET: mark,
    }


def test_calibrate_keeps_other_batch_sizes(cli):
    for size in (16, 8):
        for index in range(20):
            write_log(Path(f"{size}/result_{index}.txt"), valid_events(index=index, global_batch_size=size))
    assert cli("calibrate", 16, *RULES, "-o", "points.json", "--source", "Our lab").status == 0
    assert cli("calibrate", 8, *RULES, "-o", "points.json").status == 0
    stored = json.loads(Path("points.json").read_text())
    assert (list(stored["benchmarks"][BENCHMARK]["points"]), stored["source"]) == (["8", "16"], "Our lab")


def test_public_ids_outlast_revisions(cli):
    def ids(*flags):
        cli("summary", "round", "-o", "ids.json", *flags)
        listed = json.loads(Path("ids.json").read_text())["results"]
        return {each["organisation"]: each["public_id"] for each in listed if each["public_id"]}

    package("Beta")
    assert ids() == {"Beta": "5.1-0001"}
    package("Beta", edit=aborted)
    package("Acme", first=20)
    assert ids() == {"Acme": "5.1-0002"}
    write_package(Path("round"), benchmark="retinanet", org="Zeta")
    assert ids("--benchmark", "retinanet") == {"Zeta": "5.1-0003"}
    package("Beta")
    assert ids() == {"Beta": "5.1-0001", "Acme": "5.1-0002", "Zeta": "5.1-0003"}
    assert cli("compare", "round", "round", "-o", "ids.json").status == 2


def test_quiet_is_for_the_terminal_alone(cli):
    package(lora_alpha=16)
    done = cli("check", "round", "--quiet", "--lists", "lists", "--log-output", "out.txt")
    assert "written-rule" not in done.out
    assert all("written-rule" in Path(file).read_text() for file in ("lists/Acme.md", "out.txt"))


def test_a_withdrawn_organisations_list_says_so(cli):
    acme, beta = package(), package("Beta", first=20, lora_alpha=16)
    write_log(Path("lists/agenda.md"), "## Monday\n")
    cli("check", "round", "--lists", "lists")
    for arguments in ([acme], ["round", "--organisation", "Acme"]):
        cli("check", *arguments, "--lists", "lists")
        assert "written-rule" in Path("lists/Beta.md").read_text()
    beta.rename("withdrawn")
    cli("check", "round", "--lists", "lists")
    assert Path("lists/Beta.md").read_text().startswith("## Beta: withdrawn")
    assert Path("lists/agenda.md").read_text() == "## Monday\n"


def test_select_does_not_take_its_own_copies_for_the_runs(cli):
    for index in range(12):
        log = write_log(Path(f"jobs/{index}.log"), at_one_pace(index, 10 + index % 3))
        os.utime(log, (0, 0))
    Path("Acme/systems").mkdir(parents=True)
    first = cli("select", ".", "-o", f"Acme/results/box/{BENCHMARK}", "--format", "json").json
    again = cli("select", ".", "--format", "json").json
    assert (again["runs"], again["chosen"]) == (first["runs"], first["chosen"])


def test_diff_does_not_call_unread_logs_unchanged(cli):
    for side in ("old", "new"):
        package(root=side)
        write_package(Path(side), lambda index: LFS_POINTER.format(side), org="Beta")  # noqa: B023
    done = cli("diff", "old", "new")
    assert "1 unchanged, 1 not compared" in done.out
    assert "Git LFS pointer" in done.out
    data = cli("diff", "old", "new", "--format", "json").json
    assert (data["unchanged_results"], data["unread_results"], len(data["unread"])) == (1, 1, 20)
    done = cli("diff", "old/Beta", "new/Beta")
    assert (done.status, "Git LFS pointer" in done.err) == (2, True)


def test_pack_replaces_a_stored_factor_that_is_too_low(cli):
    acme = package(amounts=range(1536, 3073, 384))
    stored = write_log(acme / f"results/box/{BENCHMARK}/scaling.json", '{"scaling_factor": 1}')
    assert cli("pack", acme).status == 0
    with tarfile.open("round/Acme.tar.gz") as archive:
        packed = json.load(archive.extractfile(str(stored.relative_to("round"))))
    assert packed["scaling_factor"] == pytest.approx(1.034722)

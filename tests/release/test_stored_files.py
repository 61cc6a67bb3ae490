"""Files that the release wrote are still understood. Never write the files in stored/ again."""

import csv
import json
import pickle
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

import mlaudit
import mllog
from generated import codes, write_package
from mlaudit._cli.main import main
from release.examples import run

STORED = Path(__file__).parent / "stored"


def read_json(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))


def test_a_reference_file_gives_its_points_and_its_time():
    Path("suite.yaml").write_text(
        "reference: reference.json\nbenchmarks: {digits: {runs: 5, target: {at_least: 0.96}}}\n"
    )
    shutil.copy(STORED / "reference.json", ".")
    benchmark = mlaudit.load_ruleset("suite.yaml").benchmark("digits")
    curve = benchmark.reference_curve
    assert benchmark.reference_minutes == 4.5
    assert [(point.batch_size, point.mean) for point in curve.points] == [(64, 4096), (128, 6144)]
    assert (curve.at(96).mean, curve.at(256)) == (5120, None)
    assert curve.at(64).lowest_mean == pytest.approx(3111.636)


@pytest.mark.usefixtures("in_examples")
def test_calibrate_keeps_the_benchmarks_of_a_reference_file():
    shutil.copy(STORED / "reference.json", "out")
    status, _, _ = run("calibrate reference-runs --ruleset suite.yaml --output out/reference.json")
    benchmarks = read_json("out/reference.json")["benchmarks"]
    assert (status, sorted(benchmarks)) == (0, ["digits", "toy"])
    assert benchmarks["digits"] == read_json(STORED / "reference.json")["benchmarks"]["digits"]


def test_an_archive_is_checked_under_the_ruleset_of_its_manifest():
    report = mlaudit.check(STORED / "ExampleOrg.tar.gz", seed_checker_bypass=True)
    (result,) = report.results
    assert (report.ruleset, report.ruleset_reason) == ("training-5.1", "the archive's manifest names it")
    assert (result.path, result.valid) == ("ExampleOrg/results/box/llama2_70b_lora", True)
    assert (result.minutes, result.score, result.usd) == pytest.approx((10.45, 10.812847, 6.487708))
    # Its invented runs take as long for their first 1536 samples as for each 384 after them.
    assert codes(report) == {"seed-repeated", "fast-stretch", "script-missing"}


def test_a_bypass_in_a_manifest_is_not_granted():
    assert codes(mlaudit.check(STORED / "ExampleOrg.tar.gz"), "error") == {"seed-repeated"}


def test_the_manifest_of_an_archive_shows_a_removed_file():
    scaling = "ExampleOrg/results/box/llama2_70b_lora/scaling.json"
    with tarfile.open(STORED / "ExampleOrg.tar.gz") as stored, tarfile.open("changed.tar", "w") as copy:
        for member in stored:
            if member.name != scaling:
                copy.addfile(member, stored.extractfile(member))
    report = mlaudit.check("changed.tar", seed_checker_bypass=True)
    errors = [(each.code, each.path) for each in report.findings if each.severity == "error"]
    assert errors == [("archive-changed", scaling)]


def test_summary_reads_stored_probes(tmp_path):
    package = write_package(tmp_path)
    shutil.copy(STORED / "probed-system.json", package / "systems/box.json")
    status, _, _ = run("summary ExampleOrg --output summary.json")
    (probes,) = read_json("summary.json")["probes"]
    assert (status, probes["framework"], probes["device"]) == (0, "torch 2.13.0+cpu", "cpu")
    assert [(each["operation"], each["median_ms"], each["rate"]) for each in probes["measurements"]] == [
        ("matmul", 0.02037, 25.74),
        ("lstm", 1.631, 0.1206),
    ]


def test_probe_adds_to_stored_probes():
    command = "probe matmul=8x8x8 --seconds 0"
    system, here = read_json(STORED / "probed-system.json"), json.loads(run(f"{command} --format json").out)
    # Figures from another build of the framework, or another device, would rightly be replaced.
    system["probes"] |= {"framework": here["framework"], "device": here["device"]}
    Path("box.json").write_text(json.dumps(system))

    status, _, _ = run(f"{command} --system box.json")

    now = read_json("box.json")
    *kept, added = now.pop("probes")["measurements"]
    assert (status, kept, added["shape"]) == (0, system.pop("probes")["measurements"], "8x8x8")
    assert added.keys() >= kept[0].keys()
    assert now == system


def read_rows(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_a_sweep_shows_its_tables():
    shutil.copytree(STORED / "sweep", "sweep", ignore=shutil.ignore_patterns("runs.csv"))

    status, out, progress = run(
        "sweep question_answering --vary max_samples=20000,1024 --seeds 1 --output sweep --no-train"
    )

    assert (status, progress) == (0, "")
    assert "20000 1 of 1 531 8704 16.4" in " ".join(out.split())
    for before, now in zip(read_rows(STORED / "sweep/runs.csv"), read_rows("sweep/runs.csv"), strict=True):
        assert before.items() <= now.items()


def test_a_log_from_the_logger_is_checked():
    report = mlaudit.check(STORED / "logger/result_0.txt", "mini-1.0")
    (result,) = report.results
    (log,) = result.runs
    assert (result.benchmark, result.division, log.valid) == ("question_answering", "open", True)
    assert log.minutes == pytest.approx(0.00205)
    assert [(each.amount, each.quality) for each in log.evaluations] == [(512, 0.5), (1024, 0.96)]
    assert (log.settings["opt_betas"], log.settings["loss"]) == ([0.9, 0.999], float("inf"))
    assert [(each.code, each.line, each.logged_at) for each in report.findings] == [
        ("written-rule", 6, "train.py:10")
    ]


def events_without_times(file):
    lines = Path(file).read_text(encoding="utf-8").splitlines()
    return [{**json.loads(line.removeprefix(":::MLLOG ")), "time_ms": None} for line in lines]


def test_the_same_script_still_logs_the_same_events():
    shutil.copy(STORED / "logger/train.py", ".")
    subprocess.run([sys.executable, "train.py"], check=True, capture_output=True)
    released = events_without_times(STORED / "logger/result_0.txt")
    assert [each for each in events_without_times("result_0.txt") if each in released] == released


def test_a_waiver_and_its_digest_still_hold():
    report = mlaudit.check(STORED / "ExampleOrg.tar.gz", waivers=STORED / "waivers.yaml")
    assert (report.passed, report.results[0].waived) == (True, ("seed-repeated",))


def test_a_recorded_history_still_reads(capsys):
    assert main(["history", "--history", str(STORED / "history.csv"), "--format", "json"]) == 0
    found = json.loads(capsys.readouterr().out)["results"]
    stored = list(csv.DictReader((STORED / "history.csv").read_text(encoding="utf-8").splitlines()))
    assert len(found) == len(stored) == 12
    for read, cells in zip(found, stored, strict=True):
        assert (read["system"], read["benchmark"]) == (cells["system"], cells["benchmark"])
        assert (read["score"], read["train_s"]) == (float(cells["score"]), float(cells["train_s"]))


@pytest.mark.parametrize(
    ("stored", "kind"),
    [(b"cmllog._checkpoint\nCheckpoint\n.", mllog.Checkpoint), (b"cmllog._target\nTarget\n.", mllog.Target)],
)
def test_what_a_script_may_have_pickled_with_its_weights_is_found(stored, kind):
    assert pickle.loads(stored) is kind

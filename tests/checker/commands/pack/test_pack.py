import hashlib
import json
import os
import shutil
import subprocess
import sys
import tarfile

import jsonschema
import pytest

import mlaudit
from generated import BENCHMARK, RULESET, valid_events, valid_settings, write_log, write_package
from mlaudit._commands.common import options
from mlaudit._packages.archive import limits
from mlaudit._rules.bundled import load_schema

RESULT = f"ExampleOrg/results/box/{BENCHMARK}"


def files_of(archive):
    with tarfile.open(archive) as tar:
        return {member.name: tar.extractfile(member).read() for member in tar if member.isfile()}


def manifest_of(archive):
    return json.loads(files_of(archive)["mlaudit-manifest.json"])


@pytest.fixture
def pack(cli):
    return lambda package, *arguments: cli("pack", package, "--ruleset", RULESET, *arguments)


def test_the_manifest_lists_every_file_and_the_package_is_left_alone(pack, tmp_path, snapshot):
    package = write_package(tmp_path)
    before = snapshot(package)
    assert pack(package).status == 0
    assert snapshot(package) == before
    files = files_of(tmp_path / "ExampleOrg.tar.gz")
    manifest = json.loads(files.pop("mlaudit-manifest.json"))
    jsonschema.validate(manifest, load_schema("manifest"))
    assert manifest["files"] == {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    assert (manifest["ruleset"], manifest["git"]) == (RULESET, None)
    assert files == {str(path.relative_to(tmp_path)): kept[0] for path, kept in before.items() if kept}


def test_the_bytes_do_not_depend_on_place_dates_or_umask(pack, tmp_path):
    package = write_package(tmp_path)
    copy = shutil.copytree(package, tmp_path / "elsewhere/ExampleOrg")
    for path in copy.rglob("*"):
        os.utime(path, (1e9, 1e9))
        path.chmod(0o700 if path.is_dir() else 0o600)
    pack(package, "-o", "one.tar.gz")
    pack(copy, "-o", "two.tgz")
    one = (tmp_path / "one.tar.gz").read_bytes()
    assert one == (tmp_path / "two.tgz").read_bytes()
    assert one[4:8] == bytes(4)  # gzip's date


def converging_at(share, ruleset=RULESET, benchmark=BENCHMARK):
    """Runs that need this share of the reference's training."""
    curve = mlaudit.load_ruleset(ruleset).benchmark(benchmark).reference_curve
    amount = curve.at(valid_settings(ruleset, benchmark)["global_batch_size"]).mean * share
    return lambda index: valid_events(ruleset, benchmark, index=index, amounts=[amount])


def test_adds_the_computed_scaling_factor_to_the_archive_only(pack, tmp_path):
    package = write_package(tmp_path, converging_at(0.99))
    pack(package)
    archive, name = tmp_path / "ExampleOrg.tar.gz", f"{RESULT}/scaling.json"
    assert json.loads(files_of(archive)[name]) == {"scaling_factor": pytest.approx(1 / 0.99)}
    assert manifest_of(archive)["computed"] == [name]
    assert not (tmp_path / name).exists()
    report = mlaudit.check(archive)
    assert report.passed
    assert report.results[0].score == mlaudit.check(package, RULESET).results[0].score


def test_a_stored_scaling_factor_stays(pack, tmp_path):
    pack(write_package(tmp_path, converging_at(0.99), files={"scaling.json": '{"scaling_factor": 1.5}'}))
    assert files_of(tmp_path / "ExampleOrg.tar.gz")[f"{RESULT}/scaling.json"] == b'{"scaling_factor": 1.5}'


def test_a_round_without_computed_scaling_gets_none(cli, tmp_path):
    old = {"ruleset": "training-2.0", "benchmark": "resnet"}
    package = write_package(tmp_path, converging_at(0.995, **old), **old)
    assert mlaudit.check(package, "training-2.0").results[0].convergence.factor > 1
    assert cli("pack", package, "--ruleset", "training-2.0").status == 0
    assert manifest_of(tmp_path / "ExampleOrg.tar.gz")["computed"] == []


def test_errors_leave_an_earlier_archive_as_it_was(pack, tmp_path):
    earlier = write_log(tmp_path / "ExampleOrg.tar.gz", "earlier")
    assert pack(write_package(tmp_path, count=9)).status == 1
    assert earlier.read_text() == "earlier"


def test_a_bypass_is_recorded_but_does_not_bind_the_reviewer(pack, tmp_path):
    assert pack(write_package(tmp_path, converging_at(0.5)), "--rcp-bypass").status == 0
    assert manifest_of(tmp_path / "ExampleOrg.tar.gz")["options"] == ["--rcp-bypass"]
    assert not mlaudit.check(tmp_path / "ExampleOrg.tar.gz").passed


def test_an_archive_packed_under_a_rule_file_is_checked_with_it(cli, tmp_path):
    rules = write_log(
        tmp_path / "rules/ours.yaml", f"extends: {RULESET}\nbenchmarks: {{{BENCHMARK}: {{runs: 5}}}}"
    )
    assert cli("pack", write_package(tmp_path, count=5), "--ruleset", rules).status == 0
    assert manifest_of(tmp_path / "ExampleOrg.tar.gz")["ruleset"] == "./ours.yaml"
    assert cli("check", "ExampleOrg.tar.gz", "--ruleset", rules).status == 0
    assert "packed under ./ours.yaml" in cli("check", "ExampleOrg.tar.gz").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "ExampleOrg/a.tar.gz"], "inside the package"),
        (["-o", "alias/a.tar.gz"], "inside the package"),
        (["--log-output", "ExampleOrg/log.txt"], "inside the package"),
        (["-o", "a.zip"], "must end in"),
        (["-o", "nowhere/a.tar"], "cannot be written"),
    ],
)
def test_refuses_a_bad_output(pack, tmp_path, snapshot, arguments, message):
    (tmp_path / "alias").symlink_to(write_package(tmp_path))
    before = snapshot(tmp_path)
    outcome = pack("ExampleOrg", *arguments)
    assert outcome.status == 2
    assert message in outcome.err
    assert snapshot(tmp_path) == before


def test_refuses_what_is_not_a_package(pack, tmp_path):
    assert "not a package" in pack(write_package(tmp_path) / "results/box").err


def test_links_become_files_and_the_unpackable_is_named(pack, tmp_path):
    package = write_package(tmp_path)
    log = tmp_path / RESULT / "result_0.txt"
    log.symlink_to(log.rename(tmp_path / "job.log"))
    (package / "benchmarks/loop").symlink_to("..")
    (package / "benchmarks/dangling").symlink_to("nothing")
    os.mkfifo(package / "benchmarks/pipe")
    outcome = pack(package)
    assert outcome.out.count("is left out") == 3
    assert "outside the package" in outcome.out
    assert files_of(tmp_path / "ExampleOrg.tar.gz")[f"{RESULT}/result_0.txt"] == log.read_bytes()
    assert mlaudit.check(tmp_path / "ExampleOrg.tar.gz").passed


def test_a_file_that_changes_after_the_check_is_not_packed(pack, tmp_path, monkeypatch):
    package, checked = write_package(tmp_path), options.run_check

    def check_then_change(*arguments):
        report = checked(*arguments)
        write_log(tmp_path / RESULT / "result_3.txt", "cut")
        return report

    monkeypatch.setattr(options, "run_check", check_then_change)
    assert "result_3.txt changed during packing" in pack(package).err
    assert list(tmp_path.iterdir()) == [package]


def test_writes_no_archive_that_check_would_refuse(pack, cli, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ANY_EXPANSION_BYTES", 1 << 20)
    package = write_package(tmp_path, files={"noise": bytes(8 << 20)})
    assert "not written" in pack(package).err
    assert list(tmp_path.iterdir()) == [package]
    assert pack(package, "-o", "plain.tar").status == cli("check", "plain.tar").status == 0


def test_records_the_commit_and_whether_the_files_differ(pack, tmp_path, commit, snapshot):
    package, archive = write_package(tmp_path / "repo"), tmp_path / "out.tar"

    def git_state():
        pack(package, "-o", archive)
        return manifest_of(archive)["git"]

    assert git_state() is None
    write_log(tmp_path / "repo/.gitignore", "*.ckpt\n__pycache__\n")
    head = commit()
    write_log(package / "benchmarks/__pycache__/train.pyc", "not packed")
    write_log(tmp_path / "repo/notes.txt", "not in the package")
    os.utime(package / "systems/box.json", (1e9, 1e9))
    before = snapshot(tmp_path / "repo/.git")
    assert git_state() == {"commit": head, "dirty": False}
    assert snapshot(tmp_path / "repo/.git") == before
    write_log(package / "benchmarks/model.ckpt", "ignored, but packed")
    assert git_state() == {"commit": head, "dirty": True}


def test_without_the_git_program_pack_works_and_diff_says_so(tmp_path, commit):
    package = write_package(tmp_path / "repo")
    commit()

    def without_git(*arguments):
        command = [sys.executable, "-m", "mlaudit", *arguments, "--ruleset", RULESET]
        environment = {**os.environ, "PATH": str(tmp_path)}
        return subprocess.run(command, cwd=package, env=environment, capture_output=True, text=True)

    assert without_git("pack", ".").returncode == 0
    assert manifest_of(tmp_path / "repo/ExampleOrg.tar.gz")["git"] is None
    assert "needs git installed" in without_git("diff", "HEAD").stderr

"""No output takes the place of an input, and a standard stream that is closed changes no verdict."""

import gzip
import json
import os
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from generated import log_text, power_events, system_description, valid_events, write_log, write_package

INPUTS = {
    "result_3.txt": "srun: error: the job died\n",
    "job.o4103": "banner\n" + log_text(valid_events()),
    "old.log": ':::MLL 1558000000.000 run_start: {"value": null}\n',
    "job.gz": gzip.compress(b"anything"),
    "ExampleOrg.tar.gz": b"cut short",
    "node_0.txt": log_text(power_events(0, seconds=3)),
    "scaling.json": '{"scaling_factor": 1.1}',
    "package_checker_params": "rcp-bypass\n",
    "box.json": json.dumps(system_description()),
    "points.json": '{"format": 1, "benchmarks": {}}',
    "rules.yaml": "title: ours\n",
    "rules": "# Ours\nextends: training-5.1\n",
}


@pytest.fixture
def log(tmp_path):
    return write_log(tmp_path / "runs/one.log", valid_events())


@pytest.mark.parametrize("name", INPUTS)
@pytest.mark.parametrize("flag", ["--csv", "--xlsx", "--log-output"])
def test_an_output_never_replaces_what_looks_like_an_input(cli, log, name, flag, tmp_path, snapshot):
    write_log(tmp_path / name, INPUTS[name])
    before = snapshot(tmp_path)
    outcome = cli("summary", flag, name, log)
    assert (outcome.status, outcome.out, snapshot(tmp_path)) == (2, "", before)
    assert f"{name} looks like" in outcome.err


def test_nor_through_a_link(cli, log, tmp_path):
    write_log(tmp_path / "scaling.json", "")
    (tmp_path / "table.csv").symlink_to("scaling.json")
    assert cli("summary", "-o", "table.csv", log).status == 2


def test_calibrate_replaces_only_reference_points(cli, log, tmp_path):
    write_log(tmp_path / "scaling.json", INPUTS["scaling.json"])
    assert cli("calibrate", log, "--ruleset", "5.1", "-o", "scaling.json").status == 2
    assert (tmp_path / "scaling.json").read_text() == INPUTS["scaling.json"]


@pytest.mark.parametrize(
    "arguments",
    [
        *(["summary", "-o", f"out.{suffix}"] for suffix in ("csv", "xlsx", "json", "md")),
        ["report", "-o", "out.html"],
        ["check", "--log-output", "out.log"],
        ["pack", "-o", "out.tar.gz"],
    ],
    ids=lambda arguments: arguments[-1],
)
def test_an_earlier_output_is_replaced_and_keeps_its_mode(cli, tmp_path, arguments):
    package = write_package(tmp_path)
    output = tmp_path / arguments[-1]
    assert cli(*arguments, package).status == 0
    output.chmod(0o640)
    earlier = output.stat()
    assert cli(*arguments, package).status == 0
    assert (output.stat().st_mode, os.path.samestat(output.stat(), earlier)) == (earlier.st_mode, False)


def test_pack_keeps_an_archive_that_it_did_not_make_from_that_package(cli, tmp_path):
    package = write_package(tmp_path)
    with tarfile.open(tmp_path / "ExampleOrg.tar.gz", "w:gz") as tar:
        tar.add(package, package.name)
    assert cli("pack", write_package(tmp_path, org="Other")).status == 0
    for archive in ("ExampleOrg.tar.gz", "Other.tar.gz"):
        before = (tmp_path / archive).read_bytes()
        assert "is not replaced" in cli("pack", package, "-o", archive).err
        assert (tmp_path / archive).read_bytes() == before


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("check good.log >&-", 0),
        ("check bad.log --format json >&-", 1),
        ("check good.log 2>&-", 0),
        ("check good.log <&- >&- 2>&-", 0),
        ("check absent.log 2>&-", 2),
        ("check absent.log 2>/dev/full", 2),
        ("check good.log >/dev/full", 2),
        ("check - <&-", 2),
        ("watch - <&-", 2),
        ("watch good.log --finished >&-", 0),
        ("--version >&-", 0),
    ],
)
def test_a_closed_stream_gives_the_right_status(tmp_path, line, status):
    write_log(tmp_path / "good.log", valid_events())
    write_log(tmp_path / "bad.log", valid_events(lora_rank=32))
    command = ["sh", "-c", f'"$0" {line}', Path(sys.executable).with_name("mlaudit")]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert (done.returncode, "Traceback" in done.stderr) == (status, False)

import json
import os
import socket
import subprocess
import sys
import textwrap

import pytest

import mlaudit
import mllog
from generated import codes
from logger.trainings import EVAL, TRAIN, UNREACHABLE, logged, positions

LAUNCHER_PREFIXES = (
    *("RANK", "LOCAL_", "NODE_RANK", "GROUP_RANK", "NNODES", "WORLD_SIZE"),
    *("SLURM_", "OMPI_", "PMI", "MV2_", "MPI_", "PL_GLOBAL_SEED"),
)


@pytest.fixture(autouse=True)
def alone(monkeypatch, tmp_path):
    """No launcher's variables, and a folder of the test's own."""
    for name in [name for name in os.environ if name.startswith(LAUNCHER_PREFIXES)]:
        monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def log(tmp_path):
    return tmp_path / "result_0.txt"


@pytest.fixture
def read():
    """Parse a log strictly: each line is the marker and JSON, with no bare NaN."""

    def parse(source):
        text = source if isinstance(source, str) else source.read_text()
        lines = [line for line in text.splitlines() if line]
        assert all(line.startswith(":::MLLOG ") and line.count(":::ML") == 1 for line in lines)
        return [json.loads(line[9:], parse_constant=pytest.fail) for line in lines]

    return parse


@pytest.fixture
def python(tmp_path):
    """Run a script in a fresh process, in the test's folder."""

    def run(code, *, status=0, options=(), stdout=subprocess.PIPE):
        (tmp_path / "train.py").write_text(textwrap.dedent(code))
        command = [sys.executable, *options, tmp_path / "train.py"]
        buffered = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
        done = subprocess.run(
            command, stdout=stdout, stderr=subprocess.PIPE, text=True, env=buffered, timeout=240
        )
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture
def port(monkeypatch):
    """A free one on this machine, for ranks that meet over the loopback interface."""
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", socket.if_indextoname(1))
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@pytest.fixture
def torchrun(python, port):
    """Run a script in two processes."""
    options = ["-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1"]
    return lambda code: python(code, options=[*options, f"--master-port={port}"])


@pytest.fixture
def new_run(log):
    def build(benchmark="retinanet", **options):
        defaults = {"org": "Acme", "platform": "box", "logger": mllog.MLLogger(stdout=False)}
        return mllog.Run(benchmark, log, **defaults | options)

    return build


@pytest.fixture
def run(new_run):
    with new_run() as run:
        yield run


@pytest.fixture
def one_rank(monkeypatch, port):
    """A process group of this process alone."""
    import torch

    for name, value in {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": port, "RANK": 0, "WORLD_SIZE": 1}.items():
        monkeypatch.setenv(name, str(value))
    torch.distributed.init_process_group("gloo")
    yield
    torch.distributed.destroy_process_group()


@pytest.fixture
def assert_passes(python):
    """Both mlaudit and mlperf-logging accept a log of round 5.1."""

    def check(path):
        report = mlaudit.check(path, ruleset="training-5.1")
        assert report.passed, report.findings
        verdict = python(f"""
            from mlperf_logging.compliance_checker import mlp_compliance as peer
            checker = peer.make_checker("training", "5.1.0", quiet=False, werror=True)
            valid = checker.check_file({str(path)!r}, "training_5.1.0/common.yaml")
            print(valid)
        """)
        assert verdict.stdout.split()[-1] == "True", verdict.stderr

    return check


@pytest.fixture
def assert_stopped_at_target(request, read, log, assert_passes):
    def check():
        events = read(log)
        *before, last = [event["value"] for event in events if event["key"] == "eval_accuracy"]
        assert all(quality < 0.9 for quality in before)
        assert last >= 0.9
        assert [event["key"] for event in events[-2:]] == ["eval_stop", "run_stop"]
        assert (logged(events, "train_samples"), logged(events, "eval_samples")) == (TRAIN, EVAL)
        assert {event["metadata"]["file"] for event in events} == {str(request.path)}
        assert_passes(log)
        return events

    return check


@pytest.fixture
def assert_resumed(new_run, read, log):
    """`train(run)` is called for a first job and for one that resumes it, with a target that is then met."""

    def check(first, second, samples_behind, evaluations):
        with new_run(target=UNREACHABLE) as run:
            first(run)
        log.unlink()
        with new_run(target=mllog.Target(at_least=0)) as run, pytest.warns(mllog.LogWarning, match="resumed"):
            second(run)
        events = read(log)
        assert logged(events, "resumed_from")["samples_count"] == samples_behind
        assert positions(events) == evaluations
        assert (run.outcome, run.samples_count) == ("aborted", evaluations[-1][0])
        assert "resumed-run" in codes(mlaudit.check(log, "training-5.1"), "error")

    return check

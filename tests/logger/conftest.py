import json
import os
import socket
import subprocess
import sys
import textwrap

import pytest

import mllog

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
def assert_passes(python):
    """Both mlaudit and mlperf-logging accept a log of round 5.1."""

    def check(path):
        import mlaudit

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

"""Workers, signals, closed pipes and full disks, with the real command in a process of its own."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import mlaudit
from generated import RULESET, log_text, valid_events, write_package
from mlaudit.toolkit import replace_file

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses /proc and /dev/full")

# Each worker says who it is, and then stays busy.
STALLED = """
import multiprocessing, os, sys, time
from mlaudit._check import audit
from mlaudit._cli.main import main
def stall(*_):
    os.write(2, b"%d\\n" % os.getpid())
    time.sleep(60)
multiprocessing.set_start_method("fork")
audit.check_record = stall
sys.exit(main())
"""
SIGNALLED_IN_A_FINALISER = """
import signal, sys, time
from mlaudit._check import audit
from mlaudit._cli.main import main
class Finalised:
    def __del__(self):
        signal.raise_signal(signal.{})
def stall(*_):
    Finalised()
    time.sleep(60)
audit.check_record = stall
sys.exit(main())
"""
SPAWNING = """
import multiprocessing, sys
from mlaudit._cli.main import main
if __name__ == "__main__":
    multiprocessing.set_start_method("spawn")
    sys.exit(main())
"""


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    """Large enough to be worth two processes."""
    noise = "other output\n" * 120_000
    return write_package(
        tmp_path_factory.mktemp("large"),
        lambda index: noise + log_text(valid_events(index=index, lora_alpha=index)),
    )


def arguments(package, *more):
    return ["check", str(package), "--ruleset", RULESET, *more]


@pytest.fixture
def stalled(package):
    process = subprocess.Popen(
        [sys.executable, "-c", STALLED, *arguments(package, "--jobs", "2")],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    workers = [int(process.stderr.readline()) for _ in range(2)]
    yield process, workers
    process.kill()
    assert not any(Path(f"/proc/{worker}").exists() for worker in workers)


def test_ctrl_c_stops_at_once_and_leaves_no_worker(stalled):
    process, _ = stalled
    os.killpg(process.pid, signal.SIGINT)
    assert (*process.communicate(timeout=20), process.returncode) == ("", "error: interrupted\n", 130)


def test_sigterm_leaves_no_worker(stalled):
    process, _ = stalled
    process.terminate()
    assert (process.communicate(timeout=20)[0], process.returncode) == ("", 143)


@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGTERM", 143)])
def test_a_signal_is_not_lost_while_a_finaliser_runs(name, status, package):
    program = SIGNALLED_IN_A_FINALISER.format(name)
    command = [sys.executable, "-c", program, *arguments(package, "--jobs", "1")]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=20)
    assert ended.returncode == status
    assert "Traceback" not in ended.stderr


def test_a_killed_worker_is_no_verdict(stalled):
    process, workers = stalled
    os.kill(workers[0], signal.SIGKILL)
    output, errors = process.communicate(timeout=20)
    assert (process.returncode, output) == (2, "")
    assert "a worker was killed by signal 9" in errors


def test_workers_give_the_same_report_however_they_start(package, tmp_path):
    (tmp_path / "spawning.py").write_text(SPAWNING)
    launchers = [(["-m", "mlaudit"], "1"), (["-m", "mlaudit"], "2"), ([str(tmp_path / "spawning.py")], "2")]
    outputs = {
        subprocess.run(
            [sys.executable, *launcher, *arguments(package, "--format", "json", "--jobs", jobs)],
            capture_output=True,
            check=True,
        ).stdout
        for launcher, jobs in launchers
    }
    assert len(outputs) == 1
    assert b'"line": 1200' in outputs.pop()


@pytest.mark.parametrize("form", ["text", "json"])
def test_a_full_disk_or_a_closed_pipe_is_never_a_pass(form, package):
    command = [sys.executable, "-m", "mlaudit", *arguments(package, "--format", form)]
    reading, writing = os.pipe()
    os.close(reading)
    with open("/dev/full", "w") as full, open(writing, "w") as closed:
        for stream, status, words in ((full, 2, "no space left"), (closed, 141, "went away")):
            done = subprocess.run(command, stdout=stream, stderr=subprocess.PIPE, text=True, check=False)
            assert (done.returncode, words in done.stderr, done.stderr.count("\n")) == (status, True, 1)


@pytest.mark.parametrize(
    ("fault", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(28, "No space left"), mlaudit.MlauditError)],
)
def test_an_output_file_is_replaced_whole_or_not_at_all(fault, raised, tmp_path):
    def write_half():
        with replace_file(tmp_path / "out") as scratch:
            scratch.write_text("half")
            raise fault

    (tmp_path / "out").write_text("before")
    with pytest.raises(raised):
        write_half()
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"out": "before"}


def test_progress_counts_up_to_the_whole(package):
    calls = []
    mlaudit.check(package, RULESET, progress=lambda done, whole: calls.append(done / whole))
    assert (calls, len(calls), calls[-1]) == (sorted(calls), 10, 1)


def test_checking_imports_no_heavy_library(package):
    log = package / "results/box/llama2_70b_lora/result_0.txt"
    script = "import sys; from mlaudit._cli.main import main; main(); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script, *arguments(log)], capture_output=True, text=True, check=True
    ).stdout.split()
    heavy = {
        "torch",
        "tensorflow",
        "numpy",
        "scipy",
        "jsonschema",
        "git",
        "jinja2",
        "plotly",
        "rich",
        "xlsxwriter",
        "yaml",
    }
    assert heavy.isdisjoint(loaded)
    commands = {name.split(".")[2] for name in loaded if name.startswith("mlaudit._commands.")}
    assert commands == {"check", "common"}

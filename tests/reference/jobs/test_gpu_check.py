"""The check for GPUs gives no verdict that it has not earned."""

import runpy
import sys
from pathlib import Path

import numpy as np
import pytest

from mlaudit_reference._jobs.gpus import Gpu

FOLDER = Path(__file__).parents[2] / "gpu_check"


@pytest.fixture
def check(monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)
    script = runpy.run_path(str(FOLDER / "__main__.py"))

    def run(*arguments, accelerators):
        monkeypatch.setattr("mlaudit.describe_system", lambda: {"accelerators_per_node": accelerators})
        monkeypatch.setattr(sys, "argv", ["gpu_check", *arguments])
        return script["main"]()

    return run


def test_without_a_gpu_it_says_so(check, capsys):
    assert check(accelerators="0") == 2
    assert "no GPU, so nothing was tried" in capsys.readouterr().out


def test_a_gpu_that_no_framework_sees_is_not_a_pass(check, capsys, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "-1")
    assert check(accelerators="8") == 2
    *lines, summary = capsys.readouterr().out.splitlines()
    assert "not tried  pytorch, GPUs: this build of torch sees no GPU" in lines
    assert summary.startswith(f"0 held, 0 FAILED, {len(lines)} not tried")


def test_a_product_in_tf32_fails_with_its_cause(check, capsys, monkeypatch):
    def in_tf32(*matrices):
        left, right = ((each.view("uint32") + 0x1000 & 0xFFFFE000).view(np.float32) for each in matrices)
        return [left @ right]

    step = ["--step", "pytorch, fp32 of the probe", "--on-cpu"]
    monkeypatch.setattr(
        "steps.probe._backend", lambda framework, threads: type("Backend", (), {"device": "cpu"})
    )
    assert check(*step, accelerators="0") == 0
    monkeypatch.setattr("witness.in_torch", in_tf32)
    assert check(*step, accelerators="0") == 1
    assert "e-04, as TF32 would" in capsys.readouterr().out


def test_the_steps_that_no_cpu_can_rehearse(check, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("mlaudit_reference._jobs.gpus._ask_framework", lambda *_: [Gpu("NVIDIA H100")])
    tools = {
        "nvidia-smi": "#!/bin/sh\necho 'NVIDIA H100, 81559 MiB, 1980 MHz'",
        "pynvml.py": "nvmlInit = nvmlDeviceGetHandleByIndex = int\n"
        "nvmlDeviceGetCount, nvmlDeviceGetPowerUsage = lambda: 1, lambda handle: 70_000",
    }
    for name, content in tools.items():
        Path(name).write_text(content)
        Path(name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(sys.modules, "pynvml", None)  # so that the stand-in is forgotten afterwards
    del sys.modules["pynvml"]

    for name in ("init", "NVML power", "more processes than GPUs"):
        assert check("--step", f"pytorch, {name}", accelerators="1") == 0
    out = capsys.readouterr().out
    assert all(part in out for part in ("1 of NVIDIA H100", "up to 70 W", "2 are refused"))

"""The probe's arithmetic, timing loop and storage. test_command.py runs the command in both frameworks."""

import json
import types
from unittest import mock

import pytest
import torch
from torch.utils import module_tracker
from torch.utils.flop_counter import FlopCounterMode

from mlaudit._cli.main import main
from mlaudit_reference._probe import command as probe
from mlaudit_reference._probe import timing, torch_backend
from mlaudit_reference._probe.cases import OPERATIONS, parse_cases


@pytest.mark.parametrize("text", ["matmul=3x5x7", "conv=2x6x3x5x3", "lstm=2x50x8", "gru=2x50x8"])
def test_the_work_is_what_torch_counts(text, monkeypatch):
    monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)  # the counter cannot see into a fused LSTM
    monkeypatch.setattr(module_tracker, "register_multi_grad_hook", mock.Mock())  # it refuses autograd.grad
    (case,) = parse_cases(text, "fp32")
    call = torch_backend.build(case, "cpu")

    with FlopCounterMode(display=False) as counter:
        call()

    # The first step's state needs no gradient, which spares a 300th of a recurrent layer's work.
    assert case.rate(1e-9) == (pytest.approx(counter.get_total_flops(), rel=0.004), "GFLOP/s")


def test_the_clock_covers_the_devices_work_and_neither_warm_up_nor_preparation(monkeypatch):
    device = types.SimpleNamespace(now=0, queued=0, calls=0)

    def enqueue(seconds):
        device.queued += seconds

    def call():
        device.calls += 1
        enqueue(100 if device.calls == 1 else 2 if device.calls <= 3 else 3 if device.calls <= 7 else 1)

    def synchronise():
        device.now, device.queued = device.now + device.queued, 0

    monkeypatch.setattr(timing, "perf_counter", lambda: device.now)

    assert timing.time_calls(call, 40, synchronise=synchronise, prepare=lambda: enqueue(50)) == [1] * 20


def test_every_usual_shape_is_within_the_limits():
    for name, operation in OPERATIONS.items():
        assert tuple(case.shape for case in parse_cases(name, "fp32")) == operation.shapes


@pytest.fixture
def backend(monkeypatch):
    def time(case, seconds):
        if case.operation == "gru":
            raise timing.UnmeasurableError("no kernel")
        fake.timed.append(case)
        return [0.009, 0.001, 0.002, 0.003, 0.002]

    fake = types.SimpleNamespace(
        framework="torch 9",
        device="cpu",
        all_reduce_name="allreduce",
        all_reduce_method="",
        time=time,
        timed=[],
    )
    monkeypatch.setattr(probe, "_backend", lambda framework, threads: fake)
    return fake


def stored_shapes(system):
    return [each["shape"] for each in json.loads(system.read_bytes())["probes"]["measurements"]]


def test_the_figures_are_stored_and_the_other_fields_kept(backend, tmp_path):
    system, fields = tmp_path / "box.json", {"submitter": "Zoë", "nodes": [{"count": 2}], "odd": "\ud800"}
    system.write_text(json.dumps(fields, indent=1), encoding="utf-8-sig", newline="\r\n")
    system.chmod(0o640)

    arguments = ["matmul=100x100x100", "allreduce=1000000x4", "--precision", "bf16", "--system", str(system)]
    assert main(["probe", *arguments]) == 0

    times = {"precision": "bf16", "median_ms": 2, "p25_ms": 2, "p75_ms": 3, "repeats": 5}
    measurements = [
        {"operation": "matmul", "shape": "100x100x100", "rate": 1, "unit": "GFLOP/s", **times},
        {"operation": "allreduce", "shape": "1000000x4", "rate": 1, "unit": "GB/s", **times},
    ]
    probes = {
        "format": 1,
        "framework": "torch 9",
        "device": "cpu",
        "threads": 1,
        "measurements": measurements,
    }
    assert json.loads(system.read_text(encoding="utf-8")) == {**fields, "probes": probes}
    assert system.stat().st_mode & 0o777 == 0o640


def test_figures_add_up_only_under_the_same_conditions(backend, tmp_path, capsys):
    system = tmp_path / "box.json"
    system.write_text("{}")

    main(["probe", "matmul=1x1x1", "matmul=2x2x2", "--system", str(system)])
    main(["probe", "matmul=2x2x2", "matmul=3x3x3", "--system", str(system)])
    assert stored_shapes(system) == ["1x1x1", "2x2x2", "3x3x3"]

    assert main(["probe", "matmul=4x4x4", "--threads", "2", "--system", str(system)]) == 2
    assert stored_shapes(system) == ["1x1x1", "2x2x2", "3x3x3"]
    assert "have threads 1, not 2" in capsys.readouterr().err


def test_a_case_that_cannot_run_costs_only_itself(backend, capsys):
    assert main(["probe", "gru", "lstm", "--format", "json"]) == 1

    out, err = capsys.readouterr()
    assert [each["operation"] for each in json.loads(out)["measurements"]] == ["lstm"]
    assert "gru 32x50x256 fp32 cannot be measured: no kernel" in err


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"a": 1,\n}', "box.json:1: box.json cannot be read"),
        ("[]", "not a JSON object"),
        ('{"probes": {"format": 2}}', "have the format 2"),
        ('{"probes": "four thermometers"}', "not one that mlaudit wrote"),
        ('{"probes": {"format": 1, "measurements": [3]}}', "not one that mlaudit wrote"),
    ],
)
def test_a_faulty_description_is_refused_first_and_left_as_it_is(backend, tmp_path, capsys, content, message):
    system = tmp_path / "box.json"
    system.write_text(content)

    assert main(["probe", "--system", str(system)]) == 2

    assert message in capsys.readouterr().err
    assert (system.read_text(), backend.timed) == (content, [])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("matmull", "did you mean matmul?"),
        ("matmul=8x8", "must be MxNxK"),
        ("matmul=8x0x8", "must be MxNxK"),
        ("matmul=99999x99999x99999", "too large"),
        ("conv=1x8x1x1x2", "odd size"),
        ("allreduce=8x1", "from 2 to 64 ranks"),
        ("--threads 0", "from 1 to 1024"),
        ("--seconds nan", "from 0 to 600"),
        ("--system no-such-file.json", "no such file"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_timed(backend, capsys, arguments, message):
    assert main(["probe", *arguments.split()]) == 2

    assert message in capsys.readouterr().err
    assert not backend.timed

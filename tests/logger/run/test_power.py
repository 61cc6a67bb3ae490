import itertools
import sys
import threading
import types

import pytest
from mlperf_logging.compliance_checker.mlp_parser import ruleset_510
from mlperf_logging.result_summarizer.result_summarizer import _compute_power_node

import mllog


class Meter:
    """Gives the readings in turn, and the last for ever; ``wait`` returns once that one is reached."""

    def __init__(self, *readings):
        self._readings = itertools.chain(readings, itertools.repeat(readings[-1]))
        self._left = len(readings)
        self._done = threading.Event()

    def __call__(self):
        self._left -= 1
        if self._left == 0:
            self._done.set()
        reading = next(self._readings)
        if isinstance(reading, Exception):
            raise reading
        return reading

    def wait(self):
        assert self._done.wait(30)


def test_the_peer_computes_the_energy_of_a_log_sampled_once_a_second(tmp_path, read, capsys):
    path = tmp_path / "power/result_0/node_0.txt"
    meter = Meter(500, 500, 500)
    with mllog.PowerSampler(path, meter, conversion_eff=0.9):
        meter.wait()
    start, efficiency, *readings, stop = read(path)
    assert (start["key"], efficiency["key"]) == ("power_measurement_start", "conversion_eff")
    assert stop["key"] == "power_measurement_stop"
    assert {(event["key"], event["value"]) for event in readings} == {("power_reading", 500)}
    assert readings[1]["time_ms"] - start["time_ms"] >= 1990
    assert "estimate" not in path.read_text()
    assert capsys.readouterr().out == ""
    lines, _ = ruleset_510.parse_file(path)
    assert _compute_power_node(lines, 60_000) == pytest.approx(500 * 0.9 * 60, rel=0.2)


def test_failed_readings_are_left_out_and_reported(log, read):
    meter = Meter(1, 2, OSError("busy"), float("nan"), -1, 3)
    with pytest.warns(mllog.LogWarning) as caught, mllog.PowerSampler(log, meter, interval_s=0.01):
        meter.wait()
    assert [event["value"] for event in read(log)[1:3]] == [2, 3]
    first, last = (str(warning.message) for warning in caught)
    assert "busy" in first
    assert "lacks 3 readings" in last


def test_a_source_that_does_not_work_fails_before_the_training(log):
    with pytest.raises(OSError, match="no meter"), mllog.PowerSampler(log, Meter(OSError("no meter"))):
        pass
    assert not log.exists()


def test_an_exception_still_ends_the_log(log, read):
    with pytest.raises(MemoryError), mllog.PowerSampler(log, lambda: 1):
        raise MemoryError
    assert read(log)[-1]["key"] == "power_measurement_stop"
    assert "mllog-power" not in [thread.name for thread in threading.enumerate()]


@pytest.mark.parametrize("option", [{"interval_s": 0}, {"conversion_eff": 90}])
def test_bad_options(log, option):
    with pytest.raises(ValueError, match=next(iter(option))):
        mllog.PowerSampler(log, lambda: 1, **option)


@pytest.mark.parametrize(("devices", "watts"), [(None, 750.5), ([1], 450)])
def test_nvml_sums_the_gpus_and_is_labelled_an_estimate(monkeypatch, log, read, devices, watts):
    started = []
    nvml = types.SimpleNamespace(
        nvmlInit=lambda: started.append(True),
        nvmlDeviceGetCount=lambda: 2,
        nvmlDeviceGetHandleByIndex=lambda index: f"gpu{index}",
        nvmlDeviceGetPowerUsage={"gpu0": 300_500, "gpu1": 450_000}.get,
    )
    monkeypatch.setitem(sys.modules, "pynvml", nvml)
    with mllog.PowerSampler(log, mllog.NvmlPower(devices)):
        pass
    events = read(log)
    assert started
    assert events[1]["value"] == watts
    assert all(event["metadata"]["estimate"] for event in events)


def test_nvml_missing_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pynvml", None)
    with pytest.raises(ImportError, match="pip install nvidia-ml-py"):
        mllog.NvmlPower()

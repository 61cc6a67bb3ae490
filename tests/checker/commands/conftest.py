import json

import pytest

from generated import power_files, valid_events, write_log, write_package
from mlaudit._cli.main import main

RULES = """\
title: Toy suite
reference: reference.json
common:
  run_start: {}
  run_stop: {}
closed:
  global_batch_size: {above: 0}
  opt_name: {equals: sgd}
benchmarks:
  sorting: {runs: 5, target: {at_least: 0.9}}
  parsing: {runs: 3, target: {key: eval_loss, at_most: 2}}
"""
REFERENCE = {
    "sorting": {"minutes": 40, "points": {"8": [2.5, 3, 3.5] * 4, "32": [5, 6, 7] * 4}},
    "parsing": {"minutes": 90},
}
PROBE = {"operation": "matmul", "shape": "64x64x64", "precision": "fp32", "rate": 174.6, "unit": "GFLOP/s"}


class Round:
    """Invented results under a small ruleset that has reference times."""

    def __init__(self, folder):
        self.root = folder / "round"
        self.rules = str(write_log(folder / "toy.yaml", RULES))
        write_log(folder / "reference.json", json.dumps({"format": 1, "benchmarks": REFERENCE}))

    def add(
        self, system, times, benchmark="sorting", *, org="Acme", watts=None, logged=(), edit=None, **fields
    ):
        """A result with a run for each of the times. `edit(index, events)` may change a log."""
        times = [times] * (5 if benchmark == "sorting" else 3) if isinstance(times, int) else times
        division = fields.get("division", "closed")

        def run(index):
            chosen = {"submission_org": org, **dict(logged)}
            events = valid_events(
                self.rules, benchmark, division, index=index, minutes=times[index], **chosen
            )
            return edit(index, events) if edit else events

        files = power_files(len(times), watts=watts, seconds=round(60 * max(times))) if watts else None
        place = {"ruleset": self.rules, "benchmark": benchmark, "org": org, "system": system}
        package = write_package(self.root, run, count=len(times), files=files, **place, **fields)
        return package / "results" / system / benchmark

    def probes(self, median_ms):
        measurements = [{**PROBE, "median_ms": median_ms}]
        return {"format": 1, "framework": "torch", "device": "cpu", "measurements": measurements}

    def arguments(self):
        return [str(self.root), "--ruleset", self.rules, "--jobs", "1"]


@pytest.fixture
def toy(tmp_path):
    return Round(tmp_path)


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """A round with something of everything. Tests only read it."""
    toy = Round(tmp_path_factory.mktemp("sample"))
    latency = {f"inference_latency_{name}_ms": ms for name, ms in (("mean", 3.6), ("median", 3), ("p99", 9))}
    big = {
        "cost_per_hour": 120,
        "number_of_nodes": 4,
        "accelerator_model_name": "X2",
        "probes": toy.probes(2),
    }
    toy.add("big", [1.9, 2.2, 2, 1.8, 2.1], watts=4000, logged=latency | {"opt_momentum": 0.9}, **big)
    toy.add("big", 3, "parsing", **big)
    small = {"cost_per_hour": 6, "status": "Available cloud", "probes": toy.probes(16)}
    toy.add("small", [9, 10, 11, 12, 8], watts=500, logged={"opt_momentum": 0.9}, **small)
    toy.add("small", 10, "parsing", **small)
    toy.add("twin", [10.5, 9.5, 11.5, 12.5, 8.5], org="Bolt", cost_per_hour=12, logged={"opt_momentum": 0.5})
    toy.add("cheat", 1, org="Bolt", logged={"opt_name": "adam"})
    toy.add("lab", [4, 5, 6, 7, 8], org="Bolt", division="open", status="Preview")
    return toy


@pytest.fixture
def entries(tmp_path):
    """Invented DAWNBench entries."""
    root = tmp_path / "entries"
    for name, seconds, price, top in (
        ("quick", 157.55, 300, 93.1),
        ("cheap", 90_000, 0.1, 93),
        ("short", 60, 1, 92),
    ):
        described = {"author": "Acme", "framework": "f", "hardware": f"{name} box", "model": "m"}
        write_log(root / f"ImageNet/train/{name}.json", json.dumps(described | {"costPerHour": price}))
        table = f"epoch\thours\ttop5Accuracy\n1\t0.001\t50\n2\t{seconds / 3600}\t{top}\n"
        write_log(root / f"ImageNet/train/{name}.tsv", table)
        served = {"latency": seconds / 100, "cost": price * 1e-8, "top5Accuracy": top}
        write_log(root / f"ImageNet/inference/{name}.json", json.dumps(described | served))
    return root


@pytest.fixture
def summary(command, tmp_path):
    """The JSON of a round, with `by_name` for its results by system and benchmark."""

    def run(toy, *flags):
        file = tmp_path / "summary.json"
        done = command("summary", *toy.arguments(), "--output", file, *flags)
        assert done.status < 2, done.err
        data = json.loads(file.read_text())
        return data | {"by_name": {f"{each['system']} {each['benchmark']}": each for each in data["results"]}}

    return run


@pytest.fixture(scope="session")
def report(sample, tmp_path_factory):
    file = tmp_path_factory.mktemp("report") / "report.html"
    assert main(["report", *sample.arguments(), "--output", str(file)]) == 1
    return file


@pytest.fixture(scope="session")
def crowded(tmp_path_factory):
    """The report of a round as they really are: many results that are alike, in many spellings."""
    toy = Round(tmp_path_factory.mktemp("crowded"))
    spellings = ("NVIDIA Blackwell GPU (B200-SXM-180GB)", "nvidia b200")
    statuses = ("available", "Available on-premise", "cloud", "Preview")
    for number in range(32):
        times = [10 + number / 100 + run / 1000 for run in range(3)]
        fields = {"accelerator_model_name": spellings[number % 2], "status": statuses[number % 4]}
        toy.add(f"8xB200-server-with-a-long-name-{number}", times, "parsing", logged={"opt_lr": 1}, **fields)
    rack = {"org": "Bolt", "accelerator_model_name": "NVIDIA Blackwell GPU (GB200)"}
    toy.add("rack", 2, "parsing", number_of_nodes=8, logged={"opt_lr": 4}, **rack)
    toy.add("tray", 9, "parsing", logged={"opt_lr": 1, "submission_org": "Acme"}, **rack)
    toy.add("spare", 11, "parsing", logged={"opt_lr": 1, "submission_org": "placeholder"}, **rack)
    file = toy.root.with_name("report.html")
    assert main(["report", *toy.arguments(), "--output", str(file)]) == 0
    return file

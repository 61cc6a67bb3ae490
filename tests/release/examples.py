"""The inputs that the snapshots and the stored JSON fields are made from, and a way to run the command."""

import contextlib
import io
import json
import shlex
import shutil
from pathlib import Path
from typing import NamedTuple

from generated import aborted, power_files, valid_events, write_log, write_package
from mlaudit._cli.main import main

ROOT = Path(__file__).parents[2]
OWN_SUITE = """\
extends: training-5.1
inherit_benchmarks: false
title: Our suite
benchmarks:
  toy: {runs: 3, target: {at_least: 0.9}, closed: {global_batch_size: {}}}
"""


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


def run(command):
    """`command` is what a user types after `mlaudit`."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = main(shlex.split(command))
    return Outcome(status, out.getvalue(), err.getvalue())


def runs(minutes=10, first=0, **settings):
    """Each takes six seconds longer than the one before. Results with another `first` share no run."""
    return lambda index: valid_events(index=first + index, minutes=minutes + index / 10, **settings)


def write_examples(root):
    shutil.copytree(ROOT / "tests/release/stored/mini-1.0", root / "submissions_example")
    shutil.copytree(ROOT / "docs/faulty-package", root / "faulty-package")
    shutil.copytree(ROOT / "docs/regression", root / "regression")
    write_single_results(root)
    write_round(root / "round")
    write_revisions(root / "old", root / "new")
    write_hpc(root / "hpc")
    write_dawnbench(root / "dawnbench")
    write_loose_logs(root)


def write_single_results(root):
    write_package(root / "passing", runs())
    write_package(root / "failing", runs(lora_rank=32, lora_alpha=1), files={"notes.txt": ""}, status="soon")
    write_package(root / "doubtful", runs(lora_alpha=1), files={"notes.txt": ""})
    write_package(root / "too-few", runs(), count=3)
    write_package(root / "too-fast", runs(amounts=[1536]))
    write_package(root / "flags-file", runs(amounts=[1536]), files={"package_checker_params": "rcp-bypass\n"})
    write_package(root / "one-seed", runs(seed=1))
    write_package(root / "one-failed", lambda index: aborted(runs()(index)) if index == 4 else runs()(index))
    write_package(
        root / "two-failed", lambda index: aborted(runs()(index)) if index in (4, 5) else runs()(index)
    )
    power = power_files(seconds=90)
    write_package(root / "power", runs(minutes=0.5), files=power)
    del power["power/result_3/node_0.txt"], power["power/result_9/node_0.txt"]
    write_package(root / "power-lacking", runs(minutes=0.5), files=power)


def write_round(root):
    """Results with a price, energy and latency; scaled; too close to tell apart; open; and invalid."""
    latency = {
        "inference_latency_mean_ms": 2,
        "inference_latency_median_ms": 1.5,
        "inference_latency_p99_ms": 4,
    }
    write_package(
        root,
        runs(minutes=0.5, submission_org="Acme", **latency),
        org="Acme",
        files=power_files(seconds=90),
        accelerator_model_name="Rocket 9",
        cost_per_hour=36,
    )
    scaled = runs(first=10, submission_org="Bolt", amounts=[1536, 1920, 2304, 2688, 3072])
    write_package(root, scaled, org="Bolt", cost_per_hour=12.5)
    write_package(root, runs(minutes=10.4, first=20, submission_org="Bolt"), org="Bolt", system="crate")
    opened = runs(minutes=7, first=30, submission_org="Core", division="open")
    write_package(root, opened, org="Core", division="open", status="Preview")
    write_package(root, runs(first=40, submission_org="Dyna", lora_rank=32), org="Dyna")


def write_revisions(old, new):
    """One result stays, one borrows its learning rate, one moves, one goes and one comes."""
    for root in (old, new):
        write_package(root, runs(submission_org="Acme", opt_base_learning_rate=4e-4), org="Acme")
    write_package(old, runs(minutes=12, first=10, submission_org="Bolt", lora_alpha=1), org="Bolt")
    borrowing = runs(minutes=11, first=20, submission_org="Bolt", opt_base_learning_rate=4e-4)
    write_package(new, borrowing, org="Bolt", framework="PyTorch 3")
    write_package(old, runs(first=30, submission_org="Core"), org="Core")
    write_package(new, runs(first=30, submission_org="Core"), org="Core", system="crate")
    write_package(old, runs(first=40, submission_org="Dyna"), org="Dyna")
    write_package(new, runs(first=50, submission_org="Echo", lora_rank=32), org="Echo")


def write_hpc(root):
    write_package(root, ruleset="hpc-2.0", benchmark="oc20", folder="strong/oc20")
    write_package(root, ruleset="hpc-2.0", benchmark="deepcam", folder="weak/deepcam", count=6)


def write_dawnbench(root):
    team = {"author": "A. Team", "framework": "PyTorch", "hardware": "1 GPU", "model": "ResNet"}
    entries = {
        "train/fast": {**team, "hardware": "8 GPUs", "costPerHour": 24},
        "train/cheap": {**team, "author": "B. Team", "costPerHour": 0.9},
        "train/short": {"author": "C. Team", "framework": "JAX", "hardware": "1 TPU"},
        "inference/quick": {**team, "latency": 7.9, "cost": 2e-6, "top1Accuracy": 94.2},
    }
    for name, description in entries.items():
        write_log(root / f"CIFAR10/{name}.json", json.dumps(description, indent=1))
    for name, hours, quality in (("fast", 0.25, 94.1), ("cheap", 1.5, 94.5), ("short", 1, 93.5)):
        table = f"epoch\thours\ttop1Accuracy\n1\t0.125\t80\n2\t{hours}\t{quality}\n"
        write_log(root / f"CIFAR10/train/{name}.tsv", table)


def write_loose_logs(root):
    for index in range(13):
        events = valid_events(index=index, minutes=10 + index * 7 % 5)
        write_log(root / f"spare/result_{index}.txt", aborted(events) if index == 1 else events)
    suite = write_log(root / "suite.yaml", OWN_SUITE)
    for index in range(7):
        events = valid_events(
            str(suite), "toy", index=index, minutes=1 + index, amounts=[100 + 10 * index], global_batch_size=8
        )
        write_log(root / f"reference-runs/result_{index}.txt", aborted(events) if index == 6 else events)

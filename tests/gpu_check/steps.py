"""Each step takes a framework and whether this is a rehearsal, and says what it found or raises."""

import functools
import importlib.util
import json
import math
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from witness import MOST_FP32_ERROR, fp32_error

import mlaudit
import mllog
from mlaudit_reference import find_workload, plan_job, run_job
from mlaudit_reference._define.interfaces import FRAMEWORKS
from mlaudit_reference._jobs.gpus import usable_gpus
from mlaudit_reference._probe import command as probe

RULESET = "mini-2.0"
WORKLOADS = {name: find_workload(name) for name in mlaudit.load_ruleset(RULESET).benchmarks}


class Step(NamedTuple):
    framework: str
    action: Callable[[str, bool], str]
    is_first: bool = False


class NotTriedError(Exception):
    pass


def require(condition, fault):
    if not condition:
        raise AssertionError(fault)


def need_two_gpus(framework, on_cpu):
    if not on_cpu and len(usable_gpus(framework)) < 2:
        raise NotTriedError("it needs two GPUs")


def command(*arguments):
    done = subprocess.run([sys.executable, "-m", "mlaudit", *arguments], capture_output=True, text=True)
    require(not done.returncode, f"mlaudit {arguments[0]} ended with status {done.returncode}\n{done.stderr}")
    return done.stdout


def logged(log):
    return {event.key: event.value for event in mlaudit.read_events(log)}


def train_briefly(workload, framework, on_cpu, *, precision="fp32", processes=1, steps=4):
    """A run is refused unless it computes on the device and in the precision that it logs."""
    size = find_workload(workload).recipes[RULESET].batch_size
    settings = {"precision": precision, "max_samples": steps * size}
    job = plan_job(
        workload, ruleset=RULESET, framework=framework, hyperparameters=settings, processes=processes
    )
    log = Path(f"{processes}/result_0.txt")
    quality = run_job(job, log, seed=1).quality
    events = logged(log)
    require(events["device"] == ("cpu" if on_cpu else "cuda"), f"it trained on {events['device']}")
    require(all(map(math.isfinite, quality.values())), f"its quality is {quality}")
    for finding in mlaudit.check(log).findings:
        require(finding.severity != "error" or finding.code == "not-converged", finding.message)
    return events, quality


def worded(quality):
    return ", ".join(f"{name} {value:.4g}" for name, value in quality.items())


def gpus(framework, on_cpu):
    library = FRAMEWORKS[framework].library
    if not importlib.util.find_spec(library):
        raise NotTriedError(f"{library} is not installed")
    names = [gpu.name for gpu in usable_gpus(framework)]
    if not (names or on_cpu):
        raise NotTriedError(f"this build of {library} sees no GPU")
    return ", ".join(names) or "none"


def data(framework, on_cpu):
    for workload in WORKLOADS.values():
        if framework in workload.frameworks:
            workload.prepare()
    return "fetched and verified"


def training(workload, precision, framework, on_cpu):
    _, quality = train_briefly(workload, framework, on_cpu, precision=precision)
    return f"4 steps, {worded(quality)}"


def data_on_the_device(framework, on_cpu):
    workload = shutil.copy(Path(__file__).with_name("generated_cifar10.py"), ".")  # its rules go beside it
    quality = run_job(plan_job(workload, framework=framework), "result_0.txt").quality
    events = logged("result_0.txt")
    require(events["device"] == ("cpu" if on_cpu else "cuda"), f"it trained on {events['device']}")
    return f"4 steps in {events['precision']}, {worded(quality)}"


def under_torchrun(framework, on_cpu):
    need_two_gpus(framework, on_cpu)
    torchrun = ["torch.distributed.run", "--standalone", "--local-addr=localhost", "--nproc-per-node=2"]
    run = ["mlaudit", "run", "translation", "--runs=1", "--set=max_samples=128"]
    done = subprocess.run([sys.executable, "-m", *torchrun, "-m", *run], capture_output=True, text=True)
    require(not done.returncode, f"torchrun ended with status {done.returncode}\n{done.stderr}")
    (log,) = Path("submissions").rglob("result_*.txt")
    require(logged(log)["processes"] == 2, "its commands trained alone")
    return "two commands made one run"


def two_processes(workload, steps, framework, on_cpu):
    need_two_gpus(framework, on_cpu)
    one, two = (
        train_briefly(workload, framework, on_cpu, processes=count, steps=steps)[1] for count in (1, 2)
    )
    figures = f"{worded(two)}, and with one process {worded(one)}"
    require(all(math.isclose(two[key], one[key], abs_tol=0.02) for key in one), figures)
    return figures


def too_many_processes(framework, on_cpu):
    if on_cpu:
        raise NotTriedError("a CPU takes any number")
    processes = len(usable_gpus(framework)) + 1
    job = plan_job(
        "translation", division="open", hyperparameters={"global_batch_size": processes}, processes=processes
    )
    try:
        run_job(job, "result_0.txt")
    except mlaudit.MlauditError as error:
        require("need a GPU each" in str(error), error)
        return f"{processes} are refused"
    raise AssertionError(f"{processes} processes trained")


def inside_a_run(framework, on_cpu):
    events, _ = train_briefly(Path(__file__).with_name("witness.py"), framework, on_cpu)
    require(events["visible_gpus"] == (0 if on_cpu else 1), f"it sees {events['visible_gpus']} GPUs")
    visible = f"{events['visible_gpus']} of {len(usable_gpus(framework))} GPUs"
    return f"it sees {visible}; {exact(events['fp32_error'])}"


def fp32_of_the_probe(framework, on_cpu):
    backend = probe._backend(framework, threads=1)
    require(backend.device == ("cpu" if on_cpu else "cuda"), f"it computes on {backend.device}")
    return exact(fp32_error(framework))


def exact(error):
    require(error < MOST_FP32_ERROR, f"fp32 has a relative error of {error:.1e}, as TF32 would")
    return f"fp32 has a relative error of {error:.1e}"


def probes(operations, framework, on_cpu):
    if operations[0].startswith("allreduce"):
        need_two_gpus(framework, on_cpu)
    options = ["--framework", framework, "--precision", "fp32", "--precision", "bf16", "--seconds", "0.05"]
    found = json.loads(command("probe", *operations, *options, "--format", "json"))
    require(found["device"] == ("cpu" if on_cpu else "cuda"), f"it measured {found['device']}")
    first = found["measurements"][0]
    return f"{len(found['measurements'])} cases, the first at {first['rate']:g} {first['unit']}"


def whole_run(framework, on_cpu):
    options = ["--ruleset", RULESET, "--framework", framework, "--runs", "1", "--latency", "--system", "box"]
    command("run", "sentiment_analysis", *options, "--output", ".")
    events = logged("local/results/box/sentiment_analysis/result_0.txt")
    require("inference_latency_median_ms" in events, "it did not reach the target")
    count, model = accelerators_in("local/systems/box.json")
    expected = ("0", "N/A") if on_cpu else ("1", usable_gpus(framework)[0].name)
    require((count, model) == expected, f"its system has {count} of {model}")
    return f"it reached the target, and its system has {count} of {model}"


def init(framework, on_cpu):
    command("init", "Org", "--system", "box")
    count, model = accelerators_in("Org/systems/box.json")
    found = f"it finds {count} of {model}"
    if on_cpu:
        raise NotTriedError(f"{found}, and there is no GPU to compare that with")
    usable = [gpu.name for gpu in usable_gpus(framework)]
    require(
        count.isdigit() and int(count) >= max(1, usable.count(model)),
        f"{found}, but {framework} has {usable}",
    )
    return found


def accelerators_in(file):
    system = json.loads(Path(file).read_bytes())
    return system["accelerators_per_node"], system["accelerator_model_name"]


def power(framework, on_cpu):
    if on_cpu or usable_gpus(framework)[0].is_amds:
        raise NotTriedError("it needs a GPU of NVIDIA's")
    if not importlib.util.find_spec("pynvml"):
        raise NotTriedError("nvidia-ml-py is not installed")
    with mllog.PowerSampler("node_0.txt", mllog.NvmlPower(), interval_s=0.2):
        time.sleep(1)
    watts = [event.value for event in mlaudit.read_events("node_0.txt") if event.key == "power_reading"]
    require(len(watts) >= 3 and min(watts) > 0, f"the readings are {watts}")
    return f"{len(watts)} readings of up to {max(watts):.0f} W"


def steps_of(framework):
    yield "GPUs", Step(framework, gpus, is_first=True)
    yield "data", Step(framework, data, is_first=True)
    actions = {
        "inside a run": inside_a_run,
        "a whole run and its system": whole_run,
        "CIFAR-10's network": data_on_the_device,
        "fp32 of the probe": fp32_of_the_probe,
        "probes": functools.partial(
            probes, ["matmul=1024x1024x1024", "conv=8x14x64x64x3", "lstm=8x10x64", "gru=8x10x64"]
        ),
        "probe of all-reduce": functools.partial(probes, ["allreduce=100000x2"]),
    }
    if framework == "pytorch":
        actions |= {"init": init, "NVML power": power, "more processes than GPUs": too_many_processes}
        actions["under torchrun"] = under_torchrun
        for name, steps in (("lora_finetuning", 4), ("recommendation", 256)):  # enough to have learnt
            actions[f"{name} in two processes"] = functools.partial(two_processes, name, steps)
    for name, workload in WORKLOADS.items():
        for precision in ("fp32", "bf16") if framework in workload.frameworks else ():
            actions[f"{name} in {precision}"] = functools.partial(training, name, precision)
    for name, action in actions.items():
        yield name, Step(framework, action)


STEPS = {f"{framework}, {name}": step for framework in FRAMEWORKS for name, step in steps_of(framework)}

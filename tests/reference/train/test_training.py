"""Real training, each run in its own process."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest

import mlaudit
from mlaudit_reference import find_workload, plan_job, run_job

RULES = mlaudit.load_ruleset("mini-2.0")
IMPLEMENTATIONS = [
    (name, framework) for name in RULES.benchmarks for framework in find_workload(name).frameworks
]


def events(log):
    return [json.loads(line.removeprefix(":::MLLOG ")) for line in log.read_text().splitlines()]


def logged(log, key):
    return [event["value"] for event in events(log) if event["key"] == key]


def errors(path):
    return {finding.code for finding in mlaudit.check(path).findings if finding.severity == "error"}


def test_all_ten_are_in_pytorch_and_three_in_tensorflow():
    assert [framework for _, framework in IMPLEMENTATIONS].count("pytorch") == 10
    assert {name for name, framework in IMPLEMENTATIONS if framework == "tensorflow"} == {
        "image_classification",
        "recommendation",
        "sentiment_analysis",
    }


@pytest.mark.parametrize(("benchmark", "framework"), IMPLEMENTATIONS)
def test_a_few_steps_give_a_log_whose_only_fault_is_the_missed_target(benchmark, framework, tmp_path):
    samples = 2 * find_workload(benchmark).recipes["mini-2.0"].batch_size
    settings = {"max_samples": samples}
    job = plan_job(benchmark, ruleset="mini-2.0", framework=framework, hyperparameters=settings, latency=True)
    log = tmp_path / "result_0.txt"

    outcome = run_job(job, log, seed=1)

    assert (outcome.converged, outcome.samples, outcome.latency_ms) == (False, samples, {})
    assert errors(log) == {"not-converged"}
    assert mlaudit.check(log).ruleset == "mini-2.0"
    assert not any(os.path.isabs(event["metadata"]["file"]) for event in events(log))


def test_tensorflow_reaches_the_target_and_measures_latency_off_the_clock(tmp_path):
    log = tmp_path / "result_0.txt"
    job = plan_job("sentiment_analysis", framework="tensorflow", latency=True, cost_per_hour=3.6)

    outcome = run_job(job, log, seed=1)

    assert outcome.converged
    assert errors(log) == set()
    keys = [event["key"] for event in events(log)]
    after_the_clock = {event["key"]: event["value"] for event in events(log)[keys.index("run_stop") + 1 :]}
    assert after_the_clock == {
        **{f"inference_latency_{name}_ms": outcome.latency_ms[name] for name in ("mean", "median", "p99")},
        "inference_cost_10000_usd": pytest.approx(outcome.latency_ms["mean"] / 100),
    }
    assert 0 < outcome.latency_ms["median"] <= outcome.latency_ms["p99"]


def test_two_processes_learn_what_one_does(tmp_path):
    settings = {"max_samples": 262_144, "first_eval_samples": 0}
    curves = []
    for processes in (1, 2):
        log = tmp_path / f"result_{processes}.txt"
        job = plan_job("recommendation", hyperparameters=settings, division="open", processes=processes)
        run_job(job, log, seed=5)
        assert logged(log, "processes") == [processes]
        curves.append(logged(log, "eval_accuracy"))
    assert len(curves[0]) == 2
    assert curves[1] == pytest.approx(curves[0], abs=0.004)


def test_the_trainer_of_transformers_takes_the_steps_of_the_shared_loop(tmp_path):
    """Through two processes and accumulation, so a wrong share of a batch would show too."""
    (tmp_path / "shared.py").write_text(
        "import mlaudit_reference as reference\n"
        "class InTheSharedLoop(type(reference.find_workload('lora_finetuning'))):\n"
        "    train = reference.Workload.train\n"
    )
    settings = {"max_samples": 16, "global_batch_size": 8, "max_sequence_length": 8, "lora_dropout": 0}
    shared = plan_job(tmp_path / "shared.py", division="open", hyperparameters=settings)
    settings["gradient_accumulation_steps"] = 2
    own = plan_job("lora_finetuning", division="open", hyperparameters=settings, processes=2)

    outcomes = [run_job(job, tmp_path / f"result_{job.processes}.txt", seed=1) for job in (shared, own)]

    assert outcomes[1].samples == 16
    assert outcomes[1].quality == pytest.approx(outcomes[0].quality, abs=1e-3)


def test_a_run_inside_another_job_has_its_own_ranks(tmp_path, monkeypatch):
    for name in ("SLURM_PROCID", "OMPI_COMM_WORLD_RANK", "PMI_RANK", "RANK", "LOCAL_RANK", "NODE_RANK"):
        monkeypatch.setenv(name, "1")
    outcome = run_job(plan_job("translation", hyperparameters={"max_samples": 64}), tmp_path / "result_0.txt")
    assert outcome.samples == 64
    assert errors(tmp_path / "result_0.txt") == {"not-converged"}


def test_the_image_workload_trains_with_all_its_settings_at_once(tmp_path):
    settings = {"opt_name": "adam", "precision": "bf16", "stochastic_depth": 0.9, "max_samples": 256}
    job = plan_job("image_classification", division="open", hyperparameters=settings, processes=2)
    run_job(job, tmp_path / "result_0.txt", seed=1)
    assert {key: logged(tmp_path / "result_0.txt", key)[0] for key in settings} == settings


def test_a_recurrent_workload_trains_in_bf16_on_any_cpu(tmp_path):
    job = plan_job("question_answering", hyperparameters={"precision": "bf16", "max_samples": 64})
    run_job(job, tmp_path / "result_0.txt", seed=1)
    assert logged(tmp_path / "result_0.txt", "precision") == ["bf16"]


def test_an_interrupted_pytorch_campaign_resumes_and_is_scored(tmp_path):
    # The open division has no convergence test, which fresh seeds would fail now and then.
    program = "import sys; from mlaudit._cli.main import main; sys.exit(main())"
    command = [
        sys.executable,
        "-c",
        program,
        "run",
        "recommendation",
        "--division=open",
        "--output",
        tmp_path,
    ]
    results = tmp_path / "local/results/mini-2.0-pytorch-open/recommendation"
    with subprocess.Popen(command) as campaign:
        while not (results / "result_0.txt").exists() and campaign.poll() is None:
            time.sleep(0.05)
        campaign.send_signal(signal.SIGTERM)
    assert campaign.returncode == 128 + signal.SIGTERM
    finished = {log: log.read_bytes() for log in results.glob("result_*.txt")}
    assert 1 <= len(finished) < 5

    resumed = subprocess.run(command, capture_output=True, text=True, check=False)

    assert resumed.returncode == 0, resumed.stdout + resumed.stderr
    assert resumed.stderr.count("finished earlier") == len(finished)
    assert all(log.read_bytes() == content for log, content in finished.items())
    assert len({logged(log, "seed")[0] for log in results.iterdir()}) == 5
    (result,) = mlaudit.check(tmp_path, "mini-2.0").results
    assert result.valid
    assert result.score > 0
    assert result.system.description["framework"].startswith("pytorch 2")

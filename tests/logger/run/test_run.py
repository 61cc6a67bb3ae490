"""The run API writes a log that passes, and never claims more than happened."""

import math
import signal
import threading
import time

import pytest
import torch

import mllog
from mllog import Target

SETTINGS = {
    "seed": 1,
    "global_batch_size": 256,
    "gradient_accumulation_steps": 1,
    "train_samples": 1000,
    "eval_samples": 100,
}
CLOSED = {
    "opt_name": "adam",
    "opt_base_learning_rate": 1e-4,
    "opt_weight_decay": 0.0,
    "opt_learning_rate_warmup_epochs": 1,
    "opt_learning_rate_warmup_factor": 0.001,
}
TARGET = Target(at_least=0.34)


def named(events, key):
    return [event for event in events if event["key"] == key]


@pytest.mark.parametrize(
    ("interval", "position"),
    [
        (lambda run: run.epoch(samples=1000), {"samples_count": 2000, "epoch_num": 2}),
        (lambda run: run.epoch(), {"epoch_num": 2}),
        (lambda run: run.block(samples=750), {"samples_count": 1500, "epoch_num": 1.5}),
        (lambda run: run.block(epochs=3), {"epoch_num": 6}),
    ],
    ids=["epochs-and-samples", "epochs", "blocks-of-samples", "blocks-of-epochs"],
)
def test_a_run_passes_both_checkers(new_run, log, read, assert_passes, interval, position):
    qualities = iter([0.2, torch.tensor([0.35])])
    with new_run(target=TARGET, cache_cleared=True) as run:
        with run.init():
            run.log_hyperparameters(SETTINGS, CLOSED)
        with run.timed():
            while not run.done:
                with interval(run):
                    time.sleep(0.002)  # a run of no time at all is invalid
                with run.evaluation():
                    run.report(next(qualities))
    events = read(log)
    assert run.outcome == events[-1]["metadata"]["status"] == "success"
    assert {event["metadata"].pop("file") for event in events} == {__file__}
    last = named(events, "eval_accuracy")[-1]["metadata"]
    assert last == {"lineno": last["lineno"], **position}
    assert_passes(log)


def test_a_cache_clear_is_never_assumed(new_run, log, read):
    with new_run():
        pass
    assert named(read(log), "cache_clear")[0]["value"] is False


@pytest.mark.parametrize(
    ("target", "quality", "status"),
    [
        (Target(at_least=0.9), 0.9, "success"),
        (Target(at_least=0.9), 0.8999, "aborted"),
        (Target(at_least=0.9), math.inf, "aborted"),
        (Target(at_least=0.9), True, "aborted"),
        (Target(at_most=0.1, key="eval_error"), 0.05, "success"),
        (Target(at_most=0.1), math.nan, "aborted"),
        (Target(at_least={"BBOX": 0.377, "SEGM": 0.339}), {"BBOX": 0.38, "SEGM": 0.34}, "success"),
        (Target(at_least={"BBOX": 0.377, "SEGM": 0.339}), {"BBOX": 0.38, "SEGM": 0.33}, "aborted"),
        (Target(at_least={"CLIP": 0.15}, at_most={"FID": 90}), {"CLIP": 0.2, "FID": 91}, "aborted"),
        (None, 1.0, "aborted"),
    ],
)
def test_only_the_target_makes_a_success(new_run, log, read, target, quality, status):
    with new_run(target=target) as run:
        run.log_hyperparameters(SETTINGS)
        with run.timed():
            assert run.report(quality) == (status == "success")
    *_, report, stop = read(log)
    assert report["key"] == (target.key if target else "eval_accuracy")
    assert stop["metadata"]["status"] == status


def test_metrics_reported_one_by_one_must_meet_the_target_together(new_run):
    with new_run(target=Target(at_least={"CLIP": 0.15}, at_most={"FID": 90})) as run:
        run.log_hyperparameters(SETTINGS)
        with run.timed():
            assert not run.report(80, metric="FID")
            with run.epoch():
                pass
            assert not run.report(0.2, metric="CLIP")
            assert run.report(85, metric="FID")


@pytest.mark.parametrize(("target", "quality"), [(TARGET, {"mAP": 1}), (Target(at_least={"a": 0}), 1)])
def test_a_quality_of_the_wrong_shape_warns(new_run, target, quality):
    with new_run(target=target) as run:
        run.log_hyperparameters(SETTINGS)
        with run.timed(), pytest.warns(mllog.LogWarning, match="can never meet"):
            assert not run.report(quality)


def test_succeed_is_only_for_runs_without_a_target(new_run, log):
    with new_run() as run:
        run.log_hyperparameters(SETTINGS)
        with run.timed():
            run.succeed()
    assert run.outcome == "success"
    log.unlink()
    with new_run(target=TARGET) as run:
        run.log_hyperparameters(SETTINGS)
        with run.timed(), pytest.raises(RuntimeError, match="has a target"):
            run.succeed()
    assert run.outcome == "aborted"


@pytest.mark.parametrize("error", [MemoryError, KeyboardInterrupt, SystemExit])
@pytest.mark.parametrize("phase", ["init", "timed"])
def test_an_exception_aborts_without_a_barrier_and_goes_on(new_run, log, read, error, phase):
    barriers = []
    with new_run(target=TARGET, barrier=lambda: barriers.append(1)) as run:
        run.log_hyperparameters(SETTINGS)
        with pytest.raises(error), getattr(run, phase)():  # noqa: PT012
            barriers.clear()
            raise error
    events = read(log)
    assert named(events, "run_stop") == [events[-1]]
    assert (events[-1]["metadata"]["status"], events[-1]["metadata"]["reason"]) == ("aborted", error.__name__)
    assert barriers == []


SIGTERM_SCRIPT = """
import os, signal, sys, mllog
{handler}
with mllog.Run("a", "result_0.txt", org="o", platform="p", target=mllog.Target(at_least=1)) as run:
    with run.timed():
        with run.epoch():
            {action}
        with run.evaluation():
            run.report(1)
print("went on", file=sys.stderr)
"""
TERMINATE = "os.kill(os.getpid(), signal.SIGTERM)"


@pytest.mark.parametrize(
    ("handler", "status", "outcome"),
    [
        ("signal.SIG_DFL", -signal.SIGTERM, "aborted"),
        ("lambda *_: sys.exit(7)", 7, "aborted"),
        ("lambda *_: None", 0, "aborted"),
        ("signal.SIG_IGN", 0, "success"),
    ],
)
def test_sigterm_ends_the_log_and_takes_its_usual_course(python, log, read, handler, status, outcome):
    code = SIGTERM_SCRIPT.format(handler=f"signal.signal(signal.SIGTERM, {handler})", action=TERMINATE)
    done = python(code, status=status)
    events = read(log)
    assert named(events, "run_stop") == [events[-1]]
    assert events[-1]["metadata"]["status"] == outcome
    assert ("went on" in done.stderr) == (status == 0)


@pytest.mark.parametrize("end", [TERMINATE, "sys.exit()"])
def test_the_end_of_a_forked_worker_is_not_the_runs(python, log, read, end):
    python(SIGTERM_SCRIPT.format(handler="", action=f"os.wait() if os.fork() else {end}"))
    assert [event["metadata"]["status"] for event in named(read(log), "run_stop")] == ["success"]


def test_the_signal_handler_is_put_back(new_run):
    before = signal.getsignal(signal.SIGTERM)
    with new_run():
        assert signal.getsignal(signal.SIGTERM) is not before
    assert signal.getsignal(signal.SIGTERM) is before


def test_a_run_outside_the_main_thread(new_run, log, read):
    def train():
        with new_run():
            pass

    thread = threading.Thread(target=train)
    thread.start()
    thread.join()
    assert read(log)[-1]["key"] == "run_stop"


def test_runs_in_one_process_keep_to_their_files(python, read, tmp_path):
    python("""
        import mllog
        for seed in range(2):
            with mllog.Run("a", f"results/result_{seed}.txt", org="o", platform="p") as run:
                with run.timed():
                    mllog.get_mllogger().event("seed", seed)
                run.event("git_dirty", False)
    """)
    for seed in range(2):
        events = read(tmp_path / f"results/result_{seed}.txt")
        assert [event["value"] for event in named(events, "seed")] == [seed]
        assert events[-1]["key"] == "git_dirty"


def test_calls_out_of_order_are_errors(new_run):
    run = new_run()
    with pytest.raises(RuntimeError, match="outside `with Run"), run.init():
        pass
    with run:
        run.log_hyperparameters(SETTINGS)
        with pytest.raises(RuntimeError, match=r"belongs inside `with run\.timed"), run.epoch():
            pass
        with run.timed(), pytest.raises(RuntimeError, match=r"timed\(\) belongs"), run.timed():
            pass
        with pytest.raises(RuntimeError, match="after the clock has stopped"):
            run.report(1)


def test_a_missing_required_setting_warns_when_the_clock_starts(new_run):
    with (
        new_run() as run,
        pytest.warns(mllog.LogWarning, match="without seed, global_batch_size"),
        run.timed(),
    ):
        pass


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"division": "Closed"}, "division must be"),
        ({"org": ""}, "submission_org cannot be empty"),
        ({"target": 0.9}, "at_least=0.9"),
        ({"cache_cleared": "no"}, "True or False"),
    ],
)
def test_bad_arguments(new_run, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        new_run(**options)


@pytest.mark.parametrize(
    "bounds",
    [{}, {"at_least": {}}, {"at_least": "0.9"}, {"at_most": math.nan}, {"at_least": 1, "at_most": {"a": 1}}],
)
def test_bad_targets(bounds):
    with pytest.raises(ValueError, match=r"at_least|finite"):
        Target(**bounds)


@pytest.mark.parametrize(
    ("quality", "code", "status"),
    [(1, 0, "success"), (1, None, "success"), (1, 3, "aborted"), (0, 0, "aborted")],
)
def test_a_clean_exit_at_the_target_is_a_success(new_run, log, read, assert_passes, quality, code, status):
    with pytest.raises(SystemExit), new_run(target=TARGET, cache_cleared=True) as run:  # noqa: PT012
        run.log_hyperparameters(SETTINGS, CLOSED)
        with run.timed(), run.epoch(), run.evaluation():
            time.sleep(0.002)
            run.report(quality / 2)
            raise SystemExit(code)
    assert read(log)[-1]["metadata"]["status"] == run.outcome == status
    if status == "success":
        assert_passes(log)


TWO_RUNS = """
import os, mllog
library = mllog.get_mllogger()
{setup}
with mllog.Run("a", "a.txt", org="o", platform="p") as a, mllog.Run("b", "b.txt", org="o", platform="p") as b:
    for run in (a, b, a):
        run.event("own", run.benchmark)
        library.event("library", run.benchmark)
    with mllog.Run("c", org="o", platform="p"):
        library.event("library", "c")
    library.event("library", "a")
    os.kill(os.getpid(), 15)
"""


@pytest.mark.parametrize("setup", ["", "library.logger.addFilter(lambda record: True)"])
def test_two_open_runs_keep_to_their_files_and_both_end_on_sigterm(python, read, tmp_path, setup):
    python(TWO_RUNS.format(setup=setup), status=-signal.SIGTERM)
    for name, count in (("a", 6), ("b", 3)):
        events = read(tmp_path / f"{name}.txt")
        keys = ("submission_benchmark", "own", "library")
        assert [event["value"] for event in events if event["key"] in keys] == [name] * count
        assert named(events, "run_stop") == [events[-1]]


def test_runs_on_two_threads_keep_to_their_files(tmp_path, read):
    logger, both = mllog.MLLogger(stdout=False), threading.Barrier(2)

    def train(name):
        with mllog.Run(name, tmp_path / name, org="o", platform="p", logger=logger):
            for _ in range(50):
                both.wait()
                logger.event("library", name)

    threads = [threading.Thread(target=train, args=(name,)) for name in "ab"]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    for name in "ab":
        assert [event["value"] for event in named(read(tmp_path / name), "library")] == [name] * 50

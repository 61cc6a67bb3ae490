"""Data, metrics and batching, without training."""

import functools
import inspect
import itertools
import re
import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import mlaudit
from mlaudit import MlauditError
from mlaudit_reference import find_workload, plan_job
from mlaudit_reference._define.session import batches
from mlaudit_reference._workloads.speeches import SPEECHES, read_speeches

RULES = mlaudit.load_ruleset("mini-2.0")
TRIVIAL_METHODS = runpy.run_path(str(Path(__file__).parents[3] / "benchmarks/baselines/trivial.py"))


@functools.cache
def task(benchmark):
    workload = find_workload(benchmark)
    workload.prepare()
    return workload.task(plan_job(benchmark).hyperparameters)


@pytest.mark.parametrize("benchmark", RULES.benchmarks)
def test_no_library_is_first_imported_on_the_clock(benchmark):
    workload = find_workload(benchmark)
    files = Path(inspect.getfile(type(workload))).parent.glob("*.py")
    source = "".join(file.read_text(encoding="utf-8") for file in files if "_model" not in file.name)
    imported = set(re.findall(r"^ *(?:from|import) (\w+)", source, re.MULTILINE)) - sys.stdlib_module_names
    loaded_anyway = {"mlaudit", "mlaudit_reference", "mllog", "numpy", "torch"}
    assert imported - loaded_anyway <= {library.partition(".")[0] for library in workload.libraries}


@pytest.mark.parametrize("benchmark", RULES.benchmarks)
def test_the_target_is_well_beyond_the_baseline(benchmark):
    baseline = TRIVIAL_METHODS[benchmark](task(benchmark))
    target = RULES.benchmark(benchmark).target()
    for metric, better, value in target.thresholds():
        lead = value - baseline[metric or target.key]
        assert (lead if better == "higher" else -lead) > 0.1


@pytest.mark.parametrize(
    "benchmark", ["question_answering", "recommendation", "translation", "lora_finetuning"]
)
def test_no_held_out_example_is_trained_on(benchmark):
    def rows(columns):
        return {row.tobytes() for row in np.column_stack(columns)}

    held_out = task(benchmark).eval_inputs
    training = task(benchmark).epoch(np.random.default_rng(0), None)
    if benchmark == "recommendation":
        training = [column[training[2] == 1] for column in training]
    assert not rows(held_out) & rows(training[: len(held_out)])


@pytest.mark.parametrize("score", [0.0, np.nan])
def test_a_recommender_that_says_nothing_scores_nothing(score):
    quality = task("recommendation").evaluate(lambda users, movies: (np.full(len(users), score),))
    assert quality == {"eval_accuracy": 0}


def test_box_and_mask_precision_are_measured_apart():
    detection = task("object_detection")
    boxes, classes, masks = detection._objects
    scores = np.ones(classes.shape)
    assert detection.evaluate(lambda images: (boxes, classes, ~masks, scores)) == {"BBOX": 1, "SEGM": 0}
    assert detection.evaluate(lambda images: (boxes + 30, classes, masks, scores)) == {"BBOX": 0, "SEGM": 1}


@pytest.mark.parametrize("size", [3, 25])
def test_batches_are_full_and_every_epoch_holds_each_sample_once(size):
    toy = SimpleNamespace(epoch=lambda rng, predict: (np.arange(10), -np.arange(10)))
    drawn = list(itertools.islice(batches(toy, size, np.random.default_rng(0), None), 10))
    inputs, labels = map(np.concatenate, zip(*drawn, strict=True))
    assert len(inputs) == 10 * size
    assert (labels == -inputs).all()
    assert (np.sort(inputs.reshape(-1, 10)) == np.arange(10)).all()


@pytest.mark.parametrize("epoch", [np.ones((4, 2)), (np.ones(0),), (np.ones(3), np.ones(4))])
def test_an_epoch_of_the_wrong_form_is_explained(epoch):
    toy = SimpleNamespace(epoch=lambda rng, predict: epoch)
    with pytest.raises(MlauditError, match="must give a tuple of arrays"):
        next(batches(toy, 2, np.random.default_rng(0), None))


def test_speeches_are_held_out_whole():
    SPEECHES.fetch()
    training, held_out = read_speeches()
    assert (len(training), len(held_out)) == (224, 25)
    assert not set(map(tuple, training)) & set(map(tuple, held_out))

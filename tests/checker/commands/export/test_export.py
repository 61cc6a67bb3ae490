import json

import pytest

import mlaudit
from generated import aborted, event, start_ms, valid_events, write_log, write_package

RULES = """
extends: training-5.1
inherit_benchmarks: false
benchmarks:
  digits: {runs: 1, target: {at_least: 0.97}}
  percent: {runs: 1, target: {at_least: 75}}
  easy: {runs: 1, target: {at_least: 0.5}}
  loss: {runs: 1, target: {at_most: 0.99}}
  boxes: {runs: 1, target: {metrics: {box: {at_least: 0.95}, mask: {at_least: 0.5}}}}
"""


@pytest.fixture
def rules(tmp_path):
    return str(write_log(tmp_path / "rules.yaml", RULES))


@pytest.fixture
def events(rules):
    """Evaluates every 10 minutes, and stops 6 seconds after the last evaluation."""

    def make(qualities, benchmark="digits", **chosen):
        amounts = [500 * number for number in range(1, len(qualities) + 1)]
        minutes, values = 10 * len(qualities), iter(qualities)
        made = valid_events(rules, benchmark, minutes=minutes, amounts=amounts, train_samples=1000, **chosen)
        made[-1]["time_ms"] += 6000
        return [each | {"value": next(values)} if each["key"] == "eval_accuracy" else each for each in made]

    return make


@pytest.fixture
def export(cli, tmp_path, rules):
    def run(content, task="CIFAR10", *arguments):
        log = write_log(tmp_path / "run.txt", content)
        return cli("export", log, "--ruleset", rules, "--task", task, "-o", "out", *arguments)

    return run


def read_back(tmp_path):
    report = mlaudit.check(tmp_path / "out")
    assert report.passed
    return {result.kind: result for result in report.results}


def test_an_entry_reads_back_with_the_runs_time(export, events, tmp_path):
    outcome = export(events([0.5, 0.93, 0.975]), "CIFAR10", "--cost-per-hour", "3", "--name", "ours")
    (result,) = read_back(tmp_path).values()
    assert (result.minutes, result.usd) == pytest.approx((30.1, 30.1 / 60 * 3))
    points = [(point.amount, point.quality) for point in result.runs[0].evaluations]
    assert points == [(0.5, 50), (1, 93), (1.5, 97.5)]
    entry = json.loads((tmp_path / "out/CIFAR10/train/ours.json").read_text())
    assert (entry["author"], entry["hardware"], entry["misc"]["benchmark"]) == ("ExampleOrg", "box", "digits")
    assert "this is a run of digits" in outcome.out
    assert "incomplete without --framework" in outcome.out


def test_an_easier_task_shortens_the_time_only_on_request(export, events, tmp_path):
    assert "leaves out 1 earlier evaluation" in export(events([0.5, 0.94, 0.975])).out
    assert read_back(tmp_path)["time"].minutes == pytest.approx(30.1)
    assert "20.000 minutes" in export(events([0.5, 0.94, 0.975]), "CIFAR10", "--whole-curve").out
    assert read_back(tmp_path)["time"].minutes == pytest.approx(20)


def test_a_percentage_becomes_a_fraction(export, events, tmp_path):
    export(events([0.5, 76], "percent"), "SQuAD")
    assert [point.quality for point in read_back(tmp_path)["time"].runs[0].evaluations] == [0.005, 0.76]


@pytest.mark.parametrize(("arguments", "usd"), [([], 0.5), (["--cost-per-hour", "36"], 0.2)])
def test_a_logged_latency_gives_an_inference_entry(export, events, tmp_path, arguments, usd):
    later = start_ms(0) + 700_000
    measured = [event(later, "inference_latency_mean_ms", 2.0), event(later, "inference_cost_10000_usd", 0.5)]
    export(events([0.98]) + measured, "ImageNet", *arguments)
    result = read_back(tmp_path)["inference"]
    assert (result.inference.mean_ms, result.inference.usd_per_10000) == pytest.approx((2, usd))
    assert result.quality == 98


def test_one_of_several_metrics_is_named(export, events, tmp_path):
    run = events([{"box": 0.96, "mask": 0.6}], "boxes")
    assert "--metric: box or mask" in export(run).err
    export(run, "CIFAR10", "--metric", "box")
    assert read_back(tmp_path)["time"].quality == 96


def test_the_package_describes_the_system(cli, events, rules, tmp_path):
    fields = {"framework": "JAX", "cost_per_hour": 6, "submitter": "../=Org"}
    package = write_package(tmp_path, lambda _: events([0.98]), ruleset=rules, benchmark="digits", **fields)
    log = package / "results/box/digits/result_0.txt"
    cli("export", log, "--ruleset", rules, "--task", "CIFAR10", "-o", "out")
    result = read_back(tmp_path)["time"]
    assert result.path == "CIFAR10/train/Org_digits_box_result_0.json"
    assert (result.system.description["framework"], result.usd) == ("JAX", pytest.approx(1.01))


@pytest.mark.parametrize(
    ("benchmark", "quality", "arguments", "message"),
    [
        ("easy", 0.939, ["CIFAR10"], "top1Accuracy of 93.9, but CIFAR10 requires at least 94"),
        ("loss", 0.98, ["CIFAR10"], "a lower quality is better"),
        ("digits", 0.98, ["cifar10"], "no benchmark cifar10"),
        ("digits", 0.98, ["CIFAR10", "--name", "../up"], "the name must be"),
    ],
)
def test_refuses_what_would_mislead(export, events, tmp_path, benchmark, quality, arguments, message):
    outcome = export(events([quality], benchmark), *arguments)
    assert outcome.status == 2
    assert message in outcome.err
    assert not (tmp_path / "out").exists()


def test_a_failed_run_is_not_exported(export, events, tmp_path):
    assert export(aborted(events([0.96]))).status == 1
    assert not (tmp_path / "out").exists()


def test_only_an_exported_entry_is_replaced(export, events, tmp_path):
    run = events([0.5, 0.93, 0.975])
    assert [export(run, "CIFAR10", "--name", "ours").status for _ in range(2)] == [0, 0]
    theirs = write_log(tmp_path / "out/CIFAR10/train/theirs.json", '{"author": "Others"}')
    outcome = export(run, "CIFAR10", "--name", "theirs")
    assert (outcome.status, theirs.read_text()) == (2, '{"author": "Others"}')

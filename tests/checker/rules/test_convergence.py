"""The reference curve and its limit, against scipy and against the peer."""

import json
import re

import pytest
import scipy.stats
from mlperf_logging.rcp_checker.rcp_checker import RCP_Checker

import mlaudit
from generated import codes, valid_events
from mlaudit._base.stats import t_critical
from mlaudit._rules.curve import ReferenceCurve

QWEN = "qwen35_397b_grpo"
WITH_POINTS = [
    (name, benchmark.name)
    for name in mlaudit.ruleset_names()
    if re.match("training|hpc", name)
    for benchmark in mlaudit.load_ruleset(name).benchmarks.values()
    if benchmark.reference_curve and benchmark.name != QWEN  # whose points are newer than the peer's
]


@pytest.mark.parametrize("freedom", [1, 2, 3, 4, 9, 24, 116, 1000])
def test_the_t_quantile_is_scipys(freedom):
    assert t_critical(0.95, freedom) == pytest.approx(scipy.stats.t.ppf(0.95, freedom), rel=1e-9)


@pytest.mark.parametrize(("ruleset", "benchmark"), WITH_POINTS)
def test_points_and_pruning_are_the_peers(ruleset, benchmark, monkeypatch):
    ours = mlaudit.load_ruleset(ruleset).benchmark(benchmark)
    is_recent = ruleset >= "training-4.1"  # the peer has forgotten the older deviation
    if not is_recent:
        monkeypatch.setattr(RCP_Checker, "_find_min_acceptable_mean", lambda *_: 1)
    if benchmark == "dlrm":  # and how many runs this had
        monkeypatch.setitem(RCP_Checker.__init__.__globals__["submission_runs"]["training"], "dlrm", 5)
    usage, version = ruleset.split("-")
    peer = RCP_Checker(usage, f"{version}.0", benchmark, verbose=False)
    theirs = sorted(peer.pruned_rcp_data.values(), key=lambda point: point["BS"])
    curve = ours.reference_curve
    assert [point.batch_size for point in curve.points] == [point["BS"] for point in theirs]
    if len(theirs) > 1:
        theirs.append(peer._create_interp_rcp((theirs[0]["BS"] + theirs[1]["BS"]) // 2, *theirs[:2])[1])
    for point in theirs:
        mine = curve.at(point["BS"])
        assert mine.mean == pytest.approx(point["RCP Mean"])
        if is_recent:
            slack = 46080 if benchmark == "llama31_405b" else 0
            assert mine.lowest_mean == pytest.approx(point["Min Epochs"] - slack, abs=1e-4)


def test_qwens_point_that_came_after_the_peers_release():
    curve = mlaudit.load_ruleset("training-6.1").benchmark(QWEN).reference_curve
    assert (curve.at(1152).mean, curve.at(1153)) == (6912, None)
    assert [point.batch_size for point in curve.points] == [256, 512, 1152]  # 1024 lies above the line


def curve_of(means, **options):
    points = {size: [mean - 9, mean - 1, mean + 1, mean + 9] for size, mean in means.items()}
    return ReferenceCurve(points, runs=5, drop=1, slack=0, **{"trimmed_deviation": False, **options})


def test_the_pass_never_steps_back():
    curve = curve_of({1: 200, 2: 100, 3: 120, 4: 150, 5: 130})
    assert [point.batch_size for point in curve.points] == [2, 3, 5]
    assert (curve.at(1).mean, curve.at(4).mean, curve.on_envelope(4).mean, curve.at(6)) == (
        100,
        125,
        120,
        None,
    )


def test_the_worked_example_of_the_written_rules():
    points = {128: [16, 14, 16, 17, 16, 16, 15, 16, 15, 16], 256: [20, 21, 21, 20, 22, 22, 21, 21, 20, 20]}
    curve = ReferenceCurve(points, runs=5, drop=1, slack=0, trimmed_deviation=True)
    assert [round(curve.at(size).lowest_mean, 2) for size in (128, 256)] == [15.21, 19.93]
    assert curve.at(192).lowest_mean == pytest.approx(18.25 / 1.0368, abs=0.02)


def test_early_rounds_take_the_deviation_of_the_trimmed_values():
    assert curve_of({1: 100}, trimmed_deviation=True).at(1).deviation == pytest.approx(1)
    assert curve_of({1: 100}).at(1).deviation == pytest.approx(41**0.5)


def test_custom_points_in_the_peers_format_come_first(check_package, tmp_path):
    record = {"Benchmark": "llama2_70b_lora", "BS": 8, "Hyperparams": {}, "samples to converge": [1536] * 20}
    (tmp_path / "rcps.json").write_text(json.dumps({"mine": record}))
    options = {"custom_rcps": tmp_path / "rcps.json"}
    assert (
        codes(check_package(lambda index: valid_events(index=index, amounts=[1536]), options=options))
        == set()
    )
    (tmp_path / "rcps.json").write_text(json.dumps({"mine": {**record, "BS": "eight"}}))
    with pytest.raises(mlaudit.RuleFileError, match=r"rcps\.json"):
        check_package(options=options)

"""`compare`, on invented runs whose changes are known."""

import json
import math
import shutil
from pathlib import Path

import jsonschema
import pytest

import mlaudit
from generated import RULESET, aborted, changed, event, valid_events, without, write_log, write_package
from mlaudit._rules.bundled import load_schema
from timelines import training, varied

pytestmark = pytest.mark.usefixtures("cli")  # for its empty working folder

RULES = ("--ruleset", RULESET)
LUCKY = {"seed": 50, "evaluations": [6, 4, 7, 5, 6]}


def folder(name, runs=5, *, seed=0, evaluations=(6, 7, 5, 6, 7), edit=None, **changes):
    """`edit(index, events)` may change a log."""
    for index in range(runs):
        events = varied(seed + index, evaluations[index % len(evaluations)], **changes)
        write_log(Path(name, f"result_{index}.txt"), edit(index, events) if edit else events)
    return name


def compared(old, new, **options):
    (comparison,) = mlaudit.compare(old, new, RULESET, **options).comparisons
    return comparison


def verdicts(comparison):
    return {effect.part: effect.verdict for effect in comparison.effects}


def failing(*indices):
    return lambda index, events: aborted(events) if index in indices else events


@pytest.mark.parametrize(
    ("changes", "cause", "factor"),
    [
        ({"step": 1.1}, "throughput", 1.094),
        ({"step": 0.8}, "throughput", 0.813),
        ({"evaluation": 2}, "evaluation", 1.062),
        ({"pause_s": 50}, "other", 1.051),
        ({"evaluations": (15, 16, 14, 15, 16)}, "convergence", 2.0),
    ],
)
def test_each_cause_is_told_from_the_others(changes, cause, factor):
    comparison = compared(folder("old"), folder("new", seed=50, **changes))
    (change,) = [effect for effect in comparison.effects if effect.is_change]
    assert (comparison.cause, change.part) == (cause, cause)
    assert change.factor == pytest.approx(factor, rel=0.01)
    assert math.prod(effect.factor for effect in comparison.effects) == pytest.approx(comparison.ratio)


def test_more_evaluations_of_the_same_training_are_evaluations_doing():
    def early(index, _):
        return training(50 + index, range(384, 3457, 384))

    comparison = compared(folder("old", evaluations=[6]), folder("new", edit=early))
    assert (comparison.cause, comparison.established) == ("evaluation", pytest.approx(990 / 960, rel=0.002))


def test_other_seeds_alone_are_no_change(cli):
    done = cli("compare", folder("old"), folder("new", **LUCKY), *RULES, "--fail-above", "0")
    assert done.status == 0
    assert "is only noise" in done.out.splitlines()[0]
    assert compared("old", "new").cause is None


def test_slower_steps_fail_the_gate_though_lucky_seeds_hide_them(cli):
    sides = folder("old"), folder("new", step=1.06, **LUCKY)
    comparison = compared(*sides)
    assert (comparison.ratio < 1, comparison.verdict, comparison.cause) == (True, "noise", "throughput")
    statuses = [cli("compare", *sides, *RULES, *gate).status for gate in ([], ["--fail-above", "3%"])]
    assert statuses == [0, 1]
    assert cli("compare", *sides, *RULES, "--fail-above", "8").status == 0
    assert cli("compare", *reversed(sides), *RULES, "--fail-above", "3").status == 0


def test_runs_that_agree_by_chance_prove_no_change_of_convergence():
    comparison = compared(folder("old", 3, evaluations=[6, 6, 6]), folder("new", 3, seed=50, evaluations=[7]))
    assert verdicts(comparison)["convergence"] == "noise"


def test_it_says_how_many_more_runs_would_decide(cli):
    sides = folder("old"), folder("new", seed=50, evaluations=(7, 8, 6, 7, 8))
    more = next(each.more_runs for each in compared(*sides).effects if each.part == "convergence")
    assert f"About {more} more runs on each side would show" in cli("compare", *sides, *RULES).out
    enough = folder("old", 5 + more), folder("new", 5 + more, seed=50, evaluations=(7, 8, 6, 7, 8))
    assert compared(*enough).cause == "convergence"


@pytest.mark.parametrize("runs", [(1, 1), (1, 2), (2, 2)])
@pytest.mark.parametrize(
    ("changes", "status"), [({"step": 3}, 1), ({"step": 1.2}, 1), ({"evaluations": [16]}, 1), (LUCKY, 0)]
)
def test_too_few_runs_are_taken_to_vary_as_usual(cli, runs, changes, status):
    sides = folder("old", runs[0]), folder("new", runs[1], **{"seed": 50, **changes})
    done = cli("compare", *sides, *RULES, "--fail-above", "5")
    assert done.status == status
    assert "a usual spread is assumed: 10% in time, 2% in pace" in done.out


def test_a_slower_total_fails_the_gate_though_no_part_is_sure():
    sides = folder("old", 3, evaluations=(16, 18, 20)), folder("new", 3, seed=50, evaluations=(24, 27, 30))
    comparison = compared(*sides)
    assert (comparison.verdict, comparison.cause) == ("slower", None)
    assert [mlaudit.compare(*sides, RULESET, fail_above=limit).passed for limit in (5, 50)] == [False, True]


def test_faster_convergence_does_not_excuse_slower_steps():
    sides = folder("old", evaluations=(15, 16, 14)), folder("new", seed=50, step=1.1)
    assert verdicts(compared(*sides))["convergence"] == "faster"
    assert not mlaudit.compare(*sides, RULESET, fail_above=5).passed


@pytest.mark.parametrize(
    ("runs", "old", "new", "passed"),
    [
        (5, 0, 1, True),
        (5, 0, 3, False),
        (10, 1, 2, False),
        (20, 0, 2, True),
        (5, 3, 3, True),
        (10, 2, 9, False),
    ],
)
def test_no_more_runs_may_miss_than_a_score_allows(runs, old, new, passed):
    sides = folder("old", runs, edit=failing(*range(old))), folder("new", runs, edit=failing(*range(new)))
    assert mlaudit.compare(*sides, RULESET, fail_above=1000).passed == passed


def test_a_result_that_is_gone_fails_the_gate(cli):
    package("old", "gone")
    sides = package("old"), package("new", seed=50)
    assert cli("compare", *sides, *RULES).status == 0
    done = cli("compare", *sides, *RULES, "--fail-above", "5")
    assert (done.status, "gone/llama2_70b_lora has no counterpart" in done.out) == (1, True)
    assert cli("compare", *reversed(sides), *RULES, "--fail-above", "5").status == 0


def test_a_gate_does_not_pass_a_result_that_it_could_not_compare(cli):
    for side in ("old", "new"):
        write_package(Path(side), lambda index: "no events", system="unread")
    sides = package("old"), package("new", seed=50)
    assert cli("compare", *sides, *RULES).status == 0
    assert cli("compare", *sides, *RULES, "--fail-above", "5").status == 2


def test_a_sides_figures_agree_with_each_other_and_with_the_ratio():
    for name, steps in (
        ("old", (1, 1, 4)),
        ("new", (1.9, 2, 2.1)),
    ):  # whose two kinds of mean are far apart
        for index, step in enumerate(steps):
            write_log(Path(name, f"result_{index}.txt"), varied(index, 4 + 5 * index, step=step))
    comparison = compared("old", "new")
    old, new = comparison.old, comparison.new
    assert new.minutes / old.minutes == pytest.approx(comparison.ratio)
    assert old.time.samples_per_s == pytest.approx(3.84 / 4 ** (1 / 3), rel=0.005)
    for side in (old, new):
        assert side.time.train_s + side.time.eval_s + side.time.other_s == pytest.approx(60 * side.minutes)
        assert side.amount / side.time.samples_per_s == pytest.approx(side.time.train_s)
    (pace,) = [effect for effect in comparison.effects if effect.part == "throughput"]
    share = old.time.train_s / (60 * old.minutes)
    assert pace.factor == pytest.approx((old.time.samples_per_s / new.time.samples_per_s) ** share, rel=0.01)


def test_one_run_is_judged_by_the_spread_of_the_other_side():
    comparison = compared(folder("old"), folder("new", 1, seed=50, step=1.2))
    assert comparison.cause == "throughput"
    assert "The one new run is taken to vary as much" in comparison.remarks[0]


def test_a_failed_run_is_named_and_left_out():
    comparison = compared(folder("old"), folder("new", seed=50, edit=failing(2)))
    assert [(each.run.file, each.reason) for each in comparison.new.left_out] == [("result_2.txt", "failed")]
    assert (len(comparison.new.runs), comparison.fails_more) == (4, False)
    assert comparison.remarks[0].startswith("1 of 5 new runs failed (result_2.txt)")


def test_runs_that_fail_more_often_fail_any_gate():
    sides = folder("old"), folder("new", seed=50, edit=failing(0, 1, 2, 3))
    assert compared(*sides).cause == "convergence"
    assert not mlaudit.compare(*sides, RULESET, fail_above=1000).passed
    assert mlaudit.compare(*reversed(sides), RULESET, fail_above=5).passed


def test_survivors_do_not_show_faster_convergence():
    old = folder("old", 10, evaluations=(15, 16, 14))
    comparison = compared(old, folder("new", 10, seed=50, edit=failing(0, 1)))
    assert verdicts(comparison)["convergence"] == "unknown"


def test_runs_that_never_converge_still_show_their_pace():
    all_fail = failing(*range(5))
    comparison = compared(folder("old", edit=all_fail), folder("new", seed=50, step=1.2, edit=all_fail))
    assert (comparison.ratio, verdicts(comparison)) == (None, {"throughput": "slower"})
    assert comparison.established == pytest.approx(1.2, rel=0.01)


def test_copies_of_a_run_count_once():
    folder("new", 1, seed=50, step=1.02)
    for index in range(1, 5):
        shutil.copy("new/result_0.txt", f"new/result_{index}.txt")
    comparison = compared(folder("old"), "new")
    assert [each.reason for each in comparison.new.left_out] == ["copy"] * 4


def test_a_part_that_one_side_does_not_mark_counts_as_training_on_both():
    def unmarked(_, events):
        return without(events, "block_start", "block_stop")

    comparison = compared(folder("old", pause_s=50), folder("new", seed=50, pause_s=50, edit=unmarked))
    assert (comparison.cause, "other" in verdicts(comparison)) == (None, False)
    assert (comparison.old.time.other_s is None, comparison.new.time.other_s is None) == (True, True)


def test_pairs_of_one_seed_cancel_the_luck_of_the_seeds():
    def later(_, events):
        return [{**each, "time_ms": each["time_ms"] + 1000} for each in events]

    sides = folder("old"), folder("new", 6, step=1.03, edit=later)
    assert compared(*sides).verdict == "noise"
    paired = compared(*sides, paired=True)
    assert (paired.verdict, [each.reason for each in paired.new.left_out]) == ("slower", ["unpaired"])
    with pytest.raises(mlaudit.MlauditError, match="cannot be paired"):
        compared("old", folder("other", seed=50), paired=True)


def test_logs_in_a_folder_each_are_one_group():
    for index in range(4):
        write_log(Path(f"new/job{index}/result_0.txt"), varied(50 + index, 6, step=1.2))
    comparison = compared(folder("old"), "new")
    assert (len(comparison.new.runs), comparison.cause) == (4, "throughput")


def package(root, system="box", *, seed=0, step=1, rate=4e-4, **fields):
    def run(index):
        return changed(varied(seed + index, 6 + index % 2, step=step), "opt_base_learning_rate", value=rate)

    return write_package(Path(root), run, system=system, **fields)


def test_the_settings_and_system_fields_that_differ():
    old, new = (
        package("old", framework="torch 2.7", number_of_nodes="1"),
        package("new", seed=50, rate=5e-4, framework="torch 2.8", number_of_nodes=1),
    )
    comparison = compared(old, new)
    assert comparison.settings == (mlaudit.Change("opt_base_learning_rate", 4e-4, 5e-4),)
    assert comparison.system == (mlaudit.Change("framework", "torch 2.7", "torch 2.8"),)


def test_results_are_paired_by_system_and_the_rest_are_named():
    for system in ("a", "b", "gone"):
        old = package("old", system)
    for system, step in (("a", 1), ("b", 1.2), ("fresh", 3)):
        new = package("new", system, seed=50, step=step)
    describe(new, "fresh", accelerator_model_name="NVIDIA B200")
    report = mlaudit.compare(mlaudit.check(old, RULESET), new, RULESET, fail_above=5)
    assert {Path(each.new.path).parent.name: each.cause for each in report.comparisons} == {
        "a": None,
        "b": "throughput",
    }
    assert [Path(path).parent.name for path in (*report.only_old, *report.only_new)] == ["gone", "fresh"]
    assert not report.passed


def describe(organisation, system, **fields):
    file = Path(organisation, "systems", f"{system}.json")
    file.write_text(json.dumps(json.loads(file.read_text()) | fields))


def test_results_that_no_name_pairs_are_paired_by_accelerator_and_size():
    sizes = {"n1": 8, "n2": 16, "liquid_n1": 8}
    for side, version, model in (("old", "25.04", "NVIDIA H100-SXM5-80GB"), ("new", "25.09", "H100 SXM")):
        for name, size in sizes.items():
            made = package(side, f"{name}_{version}")
            describe(made, f"{name}_{version}", accelerator_model_name=model, accelerators_per_node=size)
    describe(package("new", "n1_other"), "n1_other", accelerator_model_name="NVIDIA B200")
    report = mlaudit.compare("old", "new", RULESET)
    pairs = {
        tuple(Path(side.path).parent.name for side in (each.old, each.new)) for each in report.comparisons
    }
    assert pairs == {(f"{name}_25.04", f"{name}_25.09") for name in sizes}
    assert [Path(path).parent.name for path in (*report.only_old, *report.only_new)] == ["n1_other"]


def test_the_figures_that_logs_track_are_compared():
    def tracking(memory):
        return lambda index, events: [
            *events,
            event(events[-1]["time_ms"], "tracked_stats", {"memory": memory + index}),
        ]

    comparison = compared(folder("old", edit=tracking(10)), folder("new", seed=50, edit=tracking(20)))
    assert mlaudit.Change("memory", 12, 22) in comparison.tracked


def test_a_sides_only_result_is_set_against_each_of_the_others():
    for system in ("a", "b"):
        published = package("round", system)
    assert len(mlaudit.compare(published, folder("mine", seed=50), RULESET).comparisons) == 2
    describe(published, "a", accelerator_model_name="NVIDIA B200")
    (like,) = mlaudit.compare(published, package("own", "c"), RULESET).comparisons
    assert Path(like.old.path).parent.name == "b"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["old", "absent"], "absent"),
        (["old", "other"], "the old side has runs of llama2_70b_lora, and the new side of retinanet"),
        (["old", "old", "-o", "page.pdf"], "page.pdf"),
        (["old", "old", "-o", "old/result_0.txt"], "result_0.txt"),
    ],
)
def test_what_cannot_be_compared_or_written_is_an_error(arguments, message, cli, snapshot):
    folder("old")
    write_log(Path("other/result_0.txt"), valid_events(RULESET, "retinanet"))
    before = snapshot(Path())
    done = cli("compare", *arguments, *RULES)
    assert (done.status, done.out, message in done.err) == (2, "", True)
    assert snapshot(Path()) == before


@pytest.mark.parametrize("new", [{}, {"runs": 1}, {"edit": failing(1)}, {"edit": failing(*range(5))}])
def test_the_json_follows_its_schema_and_the_schema_names_every_field(new, cli):
    sides = package("old"), folder("new", seed=50, **new)
    data = cli("compare", *sides, *RULES, "--format", "json", "-o", "out.json").json
    schema = load_schema("comparison")
    jsonschema.validate(data, schema)
    assert set(data) == set(schema["properties"])
    assert set(data["comparisons"][0]) == set(schema["$defs"]["comparison"]["properties"])
    assert json.loads(Path("out.json").read_text()) == data


def test_a_logs_text_stays_text_in_every_form(cli):
    hostile = "<b>|[x](y)\x1b[2J\n::error::made up"
    sides = folder("old"), folder("new", seed=50, step=1.2, note=hostile)
    text, markdown, github = (
        cli("compare", *sides, *RULES, "--fail-above", "5", "--format", form, "-o", "page.html").out
        for form in ("text", "markdown", "github")
    )
    assert all("made up" in each and "\x1b" not in each for each in (text, markdown, github))
    assert "<b>" not in markdown.replace("\\<", "")
    assert "[x](y)" not in markdown
    assert [line.split(" ")[0] for line in github.splitlines()] == ["::error", "FAIL:"]
    assert "<b>|" not in Path("page.html").read_text(encoding="utf-8")

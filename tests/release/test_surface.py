"""Today's code offers all that the release did, as surface/ lists it. It may offer more."""

import inspect
import json
import pickle
import re
from inspect import Parameter
from pathlib import Path

import pytest

import mlaudit
import mllog
from release import offered

POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


def released(name):
    return (offered.SURFACE / f"{name}.txt").read_text(encoding="utf-8").splitlines()


def files_in(folder):
    return sorted(file.stem for file in (offered.SURFACE / folder).iterdir())


def parameters(signature):
    return list(inspect.signature(eval(f"lambda {signature[1:-1]}: None")).parameters.values())


def takes_the_same_calls(old_signature, new_signature):
    old, new = parameters(old_signature), parameters(new_signature)
    matched = []
    for place, before in enumerate(old):
        if before.kind in VARIADIC:
            same = [each for each in new if each.kind == before.kind]
        elif before.kind in POSITIONAL:
            same = [each for each in new[place : place + 1] if each.kind in POSITIONAL]
        else:
            same = [each for each in new if each.name == before.name]
        if not same or not stands_for(before, same[0]):
            return False
        matched.append(same[0])
    added = [each for each in new if each not in matched]
    return all(each.default is not Parameter.empty or each.kind in VARIADIC for each in added)


def stands_for(before, now):
    has_a_name = before.kind in (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
    if has_a_name and (now.name != before.name or now.kind == Parameter.POSITIONAL_ONLY):
        return False
    return before.default is Parameter.empty or repr(before.default) == repr(now.default)


@pytest.mark.parametrize(
    ("new", "compatible"),
    [
        ("(a, b=1, *, c=2)", True),
        ("(a, b=1, d=3, *, e=4, c=2)", True),
        ("(a=0, b=1, c=2, **more)", True),
        ("(a, b=1)", False),
        ("(a, d=3, b=1, *, c=2)", False),
        ("(x, b=1, *, c=2)", False),
        ("(a, /, b=1, *, c=2)", False),
        ("(a, *, b=1, c=2)", False),
        ("(a, b=5, *, c=2)", False),
        ("(a, b, *, c=2)", False),
        ("(a, b=1, *, c=2, d)", False),
    ],
)
def test_a_signature_may_grow_but_not_change(new, compatible):
    assert takes_the_same_calls("(a, b=1, *, c=2)", new) == compatible


@pytest.mark.parametrize("module", files_in("python"))
def test_names_signatures_and_constants_are_kept(module):
    today, broken = offered.python_names(module), []
    for line in released(f"python/{module}"):
        name, before = re.fullmatch(r"([\w.]+)(.*)", line).groups()
        now = today.get(name)
        if now is None:
            broken.append(f"{name} is gone")
        elif before.startswith("(") and now.startswith("("):
            if not takes_the_same_calls(before, now):
                broken.append(f"{line} is now {name}{now}")
        elif now != before:
            broken.append(f"{line} is now {name}{now}")
    assert broken == []


def test_errors_are_caught_by_their_bases():
    assert issubclass(mlaudit.MlauditError, Exception)
    assert issubclass(mlaudit.RuleFileError, mlaudit.MlauditError)
    assert issubclass(mlaudit.HyperparameterError, mlaudit.MlauditError)
    assert issubclass(mllog.LogWarning, UserWarning)


def test_named_tuples_unpack_into_the_same_values():
    benchmark = mlaudit.load_ruleset("training-5.1").benchmark("llama2_70b_lora")
    assert benchmark.target().thresholds() == ((None, "lower", 0.925),)
    assert tuple(benchmark.reference_curve.at(128)) == pytest.approx((128, 11264, 844.8, 10649.843))


def test_a_report_can_be_built_from_the_released_fields_and_pickled():
    log = mlaudit.Run(file="result_0.txt", valid=True, evaluations=(mlaudit.Evaluation(1.5, 384, 0.9),))
    result = mlaudit.Result(
        path="results/box/toy",
        benchmark="toy",
        division="closed",
        valid=False,
        system=mlaudit.System(name="box", path="systems/box.json", organisation="Acme"),
        convergence=mlaudit.Convergence(
            passed=True, factor=1.0, batch_size=8, mean=384, reference_mean=None, lowest_mean=None
        ),
        inference=mlaudit.Inference(mean_ms=2),
        runs=(log,),
    )
    finding = mlaudit.Finding(
        code="run-count", severity="error", path=result.path, line=None, message="too few", help="add runs"
    )
    report = mlaudit.Report(
        ruleset="suite.yaml", ruleset_reason=None, root=Path("Acme"), results=(result,), findings=(finding,)
    )
    copy = pickle.loads(pickle.dumps(report))
    assert (copy, copy.passed, copy.ruleset) == (report, False, "suite.yaml")
    assert (log.settings, result.hyperparameters, result.system.description) == ({}, {}, {})


@pytest.mark.usefixtures("in_examples")
@pytest.mark.parametrize("path", ["round", "dawnbench"])
def test_a_report_from_check_equals_its_pickled_copy_and_a_second_check(path):
    report = mlaudit.check(path)
    assert pickle.loads(pickle.dumps(report)) == report == mlaudit.check(path)


def test_a_ruleset_can_be_pickled():
    copy = pickle.loads(pickle.dumps(mlaudit.load_ruleset("training-5.1")))
    assert copy.benchmark("llama2_70b_lora").fixed_values() == {"lora_rank": 16}


def takes_the_same_values(before, now):
    counts_that_cover = {0: [0], 1: [1, "?", "+", "*"], "?": ["?", "*"], "+": ["+", "*"], "*": ["*"]}
    any_choice = "choices" not in now
    return (
        now["values"] in counts_that_cover[before["values"]]
        and (any_choice or ("choices" in before and set(before["choices"]) <= set(now["choices"])))
        and (before.get("required") or now.get("default") == before.get("default"))
        and (before.get("required") or not now.get("required"))
        and (now.get("repeatable") or not before.get("repeatable"))
    )


@pytest.mark.parametrize("command", files_in("commands"))
def test_a_command_keeps_its_arguments(command):
    assert command in offered.commands()
    today, broken = offered.arguments(command), []
    meaning = {name: facts.get("same as", name) for name, facts in today.items()}
    lines = dict(line.split(": ", 1) for line in released(f"commands/{command}"))
    for name, text in lines.items():
        before = json.loads(text)
        if name not in today:
            broken.append(f"{name} is gone")
        elif not takes_the_same_values(before, today[name]):
            broken.append(f"{name} was {before}, and is now {today[name]}")
        elif meaning[name] != meaning.get(before.get("same as", name)):
            broken.append(f"{name} no longer means {before['same as']}")
    broken += [f"{name} is new and required" for name in today.keys() - lines if today[name].get("required")]
    assert broken == []


def test_the_version_can_be_asked_for(capsys):
    with pytest.raises(SystemExit) as raised:
        offered.parser_of().parse_args(["--version"])
    assert raised.value.code == 0
    assert re.fullmatch(r"mlaudit \d\S+\n", capsys.readouterr().out)


def test_codes_keep_their_names_and_usual_severities():
    assert set(released("codes")) - set(offered.codes()) == set()


def test_rulesets_keep_their_names():
    assert set(released("rulesets")) - set(mlaudit.ruleset_names()) == set()


@pytest.mark.usefixtures("in_examples")
@pytest.mark.parametrize("command", files_in("json"))
def test_json_keeps_its_fields_and_their_types(command):
    assert set(released(f"json/{command}")) - set(offered.json_fields(command)) == set()


@pytest.mark.usefixtures("in_examples")
@pytest.mark.parametrize("line", released("csv"), ids=lambda line: line.partition(":")[0])
def test_csv_keeps_its_columns_in_their_order(line):
    command, header = line.split(": ")
    columns = header.split(",")
    assert [name for name in offered.csv_header(command).split(",") if name in columns] == columns

"""Tables as people save them, text with a pattern, and whatever else a file may hold."""

import gzip
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import mlaudit
from recorded import TARGET, codes_in, curve, runs_in, write_events, write_json_lines, write_table, write_text

CLEAN = "step,_runtime,acc\n1000,30.5,0.51\n2000,90.0,0.93\n"
SAVED = {
    "clean": CLEAN,
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "european": "sep=;\n" + CLEAN.replace(",", ";").replace(".", ","),
    "quoted": '"step","_runtime","acc"\n"1,000","30,5","0,51"\n"2,000","90,0","0,93"\n',
    "points in thousands": "step;_runtime;acc\n1.000;30,5;0,51\n2.000;90,0;0,93\n",
    "spaces in thousands": "step;_runtime;acc\n1\u00a0000;30,5;0,51\n2 000;90.0;0.93\n",
    "padded": CLEAN.replace(",", " ,  "),
    "titled": "Results, second try\n\n" + CLEAN + ",,\n",
    "header again": CLEAN.replace("2000", "step,_runtime,acc\n2000"),
    "latin": CLEAN.replace("acc", "acc,durée").encode("cp1252"),
}
PATTERN = r"step (?P<step>\d+) acc=(?P<acc>\S+) in (?P<ms>\d+)ms"


@pytest.mark.parametrize("form", SAVED)
def test_a_table_as_it_is_saved(form, tmp_path, answer):
    write_text(tmp_path / "a.csv", SAVED[form])
    report = answer("check", tmp_path, *TARGET)
    assert (runs_in(report), codes_in(report)) == ([(2000, 1.5)], [])


def test_a_compressed_table_with_named_columns(tmp_path, answer):
    write_text(tmp_path / "a.csv.gz", gzip.compress(b"it,t,acc\n5,30,0.95\n"))
    assert runs_in(answer("check", tmp_path, *TARGET, "--step", "it", "--seconds", "t")) == [(5, 0.5)]


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        ("step,acc\n1,95%\n2,0.95\n", (), "a.csv:2\n"),
        ("step,acc\n1,0.5,2,0.6\n3,0.95\n", (), "this row has 4 cells"),
        ('step,acc\n1,"0.5\n3,0.95\n', (), "cannot be read from here on"),
        ("step,acc,acc\n1,0.5,0.95\n", (), "there are 2 columns acc"),
        ('[{"step": 1, "acc": 0.95}]', (), "it is one JSON document"),
        ("PK\x03\x04a.csv\nstep,acc\n1,0.95\n", (), "it is not text"),
        ("it,acc\n1,0.95\n", (), "name the column with --step"),
        ("step,time,acc\n1,1,0.95\n", ("--seconds", "tme"), "did you mean time?"),
        ("step,time,acc\n1,1760000000,0.95\n", ("--seconds", "time"), "not a time since the start"),
        ('{"step": 1, "ac{"step": 2}\n{"step": 3, "acc": 0.95}\n', (), "not one JSON object"),
        ("step,acc\n" + "1,1\n0,1\n" * 1001, (), "begin anew over 1000 times"),
        ("step,acc\n1," + "9" * (4 << 20), (), "a line has over 4 MiB"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_cannot_be_read_for_certain_does_not_pass(text, flags, message, cli):
    status, output, _ = cli("check", write_text("a.csv", text), *TARGET, *flags)
    assert (status, message in output) == (1, True), output


@pytest.mark.parametrize("last", ["3", "3,", "3,9,0", "3,9,0.", "3,9,0.1"])
def test_a_row_that_is_cut_meets_no_target(last, tmp_path, answer):
    write_text(tmp_path / "a.csv", f"step,lr,loss\n1,9,0.91234\n2,9,0.71234\n{last}")
    report = answer("check", tmp_path, "--metric", "loss", "--at-most", 0.11)
    assert sorted(codes_in(report)) == [("error", "target-missed"), ("warning", "incomplete-record")]


def test_a_trainer_state_that_is_cut(tmp_path, answer):
    history = [{"step": step, "acc": value} for step, _, value in curve()]
    write_text(tmp_path / "trainer_state.json", json.dumps({"log_history": history}, indent=2)[:-15])
    report = answer("check", tmp_path, *TARGET)
    assert (runs_in(report), codes_in(report)) == ([(400, None)], [("warning", "incomplete-record")])


def test_a_pattern(tmp_path, answer):
    lines = [
        "print(f'step {step} acc={acc}')",
        "step 1 acc=nan in 1ms\rstep 2 acc=\x1b[1m0.95\x1b[0m in 30000ms",
    ]
    write_text(tmp_path / "job.out", "\r\n".join(lines))
    assert runs_in(answer("check", tmp_path, *TARGET, "--pattern", PATTERN)) == [(2, 0.5)]


def test_a_pattern_may_find_the_step_on_an_earlier_line(tmp_path, answer):
    write_text(tmp_path / "job.log", "Epoch 1/9\nacc: 0.5\nEpoch 2/9\nacc: 0.95\n")
    pattern = r"Epoch (?P<epoch>\d+)|acc: (?P<value>\S+)"
    assert runs_in(answer("check", tmp_path, *TARGET, "--pattern", pattern)) == [(2, None)]


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("(?P<acc>", "is not a regular expression"),
        (r"(\d+)", "needs named groups"),
        ("(?P<acc>(a{1000}){1000})", "counts that multiply"),
        ("(?P<acc>(a|aa)+)$", "takes too long in"),
        (r"(?P<acc>\d)", "no value of acc"),
    ],
)
def test_a_pattern_that_is_refused(pattern, message, cli):
    status, _, error = cli("check", write_text("job.log", "a" * 80 + "!\n"), *TARGET, "--pattern", pattern)
    assert (status, message in error) == (2, True), error


def test_settings_build_no_object_and_stay_small(tmp_path):
    write_table(tmp_path / "metrics.csv", curve())
    doubling = [f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]" for n in range(60)]
    lines = ["run: !!python/object/apply:os.getcwd {at: 1.0e-3}", "a0: &a0 [{x: 1}]", *doubling]
    write_text(tmp_path / "hparams.yaml", "\n".join(lines))
    (result,) = mlaudit.check(tmp_path, question=mlaudit.Question(metric="acc", at_least=0.9)).results
    assert (result.runs[0].settings["run.at"], len(result.runs[0].settings)) == (1e-3, 2000)


@pytest.mark.parametrize("name", ["events", "a.csv", "a.jsonl", "trainer_state.json"])
@settings(max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(edits=st.lists(st.tuples(st.integers(0, 300), st.integers(0, 9), st.binary(max_size=4)), max_size=3))
def test_no_edit_gives_a_traceback(name, edits, tmp_path, command):
    history = [{"step": step, "acc": value} for step, _, value in curve()]
    file = {
        "events": lambda: write_events(tmp_path, 0, curve()),
        "a.csv": lambda: write_table(tmp_path / name, curve()),
        "a.jsonl": lambda: write_json_lines(tmp_path / name, curve()),
        "trainer_state.json": lambda: write_text(tmp_path / name, json.dumps({"log_history": history})),
    }[name]()
    data = bytearray(file.read_bytes())
    for place, length, new in edits:
        data[place % len(data) : place % len(data) + length] = new
    file.write_bytes(data)
    done = command("check", file, *TARGET, "--format", "json")
    assert done.err if done.status == 2 else done.json["passed"] == (done.status == 0)


def test_much_damage_in_one_run_does_not_hide_the_damage_in_the_next(tmp_path, answer):
    harmless = [f"{step},{step},oops" for step in range(3, 40)]
    first = ["1,1,0.5", "2,2,0.95", *harmless, "40,40,0.96"]
    damaged = ["1,1,0.51", "2,2,0.9x", "3,3,0.97"]
    whole = ["1,1,0.52", "2,2,0.98"]
    table = write_text(tmp_path / "m.csv", "\n".join(["step,_runtime,acc", *first, *damaged, *whole, ""]))
    (result,) = answer("check", table, *TARGET)["results"]
    assert [run["valid"] for run in result["runs"]] == [True, False, True]
    assert not result["valid"]

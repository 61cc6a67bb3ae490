"""Do these settings give these logs? They have a batch size of 8 and a rate of 0.0004, on 8 accelerators."""

import pytest

import mlaudit
from generated import BENCHMARK, RULESET, valid_events, write_log, write_package

CODE = f"benchmarks/{BENCHMARK}/implementations"
SIZE = "export DGXNNODES=1\nexport DGXNGPU=8\n"
COMMON = "source $(dirname ${BASH_SOURCE[0]})/config_common.sh\n"


@pytest.fixture
def findings(tmp_path):
    def check(files, logged=None, **fields):
        chosen = {"opt_base_learning_rate": 0.0004, "global_batch_size": 8, **(logged or {})}
        package = write_package(tmp_path, lambda index: valid_events(index=index, **chosen), **fields)
        (package / CODE / "config_box.sh").unlink()
        for name, text in files.items():
            write_log(package / CODE / name, text)
        return mlaudit.check(package, RULESET).findings

    return check


@pytest.mark.parametrize(
    "settings",
    [
        "export LR=0.0004\nexport MINIBS=1\n",
        "LR='4e-4'  # was 5e-4\nexport MINIBS=4 TP=2 CP=2\n",
        'export LR=${LR:-0.0004}\n: "${BATCHSIZE:=1}"\n',
        "export LR=0.1\nexport LR=0.0004\nexport GBS=$((DGXNNODES * $DGXNGPU))\n",
        "export LR=0.0004\r\nexport MINIBS=1\r\n",
        f"{COMMON}export LR=0.0004\n",
    ],
)
def test_settings_that_give_the_logs(findings, settings):
    assert findings({"config_a.sh": SIZE + settings, "config_common.sh": "LR=9\nexport MINIBS=1\n"}) == ()


def test_a_difference_names_the_file_the_line_and_both_values(findings):
    rate, batch = findings({"config_a.sh": f"{SIZE}{COMMON}LR=0.0008\n", "config_common.sh": "\nMINIBS=2\n"})
    assert {rate.code, batch.code, rate.severity, batch.severity} == {"config-differs", "warning"}
    assert (rate.path, rate.line, batch.path, batch.line) == (
        f"{CODE}/config_a.sh",
        4,
        f"{CODE}/config_common.sh",
        2,
    )
    assert rate.message == "config_a.sh sets LR to 0.0008, but the logs have opt_base_learning_rate 0.0004"
    assert batch.message.endswith("gives a batch size of 16, but the logs have global_batch_size 8")


@pytest.mark.parametrize(
    "settings",
    [
        "MINIBS=1\nLR=$(cat rate)\n",
        "MINIBS=1\nLR=$RATE\n",
        "MINIBS=1\nLR=0.0008\nif [ -n $FAST ]; then LR=0.0004; fi\n",
        "MINIBS=1\nLR=0.0004\nsource /elsewhere/more.sh\n",
        "MINIBS=1\nLR=0.0004\nsource config_a.sh\n",
        "MINIBS=1\n",
        "LR=0.0004\nBATCHSIZE=3\nEXTRA='--packed_samples'\n",
        "LR=0.0004\nMINIBS=$((1 / 0))\n",
        "LR=0.0004\nMINIBS=1\nif then (\n",
        "LR=0.0004\nMINIBS=" + "$((" * 3000 + "1" + "))" * 3000,
    ],
    ids=lambda settings: settings[:60],
)
def test_what_cannot_be_worked_out_is_a_note(findings, settings):
    found = findings({"config_a.sh": SIZE + settings})
    assert {(each.severity, each.code) for each in found} == {("note", "code-unchecked")}


def test_nothing_is_run(findings, tmp_path):
    trace = tmp_path / "ran"
    findings({"config_a.sh": f"{SIZE}touch {trace}\nLR=$(touch {trace})\nMINIBS=`touch {trace}`\n"})
    assert not trace.exists()


@pytest.mark.parametrize(
    ("own", "other", "other_size"),
    [
        ("config_a.sh", "config_b.sh", "DGXNNODES=2\nDGXNGPU=8\n"),
        ("box/config_a.sh", "config_b.sh", SIZE),
        ("config_box_1x8.sh", "config_b.sh", SIZE),
        ("config_XE9680x8H200.sh", "config_DGXH100.sh", SIZE),
    ],
)
def test_another_systems_configuration_excuses_nothing(findings, own, other, other_size):
    files = {own: f"{SIZE}LR=0.0008\nMINIBS=1\n", other: f"{other_size}LR=0.0004\nGBS=8\n"}
    found = [each for each in findings(files, accelerator_model_name="H200") if each.code != "far-faster"]
    assert [(each.code, each.path) for each in found] == [("config-differs", f"{CODE}/{own}")]


def test_the_configuration_that_the_logs_name_comes_first(findings):
    files = {"config_box.sh": f"{SIZE}LR=0.0004\nGBS=8\n", "used.sh": "LR=0.0008\nGBS=8\n"}
    (finding,) = findings(files, {"config_filename": "/work/used.sh"})
    assert (finding.code, finding.path) == ("config-differs", f"{CODE}/used.sh")


def test_a_named_configuration_in_a_hidden_folder_is_missing(findings, tmp_path):
    write_log(tmp_path / "ExampleOrg/.snapshot/used.sh", "LR=0.0004\nGBS=8\n")
    found = findings({}, {"config_filename": "used.sh"})
    assert {each.code for each in found} == {"config-missing", "awkward-name"}

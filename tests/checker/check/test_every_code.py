"""Each finding code is raised by a real input, once, with its severity and its place."""

import json
import os
import tarfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pytest

import mlaudit
from generated import (
    RULESET,
    aborted,
    changed,
    event,
    line_of,
    log_text,
    power_events,
    power_files,
    start_ms,
    system_description,
    valid_events,
    without,
    write_log,
    write_package,
)
from mlaudit._cli.main import main
from mlaudit._rules.codes import CONTEST_CODES, RECORD_CODES

RESULT = "results/box/llama2_70b_lora"
SYSTEM = "systems/box.json"
FAULTY = 3  # the run of a package that has the fault; the score keeps it
START, MINUTE = start_ms(FAULTY), 60_000
EVENTS = valid_events(index=FAULTY)
LAST_LINE = len(EVENTS)
POWER = power_events(FAULTY)
POWER_FOLDER = f"power/result_{FAULTY}"


class Case(NamedTuple):
    severity: str
    path: str
    line: int | None
    write: Callable[[Path], Path]  # fills a folder, and returns the path to check
    ruleset: str = RULESET
    twin: str | None = None  # the path of the other side, where both are told


def in_log(severity, content, line, ruleset=RULESET):
    """A log that is checked by itself."""
    return Case(
        severity, "result_0.txt", line, lambda root: write_log(root / "result_0.txt", content), ruleset
    )


def in_value(severity, key, value, events=EVENTS):
    return in_log(severity, changed(events, key, value=value), line_of(events, key))


def in_package(severity, path, line=None, **arguments):
    return Case(severity, path, line, lambda root: write_package(root, **arguments))


def in_run(severity, events, line, division="closed"):
    """One run among the valid ones of a package."""

    def runs(index):
        return events if index == FAULTY else valid_events(division=division, index=index)

    return in_package(severity, f"{RESULT}/result_{FAULTY}.txt", line, runs=runs, division=division)


def in_value_of_run(severity, key, value):
    return in_run(severity, changed(EVENTS, key, value=value), line_of(EVENTS, key))


def in_all_runs(severity, **settings):
    return in_package(severity, RESULT, runs=lambda index: valid_events(index=index, **settings))


def in_file(severity, name, content, line=None):
    """A file in the result's folder."""
    return in_package(severity, f"{RESULT}/{name}", line, files={name: content})


def in_field(severity, field, value):
    line = list(system_description()).index(field) + 2  # a field a line, after the opening brace
    return in_package(severity, SYSTEM, line, **{field: value})


def in_power_log(severity, events, line=None):
    name = f"{POWER_FOLDER}/node_0.txt"
    return in_package(severity, f"{RESULT}/{name}", line, files={**power_files(), name: events})


def after_change(severity, path, change, line=None):
    """`change` is given the file or folder that the finding is to name, in a valid package."""

    def write(root):
        package = write_package(root)
        change(package / path)
        return package

    return Case(severity, path, line, write)


def in_entry(severity, path, line, description, table):
    def write(root):
        write_log(root / "CIFAR10/train/entry.json", json.dumps(description))
        write_log(root / "CIFAR10/train/entry.tsv", table)
        return root

    return Case(severity, f"CIFAR10/train/{path}", line, write, "dawnbench-1.0")


def write_link_to_nowhere(root):
    (root / "result_0.txt").symlink_to("nowhere")
    return root


def make_large(file):
    file.touch()
    os.truncate(file, 51 * 2**20)


def write_misplaced(root):
    return write_package(root, folder="extra/llama2_70b_lora")


def write_throughput(root):
    return write_package(root, ruleset="hpc-3.0", benchmark="deepcam", folder="weak/deepcam")


def write_on_another_accelerator(root):
    def runs(index):
        return valid_events(index=index, submission_platform="DGX B200" if index == FAULTY else "DGX H100")

    return write_package(root, runs, accelerator_model_name="NVIDIA H100")


def write_twice(root):
    write_package(root)
    return write_package(root, system="copy")


def write_without_code(root):
    package = write_package(root)
    (package / "benchmarks/llama2_70b_lora").rename(package / "benchmarks/other")
    return package


def write_beside_an_empty_package(root):
    write_package(root)
    (root / "Empty/results").mkdir(parents=True)
    (root / "Empty/systems").mkdir()
    return root


def write_changed_archive(root):
    archive = root / "ExampleOrg.tar"
    main(["pack", str(write_package(root)), "--ruleset", RULESET, "--output", str(archive)])
    with tarfile.open(archive, "a") as tar:
        tar.addfile(tarfile.TarInfo("ExampleOrg/added.txt"))
    return archive


def with_switches(faulty_events):
    estimate = [event(START, "interconnect_power_est", 200)]
    switches = {f"power/result_{index}/sw_0.txt": estimate for index in range(10)}
    return {**power_files(), **switches, f"{POWER_FOLDER}/sw_0.txt": faulty_events}


def power_without_the_faulty_run():
    return {name: events for name, events in power_files().items() if not name.startswith(POWER_FOLDER)}


def replaced(events, line, **fields):
    return [{**each, **fields} if number == line else each for number, each in enumerate(events, 1)]


def lines_of(events, key):
    return [number for number, each in enumerate(events, 1) if each["key"] == key]


def off_schedule(severity, ruleset, benchmark):
    """The first evaluation comes far too soon."""
    events = valid_events(ruleset, benchmark, amounts=[384])
    return in_log(severity, events, line_of(events, "eval_accuracy"), ruleset)


def lacking_a_tensor():
    events = valid_events("training-2.0", "bert")
    first = line_of(events, "weights_initialization")
    return in_log("error", events[:first] + events[first + 1 :], first, "training-2.0")


EVALUATIONS = lines_of(EVENTS, "eval_accuracy")
LLAMA_8B = valid_events(benchmark="llama31_8b", index=FAULTY)
OPEN = valid_events(division="open", index=FAULTY)
RESUMED = changed(valid_events(amounts=[3456]), "block_start", metadata={"samples_count": 3072})
SEED_OF_RUN_0 = 100
ENTRY = {"author": "A. Team", "framework": "PyTorch", "hardware": "1 GPU", "model": "ResNet"}
TABLE = "epoch\thours\ttop1Accuracy\n1\t0.25\t80\n2\t0.5\t94\n"

CASES = {
    # Reading a log
    "no-events": in_log("error", "Training starts\n", None),
    "unreadable-event": in_log("error", log_text(EVENTS) + ':::MLLOG {"key": "loss", "va\n', LAST_LINE + 1),
    "unreadable-file": Case("error", "result_0.txt", None, write_link_to_nowhere),
    "two-launches": in_log("error", EVENTS + valid_events(index=FAULTY + 1), LAST_LINE + 1),
    # Events
    "missing-event": in_log("error", without(EVENTS, "lora_rank"), None),
    "repeated-event": in_log("warning", [*EVENTS, event(START, "lora_rank", 16)], LAST_LINE + 1),
    "conflicting-values": in_log("error", [*EVENTS, event(START, "global_batch_size", 16)], LAST_LINE + 1),
    "event-order": in_log("error", [EVENTS[line_of(EVENTS, "block_start") - 1], *EVENTS], 1),
    "missing-metadata": in_log("error", replaced(EVENTS, EVALUATIONS[1], metadata={}), EVALUATIONS[1]),
    "incomplete-set": lacking_a_tensor(),
    # Values
    "fixed-value": in_value("error", "lora_rank", 32),
    "formula-value": in_value("error", "opt_learning_rate_decay_steps", 5, LLAMA_8B),
    "disallowed-value": in_value("error", "submission_org", ""),
    "wrong-type": in_log("error", replaced(EVENTS, EVALUATIONS[1], value="good"), EVALUATIONS[1]),
    "not-a-number": in_value("error", "opt_base_learning_rate", float("nan")),
    "written-rule": in_value("warning", "lora_alpha", 1),
    # Clock and quality
    "unfinished-run": in_log("error", without(EVENTS, "run_stop"), LAST_LINE - 1),
    "not-converged": in_log("error", aborted(EVENTS), LAST_LINE),
    "target-missed": in_log("error", replaced(EVENTS, EVALUATIONS[-1], value=0.93), EVALUATIONS[-1]),
    "target-off-clock": in_log("error", changed(EVENTS, "run_stop", time_ms=START + MINUTE), EVALUATIONS[-1]),
    "stop-before-start": in_log("error", changed(EVENTS, "run_stop", time_ms=START - MINUTE), LAST_LINE),
    "clock-unit": in_log(
        "error", changed(EVENTS, "run_start", time_ms=START // 1000), line_of(EVENTS, "run_start")
    ),
    "implausible-clock": in_log(
        "warning", changed(EVENTS, "run_start", time_ms=123), line_of(EVENTS, "run_start")
    ),
    "training-before-clock": in_log(
        "error", changed(EVENTS, "run_start", time_ms=START + MINUTE), line_of(EVENTS, "block_start")
    ),
    "init-too-long": in_log(
        "error", changed(EVENTS, "init_start", time_ms=START - 31 * MINUTE), line_of(EVENTS, "init_stop")
    ),
    "late-clock-start": in_log(
        "warning",
        changed(
            changed(EVENTS, "init_start", time_ms=START - 31 * MINUTE),
            "init_stop",
            time_ms=START - 5 * MINUTE,
        ),
        line_of(EVENTS, "run_start"),
    ),
    "evaluation-schedule": off_schedule("warning", RULESET, "llama2_70b_lora"),
    "evaluation-point": off_schedule("error", "training-6.1", "deepseekv3_671b"),
    # A run's timeline
    "time-backwards": in_log("error", replaced(EVENTS, EVALUATIONS[1], time_ms=START), EVALUATIONS[1]),
    "work-after-clock": in_log(
        "error", replaced(EVENTS, EVALUATIONS[1], time_ms=START + 11 * MINUTE), EVALUATIONS[1]
    ),
    "clock-restarted": in_log(
        "error", [*EVENTS[:-1], event(START + MINUTE, "run_start"), EVENTS[-1]], LAST_LINE
    ),
    "resumed-run": in_log("warning", RESUMED, line_of(RESUMED, "block_start")),
    "gap-before-clock": in_log(
        "warning",
        changed(
            changed(EVENTS, "init_start", time_ms=START - 2 * MINUTE), "init_stop", time_ms=START - MINUTE
        ),
        line_of(EVENTS, "run_start"),
    ),
    "stop-mismatch": in_log(
        "warning",
        changed(EVENTS, "run_stop", metadata={"status": "success", "samples_count": 384}),
        LAST_LINE,
    ),
    "evaluated-after-stop": in_log(
        "warning",
        [*EVENTS, event(START + 11 * MINUTE, "eval_accuracy", 0.99, samples_count=3840)],
        LAST_LINE + 1,
    ),
    "fast-stretch": in_log(
        "warning",
        [{**each, "time_ms": min(each["time_ms"], START + 9 * MINUTE)} for each in EVENTS],
        lines_of(EVENTS, "eval_start")[-1],
    ),
    "clock-disagrees": in_log(
        "warning",
        [*EVENTS, event(START + 10 * MINUTE, "tracked_stats", {"train_step_time": 2})],
        LAST_LINE + 1,
    ),
    # Results
    "platform-differs": in_value_of_run("warning", "submission_platform", "another box"),
    "pace-differs": in_run("warning", valid_events(index=FAULTY, minutes=5), None)._replace(path=RESULT),
    "dated-after-round": in_run(
        "warning",
        [{**each, "time_ms": each["time_ms"] + 365 * 24 * 60 * MINUTE} for each in EVENTS],
        line_of(EVENTS, "run_start"),
    ),
    "throughput-alone": Case("warning", "results/box/weak/deepcam", None, write_throughput, "hpc-3.0"),
    "far-from-reference": in_all_runs("note", global_batch_size=1),
    "run-count": in_package("error", RESULT, count=9),
    "unknown-benchmark": in_value("error", "submission_benchmark", "llama9"),
    "benchmark-mismatch": in_run("error", LLAMA_8B, line_of(LLAMA_8B, "submission_benchmark")),
    "division-mismatch": in_run("error", OPEN, line_of(OPEN, "submission_division")),
    "closed-run-in-open": in_run("warning", EVENTS, line_of(EVENTS, "submission_division"), "open"),
    "batch-size-differs": in_value_of_run("error", "global_batch_size", 16),
    "hyperparameter-differs": in_value_of_run("warning", "opt_base_learning_rate", 0.5),
    "duplicate-run": in_run("error", valid_events(index=0), None)._replace(twin=f"{RESULT}/result_0.txt"),
    "shared-runs": Case("warning", "results/copy/llama2_70b_lora", None, write_twice, twin=RESULT),
    "far-faster": in_package("note", RESULT, accelerator_model_name="NVIDIA H100"),
    "other-organisation": in_value_of_run("warning", "submission_org", "Rival"),
    "placeholder-organisation": in_value_of_run("note", "submission_org", "SUBMISSION_ORG_PLACEHOLDER"),
    "seed-missing": in_run("error", without(EVENTS, "seed"), None),
    "seed-invalid": in_value_of_run("error", "seed", "random"),
    "seed-repeated": in_value_of_run("error", "seed", SEED_OF_RUN_0),
    "seed-reused": in_run(
        "warning",
        changed(EVENTS, "seed", value=SEED_OF_RUN_0, metadata={"file": "other.py", "lineno": 1}),
        line_of(EVENTS, "seed"),
    ),
    "several-seeds": in_run("note", [*EVENTS, event(START, "seed", 7)], LAST_LINE + 1),
    "convergence-too-fast": in_all_runs("error", amounts=[1536]),
    "no-reference-point": in_all_runs("error", global_batch_size=256),
    "convergence-unknown": in_all_runs("error", amounts=[0]),
    "pruning-differs": in_all_runs("note", global_batch_size=16),
    "scaling-differs": in_file("note", "scaling.json", '{"scaling_factor": 1.1}'),
    "scaling-unreadable": in_file("error", "scaling.json", '{\n"scaling_factor": "high"\n}', line=2),
    # Power
    "power-files": in_package("error", f"{RESULT}/{POWER_FOLDER}", files=power_without_the_faulty_run()),
    "power-log": in_power_log("error", replaced(POWER, 5, value="1 kW"), line=5),
    "power-missed-run": in_power_log("error", [*POWER[:100], POWER[-1]], line=100),
    "power-implausible": in_power_log("warning", power_events(FAULTY, watts=4)),
    "power-copied": in_power_log(
        "warning", [{**each, "time_ms": each["time_ms"] + START - start_ms(0)} for each in power_events(0)]
    ),
    "power-estimate": in_power_log("warning", replaced(POWER, 1, metadata={"estimate": True}), line=1),
    "power-names": in_package(
        "warning",
        f"{RESULT}/{POWER_FOLDER}",
        files={**power_without_the_faulty_run(), f"{POWER_FOLDER}/node_1.txt": POWER},
    ),
    "power-gap": in_power_log("warning", log_text(POWER) + ":::MLLOG {\n", line=len(POWER) + 1),
    "power-value": in_power_log("warning", replaced(POWER, 5, value=-1), line=5),
    "power-sampling": in_power_log("warning", power_events(FAULTY, every=5)),
    "power-coverage": in_power_log("warning", power_events(FAULTY, seconds=300)),
    "power-switch": in_package("warning", f"{RESULT}/{POWER_FOLDER}/sw_0.txt", files=with_switches(POWER)),
    # Packages
    "system-missing": after_change("error", SYSTEM, Path.unlink),
    "system-unreadable": after_change("error", SYSTEM, lambda file: file.write_text("{\n\nbox}"), line=3),
    "system-field": in_field("error", "status", "for sale"),
    "system-value": in_field("warning", "number_of_nodes", "several"),
    "system-blank": in_field("warning", "framework", ""),
    "system-submitter": in_field("warning", "submitter", "Rival"),
    "system-size": in_value_of_run("warning", "submission_platform", "4xbox"),
    "system-accelerator": in_value_of_run("warning", "submission_platform", "DGX B200")._replace(
        write=write_on_another_accelerator
    ),
    "unchecked-path": after_change(
        "error", "late", lambda folder: write_log(folder / "result_0.txt", EVENTS)
    ),
    "empty-code": after_change(
        "warning",
        "benchmarks/llama2_70b_lora",
        lambda folder: [file.write_text("") for file in folder.glob("*/*")],
    ),
    "config-missing": in_run("warning", [*EVENTS, event(START, "config_filename", "box.sh")], LAST_LINE + 1),
    "misplaced-result": Case("error", "results/box/extra/llama2_70b_lora", None, write_misplaced),
    "empty-package": Case("warning", "Empty", None, write_beside_an_empty_package),
    "unknown-flag": in_file("warning", "package_checker_params", "rcp-bypass\nrcp-bypas\n", line=2),
    "secret": in_run("warning", [*EVENTS, event(START, "hub_token", "invented-4711")], LAST_LINE + 1),
    "large-file": after_change("warning", "checkpoint.bin", make_large),
    "dangling-link": after_change("warning", "code", lambda file: file.symlink_to("nowhere")),
    "awkward-name": after_change("note", "read me.txt", Path.touch),
    "stray-file": in_package("note", RESULT, files={"notes.txt": ""}),
    "missing-code": Case("warning", "benchmarks/llama2_70b_lora", None, write_without_code),
    "archive-changed": Case("error", "ExampleOrg/added.txt", None, write_changed_archive),
    "entry-table": in_entry("error", "entry.tsv", 3, ENTRY, TABLE.replace("0.5", "half")),
    "entry-incomplete": in_entry(
        "warning", "entry.json", None, {"author": "A. Team", "hardware": "1 GPU", "model": "ResNet"}, TABLE
    ),
}

RAISED_ELSEWHERE = {
    "slow-convergence": "test_watch.py",
    "no-score": "test_seams.py",
    "other-ruleset": "test_own_rules.py",
    **dict.fromkeys(("result-pending", "result-rejected"), "review/test_decisions.py"),
    **dict.fromkeys(
        ("script-missing", "script-differs", "misnamed-code", "only-events"), "code/test_scripts.py"
    ),
    **dict.fromkeys(("config-differs", "code-unchecked"), "code/test_launch.py"),
    **dict.fromkeys(("lapsed-waiver", "unused-waiver"), "review/test_waivers.py"),
    **dict.fromkeys(
        (
            "resubmitted-runs",
            "resubmitted-other-system",
            "resubmitted-description",
            "resubmitted-edited",
            "preview-not-available",
        ),
        "review/test_previous.py",
    ),
}


@pytest.mark.parametrize("code", CASES)
def test_a_code_is_raised_at_its_place(code, tmp_path):
    case = CASES[code]
    report = mlaudit.check(case.write(tmp_path), case.ruleset)
    found = [(each.severity, each.path, each.line) for each in report.findings if each.code == code]
    assert found == [(case.severity, path, case.line) for path in (case.twin, case.path) if path]


def test_every_code_has_a_case(command, monkeypatch):
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    _, output, _ = command("explain")
    _header, *rows = output.splitlines()
    assert {row.split()[0] for row in rows} == {
        *CASES,
        *RAISED_ELSEWHERE,
        *RECORD_CODES,  # records/ has these, and contests/ the next
        *CONTEST_CODES,
    }

"""Public ids, marks, and rows that can be told apart."""

import csv

import openpyxl
import pytest

from generated import system_description, write_log
from mlaudit._model.described import accelerator_of
from mlaudit._model.report import System


def published(command, toy, file, *flags):
    assert command("summary", *toy.arguments(), "--publish", file, *flags).status < 2
    return list(csv.DictReader(file.read_text().splitlines()))


def test_a_row_for_each_system_with_a_valid_result(command, sample, tmp_path):
    rows = published(command, sample, tmp_path / "table.csv", "--publish", tmp_path / "table.xlsx")
    assert [
        (row["public id"], row["system"], row["sorting minutes"], row["parsing minutes"]) for row in rows
    ] == [
        ("toy-0001", "big", "2.000", "3.000"),
        ("toy-0002", "twin", "10.500", ""),
        ("toy-0003", "small", "10.000", "10.000"),
        ("toy-0004", "lab", "6.000", ""),
    ]
    header, first, *_ = openpyxl.load_workbook(tmp_path / "table.xlsx")["results"].values
    assert dict(zip(header, first, strict=True))["sorting minutes"] == 2


def test_scores_are_rounded_and_namesakes_told_apart(command, toy, tmp_path):
    toy.add("tuned", [1.23456] * 3, "parsing", system_name="=Server")
    toy.add("plain", 2, "parsing", system_name="=Server")
    rows = published(command, toy, tmp_path / "table.csv")
    assert [(row["system"], row["parsing minutes"]) for row in rows] == [
        ("'=Server [plain]", "2.000"),
        ("'=Server [tuned]", "1.235"),
    ]


def test_ids_once_given_stay(command, toy, tmp_path):
    def ids(*flags):
        rows = published(command, toy, tmp_path / "table.csv", "-o", tmp_path / "ids.json", *flags)
        return {row["system"]: row["public id"][-1] for row in rows}

    toy.add("b", 2, "parsing")
    last = toy.add("c", 3, "parsing")
    assert ids() == {"b": "1", "c": "2"}
    (last / "result_0.txt").unlink()
    assert ids("--ids-from", tmp_path / "ids.json") == {"b": "1"}
    toy.add("a", 1, "parsing")
    assert ids("--ids-from", tmp_path / "ids.json") == {"b": "1", "a": "3"}
    refused = command("summary", *toy.arguments(), "--ids-from", tmp_path / "table.csv")
    assert (refused.status, "is not the JSON" in refused.err) == (2, True)


def test_every_table_marks_what_was_waived_bypassed_or_scaled(command, toy, summary, tmp_path):
    toy.add("excused", 3, "parsing", logged={"opt_name": "adam"})
    write_log(toy.add("scaled", 4, "parsing") / "scaling.json", '{"scaling_factor": 1.25}')
    toy.add("seedless", 5, "parsing", logged={"seed": 1})
    waiver = "{code: fixed-value, result: Acme/results/excused/parsing, reason: Agreed}"
    flags = ["--waivers", write_log(tmp_path / "waivers.yaml", f"format: 1\nwaivers: [{waiver}]")]
    flags.append("--seed-checker-bypass")
    marks = ["waived (fixed-value)", "scaled x1.2500", "bypassed (seed-repeated)"]
    assert [each["marks"] for each in summary(toy, *flags)["results"]] == [
        ["waived"],
        ["scaled"],
        ["bypassed"],
    ]
    files = [tmp_path / name for name in ("a.md", "b.md", "c.xlsx", "d.html")]
    command("summary", *toy.arguments(), *flags, "-o", files[0], "--publish", files[1], "-o", files[2])
    command("report", *toy.arguments(), *flags, "-o", files[3])
    texts = [file.read_text() for file in files if file.suffix != ".xlsx"]
    texts += [
        str(list(openpyxl.load_workbook(files[2])["closed"].values)),
        command("summary", *toy.arguments(), *flags).out,
    ]
    assert all(mark in text for mark in marks for text in texts)


@pytest.mark.parametrize(
    ("model", "spellings"),
    [
        ("NVIDIA H100", ["NVIDIA H100 80GB HBM3", "NVIDIA H100-SXM5-80GB", "8xH100"]),
        ("NVIDIA H100 NVL", ["H100 NVL Tensor Core GPU (PCIe)"]),
        ("NVIDIA A100 PCIe", ["NVIDIA A100 - PCIe - 80 GB", "NVIDIA A100-PCIE-40GB (250W)"]),
        ("NVIDIA GB200", ["NVIDIA Blackwell GPU (GB200)"]),
        ("Intel Gaudi 2", ["Habana Gaudi2", "Intel(R) Gaudi(R) 2 AI Accelerator"]),
        ("Intel Gaudi", ["Habana Gaudi HL-205"]),
        ("NVIDIA A1000", ["NVIDIA A1000"]),
        ("", ["N/A", ""]),
    ],
)
def test_a_model_has_one_name(model, spellings):
    for spelling in spellings:
        description = system_description(accelerator_model_name=spelling)
        assert accelerator_of(System(name="", path="", organisation="", description=description)) == model

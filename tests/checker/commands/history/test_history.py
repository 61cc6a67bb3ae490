"""`mlaudit history`: its filters and its trends."""

import pytest

from invented_history import LORA, row, rows_of

ROWS = [
    row("H100", 8, 40, "4.0"),
    row("H100", 8, 30, "4.0", organisation="Bolt"),
    row("H100", 64, 5, "4.0"),
    row("H100", 8, 20, "5.0"),
    row("H100", 16, 12.5, "5.0"),
    row("B200", 8, 10, "5.0", availability="Preview"),
    row("B200", 64, 2, "5.1"),
    row("B200", 8, 1, "5.1", division="open"),
    row("B200", 512, "", "5.1", note="0 of 10 runs"),
]


def figures(records, ratio="unverified_speed_up"):
    return [
        (each["round"][-3:], each["accelerator"][-4:], each["accelerators"], each[ratio]) for each in records
    ]


def test_the_trends_are_of_the_best_closed_results(answer):
    found = answer("history", rows=ROWS)
    assert figures(found["best"]) == [
        ("4.0", "H100", 64, None),
        ("5.0", "B200", 8, 0.5),
        ("5.1", "B200", 64, 5),
    ]
    assert figures(found["software"]) == [("4.0", "H100", 8, 1), ("5.0", "H100", 8, 1.5)]
    assert figures(found["scaling"], "unverified_efficiency") == [
        ("5.0", "H100", 8, 1),
        ("5.0", "H100", 16, 0.8),
    ]
    assert figures(found["generations"]) == [
        ("5.0", "H100", 8, 1),
        ("5.0", "B200", 8, 2),
        ("4.0", "H100", 64, 1),
        ("5.1", "B200", 64, 2.5),
    ]
    assert (len(found["results"]), [each["note"] for each in found["missing"]]) == (8, ["0 of 10 runs"])


def test_no_trend_crosses_a_change_of_the_benchmark(answer):
    rows = [row("A100", 8, score, name, "ssd") for name, score in (("1.1", 8), ("2.0", 80), ("4.0", 64))]
    found = answer("history", rows=[*rows, row("A100", 8, 40, "5.0", "retinanet")])
    assert {each["benchmark"] for each in found["software"]} == {"retinanet"}
    assert [each["unverified_speed_up"] for each in found["software"]] == [1, 1.25, 2]
    assert [each["round"] for each in found["best"] if each["unverified_speed_up"] is None] == [
        "training-2.0",
        "training-1.1",
    ]


def test_more_memory_is_no_gain_from_software(answer):
    rows = [row("A100", 8, 30, "1.0", "bert", memory_gb=40), row("A100", 8, 20, "1.1", "bert", memory_gb=80)]
    assert answer("history", rows=rows)["software"] == []


def test_a_throughput_result_is_in_no_trend(answer):
    rows = [row("H100", 512, 9, "hpc-3.0", "deepcam"), row("H100", 2048, 2, "hpc-3.0", "deepcam", models=16)]
    assert [each["score"] for each in answer("history", rows=rows)["best"]] == [9]


@pytest.mark.parametrize(
    ("flags", "scores"),
    [
        (["--accelerator", "h100-sxm5-80gb", "--accelerators", 8], [30, 40, 20]),
        (["--round", "5.1"], [1, 2]),
        (["--division", "Open"], [1]),
        (["--organisation", "bolt"], [30]),
        (["--benchmark", "Llama2-70B-LoRA", "--accelerators", 16], [12.5]),
        (["--accelerators", 3], []),
    ],
)
def test_filters(command, flags, scores):
    done = command("history", *flags, "--format", "csv", rows=ROWS)
    assert (done.status, [float(each["score"]) for each in rows_of(done.out)]) == (0, scores)


def test_a_former_name_finds_a_benchmark(answer):
    def found(name):
        return {
            (each["benchmark"], each["round"]) for each in answer("history", "--benchmark", name)["results"]
        }

    assert found("gnn") == found("rgat") > {("rgat", "training-4.0"), ("rgat", "training-5.1")}
    assert found("ssd") - found("retinanet") == {("ssd", f"training-{n}") for n in (0.5, 0.6, 0.7, 1.0, 1.1)}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--accelerator", "H10O"], "did you mean NVIDIA H100?"),
        (["--accelerator", "gaudi3"], "no result on Intel Gaudi 3"),
        (["--benchmark", "lora"], f"did you mean {LORA}?"),
        (["--round", "4.1"], "it has training-4.0, training-5.0, training-5.1"),
        ([LORA], f"did you mean --benchmark {LORA}?"),
        (["--output", "page.pdf"], "must end in .html, .csv or .json"),
    ],
)
def test_a_mistake_gets_a_hint(command, flags, message):
    done = command("history", *flags, rows=ROWS)
    assert done.status == 2
    assert message in done.err


def test_the_text_marks_what_a_comparison_must(command):
    rows = [*ROWS, row("H100", 8, 15, "5.1", published="false")]
    text = " ".join(command("history", "--benchmark", LORA, rows=rows).out.split())
    assert f"{LORA}, MLPerf® Training v4.0 to v5.1 Left out for want of a score: 1 result of 5.1." in text
    assert "8 x NVIDIA H100 30.00 20.00 15.00 (unverified) 2.00x" in text
    assert "5.0 8 x NVIDIA B200 10.00 Preview" in text
    assert "5.0 8 x NVIDIA H100 20.00 16: 80%" in text
    assert "not MLPerf® results. Result not verified by MLCommons Association. Unverified results" in text
    assert text.endswith("See www.mlcommons.org for more information.")


def test_without_a_filter_the_text_is_an_overview(command):
    lines = command("history", rows=ROWS).out.splitlines()
    assert " ".join(lines[1].split()) == f"{LORA} training-4.0 to 5.1 8 2.000 64 x NVIDIA B200"


def test_files_are_written_by_their_suffix(command, tmp_path):
    assert command("history", "--view", "best", "-o", tmp_path / "best.csv", rows=ROWS).status == 0
    assert [each["unverified_speed_up"] for each in rows_of((tmp_path / "best.csv").read_text())] == [
        "",
        "0.5",
        "5",
    ]

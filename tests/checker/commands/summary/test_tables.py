"""What `mlaudit summary` prints."""

import re

import pytest

from generated import valid_events, write_log, write_package


def table(out, title, after=""):
    """The rows under that title, each split into its cells."""
    text = out[out.index(after) :]
    return [
        re.split(r"\s{2,}", line.strip())
        for line in text.split(f"{title}\n")[1].split("\n\n")[0].splitlines()
    ]


def test_sections_follow_division_and_availability(sample, command):
    done = command("summary", *sample.arguments())
    assert re.findall(r"^\w+ division, .*", done.out, re.MULTILINE) == [
        "Closed division, Available on-premise",
        "Closed division, Available cloud",
        "Open division, Preview",
    ]
    header, big, twin, cheat = table(done.out, "sorting: time to train")
    assert header == [
        "rank",
        "id",
        "system",
        "chips",
        "minutes",
        "spread",
        "close to",
        "speed-up",
        "status",
    ]
    assert [big[0], *big[2:]] == ["1", "Acme/big", "32", "2.000", "0.158", "20.0x"]
    assert [twin[0], *twin[2:]] == ["3", "Bolt/twin", "8", "10.500", "1.581", "2", "3.81x"]
    assert cheat[1:] == ["Bolt/cheat", "8", "invalid: fixed-value"]
    assert done.status == 1
    assert "error[fixed-value]" in done.out
    assert done.out.splitlines()[-1].startswith("FAIL: 6 of 7 results valid")


@pytest.mark.parametrize(
    ("status", "shown"),
    [("onprem", "Available on-premise"), ("Available in cloud", "Available cloud"), ("soon", "soon")],
)
def test_old_spellings_of_availability_share_a_section(toy, command, status, shown):
    toy.add("box", 5, status=status)
    assert command("summary", *toy.arguments()).out.startswith(f"Closed division, {shown}\n")


def test_inference_side_by_side_suite_and_probes(sample, command):
    out = command("summary", *sample.arguments()).out
    assert table(out, "sorting: inference latency")[1][2:] == ["Acme/big", "3.600", "3.000", "9.000", "1.20"]
    assert table(out, "sorting, closed division") == [
        ["system", "chips", "minutes", "quality", "USD", "kJ", "mean W", "unbeaten"],
        ["Acme/big", "32", "2.000", "0.9018", "4.00", "480.0", "4000", "yes"],
        ["Acme/small", "8", "10.000", "0.9018", "1.00", "300.0", "500.0", "yes"],
        ["Bolt/twin", "8", "10.500", "0.9018", "2.10"],
    ]
    assert [row[-1] for row in table(out, "closed division", after="Geometric")[1:]] == ["24.5x", "6.00x"]
    assert table(out, "Acme/small (probed with torch, cpu)")[2:] == [
        ["time to train", "sorting", "10.000 min", "0.200x"],
        ["proxy", "matmul 64x64x64 fp32", "16.00 ms", "174.6 GFLOP/s", "0.125x"],
        ["Speed-up is over Acme/big."],
    ]


def test_one_benchmark_sets_every_valid_result_side_by_side(sample, command):
    out = command("summary", *sample.arguments(), "--benchmark", "sorting").out
    assert "parsing" not in out
    assert table(out, "sorting, open division")[1] == ["Bolt/lab", "8", "6.000", "0.9018", "yes"]


def test_a_time_that_is_no_score_is_in_brackets(toy, command):
    folder = toy.add("box", [4, 6])
    assert table(command("summary", *toy.arguments()).out, "time to train")[1][3] == "(5.000)"
    done = command("summary", folder / "result_0.txt", "--ruleset", toy.rules)
    assert table(done.out, "time to train")[1][2:] == ["(4.000)", "one log, no score"]


def test_dawnbench_has_four_rankings(entries, command):
    done = command("summary", entries)
    assert done.status == 1

    def ranked(measure):
        return [(row[2], row[3]) for row in table(done.out, f"ImageNet: {measure}")[1:] if row[0].isdigit()]

    assert ranked("time to train") == [("quick", "0:02:38"), ("cheap", "1 day, 1:00:00")]
    assert ranked("training cost") == [("cheap", "2.50"), ("quick", "13.13")]
    assert ranked("inference latency") == [("quick", "1.576"), ("cheap", "900.0")]
    assert ranked("inference cost") == [("cheap", "0.0000100"), ("quick", "0.0300")]
    assert done.out.count("invalid: target-missed") == 2
    assert "571x" in command("summary", entries, "--baseline", "cheap").out


def test_throughput_is_ranked_by_models_an_hour(tmp_path, command):
    place = {"ruleset": "hpc-3.0", "benchmark": "deepcam", "folder": "weak/deepcam"}
    for system, count, minutes in (("few", 5, 10), ("many", 10, 12)):

        def run(index, minutes=minutes):
            events = valid_events("hpc-3.0", "deepcam", minutes=minutes, seed=1 + index)
            return [{**each, "time_ms": each["time_ms"] + index} for each in events]

        write_package(tmp_path, run, system=system, count=count, **place)
    rows = table(command("summary", tmp_path, "--ruleset", "hpc-3.0").out, "deepcam: throughput")
    assert [(row[0], row[2], row[-1]) for row in rows[1:]] == [
        ("1", "ExampleOrg/many", "50.00"),
        ("2", "ExampleOrg/few", "30.00"),
    ]


def test_a_narrow_terminal_keeps_every_figure_whole(sample, command, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("COLUMNS", "80")
    out = re.sub(r"\x1b\[[\d;]*m", "", command("summary", *sample.arguments()).out)
    assert re.search(r"3 +Bolt/twin +8 +10\.500 +1\.581 +2 +3\.81x", out)


def test_names_cannot_steer_the_terminal(toy, command):
    toy.add("[red]box\x1b[2J", 5)
    assert "Acme/[red]box\\x1b[2J" in command("summary", *toy.arguments()).out


def test_a_log_of_no_known_benchmark_is_listed(toy, command, tmp_path):
    log = write_log(tmp_path / "logs" / "result_0.txt", "nothing\n")
    for arguments in (
        ["summary"],
        ["summary", "-o", tmp_path / "a.xlsx"],
        ["report", "-o", tmp_path / "a.html"],
    ):
        assert command(*arguments, log.parent, "--ruleset", toy.rules).status == 1
    assert "invalid: no-events" in command("summary", log, "--ruleset", toy.rules).out

"""The files that `mlaudit summary` and `mlaudit report` write."""

import csv
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import jsonschema
import openpyxl
import pytest
from markdown_it import MarkdownIt

import mlaudit
from generated import valid_events, write_package
from mlaudit._rules.bundled import DATA, load_schema

NAMES = [
    "=1+1",
    "<script>alert(1)</script>",
    "@SUM(A1)",
    "{=1+1}",
    "<r><t>x</r>",
    "a|b *c* [d](e) `f` _g_ &lt;",
]
OUTPUTS = [("summary", f"out.{suffix}") for suffix in ("csv", "xlsx", "json", "md")] + [
    ("report", "out.html")
]


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.reader(stream))


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_the_json_follows_its_schema_and_the_schema_names_every_field(sample, summary):
    schema, data = load_schema("summary"), summary(sample, "--baseline", "big")
    del data["by_name"]
    jsonschema.validate(data, schema)
    assert set(data) == set(schema["properties"])
    assert set(data["results"][0]) == set(schema["$defs"]["result"]["properties"])


def test_csv_and_xlsx_hold_the_figures_of_the_json(sample, summary, tmp_path):
    results = summary(sample, "-o", tmp_path / "a.csv", "--xlsx", tmp_path / "a.xlsx")["results"]
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert book.sheetnames == ["closed", "open", "results", "suite", "probes"]
    for header, *rows in (read_csv(tmp_path / "a.csv"), list(book["results"].values)):
        for row, result in zip((dict(zip(header, row, strict=True)) for row in rows), results, strict=True):
            assert row["id"] == result["id"]
            assert str(row["valid"]).lower() == str(result["valid"]).lower()
            for name, value in (("score", result["score"]), ("rank_time", result["ranks"]["time"])):
                assert float(row[name] or 0) == pytest.approx(value or 0)
    bands = [row[0] for row in book["closed"].values if row[1] is None]
    assert bands == ["Available on-premise", "Available cloud"]


def test_a_custom_mean_is_labelled_in_every_format(sample, command, tmp_path):
    for name, file in OUTPUTS:
        command(name, *sample.arguments(), "--subset", "sorting", "-o", tmp_path / file)
    assert read_csv(tmp_path / "out.csv")[0].count("custom_geometric_mean") == 1
    assert "custom subset" in openpyxl.load_workbook(tmp_path / "out.xlsx").sheetnames
    for file in ("out.md", "out.html"):
        assert "for a custom subset" in (tmp_path / file).read_text(encoding="utf-8")


def test_the_official_csv_leaves_an_invalid_score_out_and_says_why(toy, command, tmp_path):
    toy.add("box", 5, "parsing")
    (toy.add("box", 5) / "result_1.txt").unlink()
    assert command("summary", *toy.arguments(), "--csv", tmp_path / "a.csv").status == 1
    row = dict(zip(*read_csv(tmp_path / "a.csv"), strict=True))
    assert (row["parsing"], row["sorting"]) == ("5.0", "")
    assert row["notes"].endswith("sorting is invalid: run-count")


@pytest.mark.parametrize(
    ("usage", "version", "benchmark", "folders"),
    [
        ("training", "5.1", "llama31_405b", [None]),
        ("hpc", "3.0", "deepcam", ["strong/deepcam", "weak/deepcam"]),
    ],
)
def test_the_official_csv_is_that_of_mlperf_logging(command, tmp_path, usage, version, benchmark, folders):
    ruleset = f"{usage}-{version}"
    scale = {"number_of_nodes": 2, "accelerators_per_node": 4}
    for number, folder in enumerate(folders):

        def run(index, number=number):
            return valid_events(
                ruleset, benchmark, "open", index=index + 10 * number, minutes=10 + index, **scale
            )

        fields = {"division": "open", "hw_notes": "cooled, by air", "sw_notes": "tuned", "number_of_nodes": 3}
        package = write_package(tmp_path, run, ruleset=ruleset, benchmark=benchmark, folder=folder, **fields)
    (package / "results/box/privateid.json").write_text('{"private_id": "blue-moon"}')
    assert (
        command(
            "summary", package, "--usage", usage, "--ruleset", version, "-csv", tmp_path / "ours.csv"
        ).status
        == 0
    )
    peer = [sys.executable, "-m", "mlperf_logging.result_summarizer", package, usage, f"{version}.0"]
    subprocess.run([*peer, "--csv", "theirs.csv"], cwd=tmp_path, check=True, capture_output=True)
    assert read_csv(tmp_path / "ours.csv") == read_csv(tmp_path / "theirs.csv")


def test_the_official_columns_cover_every_round_of_mlperf_logging():
    from mlperf_logging.benchmark_meta import get_allowed_benchmarks

    layouts = json.loads((DATA / "published-tables.json").read_bytes())
    rounds = [name for name in mlaudit.ruleset_names() if name.startswith(("training", "hpc"))]
    assert set(layouts) == set(rounds) - {"training-0.5"}
    for name, layout in layouts.items():
        assert layout["benchmarks"] == list(dict.fromkeys(get_allowed_benchmarks(*name.split("-"))))
        assert set(layout["benchmarks"]) >= set(mlaudit.load_ruleset(name).benchmarks)


@pytest.mark.parametrize("name", NAMES)
def test_a_name_stays_text(toy, command, tmp_path, name):
    toy.add("box", 5, system_name=name, status=name, submitter=name)
    files = [part for suffix in ("csv", "xlsx", "json", "md") for part in ("-o", tmp_path / f"a.{suffix}")]
    command("summary", *toy.arguments(), *files, "--csv", tmp_path / "b.csv")
    assert json.loads((tmp_path / "a.json").read_text())["results"][0]["system_name"] == name
    for file in ("a.csv", "b.csv"):
        cells = read_csv(tmp_path / file)[1]
        assert (f"'{name}" if name[0] in "=@" else name) in cells
        assert not any(cell.startswith(("=", "@")) for cell in cells)
    for sheet in openpyxl.load_workbook(tmp_path / "a.xlsx"):
        cells = [cell for row in sheet for cell in row]
        assert name in [str(cell.value).strip() for cell in cells]
        assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)
    tokens = MarkdownIt().enable("table").parse((tmp_path / "a.md").read_text(encoding="utf-8"))
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} == {"text"}
    uncalled = name.replace("@", "@\N{WORD JOINER}")
    assert f"Closed division, {uncalled}" in [child.content for child in inline]


def test_text_that_is_not_unicode_and_absurd_figures_are_written(toy, command, tmp_path):
    odd = "\ud800\0\r\n\N{SNOWMAN}"
    toy.add("box", 5, system_name=odd, framework={odd: [1]}, cost_per_hour=9e99, logged={f"opt_{odd}": odd})
    toy.add(
        "other", [0.0001] * 5, number_of_nodes=9e99, accelerators_per_node=9e99, logged={"opt_a": 10**400}
    )
    for name, file in OUTPUTS:
        assert command(name, *toy.arguments(), "-o", tmp_path / file).status < 2
    assert "\\ud800\\x00\\r\\n\N{SNOWMAN}" in (tmp_path / "out.csv").read_text(encoding="utf-8")


def test_files_are_the_same_every_time_and_the_input_is_untouched(sample, tmp_path):
    before = snapshot(sample.root)
    for seed in ("1", "2"):
        folder = tmp_path / seed
        folder.mkdir()
        files = [part for name, file in OUTPUTS if name == "summary" for part in ("-o", file)]
        for arguments in (["summary", *files, "--csv", "official.csv"], ["report", "-o", "out.html"]):
            program = [sys.executable, "-m", "mlaudit", *arguments, *sample.arguments()]
            done = subprocess.run(
                program, cwd=folder, env=os.environ | {"PYTHONHASHSEED": seed}, capture_output=True
            )
            assert done.returncode == 1, done.stderr
    first, second = ({path.name: data for path, data in snapshot(tmp_path / seed).items()} for seed in "12")
    assert len(first) == 6
    assert first == second
    assert snapshot(sample.root) == before
    with zipfile.ZipFile(tmp_path / "1/out.xlsx") as book:
        assert {member.date_time[0] for member in book.infolist()} == {1980}
        assert book.read("docProps/core.xml").count(b"1980-01-01") == 2


@pytest.mark.parametrize(("name", "file"), OUTPUTS)
def test_a_failed_write_leaves_the_old_file(sample, command, tmp_path, monkeypatch, name, file):
    def fill_the_disk(path, content):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    (tmp_path / file).write_text("old")
    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    done = command(name, *sample.arguments(), "-o", tmp_path / file)
    assert done.status == 2
    assert "no space left" in done.err
    assert snapshot(tmp_path) == {tmp_path / file: b"old"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["summary", "-o", "a.pdf"], "must end in .csv, .xlsx, .json or .md"),
        (["report", "-o", "a.txt"], "must end in .html"),
        (["summary", "-o", "a.csv", "--csv", "a.csv"], "two outputs"),
        (["report", "-o", "nowhere/a.html"], "cannot be written"),
        (["summary", "-o", "round/Acme/systems/box.json"], "one of the checked files"),
    ],
)
def test_a_wrong_output_is_refused(toy, command, tmp_path, monkeypatch, arguments, message):
    toy.add("box", 5)
    monkeypatch.chdir(tmp_path)
    before = snapshot(tmp_path)
    done = command(*arguments, *toy.arguments())
    assert (done.status, snapshot(tmp_path)) == (2, before)
    assert message in done.err


def test_check_imports_nothing_of_publishing(sample):
    program = "import sys; from mlaudit._cli.main import main; main(sys.argv[1:]); print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", program, "check", *sample.arguments()], capture_output=True, text=True
    )
    modules = set(done.stdout.splitlines()[-1].split())
    assert "mlaudit._check.api" in modules
    assert not modules & {"jinja2", "plotly", "xlsxwriter", "mlaudit._commands.summary"}

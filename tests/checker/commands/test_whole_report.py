"""A report holds all that is shown of it."""

import copy
import csv
import io
import pickle
import shutil

import pytest

import mlaudit
from generated import BENCHMARK, RULESET, aborted, power_files, valid_events, write_log, write_package
from mlaudit._cli.main import main
from mlaudit._commands.check.github import github_annotations
from mlaudit._commands.check.junit import junit_xml
from mlaudit._commands.report.view import report_page
from mlaudit._commands.summary.official import official_tables
from mlaudit._commands.summary.records import summary_json
from mlaudit._commands.summary.summary import summarise
from mlaudit._commands.summary.view import summary_markdown
from mlaudit._output.report_json import report_json
from mlaudit._output.spreadsheet import as_csv
from mlaudit.toolkit import Terminal, print_report


@pytest.fixture
def package(tmp_path):
    def runs(index):
        return aborted(valid_events()) if index == 0 else valid_events(index=index)

    files = {**power_files(), "../privateid.json": '{"private_id": "quiet-heron"}'}
    return write_package(tmp_path, runs, files=files)


def all_outputs(report):
    text = io.StringIO()
    print_report(report, Terminal(text, plain=True), verbose=True)
    summary = summarise(report)
    return [
        text.getvalue(),
        *(render(report) for render in (report_json, github_annotations, junit_xml)),
        *(
            render(summary)
            for render in (
                summary_json,
                summary_markdown,
                lambda each: as_csv(*official_tables(each)),
                report_page,
            )
        ),
    ]


def test_every_output_is_the_same_once_the_checked_files_are_gone(package, tmp_path):
    rules = write_log(tmp_path / "rules.yaml", f"extends: {RULESET}\n")
    report = mlaudit.check(package, rules)
    before = all_outputs(report)
    shutil.rmtree(package)
    rules.unlink()
    assert all_outputs(report) == before


def test_a_report_knows_its_rules_and_whose_each_result_is(package):
    report = mlaudit.check(package / "results/box" / BENCHMARK, RULESET)
    (result,) = report.results
    assert report.rules == mlaudit.load_ruleset(RULESET)
    assert report.benchmark_of(result).runs == 10
    assert (result.ruleset, result.organisation, result.system_folder) == (RULESET, "ExampleOrg", "box")


def test_a_report_can_be_copied_and_pickled(package):
    report = mlaudit.check(package, RULESET)
    assert pickle.loads(pickle.dumps(report)) == copy.deepcopy(report) == report


def test_the_table_of_an_archive_has_the_private_id(package, tmp_path):
    archive, table = tmp_path / "packed.tar.gz", tmp_path / "table.csv"
    assert main(["pack", str(package), "--ruleset", RULESET, "-o", str(archive)]) == 0
    assert main(["summary", str(archive), "--csv", str(table)]) == 0
    (row,) = csv.DictReader(table.read_text().splitlines())
    assert row["private_id"] == "quiet-heron"

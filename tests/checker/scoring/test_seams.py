"""A reader and a scoring method that the product lacks, each added as docs/architecture.md says."""

import csv
import json
from statistics import fmean

import pytest

import mlaudit
from generated import valid_events, write_log
from mlaudit._readers import RECORD_READERS, Point, RecordReader
from mlaudit._readers.records.reader import FolderRecord
from mlaudit._scoring import METHODS, Method, RunsWanted, Score


class LossTables(RecordReader):
    """A table of step and loss, or a folder that holds one as `losses`. There is no clock."""

    name = "losses"

    def records_in_file(self, file, query, *, is_named):
        return [file] if file.suffix == ".csv" else []

    def record_in_folder(self, folder):
        return FolderRecord(folder.path, covers=()) if "losses" in folder.files else None

    def read(self, record, recording):
        text = (record / "losses" if record.is_dir() else record).read_text()
        for line, (step, loss) in enumerate(csv.reader(text.splitlines()), 1):
            recording.add("loss", Point(step=int(step), quality=float(loss), line=line))


class LastStep(Method):
    """Any number of runs, of which single ones may miss the target."""

    name = "last-step"

    def runs_wanted(self, benchmark):
        return RunsWanted(2, or_more=True)

    def score(self, benchmark, runs):
        ends = [run.evaluations[-1] for run in runs]
        if not benchmark.target().is_met(fmean(end.quality for end in ends)):
            return Score(unit="steps", none_because="the mean misses the target")
        return Score(value=fmean(end.amount for end in ends), unit="steps", kept=range(len(runs)))


@pytest.fixture(autouse=True)
def registered():
    RECORD_READERS.append(LossTables())
    METHODS.append(LastStep())
    yield
    RECORD_READERS.pop()
    METHODS.pop()


@pytest.fixture
def rules(tmp_path):
    def write(scoring="scoring: trimmed-mean", benchmarks=("toy",)):
        lines = ["records: {formats: [losses]}", scoring, "benchmarks:"]
        lines += [f"  {name}: {{runs: 3, target: {{key: loss, at_most: 1}}}}" for name in benchmarks]
        return write_log(tmp_path / "contest.yaml", "\n".join(lines))

    return write


def table(last_step, last_loss=0.9):
    return f"10,3.0\n{last_step},{last_loss}\n"


@pytest.fixture
def three_runs(tmp_path):
    for name, last_step in {"a": 100, "b": 400, "c": 200}.items():
        write_log(tmp_path / "toy" / f"{name}.csv", table(last_step))
    return tmp_path / "toy"


def found(report):
    return [(finding.severity, finding.code, finding.path, finding.line) for finding in report.findings]


def test_runs_without_a_clock_are_scored_in_steps(three_runs, rules):
    report = mlaudit.check(three_runs, rules())
    (result,) = report.results
    assert (result.score, result.unit, result.minutes, result.valid) == (200, "steps", None, True)
    assert [(run.amount, run.minutes, run.kept) for run in result.runs] == [
        (100, None, False),
        (400, None, False),
        (200, None, True),
    ]
    assert found(report) == []


def test_a_record_may_be_a_folder(rules, tmp_path):
    for name, last_step in {"a": 100, "b": 400, "c": 200}.items():
        write_log(tmp_path / "toy" / name / "losses", table(last_step))
    assert [result.score for result in mlaudit.check(tmp_path / "toy", rules()).results] == [200]
    (alone,) = mlaudit.check(tmp_path / "toy" / "b", rules()).results
    assert [run.amount for run in alone.runs] == [400]


def test_a_record_may_hold_several_runs(rules, tmp_path):
    record = write_log(tmp_path / "all.csv", table(100) + table(400, 1.5) + table(200))
    report = mlaudit.check(record, rules())
    assert [result.score for result in report.results] == [200]
    assert found(report) == [("warning", "target-missed", "all.csv", 4)]
    assert report.findings[0].message.startswith(
        "all.csv #2: the best loss is 1.5, but the target is at most 1"
    )


def test_the_folder_names_the_benchmark_of_a_record_that_names_none(three_runs, rules):
    two = rules(benchmarks=("other", "toy"))
    assert [result.benchmark for result in mlaudit.check(three_runs, two).results] == ["toy"]
    with pytest.raises(mlaudit.MlauditError, match="under a folder named other or toy"):
        mlaudit.check(three_runs.rename(three_runs.with_name("runs")), two)


def test_an_empty_record_does_not_pass(rules, tmp_path):
    with pytest.raises(mlaudit.MlauditError, match="no value of loss"):
        mlaudit.check(write_log(tmp_path / "a.csv", ""), rules())


@pytest.mark.parametrize(("loss", "score", "severity"), [(1.1, 250, "note"), (2.0, None, "error")])
def test_the_method_says_how_many_runs_count_and_whether_one_may_miss(
    loss, score, severity, three_runs, rules
):
    write_log(three_runs / "d.csv", table(300, loss))
    report = mlaudit.check(three_runs, rules("scoring: last-step"))
    assert [(result.score, result.valid) for result in report.results] == [(score, score is not None)]
    assert found(report) == [(severity, "target-missed", "d.csv", 2)]


def test_too_few_runs_for_the_method(rules, tmp_path):
    write_log(tmp_path / "toy" / "a.csv", table(100))
    (finding,) = mlaudit.check(tmp_path / "toy", rules("scoring: last-step")).findings
    assert finding.message == "the folder has 1 run, but toy requires at least 2"


def test_valid_runs_that_the_method_cannot_score_do_not_pass(three_runs, rules):
    report = mlaudit.check(three_runs, rules("scoring: throughput"))
    assert found(report) == [("error", "no-score", ".", None)]
    assert "the times of its start and its stop" in report.findings[0].message


def test_a_method_scores_logs_of_events_too(tmp_path):
    for index in range(2):
        write_log(tmp_path / "runs" / f"result_{index}.txt", valid_events(index=index, division="open"))
    ours = write_log(tmp_path / "ours.yaml", "extends: training-5.1\nscoring: last-step\n")
    (result,) = mlaudit.check(tmp_path / "runs", ours).results
    assert (result.score, result.unit, result.valid) == (result.runs[0].amount, "steps", True)


def test_the_json_gives_the_unit(three_runs, rules, command):
    status, output, _ = command("check", three_runs, "--ruleset", rules(), "--format", "json")
    (result,) = json.loads(output)["results"]
    assert (status, result["score"], result["unit"], result["minutes"]) == (0, 200, "steps", None)


@pytest.mark.parametrize(
    ("field", "known"), [("scoring: lats-step", '"last-step"'), ("log_format: mlog", '"mllog"')]
)
def test_a_misspelt_name_is_refused_at_its_line(field, known, tmp_path):
    file = write_log(tmp_path / "ours.yaml", f"extends: training-5.1\n{field}\n")
    with pytest.raises(mlaudit.RuleFileError, match=f"ours.yaml:2: .*{known}"):
        mlaudit.load_ruleset(file)

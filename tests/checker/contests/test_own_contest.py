"""docs/contest.md, played through in a local repository. The jobs' steps are the page's own."""

import os
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
import yaml

import mlaudit
from recorded import write_table, write_text

DOCS = Path(__file__).parents[3] / "docs"
RULES, REFEREE, LEADERBOARD = re.findall(r"```yaml\n(.*?)```", (DOCS / "contest.md").read_text(), re.DOTALL)
# It stands in for GitHub's command, and keeps the comment.
GH = '#!/bin/sh\n[ "$1 $2 $3 $4" = "pr comment 7 --body-file" ] && cp "$5" posted.md\n'


class Job(NamedTuple):
    passed: bool
    folder: Path

    @property
    def comment(self):
        return (self.folder / "posted.md").read_text()


@pytest.fixture
def repo(tmp_path, git, commit):
    folder = tmp_path / "repo"
    git("checkout", "-q", "-b", "main")
    write_text(folder / "contest.yaml", RULES)
    write_text(folder / "waivers.yaml", "format: 1\nwaivers: []\n")
    shutil.copytree(DOCS / "recorded/sgd", folder / "entries/baseline")
    commit()
    return folder


@pytest.fixture
def run_job(repo, tmp_path):
    """Runs a workflow's scripts in a fresh clone of main. Of its actions, only the checkout matters."""
    write_text(tmp_path / "bin/gh", GH).chmod(0o755)
    write_text(tmp_path / "bin/pip", "#!/bin/sh\n").chmod(0o755)
    path = os.pathsep.join([str(tmp_path / "bin"), str(Path(sys.executable).parent), os.environ["PATH"]])

    def run(workflow, **variables):
        (job,) = yaml.safe_load(workflow)["jobs"].values()
        assert variables.keys() <= job["env"].keys()
        folder = tmp_path / f"job-{len(list(tmp_path.iterdir()))}"
        folder.mkdir()
        env = os.environ | variables | {"PATH": path, "GIT_CONFIG_GLOBAL": f"{folder}.gitconfig"}
        passed = True
        for step in job["steps"]:
            script = step.get("run", "")
            assert "${{" not in script  # which would paste an entrant's text into a shell
            if step.get("uses", "").startswith("actions/checkout"):
                assert "ref" not in step.get("with", {})
                script = f"git clone -q --no-local --single-branch -b main '{repo}' ."
            if passed or "if" in step:
                passed &= subprocess.run(["bash", "-e", "-c", script], cwd=folder, env=env).returncode == 0
        return Job(passed, folder)

    return run


@pytest.fixture
def pull_request(repo, git, commit, run_job):
    def send(author, write):
        git("checkout", "-q", "-B", author, "main")
        write(repo / "entries" / author)
        head = commit()
        git("checkout", "-q", "main")
        return run_job(REFEREE, ENTRY=f"entries/{author}", COMMIT=head, NUMBER="7")

    return send


def copy_of(runs):
    return lambda entry: shutil.copytree(runs, entry)


def write_tables(entry, best=0.95, metric="val_acc"):
    chance = random.Random(entry.name)
    for seed in range(5):
        values = [round(best - 9 / step - chance.random() / 100, 4) for step in range(50, 1000, 50)]
        rows = "".join(f"{50 * step},{value}\n" for step, value in enumerate(values, 1))
        write_text(entry / f"seed-{seed}/metrics.csv", f"step,{metric}\n{rows}")


def test_the_pages_rule_file_is_the_one_that_it_runs():
    assert (DOCS / "recorded/contest.yaml").read_text() == RULES
    assert len(RULES.splitlines()) <= 12


def test_three_entrants(repo, git, commit, pull_request, run_job, monkeypatch, command):
    honest = pull_request("honest", copy_of(DOCS / "recorded/adam"))
    assert honest.passed
    assert "| honest | 5/5 | 250 steps | 0.965333 | 0.021 | valid |" in honest.comment
    assert "**RECORD**: sent/entries/honest is valid, and beats entries/baseline by 54.5%" in honest.comment
    git("merge", "-q", "honest")

    short = pull_request("short", write_tables)
    assert not short.passed
    assert re.search(r"mean-missed\*\*: the mean val_acc of 5 runs is 0\.93\d+ at best", short.comment)

    copier = pull_request("copier", copy_of(repo / "entries/honest"))
    assert not copier.passed
    assert "**copied-runs**: 5 runs in common with the earlier entry honest" in copier.comment
    assert "RECORD" not in copier.comment + short.comment

    board = run_job(LEADERBOARD)
    assert board.passed
    page = (board.folder / "site/index.html").read_text()
    assert re.findall(r'title="(\w+)">\1</a>', page.partition('class="scroll board"')[2])[:2] == [
        "honest",
        "baseline",
    ]

    # The teacher accepts the copy, with the page's own command.
    git("checkout", "-q", "copier")
    monkeypatch.chdir(repo)
    waive = "waive . copied-runs entries/copier --reason Team --ruleset contest.yaml --waivers waivers.yaml"
    assert command(*waive.split()).status == 0
    git("checkout", "-q", "main")
    commit()
    waived = pull_request("copier", copy_of(repo / "entries/honest"))
    assert (waived.passed, "valid, waived" in waived.comment, "NO RECORD" in waived.comment) == (True,) * 3


@pytest.mark.parametrize("file", ["contest.yaml", "waivers.yaml", "entries/baseline/note.txt"])
def test_an_entrant_can_change_nothing_but_their_entry(repo, pull_request, file):
    def write(entry):
        write_tables(entry)
        write_text(repo / file, RULES.replace("0.96", "0.5"))

    job = pull_request("eager", write)
    assert (job.passed, job.comment.strip()) == (False, "FAIL: change only `entries/eager`")


def test_an_entrys_own_rules_code_and_links_have_no_effect(pull_request, tmp_path):
    def write(entry):
        write_tables(entry)
        write_text(entry / "contest.yaml", RULES.replace("0.96", "0.5"))
        for name in ("sitecustomize.py", "mlaudit.py", "conftest.py"):
            write_text(entry / name, f"open({str(tmp_path / 'ran')!r}, 'w')")
        (entry / "linked.csv").symlink_to(write_text(tmp_path / "private.csv", "step,val_acc\n1,hidden\n"))

    job = pull_request("eager", write)
    assert (job.passed, "mean-missed" in job.comment, "hidden" in job.comment) == (False, True, False)
    assert not (tmp_path / "ran").exists()


def test_an_entry_that_cannot_be_checked_is_told_why_and_calls_nobody(pull_request):
    job = pull_request("lost", lambda entry: write_tables(entry, metric="@teacher val_acc"))
    assert not job.passed
    assert "\n    error: no run has the metric val_acc; did you mean @teacher val_acc?" in job.comment


@pytest.fixture
def entries(tmp_path):
    write_text(tmp_path / "contest.yaml", RULES)
    write_tables(tmp_path / "entries/zoe", best=0.999)
    return tmp_path / "entries"


def outcome(entries, **options):
    report = mlaudit.check(entries, entries.parent / "contest.yaml", **options)
    errors = [(each.code, each.path) for each in report.findings if each.severity == "error"]
    return {result.path: result.valid for result in report.results}, errors


def test_an_entry_is_one_result_however_its_runs_are_nested(entries):
    write_tables(entries / "ann/entries/good", best=0.999)
    write_tables(entries / "ann/bad", best=0.8)
    assert outcome(entries) == ({"ann": False, "zoe": True}, [("mean-missed", "ann")])


@pytest.mark.parametrize(
    "write",
    [
        lambda entry: write_text(entry / "run.wandb", "binary"),
        lambda entry: write_tables(entry, metric="accuracy"),
        lambda entry: entry.symlink_to(entry.with_name("zoe")),
        lambda entry: (entry.mkdir(), (entry / "runs").symlink_to(entry.with_name("zoe"))),
    ],
)
def test_an_entry_without_runs_is_an_error_and_spoils_no_other(entries, write):
    write(entries / "ann")
    assert outcome(entries) == ({"zoe": True}, [("unchecked-path", "ann")])


def test_a_copy_in_another_format_is_found_and_both_are_told(entries):
    for table in entries.glob("zoe/*/metrics.csv"):
        rows = (line.split(",") for line in table.read_text().splitlines()[1:])
        lines = "".join(f'{{"step": {step}, "val_acc": {value}}}\n' for step, value in rows)
        write_text(entries / "ann" / f"{table.parent.name}.jsonl", lines)
    assert outcome(entries)[1] == [("copied-runs", "ann"), ("copied-runs", "zoe")]


def test_an_entry_may_keep_its_own_earlier_runs(entries, tmp_path):
    shutil.copytree(entries, tmp_path / "before/entries")
    assert outcome(entries, previous=tmp_path / "before/entries") == ({"zoe": True}, [])


def test_a_few_equal_counts_of_right_answers_accuse_nobody(tmp_path):
    for name, seconds in (("ann", 7), ("bob", 9)):
        rows = [(step, seconds * step, right / 360) for step, right in enumerate((301, 340, 347, 349), 1)]
        write_table(tmp_path / f"entries/{name}/run.csv", rows)
    write_text(
        tmp_path / "contest.yaml",
        "records: {results: entries/*}\nbenchmarks: {a: {target: {key: acc, at_least: 0.9}}}",
    )
    assert outcome(tmp_path / "entries") == ({"ann": True, "bob": True}, [])

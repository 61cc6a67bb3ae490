"""`diff` names the files of code that changed, and the results that rest on them."""

import shutil

import pytest

from generated import BENCHMARK, RULESET, SCRIPT, valid_events, write_log, write_package

CODE = f"benchmarks/{BENCHMARK}/implementations"


@pytest.fixture
def new(tmp_path):
    """A copy of old/Acme, whose two systems each have an implementation."""
    for number, system in enumerate(("box", "crate")):

        def runs(index, first=10 * number):
            return valid_events(index=first + index, submission_org="Acme")

        package = write_package(tmp_path / "old", runs, org="Acme", system=system)
        (package / CODE / system).mkdir()
        for name in ("train.py", f"config_{system}.sh"):
            (package / CODE / name).rename(package / CODE / system / name)
    return shutil.copytree(tmp_path / "old", tmp_path / "new") / "Acme"


@pytest.fixture
def diff(cli):
    return lambda *more, sides=("old", "new"): cli("diff", *sides, "--ruleset", RULESET, *more)


def test_a_changed_script_is_named_with_the_results_that_rest_on_it(new, diff):
    write_log(new / CODE / "box/train.py", f"{SCRIPT}lr *= 2\n")
    data = diff("--format", "json").json
    file, result = f"Acme/{CODE}/box/train.py", f"Acme/results/box/{BENCHMARK}"
    (change,) = data["code"]
    assert change["files"] == [{"path": file, "status": "changed", "lines_added": 1, "lines_removed": 0}]
    assert change["results"] == [result]
    assert [(each["path"], each["code"]) for each in data["results"]] == [(result, [file])]
    assert "1 changed, 1 unchanged" in diff().out
    assert "11 + lr *= 2" in diff("-v").out


@pytest.mark.parametrize(
    ("file", "systems"),
    [
        (f"{CODE}/crate/weights.bin", ["crate"]),
        (f"results/crate/{BENCHMARK}/config_more.sh", ["crate"]),
        (f"benchmarks/{BENCHMARK}/helpers.py", ["box", "crate"]),
        ("benchmarks/common/helpers.py", ["box", "crate"]),
        (f"{CODE}/unused/helpers.py", []),
    ],
)
def test_a_new_file_concerns_the_results_that_may_use_it(new, diff, file, systems):
    write_log(new / file, b"\0\1")
    (change,) = diff("--format", "json").json["code"]
    assert [each["path"] for each in change["files"]] == [f"Acme/{file}"]
    assert change["results"] == [f"Acme/results/{system}/{BENCHMARK}" for system in systems]


def test_other_line_ends_and_packing_change_nothing(new, cli, diff):
    write_log(new / CODE / "box/train.py", SCRIPT.replace("\n", "\r\n"))
    assert cli("pack", new, "-o", "Acme.tar.gz", "--ruleset", RULESET).status == 0
    data = diff("--format", "json", sides=("old/Acme", "Acme.tar.gz")).json
    assert (data["code"], data["unchanged_results"]) == ([], 2)


def test_changed_lines_show_no_secret_and_no_control_character(new, diff):
    write_log(new / CODE / "box/train.py", f'{SCRIPT}api_key = "s3cr3tV4lu3xyz"  # \x1b[2J\n')
    write_log(new / CODE / "box/.env", "ANYTHING=h1dd3n\n")
    write_log(new / CODE / "box/deploy.pem", "-----BEGIN " + "PRIVATE KEY-----\nMIIEvQ\n")
    write_log(new / CODE / "box/sign.asc", "-----BEGIN PGP " + "PRIVATE KEY BLOCK-----\nlQOYBF\n")
    text = diff("-v").out
    assert all(name in text for name in ("api_key", ".env", "deploy.pem", "sign.asc"))
    assert not any(hidden in text for hidden in ("s3cr3t", "h1dd3n", "MIIEvQ", "lQOYBF", "\x1b"))

"""The manual's examples. Whole tutorials are followed in the tests of their subjects."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

import mlaudit
from mlaudit._cli.main import main
from mlaudit._cli.parser import parser_for

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md"), ROOT / "submissions_example/README.md"]
PRINTED_BY_PROGRAM = {
    "docs/compare.md": "throughput 1.69",
    "docs/planning.md": "32 48",
    "docs/python.md": "lora_finetuning True",
    "docs/time.md": "samples_count",
}


def blocks(language, containing=""):
    return [
        pytest.param(code, id=f"{page.relative_to(ROOT)}-{number}")
        for page in sorted(PAGES)
        for number, (name, code) in enumerate(
            re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
        )
        if name == language and re.search(containing, code)
    ]


def commands_in(script):
    for command in re.findall(r"\bmlaudit ([a-z].*)", re.sub(r"\\\n|#.*", "", script)):
        yield shlex.split(re.split(r" [|>&]", command)[0])


# Published rounds are not in the repository.
@pytest.mark.parametrize("block", blocks("console", r"\A(?!.*training_results_)"))
def test_a_command_prints_what_is_shown(block, capsys, monkeypatch):
    monkeypatch.chdir(ROOT)
    command, shown = block.split("\n", 1)
    main(*commands_in(command))
    printed = capsys.readouterr().out
    fits = doctest.OutputChecker().check_output
    assert fits(shown.replace("...\n", "..."), printed, doctest.ELLIPSIS), printed


@pytest.mark.parametrize("block", blocks("sh", r"\bmlaudit [a-z]"))
def test_a_script_has_only_commands_and_flags_that_exist(block):
    for arguments in commands_in(block):
        assert parser_for(arguments[0]).parse_args(arguments).run_command


@pytest.mark.parametrize("block", blocks("python", r"\Aimport mlaudit\n"))
def test_a_program_runs(block, tmp_path, monkeypatch, capsys, request):
    monkeypatch.chdir(tmp_path)
    for folder in ("docs", "submissions_example"):
        Path(folder).symlink_to(ROOT / folder)
    shutil.copy(next((ROOT / "docs/regression").rglob("result_0.txt")), ".")
    exec(block, {})
    page = request.node.callspec.id.rpartition("-")[0]
    assert PRINTED_BY_PROGRAM[page] in capsys.readouterr().out


@pytest.mark.parametrize("block", blocks("yaml", r"\A(extends|records|target|schedule|convergence):"))
def test_a_rule_file_loads(block, tmp_path):
    if not block.startswith(("extends", "records")):
        block = f"extends: training-5.1\nbenchmarks:\n  llama2_70b_lora:\n    {block}"
    (tmp_path / "rules.yaml").write_text(block, encoding="utf-8")
    assert mlaudit.load_ruleset(tmp_path / "rules.yaml").benchmarks


def test_every_block_names_its_language():
    assert [block.id for block in blocks("")] == []

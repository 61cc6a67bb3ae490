"""The rule language: what a user's file can say, and how its mistakes are named."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

import mlaudit
from generated import changed, codes, valid_events
from mlaudit._rules.bundled import DATA, bundled_file
from mlaudit._rules.formula import Formula
from snapshots import assert_snapshot

SNAPSHOTS = Path(__file__).parent / "resolved"
HEAD = "extends: training-5.1\nbenchmarks:\n  llama2_70b_lora:\n"


@pytest.fixture
def rule_file(tmp_path):
    def write(text, name="rules.yaml"):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return tmp_path / name

    return write


@pytest.mark.parametrize("name", mlaudit.ruleset_names())
def test_a_bundled_ruleset_is_valid_and_survives_being_printed(name, rule_file):
    assert (
        mlaudit.load_ruleset(bundled_file(name)).benchmarks.keys()
        == mlaudit.load_ruleset(name).benchmarks.keys()
    )
    printed = mlaudit.load_ruleset(name).to_yaml()
    assert mlaudit.load_ruleset(rule_file(printed)).to_yaml() == printed


@pytest.mark.parametrize("name", mlaudit.ruleset_names())
def test_a_change_to_one_round_does_not_leak_into_others_unseen(name):
    assert_snapshot(SNAPSHOTS / f"{name}.yaml", mlaudit.load_ruleset(name).to_yaml())


def test_an_added_ruleset_can_be_chosen_at_once(tmp_path):
    shutil.copytree(DATA, tmp_path / "mlaudit_rules")
    (tmp_path / "mlaudit_rules/rulesets/training-9.0.yaml").write_text(
        'extends: training-5.1\nruns_until: "2099-01"\n'
    )
    script = "from mlaudit._rules.loading import latest_ruleset; print(latest_ruleset().name)"
    chosen = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert chosen == "training-9.0\n"


@pytest.mark.parametrize("file", sorted((DATA / "schemas").glob("*.json")), ids=lambda file: file.name)
def test_a_schema_is_a_schema(file):
    assert jsonschema.Draft202012Validator.check_schema(json.loads(file.read_text())) is None


def test_the_example_in_the_docs_works(rule_file, check_log):
    page = (Path(__file__).parents[3] / "docs/rules.md").read_text()
    rules = str(rule_file(page.split("```yaml\n")[1].split("```")[0]))
    events = valid_events(rules, "digits", global_batch_size=128)
    assert list(mlaudit.load_ruleset(rules).benchmarks) == ["digits"]
    assert check_log(events, rules).findings == ()
    assert codes(check_log(changed(events, "opt_base_learning_rate", value=0.001), rules)) == {
        "formula-value"
    }


def test_maps_merge_null_deletes_and_files_extend_files(rule_file, check_log):
    rule_file(
        HEAD + "    closed:\n      lora_rank: {equals: 32}\n      lora_alpha: null\n  rgat: null\n",
        "base.yaml",
    )
    rules = rule_file(
        "extends: base.yaml\nclosed:\n  global_batch_size: {at_most: 4, severity: warning, help: shrink}\n"
    )
    (finding,) = check_log(valid_events(lora_rank=32, lora_alpha=1), rules).findings
    assert (finding.severity, finding.help) == ("warning", "shrink")
    assert "rgat" not in mlaudit.load_ruleset(rules).benchmarks
    assert mlaudit.load_ruleset("training-5.1").benchmark("llama2_70b_lora").fixed_values()["lora_rank"] == 16


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("1e-8", 1e-8),
        ("no", "no"),
        ("010", 10),
        ("1_200_000", 1200000),
        ("'16'", "16"),
        ("True", True),
        ("2021-09-16", "2021-09-16"),
    ],
)
def test_values_mean_what_was_typed(typed, meant, encoding, rule_file):
    text = HEAD + f"    closed:\n      key: {{equals: {typed}}}  # café\n"
    value = (
        mlaudit.load_ruleset(rule_file(text.replace("\n", "\r\n").encode(encoding)))
        .benchmark("llama2_70b_lora")
        .fixed_values()["key"]
    )
    assert (value, type(value)) == (meant, type(meant))


BOMB = "a0: &a0 [x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{f'*a{n - 1}, ' * 8}]\n" for n in range(1, 30)
)
DEEP_BY_ALIASES = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 60))
NESTED_VALUES = "".join(f"      a{n}: values.a{n + 1}\n" for n in range(20)) + "      a20: 1\n"
GROWING_VALUES = "".join(f"      a{n}: {f'values.a{n + 1} + ' * 30}1\n" for n in range(7)) + "      a7: 1\n"
MISTAKES = [
    (HEAD + "    closed:\n      lora_rank: {equal: 3}\n", 5, "did you mean equals"),
    (HEAD + "    runs: ten\n", 4, "not a whole number"),
    (HEAD + "    runs: 3\n    runs: 4\n", 5, "given twice, first on line 4"),
    (HEAD + "    drop: 5\n", 4, "leaves none"),
    (HEAD + "    closed:\n      lora_rank: {count: 2}\n", 5, '"any"'),
    (HEAD + "    closed:\n      lora_rank: {formula: batch_size * 2}\n", 5, "did you mean global_batch_size"),
    (HEAD + "    closed:\n      lora_rank: {formula: 2 *}\n", 5, "neither a number nor a formula"),
    (HEAD + "    closed:\n      lora_rank: {formula: \"__import__('os')\"}\n", 5, "not allowed"),
    (HEAD + "    closed:\n      lora_rank: {formula: lora_alpha.real}\n", 5, "not allowed"),
    (HEAD + "    closed:\n      lora_rank: {formula: 9 ** 9 ** 9}\n", 5, "cannot be computed"),
    (HEAD + "    closed:\n      lora_rank: {formula: " + "1 + " * 200 + "1}\n", 5, "limit of 500"),
    (HEAD + "    closed:\n      lora_rank: {at_least: .inf}\n", 5, "maximum"),
    (HEAD + "    closed:\n      lora_rank: {after: [run_strat]}\n", 5, "did you mean run_start"),
    (HEAD + "    closed:\n      lora_rnk: null\n", 5, "did you mean lora_rank"),
    (HEAD + "    closed:\n      w: {each_once: {t: ['{1..999999999}']}}\n", 5, "limit of 100000"),
    (HEAD + "    target:\n      at_most: 0,925\n", 5, "not allowed"),
    (HEAD + "\truns: 3\n", 4, "spaces, not tabs"),
    ("title:\xa0x\nextends: training-5.1\n", 2, "no-break space"),
    ("```yaml\nextends: training-5.1\n```\n", 1, "remove the lines of ```"),
    ("extends: training-5.1\nbenchmarks:\n  new:\n    runs: 5\n", 3, "target"),
    ("extends: training-5.1\nbenchmarks:\n  new: {runs: 5, target: {key: loss}}\n", 3, "needs a limit"),
    ("extends: training-5.1\nbenchmarks:\n  new: {like: lama31_8b}\n", 3, "did you mean llama31_8b"),
    ("extends: training-5.1\nseverities: {run-count: note}\n", 2, "always an error"),
    ("extends: training-5.1\nseverities: {fixed-valu: note}\n", 2, "did you mean fixed-value"),
    ("format: 2\nextends: training-5.1\n", 1, "2 is not 1"),
    ("title: x\nextends: training-5.10\n", 2, "did you mean training-5.1"),
    ("extends: rules.yaml\n", 1, "leads back"),
    ("title: x\n", 1, "at least one benchmark"),
    ("", 1, "one map"),
    (HEAD + "    closed:\n      lora_rank: {above: values.eval_intervl}\n", 5, "did you mean eval_interval"),
    (HEAD + "    values:\n      a: batch_size * 2\n", 5, "did you mean global_batch_size"),
    (HEAD + "    values:\n      a: values.b\n      b: values.a + 1\n", 5, "defined by itself"),
    (HEAD + "    values:\n      my value: 1\n", 5, "only letters"),
    (HEAD + "    values:\n" + NESTED_VALUES, 5, "limit of 8 levels"),
    (HEAD + "    values:\n" + GROWING_VALUES, 5, "limit of 500"),
    ("extends: training-5.1\ncommon:\n  seed: {above: values.eval_interval}\n", 3, "benchmark's own rules"),
    ("a: &a [*a]\n", 1, "no anchor"),
    (BOMB, 6, "limit of 100000 entries"),
    (DEEP_BY_ALIASES, 32, "limit of 32 levels"),
    ("a: " + "[" * 100, 1, "limit of 32 levels"),
]  # fmt: skip


@pytest.mark.parametrize(
    ("text", "line", "words"), MISTAKES, ids=[f"{n}-{m[2]}" for n, m in enumerate(MISTAKES)]
)
def test_a_mistake_is_named_with_its_place(text, line, words, rule_file):
    with pytest.raises(mlaudit.RuleFileError) as raised:
        mlaudit.load_ruleset(rule_file(text))
    assert f"rules.yaml:{line}: " in str(raised.value)
    assert words in str(raised.value)


def test_a_mistake_is_blamed_on_the_file_that_made_it(rule_file):
    rule_file(HEAD + "    runs: ten\n", "base.yaml")
    with pytest.raises(mlaudit.RuleFileError, match=r"base\.yaml:4"):
        mlaudit.load_ruleset(rule_file("extends: base.yaml\ntitle: mine\n"))


def test_limits_on_size_and_on_extends(rule_file):
    with pytest.raises(mlaudit.RuleFileError, match="at most 1 MiB"):
        mlaudit.load_ruleset(rule_file("#" * (2 << 20)))
    for number in range(70):
        rule_file(f"extends: {number + 1}.yaml\n", f"{number}.yaml")
    with pytest.raises(mlaudit.RuleFileError, match="limit of 64 files"):
        mlaudit.load_ruleset(rule_file("extends: 0.yaml\n"))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("7 / 2 + 7 // 2 + 7 % 2", 7.5),
        ("-x ** 2", -9),
        ("ceil(8000 * 1152 / 1872)", 4924),
        ("1 if 2 < x <= 3 and not x == 4 else 2", 1),
        ("max(pair[0], min(pair[1], x))", 3),
        ("whole(log2(8)) or 1 / 0", 1),
        ("x / (x - 3)", None),
        ("(-x) ** 0.5", None),
        ("x ** 1e9", None),
        ("pair * 2", None),
        ("absent + 1", None),
    ],
)
def test_formulas(text, value):
    assert Formula(text, {})({"x": 3, "pair": [1, 5]}) == value

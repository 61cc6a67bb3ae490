"""`mlaudit plan` says beforehand what `check` will say afterwards."""

import json

import pytest
import yaml

import mlaudit
from generated import RULESET, codes, valid_events, valid_settings, write_log

LORA, LLAMA = "llama2_70b_lora", "llama31_8b"
BUNDLED = [mlaudit.load_ruleset(name) for name in mlaudit.ruleset_names()]
WITH_LOGS = [ruleset.name for ruleset in BUNDLED if ruleset.log_format == "mllog" and not ruleset.records]


@pytest.fixture
def plan(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(benchmark, *flags, ruleset=RULESET):
        status, output, errors = command("plan", ruleset, benchmark, *flags, "--format", "json")
        return status, json.loads(output) if output else errors

    return run


def found(data):
    return [(each["severity"], each["code"], each["key"]) for each in data["findings"]]


def test_lora_at_the_batch_size_of_the_reference(plan):
    status, data = plan(LORA, "--batch-size", 8)
    assert (status, data["findings"], data["runs"]) == (0, [], 10)
    assert data["required"] == {
        "train_samples": 3901,
        "eval_samples": 173,
        "lora_rank": 16,
        "lora_alpha": 32,
        "lora_dropout": 0.1,
        "opt_adamw_weight_decay": 0.0001,
        "opt_gradient_clip_norm": 0.3,
    }
    assert data["to_choose"]["opt_base_learning_rate"] == "at least 0"
    assert data["evaluations"]["first"] == {"amount": 1536, "samples": 1536, "steps": 192}
    assert data["evaluations"]["every"] == {"amount": 384, "samples": 384, "steps": 48}
    figures = [data["convergence"][name] for name in ("reference_mean", "lowest_mean", "largest_factor")]
    assert figures == pytest.approx([3178.67, 2960.64, 1.0736], rel=1e-4)


@pytest.mark.parametrize("ruleset", WITH_LOGS)
def test_a_plan_names_every_value_that_a_log_needs(ruleset):
    for name in mlaudit.load_ruleset(ruleset).benchmarks:
        settings = valid_settings(ruleset, name)
        rules = mlaudit.load_ruleset(ruleset).benchmark(name).events("closed").values()
        conditions = {key: settings[key] for rule in rules for key in rule.when if key in settings}
        planned = mlaudit.plan(ruleset, name, settings=conditions)
        named = {*conditions, *planned.required, *planned.to_choose, *planned.to_log}
        once = {rule.key for rule in rules if rule.count == "1"}
        assert {key for key in once & settings.keys() if not key.startswith("submission_")} - named == set()


def test_derived_values_follow_the_batch_size_and_each_other(plan):
    required = plan("llama31_405b", "--batch-size", 2304)[1]["required"]
    assert (required["opt_base_learning_rate"], required["opt_learning_rate_decay_steps"]) == (16e-5, 596000)
    assert "opt_learning_rate_decay_steps" in plan(LLAMA, "--batch-size", 32)[1]["to_choose"]
    required = plan(LLAMA, "--batch-size", 32, "--set", "opt_learning_rate_warmup_steps=16")[1]["required"]
    assert required["opt_learning_rate_decay_steps"] == 1_199_984


def test_multiples_are_each_rounded_by_themselves():
    evaluations = mlaudit.plan("training-5.0", "stable_diffusion", batch_size=768).evaluations
    assert (evaluations.at_multiples, [each.steps for each in evaluations.points[:3]]) == (
        True,
        [667, 1334, 2000],
    )


def test_an_interval_is_rounded_up_to_whole_steps():
    evaluations = mlaudit.plan(RULESET, LORA, batch_size=10).evaluations
    assert [(point.samples, point.steps) for point in evaluations.points[:2]] == [(1560, 156), (1950, 195)]


@pytest.mark.parametrize("ruleset", WITH_LOGS)
def test_a_log_that_follows_the_plan_has_no_finding(ruleset, tmp_path):
    for name, benchmark in mlaudit.load_ruleset(ruleset).benchmarks.items():
        sizes = (
            [point.batch_size for point in benchmark.reference_curve.points]
            if benchmark.reference_curve
            else []
        )
        for size in {*sizes, *(size - 16 for size in sizes[1:] if size > 32)} or {1024}:
            settings = valid_settings(ruleset, name, global_batch_size=size)
            planned = mlaudit.plan(ruleset, name, settings=settings, complete=True)
            amounts = [point.amount for point in planned.evaluations.points] if planned.evaluations else None
            events = valid_events(ruleset, name, amounts=amounts, **{**settings, **planned.required})
            report = mlaudit.check(write_log(tmp_path / "result_0.txt", events), ruleset)
            assert (name, size, planned.passed, codes(report)) == (name, size, True, set())


@pytest.mark.parametrize(
    ("benchmark", "settings", "code"),
    [
        (LORA, {"global_batch_size": 4096}, "no-reference-point"),
        (LORA, {"global_batch_size": 10**24}, "no-reference-point"),
        (LORA, {"global_batch_size": 0}, "disallowed-value"),
        (LORA, {"global_batch_size": -8}, "disallowed-value"),
        ("flux1", {"global_batch_size": 0}, "disallowed-value"),
        (LORA, {"lora_rank": 32}, "fixed-value"),
        (LORA, {"seed": 1.5}, "seed-invalid"),
        ("llama31_405b", {"opt_base_learning_rate": 0.001}, "formula-value"),
    ],
)
def test_what_check_refuses_is_refused_beforehand(plan, check_package, benchmark, settings, code):
    values = {**valid_settings(RULESET, benchmark), **settings}
    status, data = plan(benchmark, *(f"--set={key}={value}" for key, value in values.items()))
    assert (status, [each["code"] for each in data["findings"]]) == (1, [code])
    findings = mlaudit.check_hyperparameters(values, benchmark=benchmark, ruleset=RULESET)
    assert [each.code for each in findings] == [code]

    def run(index):
        events = valid_events(benchmark=benchmark, index=index)
        return [{**each, "value": settings.get(each["key"], each["value"])} for each in events]

    assert not check_package(run, benchmark=benchmark).passed


def test_a_missing_reference_point_is_as_grave_as_the_round_and_the_flags_make_it(plan):
    warned = [("warning", "no-reference-point", None)]
    assert found(plan(LORA, "--batch-size", 4096, ruleset="training-4.0")[1]) == warned
    assert found(plan(LORA, "--batch-size", 4096, "--rcp-bypass")[1]) == warned
    status, data = plan(LORA, "--batch-size", 4096, "--division", "open")
    assert (status, data["convergence"], data["required"]) == (0, None, {})


def test_a_batch_size_that_gives_half_a_prompt_is_refused(plan):
    status, data = plan("qwen35_397b_grpo", "--batch-size", 100, ruleset="training-6.1")
    assert (status, found(data)) == (1, [("error", "wrong-type", "num_prompts_per_step")])


def test_a_written_rule_is_a_warning_of_require_hyperparameters():
    values = valid_settings(RULESET, LORA, lora_alpha=16)
    with pytest.warns(mlaudit.HyperparameterWarning, match="lora_alpha is 16") as caught:
        mlaudit.require_hyperparameters(values, benchmark=LORA, ruleset=RULESET)
    assert caught[0].filename == __file__


def test_the_text_is_ready_to_paste(command, plan, tmp_path):
    status, output, _ = command("plan", "5.1", "llama31_405b", "--batch-size", 2304)
    block = next(part for part in output.split("\n\n") if part.startswith("# Fixed"))
    required = plan("llama31_405b", "--batch-size", 2304)[1]["required"]
    assert (status, yaml.safe_load(block)) == (0, {**required, "global_batch_size": 2304})
    assert "331776   144  factor 1.1111" in output
    assert plan("llama31_405b", "--config", write_log(tmp_path / "pasted.yaml", block))[1]["findings"] == []


CONFIGS = {
    "deepspeed.json": """{
\t"train_batch_size": 32, "gradient_accumulation_steps": "auto", "gradient_clipping": 1.0,
\t"optimizer": {"type": "AdamW", "params": {"lr": 4e-4, "eps": 1e-5,
\t\t"betas": [0.9, 0.999]}},
\t"scheduler": {"type": "WarmupCosineLR", "params": {"warmup_num_steps": 16}}
}""",
    "titan.toml": """
[optimizer]
name = "AdamW"
lr = 4e-4
beta2 = 0.999
[lr_scheduler]
warmup_steps = 16
[training]
global_batch_size = 32
seq_len = 8192
""",
    "hydra.yaml": """
rate: 4e-4
data: {global_batch_size: 32}
optimizer: {_target_: torch.optim.AdamW, lr: "${rate}", betas: [0.9, 0.999], eps: "${oc.env:EPS}"}
scheduler: {warmup_steps: 16}
""",
}


@pytest.mark.parametrize("name", CONFIGS)
def test_a_frameworks_configuration_is_understood(plan, tmp_path, name):
    write_log(tmp_path / name, "\ufeff" + CONFIGS[name].replace("\n", "\r\n"))
    status, data = plan(LLAMA, "--config", name)
    assert (status, found(data)) == (1, [("error", "fixed-value", "opt_adamw_beta_2")])
    assert data["findings"][0]["path"] == name
    required = data["required"]
    assert (required["opt_end_learning_rate"], required["opt_learning_rate_decay_steps"]) == (4e-5, 1_199_984)


def test_a_finding_names_the_entry_and_its_line(plan, tmp_path):
    write_log(tmp_path / "adapter.yaml", "peft:\n  lora_alpha: 32\n  r: 8\n")
    (finding,) = plan(LORA, "--batch-size", 8, "--config", "adapter.yaml")[1]["findings"]
    assert (finding["line"], finding["message"].endswith("(from peft.r)")) == (3, True)


def test_what_is_typed_goes_first_and_a_slip_is_pointed_out(plan, tmp_path):
    write_log(tmp_path / "a.yaml", "global_batch_size: 4096\nlora_rnak: 8\n")
    status, data = plan(LORA, "--batch-size", 8, "--config", "a.yaml")
    assert (status, data["batch_size"]) == (0, 8)
    assert data["remarks"] == [
        "no rule is about lora_rnak, from a.yaml; did you mean lora_rank?",
        "global_batch_size is 8, from the command line, in place of 4096 from a.yaml",
    ]


def test_names_that_mean_something_else_are_not_taken():
    script = {"train_batch_size": 2, "data": {"seed": 1}, "model": {"seed": 2}}  # the batch of one device
    assert mlaudit.settings_in_config(script, benchmark=LORA, ruleset=RULESET) == {}
    deepspeed = {"ds": {"train_batch_size": 8, "zero_optimization": {"stage": 3}}}
    assert mlaudit.settings_in_config(deepspeed, benchmark=LORA, ruleset=RULESET) == {"global_batch_size": 8}


def test_two_entries_for_one_key_need_a_choice(plan, tmp_path):
    write_log(tmp_path / "a.yaml", "actor: {lr: 0.1}\ncritic: {lr: 2}\n")
    flags = ["--batch-size", 8, "--config", "a.yaml"]
    assert "may be 0.1 (actor.lr) or 2 (critic.lr)" in plan(LORA, *flags)[1]
    assert plan(LORA, *flags, "--set", "opt_base_learning_rate=0.1")[0] == 0
    assert plan(LORA, *flags, "--rename", "actor.lr=opt_base_learning_rate")[0] == 0
    write_log(tmp_path / "a.yaml", "actor: {lr: 0.1}\ncritic: {lr: -2}\n")
    assert plan(LORA, *flags)[0] == 1
    assert plan(LORA, *flags, "--rename", "actor.lr=opt_base_learning_rate")[0] == 0
    assert plan(LORA, *flags, "--rename", "critic.lr=opt_base_learning_rate")[0] == 1


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.yaml", "- 1\n", "a configuration is one map"),
        ("a.yaml", "lr: [1\n", "a.yaml:2: not valid YAML"),
        ("a.yaml", "lr: 1\nlr: 2\n", "given twice"),
        ("a.toml", "lr = \n", "not valid TOML"),
        ("a.toml", b"name = '\xe9'\n", "not UTF-8"),
        ("a.toml", "#" * (2 << 20), "at most 1 MiB"),
        ("a.yaml", "lr: 1\n", "--batch-size N"),
    ],
    ids=range(7),
)
def test_a_configuration_that_cannot_be_used(plan, tmp_path, name, content, message):
    status, errors = plan(LORA, "--config", write_log(tmp_path / name, content))
    assert (status, message in errors) == (2, True)


BIG = "llama31_405b"  # at batch size 1152: a rate of 8e-05, and 8000 steps of warm-up in 1200000
WARM_UP, DECAY = "opt_learning_rate_warmup_steps", "opt_learning_rate_decay_steps"


@pytest.mark.parametrize(
    ("benchmark", "text", "key", "right", "wrong"),
    [
        (LLAMA, "optimizer: {adam_eps: X}", "opt_adamw_epsilon", 1e-5, 0.001),
        (LLAMA, "clip_grad: X", "opt_gradient_clip_norm", 1, 5),
        (LLAMA, "max_grad_norm: 1\nds: {gradient_clipping: X}", "opt_gradient_clip_norm", 1, 5),
        (LLAMA, "opt_gradient_clip_norm: 1\nclip_grad: X", "opt_gradient_clip_norm", 1, 5),
        (LLAMA, "training: {steps: X}", "max_steps", 1_200_000, 1000),
        (LLAMA, "train_iters: X", "max_steps", 1_200_000, 1000),
        (LLAMA, "model: {encoder_seq_length: X}", "max_sequence_length", 8192, 4096),
        (LLAMA, "lr_decay_style: X", "opt_learning_rate_decay_schedule", "cosine", "linear"),
        (LLAMA, "optim: {lr: 0.001, sched: {min_lr: X}}", "opt_end_learning_rate", 0.0001, 0),
        (LLAMA, "lr: 0.003\nlr_scheduler: {min_lr_factor: X}", "opt_end_learning_rate", 0.1, 0.5),
        (LORA, "lora_rank: 16\nmodel: {lora_rank: X}", "lora_rank", 16, 64),
        (LORA, "peft: {lora_tuning: {adapter_dim: X}}", "lora_rank", 16, 64),
        (
            BIG,
            "optimizer: {params: {lr: 1}}\nscheduler: {warmup_max_lr: X}",
            "opt_base_learning_rate",
            8e-5,
            1,
        ),
        (BIG, "max_steps: 16000\nwarmup_steps: X", WARM_UP, 0.5, 0.1),
        (BIG, "max_steps: 16000\nwarmup_steps: 0\nwarmup_ratio: X", WARM_UP, 0.5, 0.1),
        (BIG, "lr_warmup_iters: 0\nlr_warmup_samples: X", WARM_UP, 8000 * 1152, 8000),
        (BIG, "lr_warmup_iters: 8000\nlr_decay_iters: X", DECAY, 1_200_000, 1_192_000),
    ],
)
def test_names_have_their_frameworks_meaning(plan, tmp_path, benchmark, text, key, right, wrong):
    def answer(value):
        write_log(tmp_path / "a.yaml", text.replace("X", str(value)))
        return plan(benchmark, "--batch-size", 1152 if benchmark == BIG else 32, "--config", "a.yaml")

    status, data = answer(right)
    assert (status, key in data["not_found"]) == (0, False)
    assert key not in [each["key"] for each in data["findings"]]
    assert key in [each["key"] for each in answer(wrong)[1]["findings"]]


@pytest.mark.parametrize(
    ("config", "benchmark", "name"),
    [
        ({"optimizer": {"type": "Adam"}}, LLAMA, "adamw"),
        ({"optimizer": {"type": "Adam"}}, "retinanet", "adam"),
        ({"optimizer": {"type": "Adam", "params": {"adam_w_mode": False}}}, LLAMA, "adam"),
        ({"optim": {"name": "fused_adam"}}, LLAMA, "adamw"),
        ({"optim": {"name": "distributed_fused_adam"}}, "retinanet", "adam"),
        ({"optim": {"name": "adam"}}, LLAMA, "adam"),
        ({"optim": "adamw_torch_xla"}, LLAMA, "adamw"),
        ({"optim": "galore_adamw"}, LLAMA, "galore_adamw"),
        ({"optimizer": "adam", "clip_grad": 1}, LLAMA, "adamw"),
        ({"optimizer": "adam", "clip_grad": 1, "decoupled_weight_decay": False}, LLAMA, "adam"),
        ({"optimizer": {"_target_": "torch.optim.Adam"}}, LLAMA, "adam"),
    ],
)
def test_an_optimiser_is_named_for_what_it_computes(config, benchmark, name):
    assert mlaudit.settings_in_config(config, benchmark=benchmark, ruleset=RULESET)["opt_name"] == name


def test_a_ratio_without_its_whole_is_not_guessed(plan, tmp_path):
    write_log(tmp_path / "a.yaml", "warmup_steps: 0.03\nvalidation_ds: {global_batch_size: 4}")
    status, data = plan(BIG, "--batch-size", 1152, "--config", "a.yaml")
    assert (status, data["findings"], WARM_UP in data["not_found"]) == (0, [], True)


def test_only_a_configuration_with_every_fixed_value_passes(command, plan, tmp_path):
    required = plan(LORA, "--batch-size", 8)[1]["required"]

    def verdict(settings):
        write_log(tmp_path / "a.json", json.dumps(settings))
        status, output, _ = command("plan", RULESET, LORA, "--batch-size", 8, "--config", "a.json")
        return status, output.splitlines()[-1]

    assert verdict(required)[1].startswith("PASS")
    del required["lora_rank"], required["lora_alpha"]
    status, line = verdict(required)
    assert (status, line.split(":")[0]) == (0, "INCOMPLETE")
    assert line.endswith("2 fixed values not found, and so not examined: lora_alpha, lora_rank")
    planned = mlaudit.plan(RULESET, LORA, batch_size=8, settings=required)
    assert (planned.passed, planned.not_found) == (True, ("lora_alpha", "lora_rank"))

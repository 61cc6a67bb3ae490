"""A run that knows its rules."""

import time

import pytest
import torch

import mlaudit
import mllog
from generated import codes, valid_settings

LORA, RULESET = "llama2_70b_lora", "training-5.1"


def legal(ruleset=RULESET, benchmark=LORA, **chosen):
    settings = valid_settings(ruleset, benchmark, **chosen)
    return {key: value for key, value in settings.items() if not key.startswith("submission_")}


@pytest.fixture
def lora(new_run):
    return lambda **options: new_run(LORA, **{"ruleset": RULESET, "cache_cleared": True, **options})


@pytest.mark.parametrize("division", ["closed", "open"])
def test_the_target_comes_from_the_rules(lora, log, division, recwarn):
    qualities = iter([0.99, -1.0, 0.925])  # the rules also want it above 0
    with lora(division=division) as run:
        run.log_hyperparameters(legal())
        with run.timed():
            while not run.done:
                with run.block(samples=384 if run.samples_count else 1536):
                    time.sleep(0.002)
                with run.evaluation():
                    run.report(next(qualities))
    assert (run.target, run.samples_count, list(recwarn)) == (mllog.Target(at_most=0.925), 2304, [])
    assert mlaudit.check(log, RULESET).passed


def test_an_easier_target_of_ones_own_is_no_success_in_the_closed_division(lora):
    with lora(target=mllog.Target(at_most=2)) as run:
        run.log_hyperparameters(legal())
        with run.timed():
            assert not run.report(1.5)
    with pytest.raises(ValueError, match="under eval_accuracy"):
        lora(target=mllog.Target(at_most=2, key="loss"))


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        (legal(lora_rank=32), "lora_rank is 32"),
        (legal(global_batch_size=4096), "no convergence point"),
        ({key: value for key, value in legal().items() if key != "lora_rank"}, "lora_rank is required"),
        ({key: value for key, value in legal().items() if key != "seed"}, "also require seed"),
    ],
)
def test_a_configuration_that_would_be_refused_never_starts_the_clock(lora, log, read, settings, words):
    with pytest.raises(mlaudit.HyperparameterError, match=words), lora() as run:  # noqa: PT012
        run.log_hyperparameters(settings)
        with run.timed():
            pytest.fail("the clock started")
    assert "run_start" not in [event["key"] for event in read(log)]


def test_what_a_later_round_wants_stated_is_asked_for_before_the_clock(lora):
    with lora(ruleset="training-6.1") as run:
        run.log_hyperparameters(legal())
        with pytest.raises(mlaudit.HyperparameterError, match="also require config_filename"), run.timed():
            pass


def test_warnings_are_given_once_and_the_run_goes_on(lora):
    with lora(cache_cleared=False, rcp_bypass=True) as run:
        run.log_hyperparameters(legal(lora_alpha=16, global_batch_size=4096))
        with pytest.warns(mllog.LogWarning) as caught, run.timed():
            run.log_hyperparameters(anything=1)
    assert sorted(str(each.message).split()[0] for each in caught) == ["cache_clear", "lora_alpha", "the"]


def test_a_value_that_comes_on_the_clock_is_checked_then(new_run):
    settings = legal(benchmark="llama31_8b")
    del settings["eval_samples"]
    with new_run("llama31_8b", ruleset="5.1", cache_cleared=True) as run:
        run.log_hyperparameters(settings)
        with pytest.raises(mlaudit.HyperparameterError, match="eval_samples is 7"), run.timed():
            run.log_hyperparameters(eval_samples=7)


def test_only_a_ruleset_imports_more_than_the_standard_library(python):
    done = python("""
        import sys
        before = set(sys.modules)
        import mllog
        with mllog.Run("a", org="o", platform="p", logger=mllog.MLLogger(stdout=False)) as run:
            run.log_hyperparameters({"a": {"b": 1}}, rename={"a.b": "seed"})
        print(*{name.partition(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)
    """)
    assert done.stdout == "mllog\n"


DEEPSPEED = {
    "train_batch_size": 8,
    "gradient_accumulation_steps": "auto",
    "optimizer": {"type": "AdamW", "params": {"lr": 4e-4, "betas": [0.9, 0.999], "weight_decay": 1e-4}},
}


def test_a_nested_configuration_has_dotted_names_and_gives_the_rules_keys(lora):
    from omegaconf import OmegaConf

    hydra = OmegaConf.create({**DEEPSPEED, "clip": 0.3, "solver": {"norm": "${clip}"}})
    with lora() as run:
        run.log_hyperparameters(hydra, rename={"solver.norm": "opt_gradient_clip_norm"})
    assert run.hyperparameters == {
        "global_batch_size": 8,
        "opt_base_learning_rate": 4e-4,
        "opt_adamw_weight_decay": 1e-4,
        "opt_gradient_clip_norm": 0.3,
        "clip": 0.3,
        "train_batch_size": 8,
        "optimizer.type": "AdamW",
        "optimizer.params.lr": 4e-4,
        "optimizer.params.betas": [0.9, 0.999],
        "optimizer.params.weight_decay": 1e-4,
    }


def test_without_a_ruleset_a_section_is_one_value_unless_a_dotted_name_reaches_into_it(new_run):
    with new_run() as run:
        run.log_hyperparameters({"a": {"b": 1}})
        run.log_hyperparameters({"c": {"d": 2, "e": 3}}, rename={"c.d": "seed"})
    assert run.hyperparameters == {"a": {"b": 1}, "seed": 2, "c.e": 3}


def test_pefts_settings_come_from_its_configuration_or_its_model(new_run):
    import peft

    config = peft.LoraConfig(r=4, lora_alpha=8, lora_dropout=0.1, target_modules=["0"])
    for source in (config, peft.get_peft_model(torch.nn.Sequential(torch.nn.Linear(8, 8)), config)):
        with mllog.Run("a", org="o", platform="p") as run:
            run.log_hyperparameters(source)
        assert [run.hyperparameters[f"lora_{name}"] for name in ("rank", "alpha", "dropout")] == [4, 8, 0.1]
    with new_run() as run, pytest.warns(mllog.LogWarning, match="lora_rank is not logged"):
        run.log_hyperparameters(peft.LoraConfig(r=16, rank_pattern={"q_proj": 64}))
    assert "lora_rank" not in run.hyperparameters


def test_checkpoints_are_evaluated_after_training_and_the_stop_is_dated_back(new_run, log, read):
    with new_run("stable_diffusion", ruleset="training-5.0", cache_cleared=True) as run:
        run.log_hyperparameters(legal("training-5.0", "stable_diffusion"))
        with run.timed():
            checkpoints = []
            for _ in range(4):
                with run.block(samples=512_000):
                    time.sleep(0.05)
                checkpoints.append(run.checkpoint())
            for checkpoint, fid in zip(checkpoints[::-1], (80.0, 85.0, 95.0, 120.0), strict=True):
                with run.evaluation(checkpoint=checkpoint):
                    time.sleep(0.05)
                    run.report({"FID": fid, "CLIP": 0.2})
    stop = read(log)[-1]
    assert (stop["time_ms"], stop["metadata"]["samples_count"]) == (checkpoints[2].time_ms, 1_536_000)
    report = mlaudit.check(log, "training-5.0")
    assert (codes(report), report.results[0].runs[0].amount) == (set(), 1_536_000)


def test_a_benchmark_that_evaluates_on_the_clock_has_no_checkpoints(lora):
    with lora() as run:
        run.log_hyperparameters(legal())
        with run.timed(), pytest.raises(RuntimeError, match="on the clock"):
            run.checkpoint()


@pytest.mark.parametrize(("step_time", "found"), [(0.0001, False), (1.0, True)])
def test_the_step_time_is_held_against_the_clock(lora, log, step_time, found):
    with lora() as run:
        run.log_hyperparameters(legal())
        with run.timed():
            with run.block(samples=1536):
                time.sleep(0.1)
                run.track(train_step_time=step_time)
            with run.evaluation():
                run.report(0.9)
    assert ("clock-disagrees" in codes(mlaudit.check(log, RULESET))) == found


def test_a_callback_checks_the_configuration_and_says_where_the_log_is_not_the_truth(lora):
    import transformers

    from mllog.transformers import RunCallback

    size = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    model = transformers.LlamaForCausalLM(transformers.LlamaConfig(vocab_size=8, **size))
    arguments = transformers.TrainingArguments("out", max_steps=1, use_cpu=True, report_to="none")
    rows = [{"input_ids": [1, 2], "labels": [1, 2]}] * 8
    with lora() as run:
        run.log_hyperparameters(opt_gradient_clip_norm=0.3)
        trainer = transformers.Trainer(
            model, arguments, train_dataset=rows, callbacks=[RunCallback(run, "loss")]
        )
        with (
            pytest.warns(mllog.LogWarning, match="logged as 0.3, but the framework uses 1.0"),
            pytest.raises(mlaudit.HyperparameterError, match="lora_rank is required"),
        ):
            trainer.train()
    assert (run.outcome, trainer.state.global_step) == ("aborted", 0)

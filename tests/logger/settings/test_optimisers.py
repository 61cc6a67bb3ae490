"""What is logged of an optimiser. with_deepspeed.py and with_nemo.py have the classes that are faked here."""

import types

import pytest
import torch
from torch.optim import SGD, Adam, AdamW, lr_scheduler

import mlaudit
import mllog
from generated import valid_settings
from logger.trainings import ADAMW, ADAMW_AS_LOGGED, weights
from mllog._settings.algorithm import SPELLINGS

RATE = "opt_base_learning_rate"


@pytest.fixture(autouse=True)
def no_unexpected_warning(recwarn):
    yield
    assert [each.message for each in recwarn if each.category is mllog.LogWarning] == []


def test_adamw_under_a_warm_up_with_biases_exempt_from_decay(run):
    groups = [{"params": weights()}, {"params": weights(), "weight_decay": 0.0}]
    optimiser = AdamW(groups, **ADAMW)
    lr_scheduler.LambdaLR(optimiser, lambda step: step / 100)
    run.log_hyperparameters(optimiser)
    assert run.hyperparameters == ADAMW_AS_LOGGED


def test_sgd_with_rates_that_differ_logs_no_rate(run):
    optimiser = SGD([{"params": weights()}, {"params": weights(), "lr": 1}], lr=0.1, momentum=0.9)
    with pytest.warns(mllog.LogWarning, match="opt_base_learning_rate is not logged"):
        run.log_hyperparameters(optimiser)
    assert run.hyperparameters == {"opt_name": "sgd", "opt_momentum": 0.9, "opt_weight_decay": 0}


def scheduler(name, optimiser, start, **kept):
    """Like those of DeepSpeed and Megatron, it overwrites the rate and leaves no `initial_lr`."""
    made = type(name, (), {"step": lambda self: None})()
    made.optimizer = optimiser
    for attribute, value in kept.items():
        setattr(made, attribute, value)
    for group in optimiser.param_groups:
        group["lr"] = start
    return made


@pytest.mark.parametrize("start", [0.0, 1e-6])
@pytest.mark.parametrize(
    ("name", "kept"),
    [
        ("WarmupLR", {"max_lrs": [0.5]}),
        ("WarmupCosineLR", {"org_lrs": [0.5]}),
        ("OneCycle", {"max_lrs": [0.5]}),
        ("OptimizerParamScheduler", {"max_lr": 0.5}),
    ],
)
def test_the_base_rate_is_the_peak_that_a_scheduler_keeps(run, name, kept, start):
    optimiser = SGD(weights(), 1e-6)
    engine = type("Engine", (), {"optimizer": optimiser, "backward": None})()
    engine.lr_scheduler = scheduler(name, optimiser, start, **kept)
    run.log_hyperparameters(engine)
    assert run.hyperparameters[RATE] == 0.5


def test_a_schedulers_upper_limit_is_no_base_rate(run):
    optimiser = SGD(weights(), 0.1)
    _kept = scheduler("GreedyLR", optimiser, 0.1, max_lrs=[1.0])
    run.log_hyperparameters(optimiser)
    assert run.hyperparameters[RATE] == 0.1


@pytest.mark.parametrize(
    ("built_with", "start", "is_alive"),
    [(1e-3, 1e-6, True), (0.1, 1e-6, False), (1e-3, 0, False), (0, 0, False)],
)
def test_a_rate_that_was_overwritten_without_a_trace_is_asked_for(run, built_with, start, is_alive):
    optimiser = Adam(weights(), built_with)
    schedulers = [scheduler("Unheard", optimiser, start)]
    if not is_alive:
        schedulers.clear()
    with pytest.warns(mllog.LogWarning, match=f"{RATE} is not logged, because a schedule hides it"):
        run.log_hyperparameters(optimiser)
    assert RATE not in run.hyperparameters
    run.log_hyperparameters(optimiser, opt_base_learning_rate=0.1)
    assert run.hyperparameters[RATE] == 0.1


def test_groups_may_bring_their_own_rate(run):
    run.log_hyperparameters(Adam([{"params": weights(), "lr": 1e-5}, {"params": weights(), "lr": 1e-5}]))
    assert run.hyperparameters[RATE] == 1e-5


@pytest.mark.parametrize(
    "cycle",
    [lambda of: lr_scheduler.CyclicLR(of, 0.01, 0.5), lambda of: lr_scheduler.OneCycleLR(of, 0.5, 100)],
)
def test_a_cycle_has_a_peak_rate_and_no_one_momentum(run, cycle):
    cycling = cycle(SGD(weights(), 0.01, momentum=0.5))
    with pytest.warns(mllog.LogWarning, match="opt_momentum is not logged"):
        run.log_hyperparameters(cycling.optimizer)
    assert run.hyperparameters == {"opt_name": "sgd", RATE: 0.5, "opt_weight_decay": 0}


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_zero_redundancy_under_a_warm_up(run, one_rank):
    from torch.distributed.optim import ZeroRedundancyOptimizer

    sharded = ZeroRedundancyOptimizer(weights(), AdamW, **ADAMW)
    lr_scheduler.LambdaLR(sharded, lambda step: step / 100)
    run.log_hyperparameters(sharded)
    assert run.hyperparameters == ADAMW_AS_LOGGED


class Chain:
    def __init__(self, *optimisers):
        self.chained_optimizers = [
            types.SimpleNamespace(optimizer=each, is_stub_optimizer=not each) for each in optimisers
        ]
        self.param_groups = [group for each in optimisers if each for group in each.param_groups]

    @property
    def optimizer(self):
        raise AssertionError("as Megatron's does")


def test_nemos_wrapper_of_megatrons_chain(run):
    chain = Chain(AdamW(weights(), **ADAMW), None, AdamW(weights(), **ADAMW))
    run.log_hyperparameters(
        type("McoreOpt", (), {"mcore_optimizer": chain, "param_groups": chain.param_groups})()
    )
    assert run.hyperparameters == ADAMW_AS_LOGGED


def test_the_name_of_a_chain_of_two_algorithms_is_asked_for(run):
    with pytest.warns(mllog.LogWarning, match="opt_name is not logged"):
        run.log_hyperparameters(Chain(SGD(weights(), 0.1), Adam(weights(), 0.1)))
    assert "opt_name" not in run.hyperparameters


class FusedAdam(torch.optim.Optimizer):
    def __init__(self, adam_w_mode=True):
        super().__init__(weights(), ADAMW)
        self.adam_w_mode = adam_w_mode


class MegatronDistributedFusedAdam(FusedAdam):
    def step(self):
        pass


class Saving(AdamW):
    def __init__(self):
        super().__init__(weights(), **ADAMW)

    def state_dict(self):
        return {}


class Signum(Saving):
    def step(self):
        pass


@pytest.mark.parametrize("derived", [Saving, MegatronDistributedFusedAdam])
def test_a_derived_optimiser_that_computes_the_same(run, derived):
    run.log_hyperparameters(derived())
    assert run.hyperparameters == ADAMW_AS_LOGGED


def test_an_optimiser_with_a_step_of_its_own_has_its_own_name(run):
    with pytest.warns(mllog.LogWarning, match="if it computes the same, log opt_name='adamw'"):
        run.log_hyperparameters(Signum())
    assert run.hyperparameters == {"opt_name": "signum", RATE: 4e-4, "opt_weight_decay": 0.1}


def test_its_author_may_say_that_it_computes_the_same(run):
    run.log_hyperparameters(Signum(), opt_name="adamw")
    assert run.hyperparameters == ADAMW_AS_LOGGED


@pytest.mark.parametrize(("name", "attribute"), [("Lookahead", "optimizer"), ("Clipping", "optim")])
def test_an_algorithm_that_wraps_another_has_its_own_name(run, name, attribute):
    inner = SGD(weights(), 0.1)
    run.log_hyperparameters(type(name, (), {attribute: inner, "param_groups": inner.param_groups})())
    assert run.hyperparameters["opt_name"] == name.lower()


def test_a_library_that_calls_another_algorithm_adamw(run):
    run.log_hyperparameters(
        type("AdamW", (torch.optim.Optimizer,), {"__module__": "galore_torch.adamw"})(weights(), ADAMW)
    )
    assert run.hyperparameters["opt_name"] == "galore_adamw"


@pytest.mark.parametrize("knows_its_rules", [True, False])
@pytest.mark.parametrize(
    ("ruleset", "benchmark", "build", "name"),
    [
        ("training-6.1", "dlrmv4", lambda: Adam(weights()), "Adam"),
        ("hpc-3.0", "openfold", FusedAdam, "Adam"),
        ("hpc-1.0", "deepcam", FusedAdam, "AdamW"),
        ("hpc-1.0", "deepcam", lambda: FusedAdam(adam_w_mode=False), "Adam"),
        ("hpc-3.0", "oc20", Saving, "AdamW"),
        ("hpc-3.0", "oc20", lambda: Adam(weights()), "adam"),
        ("training-5.1", "retinanet", lambda: Adam(weights()), "adam"),
    ],
)
def test_the_name_is_spelt_as_the_rules_spell_it(new_run, ruleset, benchmark, build, name, knows_its_rules):
    with new_run(benchmark, ruleset=ruleset if knows_its_rules else None) as run:
        run.log_hyperparameters(build())
    assert run.hyperparameters["opt_name"] == name
    assert f"opt_{name.lower()}_beta_1" in run.hyperparameters


def test_torchs_adam_is_legal_where_the_rules_want_it(new_run):
    legal = valid_settings("training-6.1", "dlrmv4")
    adam = Adam(weights(), legal[RATE], betas=(0.95, 0.999))
    with new_run("dlrmv4", ruleset="training-6.1") as run:
        run.log_hyperparameters(adam, global_batch_size=legal["global_batch_size"])
    assert mlaudit.plan("training-6.1", "dlrmv4", settings=run.hyperparameters).passed


def test_the_logger_knows_each_spelling_that_the_bundled_rules_insist_on():
    found = {}
    for ruleset in map(mlaudit.load_ruleset, mlaudit.ruleset_names()):
        for name, benchmark in ruleset.benchmarks.items():
            rule = benchmark.events("closed").get("opt_name")
            allowed = (
                [each for each in (rule.limits.equals, *rule.limits.one_of) if isinstance(each, str)]
                if rule
                else []
            )
            if any(each.lower() not in allowed for each in allowed) or name in SPELLINGS:
                found.setdefault(name, set()).add(tuple(allowed))
    assert found == {name: {spellings} for name, spellings in SPELLINGS.items()}

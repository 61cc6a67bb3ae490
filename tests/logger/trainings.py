"""What the adapters' tiny training runs share."""

import mllog

TARGET = mllog.Target(at_least=0.9)
UNREACHABLE = mllog.Target(at_least=2)
TRAIN, EVAL, BATCH = 100, 200, 16
ADAMW = {"lr": 4e-4, "betas": (0.9, 0.95), "eps": 1e-5, "weight_decay": 0.1}
ADAMW_AS_LOGGED = {
    "opt_name": "adamw",
    "opt_base_learning_rate": 4e-4,
    "opt_adamw_beta_1": 0.9,
    "opt_adamw_beta_2": 0.95,
    "opt_adamw_epsilon": 1e-5,
    "opt_adamw_weight_decay": 0.1,
}


def weights():
    import torch

    return [torch.nn.Parameter(torch.zeros(2))]


def logged(events, key):
    [value] = [event["value"] for event in events if event["key"] == key]
    return value


def positions(events):
    fields = [event["metadata"] for event in events if event["key"] == "eval_accuracy"]
    return [(field["samples_count"], field["epoch_num"]) for field in fields]

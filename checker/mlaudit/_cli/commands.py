"""Every command: where its module is, who uses it, and what its help shows."""

from typing import NamedTuple

_CHECKER = "mlaudit._commands.{}.command"


class Command(NamedTuple):
    summary: str
    examples: tuple[str, ...]
    package: str = _CHECKER


_FOR_ENGINEERS = {
    "plan": Command(
        "check a configuration before any training",
        (
            "plan training-5.1 llama2_70b_lora --batch-size 8",
            "plan training-5.1 flux1 --config train.yaml --set opt_base_learning_rate=2e-4",
        ),
    ),
    "watch": Command(
        "check a log while its job runs",
        ("watch result_0.txt", "watch result_0.txt --give-up-at 200 --event-timeout 1800"),
    ),
    "compare": Command(
        "say whether training got slower, and why",
        ("compare last-week/ this-week/", "compare old/ new/ --fail-above 5 -o comparison.html"),
    ),
    "estimate": Command(
        "estimate the time to train on a system without a result",
        (
            "estimate llama2_70b_lora --accelerator H100 --accelerators 48",
            "estimate llama31_8b --deadline 30m",
        ),
    ),
    "export": Command(
        "write a run as a trace, a table of events or a DAWNBench entry",
        ("export result_0.txt -o trace.json", "export result_0.txt --task CIFAR10 -o entries/"),
    ),
}
_FOR_SUBMITTERS = {
    "check": Command(
        "check and score logs, a package or a round",
        ("check result_0.txt", "check ExampleOrg --ruleset training-5.1", "check round/ --code shared-runs"),
    ),
    "explain": Command("say what a finding's code means", ("explain fixed-value",)),
    "rules": Command(
        "show what a ruleset requires, or what changed",
        ("rules training-5.1 llama2_70b_lora", "rules training-5.1 --since training-5.0"),
    ),
    "init": Command(
        "lay out a new package",
        ("init ExampleOrg --ruleset training-5.1 --system box --benchmark llama2_70b_lora",),
    ),
    "select": Command(
        "pick the runs to submit from more than enough",
        ("select runs/ -o ExampleOrg/results/box/llama2_70b_lora",),
    ),
    "pack": Command("check a package and write its archive", ("pack ExampleOrg --ruleset training-5.1",)),
    "history": Command(
        "show published results, their trends, and where yours would rank",
        ("history --benchmark llama2_70b_lora", "history ExampleOrg"),
    ),
    "record": Command("add results to a history file", ("record ExampleOrg -o ours.csv",)),
}
_FOR_ORGANISERS = {
    "summary": Command(
        "make the table of results", ("summary round/", "summary round/ --publish results.xlsx")
    ),
    "report": Command("write a review report as one HTML file", ("report round/ -o review.html",)),
    "diff": Command(
        "compare two revisions of a submissions repository",
        ("diff deadline HEAD --repo round/", "diff first/ second/"),
    ),
    "waive": Command(
        "record that a committee accepts a finding",
        ('waive round/ written-rule Acme/results/box/rgat --reason "Accepted" --waivers waivers.yaml',),
    ),
}
_FOR_RESEARCHERS = {
    "run": Command(
        "train the mini suite or your workload, then check and score it",
        ("run recommendation --ruleset mini-2.0", "run my_model.py --division open --set opt_name=adamw"),
        "mlaudit_reference._run.{}",
    ),
    "sweep": Command(
        "measure how settings change the time to the target",
        ("sweep image_classification --vary global_batch_size=64,256 --seeds 5",),
        "mlaudit_reference._sweep.{}",
    ),
    "calibrate": Command(
        "turn reference runs into convergence points and times",
        ("calibrate runs/ --ruleset suite.yaml -o suite.json",),
    ),
    "probe": Command(
        "time basic operations on this machine",
        ("probe", "probe matmul=4096x4096x4096 --precision bf16"),
        "mlaudit_reference._probe.{}",
    ),
    "play": Command(
        "play the Go workload's game, and save it to score the agent on",
        ("play --games 4 --name Ada",),
        "mlaudit_reference._play.{}",
    ),
}

BY_USER = {
    "for an engineer who trains a model": _FOR_ENGINEERS,
    "for a submitter": _FOR_SUBMITTERS,
    "for an organiser, who also uses check": _FOR_ORGANISERS,
    "for a researcher, with the mini suite or another workload": _FOR_RESEARCHERS,
}
COMMANDS = {name: command for group in BY_USER.values() for name, command in group.items()}

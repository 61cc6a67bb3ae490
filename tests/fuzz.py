"""Coverage-guided fuzzing of the readers, outside CI. Needs atheris.

    python tests/fuzz.py TARGET [libFuzzer flags, such as -max_total_time=600]

TARGET is log, rules, formula, waivers, config, history, compare, records or contest. Any exception but our own
clear errors is a crash. Keep each one as a test of the reader that it broke.
"""

import contextlib
import gc
import importlib
import io
import json
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["mlaudit"]):
    import mlaudit
    from mlaudit._cli.main import main as run_command
    from mlaudit._commands.rules import wording as rule_wording
    from mlaudit._commands.waive.editing import fields_of, stored_entries, with_entry
    from mlaudit._model.faults import Waiver
    from mlaudit._output.report_json import report_json
    from mlaudit._rules import validation  # noqa: F401 - imported here to be instrumented
    from mlaudit._rules.formula import Formula

    for name in ("check", "compare", "estimate", "history", "plan"):
        importlib.import_module(f"mlaudit._commands.{name}.command")

import speedrun
from generated import RULESET, log_text, valid_events, write_log

gc.freeze = lambda: None  # a command keeps its garbage, because its process is about to end

SCRATCH = Path(tempfile.mkdtemp())
LOG_ROUNDS = ("training-6.1", "training-5.0", "training-1.0", "training-0.6", "training-0.5")
WORDS = [
    ":::MLLOG ",
    "NaN",
    "null",
    "true",
    "1e308",
    "-1",
    "0",
    "[]",
    "{}",
    "\\ud800",
    "*a",
    "&a ",
    ".inf",
    "**",
    " if ",
    " else ",
]


def log(data):
    file = write_log(SCRATCH / "result_0.txt", data)
    for ruleset in LOG_ROUNDS:
        report = mlaudit.check(file, ruleset)
        assert json.loads(report_json(report))["passed"] == report.results[0].runs[0].valid


def log_seeds():
    chosen = [
        ("training-6.1", "dlrmv4"),
        ("training-6.1", "qwen35_397b_grpo"),
        ("training-5.0", "stable_diffusion"),
        ("training-1.0", "maskrcnn"),
        ("training-1.0", "rnnt"),
    ]
    for where in chosen:
        bare = [
            {
                "time_ms": each["time_ms"],
                "key": each["key"],
                "value": each["value"],
                "metadata": {
                    name: part for name, part in each["metadata"].items() if name not in ("file", "lineno")
                },
            }
            for each in valid_events(*where)
        ]
        yield log_text(bare[:50] + bare[50:][-8:])
    yield ':::MLL 1.5 submission_benchmark: {"value": "minigo"}\n:::MLL 2 run_start: {}\n:::MLL 9 eval_result: {"metadata": {"timestamp": 5}}\n'
    yield ':::MLPv0.5.0 ssd 1 (a:1) run_start\n:::MLPv0.5.0 ssd 2 (a:1) eval_accuracy: {"epoch": 1, "value": 0.3}\n:::MLPv0.5.0 ssd 3 (a:1) run_stop\n'


def rules(data):
    with contextlib.suppress(mlaudit.MlauditError):
        ruleset = mlaudit.load_ruleset(write_log(SCRATCH / "rules.yaml", data))
        ruleset.to_yaml()
        for benchmark in list(ruleset.benchmarks.values())[:2]:
            rule_wording.benchmark_facts(ruleset, benchmark)
            rule_wording.event_rows(ruleset, benchmark)
        report_json(mlaudit.check(SCRATCH / "logs", ruleset))


def rules_seeds():
    for index in range(3):
        write_log(SCRATCH / f"logs/result_{index}.txt", valid_events(index=index, amounts=[1536, 1920]))
    head = "benchmarks:\n  llama2_70b_lora:\n    runs: 3\n    target: {at_most: 1}\n"
    yield (
        head
        + "    closed:\n      lora_rank: &a {formula: seed / 2, tolerance: 1, when: {seed: 100}}\n      seed: {}\n      x: *a\n"
    )
    yield (
        head
        + "    schedule: {first: 1536, every: 384, multiple_of: 8, tolerance: 8, binding: [every]}\n    drop: 0\n"
    )
    yield (
        head
        + "    open_target: {metrics: {a: {between: [0, 1]}}, named_by: m}\n    convergence: {slack: 1, fallback: {key: seed, below: 9}}\n"
    )
    yield (
        head
        + "common:\n  init_start: {count: 1+, each_once: {t: ['a{1..2}']}, or: b}\n  run_stop: {within: {of: init_start, minutes: 1}, after: [init_start], fields: {status: {one_of: [1], needs: z}}}\n"
    )
    yield (
        head
        + "    common:\n      seed: {satisfies: value > 1, multiple_of: 2, length: 1, type: [list], written: {equals: 1}}\nseverities: {wrong-type: note}\n"
    )
    yield (
        head
        + "    values: {a: 2, b: values.a * seed}\n    closed:\n      seed: {at_least: values.b}\n    open_target: {at_least: 0, at_most: 2, better: lower}\n"
    )
    yield "extends: training-0.5\nlog_format: mllog\nbenchmarks:\n  llama2_70b_lora: {like: ncf, runs: 3, first_converged: 3}\n  ssd: null\n"


def formula(data):
    try:
        compiled = Formula(data.decode(errors="replace"), {"twice": "2 * x", "loop": "values.loop"})
    except ValueError:
        return
    for value in (3, 0, -2.5, 1e308, 10**400, "text", [1, 2], None):
        compiled.worded(dict.fromkeys(compiled.inputs, value))


def formula_seeds():
    yield "values.twice / values.loop"
    yield "ceil(8e3 * x / y[1]) ** 2 // 3 % -z"
    yield "max(1, log2(x)) if 0 < x <= 2 and not whole(y) or x != 1 else round(sqrt(abs(x)))"


def command(*arguments):
    """As a user runs it, so that every renderer gets what was read."""
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        assert run_command(list(map(str, arguments))) in (0, 1, 2)


def waivers(data):
    file = write_log(SCRATCH / "waivers.yaml", data)
    command("check", SCRATCH / "logs", "--ruleset", RULESET, "--waivers", file, "-v")
    with contextlib.suppress(mlaudit.MlauditError):
        stored = stored_entries(file).waivers
        added = Waiver(code="fixed-value", result="logs", reason="no")
        file.write_text(with_entry(file, added, None), encoding="utf-8")
        assert list(map(fields_of, stored_entries(file).waivers)) == list(map(fields_of, [*stored, added]))


def waivers_seeds():
    yield "format: 1\ndecisions:\n  - {decision: scale, factor: 1.5, result: ., reason: Slow, by: Chair}\n"
    yield "format: 1\ndecisions:\n  - {decision: reject, result: ., reason: x}\n  - {decision: open, result: ., reason: x}\n"
    write_log(SCRATCH / "logs/result_0.txt", valid_events(amounts=[1536], lora_rank=8))
    yield "format: 1\nwaivers:\n  - code: fixed-value  # ours\n    result: .\n    reason: &a Accepted\n    key: lora_rank\n"
    yield f"{{format: 1, waivers: [{{code: run-count, result: 'a/b', reason: x, link: 'https://a.b', digest: '{'a' * 64}'}}]}}"


def config(data):
    for name in ("config.yaml", "config.toml"):
        file = write_log(SCRATCH / name, data)
        command("plan", RULESET, "llama31_8b", "--config", file, "--format", ("text", "json")[len(data) % 2])


def config_seeds():
    yield "train_batch_size: 32\noptimizer:\n  type: AdamW\n  params: {lr: 1e-3, betas: [0.9, '${b}']}\nb: 0.95\nseed: auto\n"
    yield "seed = 1979-05-27\n[training]\nglobal_batch_size = 32\nmax_steps = 1_200_000\n[optimizer]\nlr = 2e-4\n"


def history(data):
    file = write_log(SCRATCH / "history.csv", data)
    command(
        "history",
        "--history",
        file,
        "--benchmark",
        "rgat",
        "--format",
        ("text", "json", "csv")[len(data) % 3],
    )
    command(
        "estimate", "rgat", "--history", file, "--accelerator", "H100", "--accelerators", 32, "--price", 2
    )


def history_seeds():
    table = "round,benchmark,division,accelerator,accelerators,score,batch_size,joules,published\n"
    table += "training-5.0,rgat,closed,H100,8,9.5,8192,1e6,true\n4.1,gnn,closed,H100,64,2,,,\n5.1,rgat,open,B200,8,5,,,\n"
    yield table
    yield table.replace(",", ";").replace("9.5", "9,5")


def compare(data):
    write_log(SCRATCH / "new/result_0.txt", data)
    sides = [SCRATCH / "old", SCRATCH / "new"][:: 1 if len(data) % 2 else -1]
    command("compare", *sides, "--ruleset", RULESET, "--fail-above", 5, "-o", SCRATCH / "comparison.json")


def compare_seeds():
    for index, file in enumerate(("old/result_0.txt", "old/result_1.txt", "new/result_1.txt")):
        write_log(SCRATCH / file, valid_events(index=index, amounts=[1536, 1920]))
    yield log_text(valid_events(index=3, amounts=[1536, 1920]))


RECORD_FILES = (
    "a.csv",
    "a.jsonl",
    "trainer_state.json",
    "job.log",
    "result_0.txt",
    "events.out.tfevents.1.h.1.0",
)
RECORD_FILES += ("meta.yaml", "metrics/acc", "hparams.yaml")


def records(data):
    """The first byte chooses the file. An event file gets right checksums, or few inputs would pass them."""
    from tensorboard.summary.writer.record_writer import RecordWriter

    choice, content = (data or b"0")[0], data[1:]
    name = RECORD_FILES[choice % len(RECORD_FILES)]
    folder = SCRATCH / "records" / str(choice % len(RECORD_FILES))
    if name in RECORD_FILES[-3:-1]:
        write_log(folder / "meta.yaml", "start_time: 1000\n")
        write_log(folder / "metrics/acc", "2000 0.95 1\n")
    elif name == "hparams.yaml":
        write_log(folder / "a.csv", "step,acc\n1,0.95\n")
    elif "tfevents" in name and choice < 200:
        framed = io.BytesIO()
        for event in content.split(b"|||"):
            RecordWriter(framed).write(event)
        content = framed.getvalue()
    write_log(folder / name, content)
    flags = ["--pattern", r"(?P<step>\S+) (?P<acc>\S+)( (?P<ms>\S+))?"] if name == "job.log" else []
    command("check", folder, *flags)
    flags += ["--metric", "acc", "--at-least", 0.9]
    command("check", folder, *flags, "--format", "json")
    write_log(SCRATCH / "old.csv", "step,_runtime,acc\n1,5,0.5\n2,9,0.95\n")
    if name != "job.log":
        command("compare", SCRATCH / "old.csv", folder, *flags, "-o", SCRATCH / "comparison.json")


def records_seeds():
    from tensorboard.compat.proto.event_pb2 import Event

    rows = [{"step": 1, "_runtime": 5, "acc": 0.5, "time": 1}, {"step": 2, "_runtime": 9, "acc": 0.95}]
    events = [
        Event(
            wall_time=row["_runtime"],
            step=row["step"],
            summary={"value": [{"tag": "acc", "simple_value": row["acc"]}]},
        )
        for row in rows
    ]
    contents = [
        "step,_runtime,acc,time\n1,5,0.5,1\n2,9,0.95,1\n",
        "".join(f"{json.dumps(row)}\n" for row in rows),
        json.dumps({"global_step": 2, "log_history": rows, "max_steps": 2}),
        "1 0.5 50\n2 0.95 90\n",
        log_text(valid_events(amounts=[1536, 1920])).replace("eval_accuracy", "acc"),
        b"|||".join(event.SerializeToString() for event in events),
        "start_time: 1000\nstatus: 1\nrun_name: a\n",
        "2000 0.5 1\n3000 0.95 2\n",
        "lr: 1e-3\nmodel: &a {layers: [1, 2]}\nagain: *a\n",
    ]
    for choice, content in enumerate(contents):
        yield bytes([choice]) + (content.encode() if isinstance(content, str) else content)


def contest(data):
    write_log(SCRATCH / "entry/0.txt", data)
    rules = ["--ruleset", ("nanogpt-short", "nanogpt-optimization")[len(data) % 2]]
    command("check", SCRATCH / "entry", *rules, "--format", ("text", "json", "markdown")[len(data) % 3])
    command("compare", SCRATCH / "record", SCRATCH / "entry", *rules, "-o", SCRATCH / "comparison.json")
    command("summary", SCRATCH / "record", SCRATCH / "entry", *rules)


def contest_seeds():
    speedrun.write_entry(SCRATCH / "record")
    yield speedrun.head() + speedrun.evaluations(3.277, steps=900)
    for losses in (("3.277", "3.278"), ("1e308", "1e308"), ("-1e308", "1e308"), ("1e-320", "0")):
        yield "".join(f"step:9/9 val_loss:{loss} train_time:{time}ms\n" for time, loss in enumerate(losses))


def main():
    target, seeds = {
        "log": (log, log_seeds),
        "rules": (rules, rules_seeds),
        "formula": (formula, formula_seeds),
        "waivers": (waivers, waivers_seeds),
        "config": (config, config_seeds),
        "history": (history, history_seeds),
        "records": (records, records_seeds),
        "compare": (compare, compare_seeds),
        "contest": (contest, contest_seeds),
    }[sys.argv[1]]
    for number, seed in enumerate(seeds()):
        write_log(SCRATCH / "corpus" / str(number), seed)
    words = write_log(SCRATCH / "words", "".join(f"{json.dumps(word)}\n" for word in WORDS))
    atheris.Setup(
        [sys.argv[0], str(SCRATCH / "corpus"), f"-dict={words}", "-timeout=20", *sys.argv[2:]], target
    )
    atheris.Fuzz()


if __name__ == "__main__":
    main()

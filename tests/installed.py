"""Installs the project as a user would, outside the checkout, and sees that it does its job.

    python tests/installed.py [PYTHON...]

The first Python gets a built wheel and the last a local git URL, which is the committed state.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PACKAGES = {"mllog": ".", "mlaudit": "checker", "mlaudit_rules": "rules", "mlaudit_reference": "reference"}
SCRIPT = """
import random, sys
seed, folder, rate = sys.argv[1:]
random.seed(seed)
rows = [f"{step},{1 - random.uniform(1, 2) / (step * int(rate))}" for step in range(1, 99)]
open(f"{folder}/metrics.csv", "w").write("\\n".join(["step,val_acc", *rows, ""]))
"""


def run(*command, cwd=ROOT, input=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False, input=input)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} ended with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def built_wheel(folder):
    run(sys.executable, "-m", "build", "--wheel", "--outdir", folder)
    (wheel,) = folder.glob("*.whl")
    wanted = {
        file.relative_to(ROOT / source).as_posix()
        for package, source in PACKAGES.items()
        for file in (ROOT / source / package).rglob("*")
        if file.is_file() and "__pycache__" not in file.parts
    }
    held = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    if held != wanted:
        sys.exit(f"the wheel lacks {sorted(wanted - held)}, and has the extra {sorted(held - wanted)}")
    if not any(name.endswith("/NOTICE") for name in zipfile.ZipFile(wheel).namelist()):
        sys.exit("the wheel lacks the NOTICE")
    return wheel


def use(python, source, folder):
    run(python, "-m", "venv", folder)
    run(folder / "bin/pip", "install", "-q", source)
    examples = ROOT / "submissions_example"
    of_the_mini_suite = sorted(examples.glob("Example*"))

    def mlaudit(*arguments):
        return run(folder / "bin/mlaudit", *arguments, cwd=folder)

    report = json.loads(mlaudit("check", examples, "--format", "json"))
    assert (report["ruleset"], len({each["benchmark"] for each in report["results"] if each["score"]})) == (
        "mini-2.0",
        12,  # with cifar10, and its entries' CIFAR10
    )
    (folder / "own.yaml").write_text("extends: training-6.1\n")
    assert "reference samples_count" in mlaudit("rules", "own.yaml", "flux1")
    (folder / "own.toml").write_text("[training]\nglobal_batch_size = 512\n[optimizer]\nlr = 2e-4\n")
    assert "# from optimizer.lr" in mlaudit("plan", "own.yaml", "flux1", "--config", "own.toml")
    for command, name in (("summary", "table.xlsx"), ("report", "report.html")):
        mlaudit(command, *of_the_mini_suite, "--output", name)
        assert (folder / name).stat().st_size > 1000
    sides = [ROOT / "docs/regression" / side for side in ("old", "new")]
    assert "pace is slower" in mlaudit("compare", *sides, "--output", "comparison.html")
    mlaudit("export", next(sides[0].rglob("result_0.txt")), "--output", "trace.json")
    assert json.loads((folder / "trace.json").read_text())["traceEvents"]
    assert "PASS" in mlaudit("watch", "--finished", next(sides[0].rglob("result_0.txt")))
    assert "llama2_70b_lora" in mlaudit("history", "--output", "history.html") + mlaudit("history")
    mlaudit("record", *of_the_mini_suite, "--output", "ours.csv")
    assert "lora_finetuning" in mlaudit("history", "--history", "ours.csv")
    estimate = ("estimate", "llama2_70b_lora", "--accelerator", "H100", "--accelerators", "48")
    assert "80% range" in mlaudit(*estimate, "--output", "estimate.html")
    late = ROOT / "docs/late-start"
    waivers = ("--ruleset", "training-5.1", "--waivers", "waivers.yaml")
    mlaudit(
        "waive",
        late / "result_0.txt",
        "training-before-clock",
        "result_0.txt",
        "--reason",
        "A test",
        *waivers,
    )
    assert "1 waived" in mlaudit("check", late / "result_0.txt", *waivers)
    mlaudit(
        "report", *of_the_mini_suite, "--previous", ROOT / "docs/regression/old", "--output", "report.html"
    )
    assert "1 changed" in mlaudit("diff", *sides)
    assert "Submit runs" in mlaudit("select", sides[0], "--output", "chosen")
    mlaudit("init", "Acme", "--benchmark", "flux1")
    mlaudit("pack", examples / "ExampleOpen", "--output", "open.tar.gz")
    assert "PASS" in mlaudit("check", "open.tar.gz")
    use_on_other_tools_runs(mlaudit, folder)
    package = examples / "ExampleOpen"
    result = json.loads(mlaudit("check", package, "--format", "json"))["results"][0]["path"]
    decisions = ("--waivers", "decisions.yaml")
    mlaudit("waive", package, "scale", result, "--factor", "1.5", "--reason", "A test", *decisions)
    assert "x1.5" in mlaudit("check", package, *decisions)
    assert 'id="code"' in (folder / "report.html").read_text(encoding="utf-8")
    for command in (
        ("run", "cifar10"),
        ("run", "lora_finetuning"),
        ("run", "recommendation"),
        ("sweep", "recommendation", "--vary", "threads=1,2"),
        ("probe",),
    ):
        done = subprocess.run([folder / "bin/mlaudit", *command], cwd=folder, capture_output=True, text=True)
        assert (done.returncode, "extra torch" in done.stderr) == (2, True), done.stderr
    script = (
        "import importlib.util, mllog; mllog.get_mllogger().event('seed', importlib.util.find_spec('torch'))"
    )
    assert '"key": "seed", "value": null' in run(folder / "bin/python", "-c", script, cwd=folder)
    run(folder / "bin/pip", "install", "-q", "numpy>=2", "sgfmill")
    assert "Saved 1 game" in run(folder / "bin/mlaudit", "play", cwd=folder, input="c3\n")
    print(f"{run(python, '--version').strip()}: {Path(source).name} installs and works")


def use_on_other_tools_runs(mlaudit, folder):
    """Records, a contest and a script of one's own need no framework."""
    recorded, target = ROOT / "docs/recorded", ("--metric", "val_acc", "--at-least", "0.97")
    assert "convergence is faster" in mlaudit("compare", recorded / "sgd", recorded / "adam", *target)
    for entry in ("sgd", "adam"):
        shutil.copytree(recorded / entry, folder / "entries" / entry)
    mlaudit("report", "entries", "--ruleset", recorded / "contest.yaml", "--output", "board.html")
    assert "Digits in the fewest steps" in (folder / "board.html").read_text(encoding="utf-8")
    assert "val_loss" in mlaudit("rules", "nanogpt-short")
    (folder / "train.py").write_text(SCRIPT)
    script = ("--", folder / "bin/python", "train.py", "{seed}", "{folder}")
    assert "5 of 5 runs reached" in mlaudit("run", *target, *script, "2")
    swept = mlaudit("sweep", "--vary", "rate=2,4", "--seeds", "3", *target, *script, "{rate}")
    assert swept.count("3 of 3") == 2, swept


def log_without_the_checker(python, wheel, folder):
    """As docs/logger.md advises for a training image."""
    run(python, "-m", "venv", "--without-pip", folder)
    run(sys.executable, "-m", "pip", "--python", folder / "bin/python", "install", "-q", "--no-deps", wheel)
    script = """
import mllog
with mllog.Run("own", "result_0.txt", org="Acme", platform="box", target=mllog.Target(at_least=1)) as run:
    with run.timed(), run.evaluation():
        run.report(1.0)
"""
    assert '"status": "success"' in run(folder / "bin/python", "-c", script, cwd=folder)
    print("The logger works without the checker's dependencies")


def main():
    pythons = sys.argv[1:] or [sys.executable]
    with tempfile.TemporaryDirectory() as scratch:
        wheel = built_wheel(Path(scratch))
        log_without_the_checker(pythons[0], wheel, Path(scratch, "logger"))
        trials = [(python, wheel) for python in pythons[:-1] or pythons] + [
            (pythons[-1], f"git+{ROOT.as_uri()}")
        ]
        for number, (python, source) in enumerate(trials):
            use(python, source, Path(scratch, str(number)))


if __name__ == "__main__":
    main()

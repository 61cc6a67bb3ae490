"""The files of a package other than its logs."""

from __future__ import annotations

import dataclasses
import json
import re
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mlaudit import MlauditError

from .._define.files import write_whole
from .._define.lookup import source_file
from .._define.suite import SUITE_KEY
from .._jobs.hyperparameters import options_of
from .._jobs.job import Job
from .._jobs.stored import as_compared, implied_settings
from .._jobs.system import ACCELERATOR, ACCELERATORS, PROCESSOR, described_system

_COMMAND_IN_README = re.compile(rb"(?<=```)\s+mlaudit run .*?(?=```)", re.DOTALL)
_ELSEWHERE = "Repeat the earlier command to resume it, or choose another --system or --output"
_OTHER_ACCELERATORS = (
    "A system is described by the accelerators that its runs use, not by all that the machine has. If the "
    "`device` and `processes` in its logs are those of this command, correct the file; otherwise choose "
    "another --system or --output"
)


class Package:
    """One organisation's folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def results(self, job: Job) -> Path:
        return self.folder / "results" / job.system / job.benchmark

    def refuse_mixing(self, job: Job) -> None:
        """A result is the runs of one recipe on one machine, also when they are made on different days."""
        system = described_system(job)
        binding = ("division", "framework", "cost_per_hour", PROCESSOR)
        _require_same(self._system_file(job), {key: system[key] for key in binding if key in system})
        used = {key: system[key] for key in (ACCELERATORS, ACCELERATOR)}
        if differences := _differences(self._system_file(job), used):
            raise MlauditError(
                f"{self._system_file(job)} describes other accelerators: {differences}. {_OTHER_ACCELERATORS}"
            )
        for file in self.folder.glob(f"benchmarks/*/implementations/{job.system}/settings.json"):
            _require_same(file, {SUITE_KEY: job._suite})
        if any(self.results(job).glob("result_*.txt")):
            if not self._settings_file(job).exists():
                raise MlauditError(
                    f"{self.results(job)} has logs, but {self._settings_file(job)} is missing, "
                    "so their settings are unknown. Choose another --system or --output"
                )
            # An option that is not given now must not have been given then.
            absent = dict.fromkeys(options_of(job._workload, job._rules.benchmark(job.benchmark)))
            _require_same(self._settings_file(job), absent | _settings(job), implied_settings(job))

    def describe(self, job: Job) -> None:
        """A system description or README that exists is kept, because its owner may have completed it."""
        if not self._system_file(job).exists():
            _write_json(self._system_file(job), described_system(job))
        readme = self._settings_file(job).with_name("README.md")
        if not readme.exists():
            write_whole(readme, _readme(job).encode())
        if any(self.results(job).glob("result_*.txt")):
            stored = json.loads(self._settings_file(job).read_bytes())
            if job._digests.keys() - stored.keys():
                _write_json(self._settings_file(job), stored | job._digests)
            return
        # Until a run has finished the settings may change, and the README's command with them.
        _write_json(self._settings_file(job), _settings(job))
        write_whole(readme, _COMMAND_IN_README.sub(lambda _: _command(job).encode(), readme.read_bytes(), 1))

    def _system_file(self, job: Job) -> Path:
        return self.folder / "systems" / f"{job.system}.json"

    def _settings_file(self, job: Job) -> Path:
        return self.folder / "benchmarks" / job.benchmark / "implementations" / job.system / "settings.json"


def _settings(job: Job) -> dict[str, Any]:
    """Paths are cut to their names, so that a campaign can move and a package tells nothing of the disk."""
    settings = dataclasses.asdict(job)
    del settings["workload"], settings["hyperparameters"], settings["chosen"]
    return {
        "format": 1,
        **job._binding,
        **settings,
        "sgf": job.sgf and Path(job.sgf).name,
        "inputs": {name: Path(path).name for name, path in job.inputs.items()},
        "ruleset": job._ruleset,
        SUITE_KEY: job._suite,
        **job._digests,
    }


def _readme(job: Job) -> str:
    code = f"mlaudit's reference workload, `mlaudit_reference/_workloads/{job.benchmark}`"
    if job.workload:
        code = f"the workload in `{source_file(job._workload).name}`"
    files = " The command names files without their folders." if job.workload or job._inputs else ""
    return (
        f"# {job.benchmark} on {job.system}\n\n"
        f"The code is {code}. Each log names its version.{files}\n\n```{_command(job)}```\n"
    )


def _command(job: Job) -> str:
    settable = options_of(job._workload, job._rules.benchmark(job.benchmark))
    lines = [
        ["mlaudit", "run", Path(job.workload or job.benchmark).name, "--ruleset", job._ruleset],
        ["--framework", job.framework, "--division", job.division],
        ["--nproc", str(job.processes), "--threads", str(job.threads)],
        *(["--input", f"{name}={path.name}"] for name, path in job._inputs.items()),
        *(["--set", f"{key}={value}"] for key, value in job._binding.items() if key in settable),
    ]
    return "\n" + " \\\n  ".join(map(shlex.join, lines)) + "\n"


def _require_same(path: Path, wanted: dict[str, Any], implied: Mapping[str, Any] = {}) -> None:
    if differences := _differences(path, wanted, implied):
        raise MlauditError(f"{path} is from another campaign: {differences}. {_ELSEWHERE}")


def _differences(path: Path, wanted: dict[str, Any], implied: Mapping[str, Any] = {}) -> str:
    if not path.exists():
        return ""
    try:
        stored = json.loads(path.read_bytes())
    except ValueError as error:
        raise MlauditError(f"{path} is not JSON: {error}") from error
    if not isinstance(stored, dict):
        raise MlauditError(f"{path} is not a JSON object")
    wanted = as_compared(wanted, stored)
    stored = {**implied, **as_compared(stored, stored)}
    return "; ".join(
        f"{key} is {stored.get(key)} there and {value} now"
        for key, value in wanted.items()
        if stored.get(key) != value and str(stored.get(key)) != str(value)  # a count may be stored as text
    )


def _write_json(path: Path, content: dict[str, Any]) -> None:
    write_whole(path, (json.dumps(content, indent=2) + "\n").encode())

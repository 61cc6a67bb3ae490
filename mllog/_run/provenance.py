"""Which code a run trains with, so that a regression points at its change."""

import os
import subprocess
import sys

_FRAMEWORKS = (
    *("torch", "tensorflow", "jax", "keras", "lightning", "pytorch_lightning", "transformers"),
    *("accelerate", "deepspeed", "nemo", "peft"),
)
_INSTALLED = tuple(os.path.join(sys.prefix, name) for name in ("bin", "lib", "Lib", "Scripts"))
_COMMIT_LINE = "# branch.oid "
_SECONDS_FOR_GIT = 5


def provenance() -> dict[str, object]:
    """Without what cannot be told. Nothing is imported for it."""
    return {**_checkout(), **_versions()}


def _versions() -> dict[str, object]:
    versions: dict[str, object] = {"python_version": sys.version.split()[0]}
    for name in _FRAMEWORKS:
        version = getattr(sys.modules.get(name), "__version__", None)
        if isinstance(version, str):
            versions[f"{name}_version"] = str(version)
    return versions


def _checkout() -> dict[str, object]:
    """The script's. For a notebook, or a script that an installed package brings, the working directory's."""
    script = getattr(sys.modules.get("__main__"), "__file__", None)
    folder = None
    if script and not script.startswith(_INSTALLED):
        folder = os.path.dirname(os.path.realpath(script))
    # Untracked files do not count, or the run's own log would make the tree dirty.
    command = ["git", "--no-optional-locks", "status", "--porcelain=v2", "--branch", "--untracked-files=no"]
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_SECONDS_FOR_GIT,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return {}
    lines = done.stdout.decode(errors="replace").splitlines()
    commit = next((line.removeprefix(_COMMIT_LINE) for line in lines if line.startswith(_COMMIT_LINE)), "")
    if not commit.isalnum():  # there is none yet
        return {}
    return {"code_commit": commit, "code_dirty": any(not line.startswith("#") for line in lines)}

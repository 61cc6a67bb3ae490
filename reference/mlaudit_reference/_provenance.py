"""Which code ran."""

from __future__ import annotations

import hashlib
import importlib.metadata
from pathlib import Path

from ._lookup import is_bundled, source_file
from ._workload import Workload


def provenance(workload: Workload) -> dict[str, str | bool]:
    return {**code_version(), **workload_version(workload)}


def workload_version(workload: Workload) -> dict[str, str]:
    """Of the file that defines it. A bundled one has the release's version."""
    if is_bundled(workload):
        return {}
    return {"workload_sha256": hashlib.sha256(source_file(workload).read_bytes()).hexdigest()}


def code_version() -> dict[str, str | bool]:
    """Log events: the release and, in a git checkout, the commit and whether the workloads differ from it."""
    release: dict[str, str | bool] = {"code_version": importlib.metadata.version("mlaudit")}
    try:
        import git
    except ImportError:  # GitPython refuses to load without the git program
        return release
    package = Path(__file__).resolve().parent
    try:
        with git.Repo(package, search_parent_directories=True) as repository:
            if not repository.git.ls_files(package):  # installed somewhere inside another project's checkout
                return release
            changed = repository.git.status("--porcelain", "--", package)
            return release | {"code_commit": repository.head.commit.hexsha, "code_dirty": bool(changed)}
    except (git.GitError, ValueError):
        return release

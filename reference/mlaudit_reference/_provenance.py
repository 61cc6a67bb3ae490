"""Which code ran."""

from __future__ import annotations

import importlib.metadata
from pathlib import Path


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

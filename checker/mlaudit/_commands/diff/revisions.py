"""Copies a git revision into a temporary folder, by reading objects only: no checkout, index or filter."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from mlaudit._base.errors import MlauditError
from mlaudit._packages.archive.limits import safe_relative_path

if TYPE_CHECKING:
    import git

_LINK_MODE = "120000"


@contextlib.contextmanager
def exported(folder: Path, revision: str) -> Iterator[Path]:
    """Gives the place of `folder` in a copy of that revision. It need not exist there."""
    try:
        import git  # it takes about 50 ms to import, and two folders need none
    except ImportError:  # GitPython does not load without the git program
        raise MlauditError(f"{revision} is not a folder, and a revision needs git installed") from None
    if not folder.is_dir():
        raise MlauditError(f"{folder} is not a folder")
    command = git.Git(folder)
    with tempfile.TemporaryDirectory(prefix="mlaudit-") as scratch:
        try:
            commit = _commit(command, revision, folder)
            inside = Path(command.rev_parse("--show-prefix"))
            # Folders' names are evidence of the round and of the organisation.
            here = folder.resolve()
            checkout = [here, *here.parents][len(inside.parts)]
            top = Path(scratch, checkout.name).resolve()
            _copy_tree(command, commit, top)
        except (git.GitError, ValueError) as error:
            raise MlauditError(f"git cannot read {revision}: {error}") from None
        finally:
            command.clear_cache()
        yield top / inside


def _commit(command: "git.Git", revision: str, folder: Path) -> str:
    def resolved(name: str) -> str:
        return str(command.rev_parse("--verify", "--quiet", name, with_exceptions=False))

    status, _, problem = command.rev_parse("--git-dir", with_extended_output=True, with_exceptions=False)
    if status:
        reason = problem.partition("\n")[0].removeprefix("fatal: ")
        raise MlauditError(f"{revision} is not a folder, and git finds no revisions in {folder}: {reason}")
    # No revision starts with a dash, so none is ever taken for an option.
    found = "" if revision.startswith("-") else resolved(revision)
    commit = resolved(f"{found}^{{commit}}") if found.isalnum() else ""
    if not commit:
        raise MlauditError(f"{revision} is neither a folder nor a revision of the repository at {folder}")
    return commit


def _copy_tree(command: "git.Git", commit: str, top: Path) -> None:
    listing = command.ls_tree("-r", "-z", "--full-tree", commit, stdout_as_string=False)
    links = {}
    for line in os.fsdecode(listing).split("\0")[:-1]:
        header, _, name = line.partition("\t")
        mode, kind, checksum = header.split()
        if kind != "blob":  # a submodule
            continue
        path = top / safe_relative_path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        *_, stream = command.stream_object_data(checksum)
        if mode == _LINK_MODE:
            links[path] = os.fsdecode(stream.read())
        else:
            with path.open("wb") as copy:
                shutil.copyfileobj(stream, copy)
    # Links come last, so that nothing is written through one.
    for path, target in links.items():
        path.symlink_to(target)
    leading_outside = [path for path in links if not Path(os.path.realpath(path)).is_relative_to(top)]
    for path in leading_outside:
        path.unlink()
        path.symlink_to("(outside the repository)")

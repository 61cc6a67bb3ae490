"""The public entry point: checks paths, and returns the whole report."""

import contextlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from mlaudit._base.errors import MlauditError
from mlaudit._base.files import PathLike, why_unreadable
from mlaudit._base.groups import unique
from mlaudit._families.registry import find_results
from mlaudit._model.report import Report
from mlaudit._rules.loading import as_ruleset
from mlaudit._rules.ruleset import Ruleset

from .archive.names import is_archive
from .audit import audit_round
from .choice import choose_as_packed, choose_ruleset
from .flags import Flags
from .policy import Policy, with_validity
from .scope import Scope
from .workers import Progress, available_cores

if TYPE_CHECKING:
    from .archive.unpacking import Archive


def check(
    paths: PathLike | Iterable[PathLike],
    ruleset: Ruleset | PathLike | None = None,
    *,
    werror: bool = False,
    rcp_bypass: bool = False,
    seed_checker_bypass: bool = False,
    rcp_bert_train_samples: bool = False,
    custom_rcps: PathLike | None = None,
    jobs: int | None = 1,
    progress: Progress | None = None,
) -> Report:
    """Checks and scores logs, folders of logs, packages, archives of packages or whole rounds.

    Without a `ruleset`, one is chosen from the evidence. `jobs` is the number of processes, and None is one
    for each core. `progress` is called with the work done and the whole work. The other options are the
    command's flags. Raises MlauditError when nothing can be checked.
    """
    given = [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(path) for path in paths]
    rules = None if ruleset is None else as_ruleset(ruleset)
    flags = Flags(
        rcp_bypass="--rcp-bypass" if rcp_bypass else None,
        seed_checker_bypass="--seed-checker-bypass" if seed_checker_bypass else None,
        rcp_bert_train_samples="--rcp-bert-train-samples" if rcp_bert_train_samples else None,
    )
    with _opened(_existing_paths(given)) as source:
        reason = None
        if rules is None and source.archive and source.archive.ruleset:
            rules, reason = choose_as_packed(given[0], source.archive.ruleset)
        layout = find_results(source.targets, rules)
        if not layout.folders and not layout.stated_results:
            raise MlauditError(layout.why_nothing(given))
        if rules is None:
            rules, reason = choose_ruleset(source.root, layout)
        if custom_rcps is not None:
            rules = rules.with_reference(Path(custom_rcps))
        if not layout.has_runs:
            raise MlauditError(layout.why_nothing(given))
        scope = Scope(rules, source.root, source.named_root.name, layout.packages_touched)
        audit = audit_round(layout, scope, flags, jobs or available_cores(), progress)
    faults = audit.faults
    if source.archive:
        faults = [*source.archive.faults(audit.results, scope), *faults]

    policy = Policy(rules, werror=werror, results=audit.results, flags=audit.flags)
    findings = sorted(map(policy.finding, faults), key=lambda finding: (finding.path, finding.line or 0))
    return Report(
        ruleset=rules.name,
        ruleset_reason=reason,
        root=source.named_root,
        results=with_validity(audit.results, findings),
        findings=tuple(findings),
        rulesets={rules.name: rules},
        is_archive=source.archive is not None,
    )


def has_anything_to_check(path: Path) -> bool:
    if not path.exists():
        return False
    layout = find_results(_existing_paths([path]), None)
    return layout.has_runs or bool(layout.unreadable)


def _existing_paths(paths: list[Path]) -> list[Path]:
    """Each once, and absolute."""
    if not paths:
        raise MlauditError("no path was given")
    for path in paths:
        try:
            os.stat(path)
        except OSError as error:
            raise MlauditError(f"{path}: {why_unreadable(path, error)}") from None
        except ValueError:
            raise MlauditError(f"{path}: not a path") from None
    return unique(Path(os.path.abspath(path)) for path in paths)


class _Source(Struct, frozen=True):
    targets: list[Path]
    root: Path  # the folder that they have in common
    named_root: Path  # that folder, or the archive that was unpacked into it
    archive: "Archive | None" = None


@contextlib.contextmanager
def _opened(targets: list[Path]) -> Iterator[_Source]:
    if not any(map(is_archive, targets)):
        root = Path(os.path.commonpath([target if target.is_dir() else target.parent for target in targets]))
        yield _Source(targets, root, root)
        return
    if len(targets) > 1:
        raise MlauditError("an archive is checked by itself; name no other path with it")
    from .archive.unpacking import unpacked

    with unpacked(targets[0]) as archive:
        yield _Source([archive.root], archive.root, targets[0], archive)

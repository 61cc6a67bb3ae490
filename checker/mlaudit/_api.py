"""The public entry points for checking."""

import contextlib
import os
from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

from msgspec.structs import replace

from ._audit import Audit, audit_logs
from ._errors import MlauditError, reason_of
from ._files import why_unreadable
from ._layout import Layout, discover
from ._model import Finding, Report, Result
from ._result.flags import Flags
from ._rules.loading import full_name, load_ruleset, ruleset_names
from ._rules.ruleset import Ruleset
from ._values import listed
from ._workers import Progress, available_cores

PathLike: TypeAlias = str | os.PathLike[str]
ARCHIVE_SUFFIXES = (".tar.gz", ".tgz", ".tar")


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
    given = [Path(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    rules = None if ruleset is None else as_ruleset(ruleset)
    flags = Flags(
        rcp_bypass="--rcp-bypass" if rcp_bypass else None,
        seed_checker_bypass="--seed-checker-bypass" if seed_checker_bypass else None,
        rcp_bert_train_samples="--rcp-bert-train-samples" if rcp_bert_train_samples else None,
    )
    with contextlib.ExitStack() as cleanup:
        targets, reason, findings = existing_paths(given), None, []
        shown_root = root = _common_root(targets)
        if any(_is_archive(target) for target in targets):
            if len(targets) > 1:
                raise MlauditError("an archive is checked by itself; name no other path with it")
            from ._packaging.archive import unpacked

            archive = cleanup.enter_context(unpacked(targets[0]))
            shown_root, root, targets, findings = (
                targets[0],
                archive.root,
                [archive.root],
                list(archive.findings),
            )
            if rules is None and archive.ruleset:
                if archive.ruleset not in ruleset_names():
                    raise MlauditError(
                        f"{given[0]} was packed under {archive.ruleset}; name that rule file with --ruleset"
                    )
                rules, reason = load_ruleset(archive.ruleset), "the archive's manifest names it"
        layout, entries = found_under(targets, rules)
        if not layout.results and not entries:
            raise MlauditError(_nothing_found(given, layout, rules))
        if rules is None:
            rules, reason = _chosen(root, layout, entries)
        if custom_rcps is not None:
            rules = rules._with_reference(Path(custom_rcps))
        audit = Audit(rules, root, flags, jobs or available_cores(), progress)
        if entries:
            from ._dawnbench import audit_entries

            results, found = audit_entries(entries, audit)
        else:
            results, found = audit_logs(layout, audit)
    if not any(result.runs or result.inference for result in results) and not entries:
        raise MlauditError(_nothing_found(given, layout, rules))
    results, findings = _with_verdicts(results, findings + found, werror=werror)
    return Report(
        ruleset=rules.name,
        ruleset_reason=reason,
        root=shown_root,
        results=tuple(results),
        findings=tuple(findings),
    )


def as_ruleset(ruleset: Ruleset | PathLike) -> Ruleset:
    if isinstance(ruleset, Ruleset):
        return ruleset
    return load_ruleset(full_name(ruleset) if isinstance(ruleset, str) else ruleset)


def existing_paths(paths: list[Path]) -> list[Path]:
    if not paths:
        raise MlauditError("no path was given")
    for path in paths:
        try:
            os.stat(path)
        except (OSError, ValueError) as error:
            reason = why_unreadable(path, error) if isinstance(error, OSError) else "not a path"
            raise MlauditError(f"{path}: {reason}") from None
    return list(dict.fromkeys(Path(os.path.abspath(path)) for path in paths))


def _common_root(targets: list[Path]) -> Path:
    return Path(os.path.commonpath([target if target.is_dir() else target.parent for target in targets]))


def _is_archive(path: Path) -> bool:
    return path.name.endswith(ARCHIVE_SUFFIXES) and path.is_file()


def found_under(targets: list[Path], rules: Ruleset | None) -> tuple[Layout, list[Path]]:
    """The folders of logs, or else the DAWNBench entries."""
    layout = Layout()
    if rules is None or rules._log_format != "dawnbench":
        for part in map(discover, targets):
            layout.results += part.results
            layout.packages += [package for package in part.packages if package not in layout.packages]
            layout.unreadable += part.unreadable
            layout.near_misses += part.near_misses
        if rules or any(
            not place.lone or place.logs[0].suffix not in (".json", ".tsv") for place in layout.results
        ):
            return layout, []
    from ._dawnbench import find_entries

    return layout, list(dict.fromkeys(entry for target in targets for entry in find_entries(target)))


def _chosen(root: Path, layout: Layout, entries: list[Path]) -> tuple[Ruleset, str]:
    from ._choice import choose_ruleset, ruleset_of_entries

    return ruleset_of_entries() if entries else choose_ruleset(root, layout.results)


def _nothing_found(paths: list[Path], layout: Layout, rules: Ruleset | None) -> str:
    where = listed(map(str, paths))
    if layout.unreadable:
        folder, error = layout.unreadable[0]
        return f"{folder} cannot be read: {reason_of(error)}"
    if rules and rules._log_format == "dawnbench":
        return f"no entries in {where}; they are <task>/train/<name>.json and <task>/inference/<name>.json"
    near = f", unlike {layout.near_misses[0]}" if layout.near_misses else ""
    return f"no logs in {where}; a run's log is an uncompressed file named result_*.txt{near}"


def _with_verdicts(
    results: list[Result], findings: list[Finding], *, werror: bool
) -> tuple[list[Result], list[Finding]]:
    if werror:
        findings = [
            replace(item, severity="error") if item.severity == "warning" else item for item in findings
        ]
    errors = [finding for finding in findings if finding.severity == "error"]
    refused = {finding.result or finding.path for finding in errors}
    judged = [
        replace(
            result, valid=result.path not in refused and not (result.system and result.system.path in refused)
        )
        for result in results
    ]
    return judged, sorted(findings, key=lambda item: (item.path, item.line or 0))

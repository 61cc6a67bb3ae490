"""Keeps secrets out of an archive, which is made to be published."""

import stat
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from mlaudit._base.files import open_unpacked
from mlaudit._base.secrets import Masker, is_file_for_secrets, is_output, lines_to_search
from mlaudit._check.policy import Policy
from mlaudit._model.faults import Faults, Subject
from mlaudit._model.report import Finding, Report

from .contents import Contents

_ALLOWED = "pragma: allowlist secret"  # as detect-secrets has it
_PIECE_BYTES = 1 << 20
_FOR_A_FILE = "move it out of the package"
_FOR_CODE = f"read it from the environment, and revoke it; if it is no secret, end the line with # {_ALLOWED}"


def with_secrets_refused(report: Report, contents: Contents) -> Report:
    """With an error for each: those that the check found, unless waived, and those of all other files."""
    findings = [_as_error(each) if each.code == "secret" else each for each in report.findings]
    searched = {result.path_of(run) for result in report.results for run in result.runs}
    searched |= {each.path for each in findings if each.code == "secret"}
    policy = Policy(report.rules)
    for name, member in contents.members.items():
        path = name.partition("/")[2]
        if stat.S_ISREG(member.status.st_mode) and path not in searched:
            faults = Faults(Subject("package", path))
            _search(member.source, faults)
            findings += [_as_error(policy.finding(fault)) for fault in faults.items]
    return replace(report, findings=tuple(findings))


def _as_error(finding: Finding) -> Finding:
    return replace(finding, severity="error", lowered=None) if finding.waived is None else finding


def _search(file: Path, faults: Faults) -> None:
    """The first one in a file is enough to refuse it."""
    path = PurePosixPath(faults.subject.path)
    if is_file_for_secrets(path):
        faults.add("secret", f"{path.name} is a file for secrets", help=_FOR_A_FILE)
        return
    names: list[str] = []
    is_code = not is_output(path)
    masker = Masker(names.append, is_code=is_code)
    for number, line in _lines_to_search(file):
        if _ALLOWED not in line:
            masker.text("", line)
        if names:
            faults.add_secret(names[0] or "this line", line=number, help=_FOR_CODE if is_code else None)
            return


def _lines_to_search(file: Path) -> Iterator[tuple[int, str]]:
    first_line = 1
    try:
        with open_unpacked(file) as stream:
            while piece := stream.read(_PIECE_BYTES) + stream.readline(_PIECE_BYTES):
                for index, line in lines_to_search(piece):
                    yield first_line + index, line
                first_line += piece.count(b"\n")
    except OSError:  # packing says so if the file cannot be read, and a damaged .gz holds nothing more
        return

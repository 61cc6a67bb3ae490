"""What would trouble the repository that a package goes into: names, sizes, links and stray files."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from ._findings import Findings
from ._layout import FLAGS_FILE, POWER_FOLDER, SCALING_FILE, ResultFolder, is_log_name
from ._values import listed

MAX_FILE_MB = 50
_EXPECTED = {FLAGS_FILE, POWER_FOLDER, SCALING_FILE}


def check_package_files(package: Path, findings: Findings, relative: Callable[[Path], str]) -> None:
    waiting = [str(package)]
    while waiting:
        try:
            with os.scandir(waiting.pop()) as found:
                entries = sorted(found, key=lambda entry: entry.name)
            for entry in entries:
                if entry.name == ".git":
                    continue
                if fault := _fault(entry):
                    findings.add(*fault, path=relative(Path(entry.path)))
                if entry.is_dir(follow_symlinks=False) and entry.name[0] != ".":
                    waiting.append(entry.path)
        except OSError:
            continue  # where it matters, reading the results has reported it


def _fault(entry: os.DirEntry[str]) -> tuple[str, str] | None:
    name = entry.name
    if entry.is_symlink():
        if not os.path.exists(entry.path) and not is_log_name(name):
            return "dangling-link", f"{name} is a link to {os.readlink(entry.path)}, which does not exist"
    elif entry.is_file() and (megabytes := entry.stat().st_size / 2**20) > MAX_FILE_MB:
        return "large-file", f"{name} has {megabytes:.0f} MB, but the limit is {MAX_FILE_MB}"
    if name[0] == "." or " " in name:
        return "awkward-name", f'the name "{name}" {"starts with a dot" if name[0] == "." else "has a space"}'
    return None


def check_result_files(
    results: Iterable[ResultFolder], findings: Findings, relative: Callable[[Path], str]
) -> None:
    without_code = set()
    for result in results:
        if not result.package:
            continue
        names = [*result.listing.files, *result.listing.folders]
        if strays := [
            name for name in names if not (is_log_name(name) or name in _EXPECTED or name[0] == ".")
        ]:
            findings.add(
                "stray-file",
                f"the result does not use {listed(strays, most=4)}",
                path=relative(result.folder),
            )
        code = result.package / "benchmarks" / result.folder.name
        if code not in without_code and not any(map(os.path.isdir, (code, result.package / "code"))):
            without_code.add(code)
            findings.add("missing-code", f"the package has no code for {code.name}", path=relative(code))

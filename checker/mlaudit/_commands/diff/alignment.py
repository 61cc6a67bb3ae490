"""The paths of a package's archive start with its name, and those of its folder do not. This aligns them."""

import posixpath
import re

from msgspec.structs import replace

from mlaudit._model.report import Finding, Report, Result

from .borrowing import package_below_root


def with_aligned_paths(old: Report, new: Report) -> tuple[Report, Report]:
    old_package = _only_package(old)
    new_package = _only_package(new)
    if old_package is None or new_package is None:
        return old, new
    return _seen_from(old_package, old), _seen_from(new_package, new)


def _only_package(report: Report) -> str | None:
    """The path of the one package that the report is of. None for a folder that holds packages."""
    packages = {package_below_root(result) for result in report.results}
    if packages <= {""}:
        return ""
    if report.is_archive and len(packages) == 1:
        return packages.pop()
    return None


def _seen_from(package: str, report: Report) -> Report:
    if not package:
        return report

    in_message = re.compile(rf"(?<!\S){re.escape(package)}/(?=results/|benchmark|code/)")

    def inner(path: str) -> str:
        return posixpath.relpath(path, package) if f"{path}/".startswith(f"{package}/") else path

    def inner_result(result: Result) -> Result:
        system = replace(result.system, path=inner(result.system.path)) if result.system else None
        code = tuple(map(inner, result.code))
        return replace(result, path=inner(result.path), package=inner(package), system=system, code=code)

    def inner_finding(finding: Finding) -> Finding:
        return replace(
            finding,
            path=inner(finding.path),
            result=inner(finding.result) if finding.result else None,
            message=in_message.sub("", finding.message),
        )

    results = tuple(map(inner_result, report.results))
    code = tuple(
        replace(each, path=inner(each.path), package=inner(package)) for each in report.implementations
    )
    findings = tuple(map(inner_finding, report.findings))
    return replace(report, results=results, findings=findings, implementations=code)

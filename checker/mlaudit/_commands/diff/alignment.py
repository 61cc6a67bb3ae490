"""The paths of a package's archive start with its name, and those of its folder do not. This aligns them."""

import posixpath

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

    def inner(path: str) -> str:
        return posixpath.relpath(path, package) if f"{path}/".startswith(f"{package}/") else path

    def inner_result(result: Result) -> Result:
        system = replace(result.system, path=inner(result.system.path)) if result.system else None
        return replace(result, path=inner(result.path), package=inner(package), system=system)

    def inner_finding(finding: Finding) -> Finding:
        return replace(
            finding,
            path=inner(finding.path),
            result=inner(finding.result) if finding.result else None,
            message=finding.message.replace(f" {package}/results/", " results/"),
        )

    results = tuple(map(inner_result, report.results))
    return replace(report, results=results, findings=tuple(map(inner_finding, report.findings)))

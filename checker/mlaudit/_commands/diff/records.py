"""A difference as JSON."""

from msgspec.structs import asdict

from mlaudit._output.changes import strict_json
from mlaudit._output.report_json import finding_data

from .difference import Difference


def difference_json(difference: Difference, old: str, new: str | None) -> str:
    data = {"schema": 1, "old": old, "new": new, **asdict(difference)}
    data["new_findings"] = [finding_data(finding) for finding in difference.new_findings]
    data["resolved_findings"] = [finding_data(finding) for finding in difference.resolved_findings]
    return strict_json(data)

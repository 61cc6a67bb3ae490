"""A difference as JSON."""

from msgspec.structs import asdict

from mlaudit._output.changes import strict_json
from mlaudit._output.report_json import finding_data

from .code import FileChange
from .difference import Difference


def difference_json(difference: Difference, old: str, new: str | None) -> str:
    data = {"schema": 1, "old": old, "new": new, **asdict(difference)}
    data["new_findings"] = [finding_data(finding) for finding in difference.new_findings]
    data["resolved_findings"] = [finding_data(finding) for finding in difference.resolved_findings]
    data["code"] = [
        {**asdict(change), "files": list(map(_file_data, change.files))} for change in difference.code
    ]
    return strict_json(data)


def _file_data(file: FileChange) -> dict[str, object]:
    added, removed = (file.patch.added, file.patch.removed) if file.patch else (None, None)
    return {"path": file.path, "status": file.status, "lines_added": added, "lines_removed": removed}

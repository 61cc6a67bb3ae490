"""Turns the runs of one folder, or a lone log, into a result and its faults."""

from mlaudit._check.scope import Scope
from mlaudit._model.faults import Fault
from mlaudit._model.report import Result

from .judging import Evidence, Judging
from .time_split import with_time_split


def judge(evidence: Evidence, scope: Scope) -> tuple[Result, list[Fault]]:
    if evidence.place.is_lone_log:
        judging = Judging(evidence, scope)
        result = judging.lone_log()
    else:
        from .folder import FolderJudging  # which the check of a lone log need not wait for

        judging = FolderJudging(evidence, scope)
        result = judging.folder()
    return with_time_split(result), judging.faults.items

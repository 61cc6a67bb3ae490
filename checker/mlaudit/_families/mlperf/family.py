"""The family of MLPerf Training, MLPerf HPC and the suites that follow their method."""

from mlaudit._families.family import Family

from .discovery import find_logs

MLPERF = Family(
    find=find_logs,
    has_logs=True,
    has_divisions=True,
)

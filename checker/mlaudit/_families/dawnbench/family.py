"""DAWNBench's entries have neither divisions nor repeated runs, and their times read h:mm:ss."""

from mlaudit._families.family import Family

from .entries import find_entries

DAWNBENCH = Family(
    find=find_entries,
    has_logs=False,
    has_divisions=False,
)

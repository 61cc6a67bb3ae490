"""The ids by which results are cited, such as 5.1-0007: one for each system, in the table's order."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePath
from typing import NamedTuple

import msgspec

from mlaudit._base.errors import MlauditError
from mlaudit._base.files import why_unreadable
from mlaudit._base.groups import group_by

from .entry import Entry, system_and_division

_MOST_BYTES = 256 << 20


class GivenIds(NamedTuple):
    """What an earlier table of the round gave out."""

    ruleset: str
    by_system: Mapping[tuple[str, str | None], str]
    given: int  # how many, with those that were withdrawn since


class _Listed(msgspec.Struct):
    system_id: str
    division: str | None
    public_id: str | None


class _EarlierSummary(msgspec.Struct):
    ruleset: str
    public_ids_given: int
    results: list[_Listed]
    public_ids: list[_Listed] = []


def read_given_ids(file: Path) -> GivenIds:
    try:
        if file.stat().st_size > _MOST_BYTES:
            raise MlauditError(f"--ids-from: {file} is over the limit of {_MOST_BYTES >> 20} MiB")
        earlier = msgspec.json.decode(file.read_text(encoding="utf-8-sig"), type=_EarlierSummary)
    except OSError as error:
        raise MlauditError(f"--ids-from: {file}: {why_unreadable(file, error)}") from None
    except (msgspec.MsgspecError, UnicodeDecodeError, RecursionError) as error:
        raise MlauditError(f"--ids-from: {file} is not the JSON of `mlaudit summary`: {error}") from None
    listed = [each for each in (*earlier.results, *earlier.public_ids) if each.public_id]
    by_system = {(each.system_id, each.division): each.public_id or "" for each in listed}
    return GivenIds(earlier.ruleset, by_system, earlier.public_ids_given)


def ids_to_keep(named: GivenIds | None, replaced: Sequence[GivenIds], ruleset: str) -> GivenIds | None:
    """Those of --ids-from. A summary of this round that is written anew may have added to them."""
    for ids in replaced:
        has_the_named = named is None or named.by_system.items() <= ids.by_system.items()
        if has_the_named and _round_name(ids.ruleset) == _round_name(ruleset):
            named = ids
    return named


def give_public_ids(entries: Sequence[Entry], ruleset: str, earlier: GivenIds | None) -> GivenIds:
    """To the ranked results. Returns all that were ever given, as a system may come back."""
    round_name = _round_name(ruleset)
    if earlier and _round_name(earlier.ruleset) != round_name:
        raise MlauditError(f"--ids-from: those ids are of {earlier.ruleset}, and these results of {ruleset}")
    known = dict(earlier.by_system) if earlier else {}
    count = earlier.given if earlier else 0
    ranked = sorted((entry for entry in entries if entry.ranks), key=_place_in_table)
    for system, own in group_by(ranked, system_and_division).items():
        if system not in known:
            count += 1
            known[system] = f"{round_name}-{count:04d}"
        for entry in own:
            entry.public_id = known[system]
    return GivenIds(ruleset, known, count)


def _round_name(ruleset: str) -> str:
    """Its version, or the name of a user's rule file."""
    version = re.fullmatch(r"[a-z]+-(\d+\.\d+)", ruleset)
    return version[1] if version else PurePath(ruleset).stem


def _place_in_table(entry: Entry) -> tuple[object, ...]:
    size = entry.accelerators or 0
    return (
        entry.section_order,
        entry.organisation.lower(),
        entry.accelerator,
        size,
        entry.system,
        entry.system_id,
    )

"""Chooses among the bundled rulesets for records, whose logs name no rules."""

from pathlib import Path

from msgspec.structs import replace

from mlaudit._base.errors import MlauditError
from mlaudit._base.files import relative_name
from mlaudit._base.groups import group_by
from mlaudit._base.words import join_words
from mlaudit._check.workers import Workers
from mlaudit._model.report import Part
from mlaudit._packages.layout import PassedOver
from mlaudit._packages.sources import Source
from mlaudit._readers import Query, read_record
from mlaudit._rules.loading import bundled_homes, bundled_ruleset

from .reading import find_records
from .results import Recorded, read_results

_MOST_TRIED = 3
_LARGEST_TRIED = 16 << 20


def read_contests(workers: Workers) -> list[tuple[Recorded, Part]]:
    """Of each ruleset whose home is at or above a path, or directly in it. Empty if there is none."""
    source = workers.source
    paths = {path: given for target, given in source.targets.items() for path in _divided(target)}
    by_home = group_by(paths, _home_of)
    homeless = by_home.pop(None, [])
    contests = []
    for home, own in by_home.items():
        assert home
        name = bundled_homes()[home]
        own_source = replace(source, targets={path: paths[path] for path in own})
        recorded = read_results(replace(workers, source=own_source), bundled_ruleset(name))
        place = relative_name(own[0], source.root) if len(by_home) > 1 else "."
        contests.append((recorded, Part(place, name, f"its entries lie in {home}")))
    if contests:
        fix = "check it by itself, or name its rules with --ruleset"
        contests[0][0].passed_over.extend(
            PassedOver(path, f"{path.name} is in none of these contests", fix) for path in homeless
        )
    return contests


def _divided(target: Path) -> list[Path]:
    """Its subfolders, if one of them is a home."""
    if _home_of(target) or not any((target / home).is_dir() for home in bundled_homes()):
        return [target]
    return sorted(path for path in target.iterdir() if path.is_dir() and not path.name.startswith("."))


def _home_of(path: Path) -> str | None:
    return next((name for name in reversed(path.parts) if name in bundled_homes()), None)


def offer_contests(source: Source) -> None:
    """For paths without logs of events. Raises MlauditError if a bundled ruleset can read them."""
    readable = [name for name in bundled_homes().values() if _finds_evaluations(name, source)]
    if readable:
        names = join_words(readable, "or")
        raise MlauditError(
            f"these logs read like those of {names}; name their ruleset with --ruleset"
        ) from None


def _finds_evaluations(name: str, source: Source) -> bool:
    how = bundled_ruleset(name).records
    assert how
    records, _ = find_records(source, Query(how))
    small = [each for each in records if each.path.is_file() and each.path.stat().st_size <= _LARGEST_TRIED]
    return any(read_record(each.path, each.format, Query(how)).metrics for each in small[:_MOST_TRIED])

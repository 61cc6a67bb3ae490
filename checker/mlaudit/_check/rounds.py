"""Divides what was found into rounds, each of which has its own ruleset and is checked by itself."""

import functools
import os
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from mlaudit._base.errors import MlauditError
from mlaudit._base.files import relative_name
from mlaudit._base.groups import group_by
from mlaudit._model.report import Part
from mlaudit._packages.layout import Layout, PassedOver, ResultFolder, merged
from mlaudit._packages.sources import Source
from mlaudit._rules.loading import bundled_ruleset_of_format
from mlaudit._rules.ruleset import Ruleset

from .choice import (
    Choice,
    NoRulesetError,
    choose_by_content,
    choose_by_name,
    nearest_named_round,
    sample_clues,
)
from .records.results import Recorded
from .suites import may_name_a_suite, may_name_its_ruleset


class Round(Struct, frozen=True):
    ruleset: Ruleset
    layout: Layout
    parts: list[Part]
    recorded: Recorded | None = None  # any tool's records are read to find their results


class _Home(Struct, frozen=True):
    """What things of one round have in common."""

    folder: Path | None  # the nearest that is named for a round, or else the one that holds the packages
    round_name: str | None = None


_OUTSIDE_PACKAGES = _Home(None)


class _Share(Struct, frozen=True):
    round_name: str | None
    ruleset: Ruleset
    layout: Layout
    part: Part


def divide(layout: Layout, source: Source, given: Choice | None) -> list[Round]:
    """A `given` ruleset applies to all. What no ruleset fits is an error of the first round."""
    shares = []
    refusals: list[tuple[Path, NoRulesetError]] = []
    by_home, rest = _by_home(layout, source)
    if not given:
        by_home = [(home, part) for home, own in by_home for part in _by_suite(home, own, source)]
    for home, own in by_home:
        folder = _folder_of(home, own, source.root)
        try:
            ruleset, reason = given or _choose(home, own, source)
        except NoRulesetError as error:
            refusals.append((folder, error))
            continue
        round_name = home.round_name if given else ruleset.name
        part = Part(relative_name(folder, source.root), ruleset.name, reason)
        shares.append(_Share(round_name, ruleset, own, part))
    if not shares:
        raise MlauditError("\n".join(str(error) for _, error in refusals))
    rest.passed_over += [PassedOver(path, error.cause, error.fix) for path, error in refusals]
    shares[0] = replace(shares[0], layout=merged([shares[0].layout, rest]))
    return [
        Round(alike[0].ruleset, merged([each.layout for each in alike]), [each.part for each in alike])
        for alike in group_by(shares, lambda share: share.round_name).values()
    ]


def _choose(home: _Home, layout: Layout, source: Source) -> Choice:
    if layout.log_format:
        return Choice(bundled_ruleset_of_format(layout.log_format), "the folders hold entries of its kind")
    if home.folder and home.round_name:
        return choose_by_name(home.folder, home.round_name)
    return choose_by_content(layout, source.copies)


def _by_home(layout: Layout, source: Source) -> tuple[list[tuple[_Home, Layout]], Layout]:
    """With the rest: what tells no round itself, and lies in none that has logs."""
    named_home = functools.cache(_named_home)

    def home_of(package: Path | None, folder: Path) -> _Home:
        if package:
            return named_home(package) or _Home(package.parent)
        return named_home(folder) or _OUTSIDE_PACKAGES

    homes = [home_of(place.package, place.folder) for place in layout.folders if place.logs]
    homes += [home_of(each.package, each.file.parent) for each in layout.descriptions]
    layouts = {home: Layout() for home in homes}
    if len(layouts) > 1 and _OUTSIDE_PACKAGES in layouts:
        loose = [
            place for place in layout.folders if home_of(place.package, place.folder) == _OUTSIDE_PACKAGES
        ]
        if not sample_clues(loose, source.copies):
            del layouts[_OUTSIDE_PACKAGES]
    divided = list(layouts.items())
    if layout.entries:
        divided.append((_OUTSIDE_PACKAGES, Layout(log_format=layout.log_format, entries=layout.entries)))
    rest = Layout()
    packages = set(layout.packages_touched)

    def layout_at(path: Path) -> Layout:
        package = next((folder for folder in (path, *path.parents) if folder in packages), None)
        return layouts.get(home_of(package, path), rest)

    for place in layout.folders:
        layouts.get(home_of(place.package, place.folder), rest).folders.append(place)
    for description in layout.descriptions:
        layouts.get(home_of(description.package, description.file.parent), rest).descriptions.append(
            description
        )
    for package in layout.packages:
        layout_at(package).packages.append(package)
    for folder, error in layout.unreadable:
        layout_at(folder).unreadable.append((folder, error))
    for passed in layout.passed_over:
        layout_at(passed.path).passed_over.append(passed)
    return divided, rest


def _by_suite(home: _Home, layout: Layout, source: Source) -> list[Layout]:
    """Results that name different rules may lie side by side, even in one package."""
    if home.round_name or len(layout.folders) < 2:
        return [layout]

    # One such folder is enough, as those beside it may be misnamed.
    has_a_suite = any(may_name_a_suite(place.folder.name) for place in layout.folders)

    def suite_of(place: ResultFolder) -> str | None:
        # Reading the events of every result's first log would slow the check of a round.
        if place.package and not has_a_suite and not may_name_its_ruleset(place.logs[0]):
            return None
        return next((clues.suite for clues in sample_clues([place], source.copies)), None)

    others = list(group_by([place for place in layout.folders if place.logs], suite_of).values())[1:]
    elsewhere = [place for places in others for place in places]
    own = [place for place in layout.folders if place not in elsewhere]
    return [replace(layout, folders=own, elsewhere=elsewhere), *(Layout(folders=places) for places in others)]


def _named_home(path: Path) -> _Home | None:
    named = nearest_named_round(path)
    return _Home(*named) if named else None


def _folder_of(home: _Home, layout: Layout, root: Path) -> Path:
    """By which the user knows that share of the paths."""
    if home.folder and home.round_name:
        return home.folder if home.folder.is_relative_to(root) else root
    paths: Sequence[Path] = [
        *(place.package or place.location for place in layout.folders),
        *(each.file for each in layout.descriptions),
        *(each.file for each in layout.entries),
    ]
    common = Path(os.path.commonpath(set(paths)))
    return common if common.is_relative_to(root) else root

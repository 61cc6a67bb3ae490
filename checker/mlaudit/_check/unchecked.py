"""Names all that lies under the paths but is not checked, or not where it should be."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from mlaudit._model.faults import Fault, Faults
from mlaudit._packages.layout import Layout, PassedOver, ResultFolder
from mlaudit._packages.names import RESULTS_FOLDER
from mlaudit._packages.passed_over import without_results
from mlaudit._packages.scope import Scope
from mlaudit._rules.ruleset import Ruleset


def name_unchecked(layout: Layout, places: Sequence[ResultFolder], scope: Scope) -> list[Fault]:
    """`places` are those of the layout's folders that are results."""
    found: list[Fault] = []
    ruleset = scope.ruleset
    inner = [*_folders_without_results(layout, places), *_results_inside_results(places, ruleset)]
    for passed in (*layout.passed_over, *inner):
        if not _is_provided_for(passed, ruleset):
            Faults(scope.subject_at(passed.path), found).add(passed.code, passed.message, help=passed.help)
    for place in places:
        if place.package and (name := _down_from(place.package, place.folder, 1).name) != RESULTS_FOLDER:
            Faults(scope.subject_of(place), found).add(
                "misplaced-result",
                f"these logs are in {name}/, but the official tools look only in {RESULTS_FOLDER}/",
                help=f"rename {name} to {RESULTS_FOLDER}",
            )
    return found


def _is_provided_for(passed: PassedOver, ruleset: Ruleset) -> bool:
    if passed.is_pruned:
        return "throughput" in ruleset.modes.values()
    # A rule file may keep the descriptions in a folder of any name.
    return not passed.is_grave and passed.path.name == ruleset.system.file.partition("/")[0]


def _results_inside_results(places: Sequence[ResultFolder], ruleset: Ruleset) -> Iterator[PassedOver]:
    """One that is in its right place too is only a stray copy."""
    results = {place.folder for place in places}
    for place in places:
        if place.package and place.logs:
            for name in filter(ruleset.find_benchmark, place.listing.folders):
                if results.isdisjoint((place.folder.parent / name, place.folder / name)):
                    yield without_results(place.folder / name, is_submission=False)


def _folders_without_results(layout: Layout, places: Sequence[ResultFolder]) -> Iterator[PassedOver]:
    """A system's folder if it has no result at all, and else each folder in it that is not one."""
    results = {place.folder for place in places}
    systems = {(place.package, place.system) for place in places}
    is_system: dict[Path, bool] = {}
    for place in layout.folders:
        if place.package is None or place.logs or place.folder in results or place.folder.parent in results:
            continue
        if (place.package, place.system) in systems:
            is_system[place.folder] = False
        else:
            is_system[_down_from(place.package, place.folder, 2)] = True
    named = [passed.path for passed in layout.passed_over if passed.is_grave]
    named += [folder for folder, _ in layout.unreadable]
    for folder, is_submission in is_system.items():
        if not any(path.is_relative_to(folder) for path in named):
            yield without_results(folder, is_submission=is_submission)


def _down_from(package: Path, folder: Path, levels: int) -> Path:
    """The folder that is so many levels below the package, on the way to the given one."""
    return Path(*folder.parts[: len(package.parts) + levels])

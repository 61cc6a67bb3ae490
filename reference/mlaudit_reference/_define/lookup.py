"""From what a user types to a workload."""

import functools
import importlib
import importlib.metadata
import importlib.util
import inspect
import os
import pkgutil
import re
import sys
import traceback
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import ModuleType, UnionType
from typing import TypeGuard

from mlaudit import MlauditError
from mlaudit.toolkit import join_words, suggest

from .download import Download
from .options import Option
from .workload import Recipe, Workload, implements

_ENTRY_POINTS = "mlaudit.workloads"
_BUNDLED = Path(__file__).parents[1] / "_workloads"
_FILE = re.compile(r"(?P<path>.+\.py)(?::(?P<attribute>\w+))?", re.DOTALL)


def find_workload(name: str | os.PathLike[str]) -> Workload:
    """By a bundled name or an entry point's, or as `FILE.py`, `FILE.py:CLASS` or `MODULE:CLASS`.

    Entry points are of the group `mlaudit.workloads`. Loading a workload runs its code.

    Raises:
        MlauditError: there is no such workload, its code fails to load, or it lacks a part.
    """
    return _load(locate(name))


def locate(name: str | os.PathLike[str]) -> str:
    """The import path, or the file's path from the root, by which another process finds the same workload."""
    name = os.fspath(name)
    if file := _FILE.fullmatch(name):
        if not os.path.isfile(file["path"]):
            raise MlauditError(f"there is no file {file['path']}")
        return os.path.abspath(file["path"]) + name[file.end("path") :]
    if re.fullmatch(r"\w+(\.\w+)*[.:]\w+", name):
        return name
    bundled = [module.name for module in pkgutil.iter_modules([str(_BUNDLED)]) if module.ispkg]
    if name in bundled:
        return f"mlaudit_reference._workloads.{name}"
    installed = {point.name: point.value for point in importlib.metadata.entry_points(group=_ENTRY_POINTS)}
    if name in installed:
        return installed[name]
    raise MlauditError(
        f"mlaudit has no benchmark {name} to train; {suggest(name, [*bundled, *installed])}\n"
        "A workload of your own is given as FILE.py or MODULE:CLASS"
    )


def source_file(workload: Workload) -> Path:
    return Path(inspect.getfile(type(workload))).absolute()


def is_bundled(workload: Workload) -> bool:
    return source_file(workload).is_relative_to(_BUNDLED.absolute())


@functools.cache
def _load(location: str) -> Workload:
    try:
        if file := _FILE.fullmatch(location):
            module, attribute = _import_file(Path(file["path"])), file["attribute"]
        else:
            name, _, attribute = location.partition(":")
            module = _import_module(name)
        found = getattr(module, attribute) if attribute else _only_workload(module, location)
        workload = found() if _is_workload_class(found) else found
    except MlauditError:
        raise
    except (Exception, SystemExit) as error:  # it is the user's code, which may raise anything
        raise MlauditError(f"cannot load {location}: {_describe_error(error)}") from error
    if not isinstance(workload, Workload):
        raise MlauditError(f"{location} is not a subclass of mlaudit_reference.Workload")
    if missing := _missing_part(workload):
        raise MlauditError(f"the workload {location} needs {missing}")
    return workload


def _import_file(path: Path) -> ModuleType:
    """Under a name of its own, so that `random.py` hides nothing. It can import the files beside it."""
    spec = importlib.util.spec_from_file_location(f"_mlaudit_workload_{len(sys.modules)}", path)
    assert spec is not None
    assert spec.loader is not None
    add_to_import_path(str(path.parent))
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _import_module(name: str) -> ModuleType:
    if not name.startswith("mlaudit_reference."):
        add_to_import_path(os.getcwd())  # as with python -m; a console script does not have it
    return importlib.import_module(name)


def add_to_import_path(folder: str) -> None:
    if folder not in sys.path:
        sys.path.append(folder)


def _is_workload_class(found: object) -> TypeGuard[type[Workload]]:
    return inspect.isclass(found) and Workload in found.__mro__


def _only_workload(module: ModuleType, location: str) -> object:
    classes = {
        name: found
        for name, found in vars(module).items()
        if _is_workload_class(found) and found.__module__ == module.__name__
    }
    if not classes:
        raise MlauditError(f"{location} defines no subclass of mlaudit_reference.Workload")
    if len(classes) > 1:
        raise MlauditError(
            f"{location} defines {join_words(classes)}: name one, as in {location}:{min(classes)}"
        )
    return classes.popitem()[1]


def _describe_error(error: BaseException) -> str:
    """With the innermost place that is neither ours nor the import system's."""
    places = [
        f" ({frame.filename}, line {frame.lineno})"
        for frame in traceback.extract_tb(error.__traceback__)
        if frame.filename not in (__file__, importlib.__file__) and not frame.filename.startswith("<")
    ]
    place = places[-1] if places else ""
    return f"{type(error).__name__}: {error}{place}"


def _missing_part(workload: Workload) -> str | None:
    name, recipes = getattr(workload, "name", None), getattr(workload, "recipes", None)
    if not (isinstance(name, str) and re.fullmatch(r"\w[\w.+-]{0,99}", name)):
        return "a `name` of up to 100 letters, digits and . _ + -"
    if not (recipes and _maps_text_to(recipes, Recipe)):
        return "`recipes`, which maps a ruleset or a rule file to a Recipe"
    for recipe in recipes.values():
        if not (isinstance(recipe.learning_rates, Mapping) and recipe.learning_rates):
            return '`learning_rates` by optimiser in each Recipe, such as {"adam": 0.001}'
    if not _maps_text_to(workload.options, Option):
        return "a Count, a Number or a Choice for each of its `options`"
    if isinstance(workload.inputs, str) or isinstance(workload.libraries, str):
        return "lists of names as its `inputs` and `libraries`"
    downloads = workload.downloads or ()
    if not (isinstance(downloads, Sequence) and all(isinstance(each, Download) for each in downloads)):
        return "a list of PinnedFile and PinnedModel as its `downloads`"
    if not implements(workload, "task"):
        return "a method `task`"
    if not workload.frameworks:
        return "a method `torch_model` or `keras_model`"
    return None


def _maps_text_to(found: object, kind: type | UnionType) -> bool:
    return isinstance(found, Mapping) and all(
        isinstance(key, str) and isinstance(value, kind) for key, value in found.items()
    )

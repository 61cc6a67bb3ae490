"""How submitted code logs and is launched, as `code.yaml` has it."""

import functools

import msgspec
from msgspec import Struct

from .bundled import DATA
from .reading import read_bundled


class Variable(Struct, frozen=True):
    names: tuple[str, ...]
    means: tuple[str, ...]  # formulas


class LaunchSetting(Struct, frozen=True):
    name: str
    keys: tuple[str, ...]  # of a log
    variables: tuple[Variable, ...]
    changed_by: str | None = None  # a pattern


class LaunchConventions(Struct, frozen=True):
    files: str
    nodes: tuple[str, ...]
    accelerators_per_node: tuple[str, ...]
    parallelism: tuple[tuple[str, ...], ...]
    settings: tuple[LaunchSetting, ...]


class Conventions(Struct, frozen=True):
    libraries: str
    harness: str
    logging_calls: str
    launcher_lines: str
    launch: LaunchConventions


@functools.cache
def conventions() -> Conventions:
    return msgspec.convert(read_bundled(DATA / "code.yaml").data, Conventions)

"""The user's own files that a workload's file imports, found without running any."""

import ast
from collections.abc import Iterator
from pathlib import Path

_OF_INSTALLED_PACKAGES = ("site-packages", "dist-packages")


def imported_files(file: Path) -> list[Path]:
    """Directly or not, and also inside functions. Other installed packages are libraries, and left out."""
    top = file
    while (top.parent / "__init__.py").is_file():
        top = top.parent
    own = top if top.parent.name in _OF_INSTALLED_PACKAGES else top.parent
    found = [file]
    for importer in found:  # which grows
        for module in _modules_named_in(importer, roots={top.parent, file.parent}):
            for each in (module.with_name(f"{module.name}.py"), module / "__init__.py"):
                if each not in found and each.is_relative_to(own) and each.is_file():
                    found.append(each)
    return sorted(found[1:])


def _modules_named_in(file: Path, roots: set[Path]) -> Iterator[Path]:
    """Each path that an import may mean, without a suffix."""
    try:
        tree = ast.parse(file.read_bytes())
    except (SyntaxError, ValueError):  # the run says so, if it comes to that import
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            starts, names = roots, [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            starts = set(file.parents[node.level - 1 : node.level]) if node.level else roots
            names = [f"{node.module or ''}.{alias.name}" for alias in node.names]
        else:
            continue
        for start in starts:
            for name in names:
                module = start
                for part in filter(None, name.split(".")):
                    module /= part
                    yield module

"""The names that files have in a package."""

from pathlib import Path

from mlaudit._base.files import GZIP_SUFFIX, without_gzip
from mlaudit._base.words import closest_name
from mlaudit._rules.ruleset import Ruleset

FLAGS_FILE = "package_checker_params"
SCALING_FILE = "scaling.json"
PRIVATE_ID_FILE = "privateid.json"
POWER_FOLDER = "power"
PRUNED_FOLDER = "pruned_results"
RESULTS_FOLDER = "results"
SYSTEMS_FOLDER = "systems"

_COMPRESSED = (".gz", ".bz2", ".xz", ".zst", ".zip")
_ARCHIVES = (".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst", ".tgz", ".tar", ".zip", ".7z")


def is_log_name(name: str) -> bool:
    return name.startswith("result_") and name.endswith(".txt")


def once_each(names: list[str]) -> list[str]:
    """Without the compressed copy of a file that is there itself."""
    present = set(names)
    return [name for name in names if not name.endswith(GZIP_SUFFIX) or without_gzip(name) not in present]


def power_folder_of(log: Path) -> Path:
    return log.parent / POWER_FOLDER / Path(without_gzip(log.name)).stem


def is_misnamed_log(name: str) -> bool:
    return name.lower().startswith("result") and not is_log_name(name)


def is_compressed_log(name: str) -> bool:
    if not name.endswith(_COMPRESSED):
        return False
    inner = name.rpartition(".")[0]
    return is_log_name(inner) or inner.endswith((".log", ".out"))


def archive_stem(name: str) -> str | None:
    """None if it is not an archive's name."""
    if not name.endswith(_ARCHIVES) or is_compressed_log(name):
        return None
    return next(name.removesuffix(suffix) for suffix in _ARCHIVES if name.endswith(suffix))


def is_spelling_of(name: str, wanted: str) -> bool:
    """The name itself, or a slip for it, such as `Results`, `result` or `resuts`."""
    if name == wanted:
        return True
    if abs(len(name) - len(wanted)) > 2 or len(set(wanted).difference(name.lower())) > 1:
        return False  # as most names are; comparing them all would cost a round 1%
    return closest_name(name.lower(), [wanted], 0.82) is not None


def is_code_folder(name: str) -> bool:
    return name.lower() in ("code", "implementations") or is_spelling_of(name, "benchmarks")


def number_order(name: str) -> tuple[tuple[int, str], ...]:
    """Sorts result_2 before result_10."""
    parts = (part.lstrip("0") for part in without_gzip(name).removesuffix(".txt").split("_"))
    return tuple((len(part), part) for part in parts)


def system_file(package: Path, system: str, ruleset: Ruleset) -> Path:
    return package / ruleset.system.file.replace("{system}", system)

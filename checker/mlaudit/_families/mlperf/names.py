"""The names that files have in a package."""

from pathlib import Path

from mlaudit._rules.ruleset import Ruleset

FLAGS_FILE = "package_checker_params"
SCALING_FILE = "scaling.json"
PRIVATE_ID_FILE = "privateid.json"
POWER_FOLDER = "power"


def is_log_name(name: str) -> bool:
    return name.startswith("result_") and name.endswith(".txt")


def is_misnamed_log(name: str) -> bool:
    return name.lower().startswith("result") and not is_log_name(name)


def number_order(name: str) -> tuple[tuple[int, str], ...]:
    """Sorts result_2 before result_10."""
    parts = (part.lstrip("0") for part in name.removesuffix(".txt").split("_"))
    return tuple((len(part), part) for part in parts)


def system_file(package: Path, system: str, ruleset: Ruleset) -> Path:
    return package / ruleset.system.file.replace("{system}", system)

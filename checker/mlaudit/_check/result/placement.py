"""Checks a result's folder: where it lies in its package, what lies beside it, and how many runs it has."""

from mlaudit._base.words import format_count, join_words, suggest
from mlaudit._model.faults import Circumstance, Faults
from mlaudit._packages.layout import ResultFolder
from mlaudit._packages.names import RESULTS_FOLDER, is_misnamed_log
from mlaudit._rules.benchmark import Benchmark
from mlaudit._rules.ruleset import Ruleset
from mlaudit._scoring import RunsWanted


def check_place(place: ResultFolder, benchmark: Benchmark | None, ruleset: Ruleset, faults: Faults) -> None:
    """`benchmark` is the folder's, or else that of its logs."""
    if not place.package:
        return
    modes = ruleset.modes
    allowed_between = [(mode,) for mode in modes] if modes else [()]
    is_below_system = place.system is not None and place.folder.parent != place.package / RESULTS_FOLDER
    if not is_below_system or place.between not in allowed_between:
        mode = f"<{join_words(modes, 'or')}>/" if modes else ""
        faults.add("misplaced-result", f"these logs are not in results/<system>/{mode}<benchmark>/")
    elif not ruleset.find_benchmark(place.folder.name):
        _report_unknown_folder(place.folder.name, benchmark, ruleset, faults)


def _report_unknown_folder(name: str, benchmark: Benchmark | None, ruleset: Ruleset, faults: Faults) -> None:
    unknown = f"{ruleset.name} has no benchmark named {name}"
    if benchmark:
        faults.add("unknown-benchmark", f"{unknown}; its logs are of {benchmark.name}")
    else:
        message = f"{unknown}; {suggest(name, list(ruleset.benchmarks))}"
        faults.add("unknown-benchmark", message, circumstance=Circumstance.NO_RULES_APPLY)


def check_has_time_result(place: ResultFolder, ruleset: Ruleset, faults: Faults) -> None:
    """For a throughput result. The other is looked for on disk: it need not be among the checked paths."""
    time_modes = [mode for mode, kind in ruleset.modes.items() if kind == "time"]
    if not time_modes or not place.between:
        return
    results = place.folder.parents[2]
    folders = [system / mode / place.folder.name for system in results.glob("*") for mode in time_modes]
    if not any(any(folder.glob("result_*.txt")) for folder in folders):
        message = f"the package has no time result of {place.folder.name}, in {join_words(time_modes, 'or')}/"
        faults.add("throughput-alone", message)


def report_run_count(
    place: ResultFolder, benchmark: Benchmark, count: int, wanted: RunsWanted, faults: Faults
) -> None:
    message = f"the folder has {format_count(count, 'run')}, but {benchmark.name} requires {wanted}"
    others = [name for name in place.listing.files if place.folder / name not in place.logs]
    if misnamed := list(filter(is_misnamed_log, others)):
        kind = "an uncompressed result_*.txt" if place.package else "result_*.txt or result_*.txt.gz"
        message += f"; only {kind} is a run, unlike {join_words(misnamed, most=3)}"
    missing = wanted.count - count
    if missing > 0:
        fix = f"add {format_count(missing, 'more run')}"
    else:
        fix = "let `mlaudit select` pick the runs to submit"
    faults.add("run-count", message, help=fix)

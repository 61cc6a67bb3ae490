"""From the records under the paths to named runs, and from those to results and faults."""

import functools
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from mlaudit._base.files import relative_name
from mlaudit._base.groups import group_by
from mlaudit._base.words import join_words
from mlaudit._check.audit import Audit
from mlaudit._check.policy import standing_results
from mlaudit._check.result.copies import check_copied_runs, check_duplicates, repeats_among
from mlaudit._check.result.placement import report_run_count
from mlaudit._check.result.scaling import Scaling
from mlaudit._check.result.score import mean_if_complete, with_score
from mlaudit._check.review.waiving import Waiving
from mlaudit._check.run.facts import RunFacts
from mlaudit._check.run.series import check_series
from mlaudit._check.workers import Workers
from mlaudit._model.faults import Faults, Subject
from mlaudit._model.report import MOST_EVALUATIONS, Result
from mlaudit._packages.layout import Layout, Listing, PassedOver, ResultFolder
from mlaudit._packages.records import Record
from mlaudit._packages.scope import Scope
from mlaudit._readers import Content, Query
from mlaudit._rules.benchmark import Benchmark
from mlaudit._rules.ruleset import Ruleset
from mlaudit._rules.spec import RecordsSpec
from mlaudit._scoring import method_of

from .experiments import check_one_experiment
from .reading import find_records, nothing_to_check, read_records
from .sifting import Checked, Found, runs_by_result

_ID_LENGTH = 8


class RecordedResult(Struct, frozen=True):
    place: ResultFolder
    benchmark: Benchmark
    runs: list[RunFacts]


class Recorded(Struct, frozen=True):
    ruleset: Ruleset
    results: list[RecordedResult]
    passed_over: list[PassedOver]

    @property
    def layout(self) -> Layout:
        return Layout(folders=[each.place for each in self.results])


def read_results(workers: Workers, ruleset: Ruleset, most_evaluations: int = MOST_EVALUATIONS) -> Recorded:
    how = ruleset.records or RecordsSpec()
    root = workers.source.root
    keys = {benchmark.target().key for benchmark in ruleset.benchmarks.values()}
    records, passed_over = find_records(workers.source, Query(how, keys.pop() if len(keys) == 1 else None))
    results = []
    for benchmark, own in group_by(records, lambda record: _benchmark_of(record, ruleset, root)).items():
        if benchmark is None:
            passed_over += [_without_benchmark(record, ruleset) for record in own]
            continue
        metric = benchmark.target().key
        check = functools.partial(_check, ruleset, benchmark.name, most_evaluations)
        found = read_records(workers, own, Query(how, metric), check)
        by_folder, left_out = runs_by_result(found, metric, how.results)
        passed_over += left_out
        for folder, members in by_folder.items():
            place = ResultFolder(folder, [record.path for record, _ in members], Listing())
            results.append(RecordedResult(place, benchmark, list(_named_runs(folder, members, root))))
    if not results:
        raise nothing_to_check(passed_over)
    return Recorded(ruleset, results, passed_over)


def _benchmark_of(record: Record, ruleset: Ruleset, root: Path) -> Benchmark | None:
    """A record names none. It is the only one that there is, or the nearest folder is named after it."""
    if len(ruleset.benchmarks) == 1:
        return next(iter(ruleset.benchmarks.values()))
    names = [root.name, *record.path.relative_to(root).parts]
    return next(filter(None, map(ruleset.find_benchmark, reversed(names))), None)


def _without_benchmark(record: Record, ruleset: Ruleset) -> PassedOver:
    fix = f"put it under a folder named {join_words(ruleset.benchmarks, 'or')}"
    return PassedOver(record.path, f"nothing says which benchmark {record.path.name} is of", fix)


def _check(ruleset: Ruleset, name: str, most_evaluations: int, content: Content) -> Checked:
    benchmark = ruleset.benchmarks[name]
    target = benchmark.target()
    runs = [
        check_series(series, Subject("run", ""), ruleset, benchmark, target, most_evaluations)
        for series in content.runs
    ]
    return Checked(
        content.name,
        content.metrics,
        has_metric=target.key in content.metrics or any(series.points for series in content.runs),
        is_sound=not any(series.flaws for series in content.runs),
        runs=runs,
    )


def _named_runs(folder: Path, found: Sequence[Found], root: Path) -> Iterator[RunFacts]:
    """By the record's own name or its path, and by number where it holds several."""
    uses = Counter(checked.name for _, checked in found)
    result = relative_name(folder, root)
    for record, checked in found:
        path = relative_name(record.path, root)
        name = checked.name or (folder.name if record.path == folder else relative_name(record.path, folder))
        if checked.name and uses[name] > 1:
            name += f" ({record.path.name[:_ID_LENGTH]})"
        for number, facts in enumerate(checked.runs, 1):
            own_name = f"{name} #{number}" if len(checked.runs) > 1 else name
            subject = Subject("run", path, result=result, run=own_name)
            prefix = f"{own_name}: " if checked.name or len(checked.runs) > 1 else ""
            faults = [
                replace(fault, subject=subject, path=path, message=prefix + fault.message)
                for fault in facts.faults
            ]
            yield replace(facts, path=path, run=replace(facts.run, file=own_name, record=path), faults=faults)


def judge_records(recorded: Recorded, scope: Scope, waiving: Waiving | None) -> Audit:
    audit = Audit([], [], {}, [])
    for passed in recorded.passed_over:
        Faults(scope.subject_at(passed.path), audit.faults).add(passed.code, passed.message, help=passed.help)
    for each in recorded.results:
        runs = [waiving.marked_run(facts, scope.ruleset) for facts in each.runs] if waiving else each.runs
        faults = Faults(scope.subject_of(each.place), [fault for facts in runs for fault in facts.faults])
        result = _judge(replace(each, runs=runs), scope, faults)
        audit.results.append(waiving.deciding.applied_to(result) if waiving else result)
        audit.faults.extend(faults.items)
    audit.faults.extend(check_copied_runs(standing_results(audit.results)))
    return audit


def _judge(recorded: RecordedResult, scope: Scope, faults: Faults) -> Result:
    ruleset, benchmark, path = scope.ruleset, recorded.benchmark, faults.subject.path
    method = method_of(ruleset)
    wanted = method.runs_wanted(benchmark)
    if not wanted.admits(len(recorded.runs)):
        report_run_count(recorded.place, benchmark, len(recorded.runs), wanted, faults)
    check_duplicates(recorded.runs, ruleset, faults)
    check_one_experiment(recorded.runs, benchmark, ruleset, faults)
    runs = tuple(facts.run for facts in recorded.runs)
    result = Result(
        path=path,
        ruleset=ruleset.name,
        benchmark=benchmark.name,
        division=None,
        valid=False,  # until the policy decides
        is_audited=False,
        system_folder=scope.root_name if path == "." else path,
        hyperparameters=dict(
            sorted({key: value for run in runs for key, value in run.settings.items()}.items())
        ),
        runs=runs,
    )
    copies = repeats_among(runs) if benchmark.on_mean else set()  # which would pass for more evidence
    result = with_score(result, method, benchmark, Scaling(), faults, copies)
    return replace(result, amount=mean_if_complete([run.amount for run in result.runs if run.kept]))

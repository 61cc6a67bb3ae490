"""Measures the forecast of `mlaudit watch` on a published round.

    python benchmarks/forecast.py FOLDER training-5.0

Each valid run is cut at half of its time, and forecast from its last evaluation before that. The runs like it
are the others of its result. The plain forecast has the run converge as the reference does, at its own pace.
Exits with 1 unless the forecast by like runs is better than that, and the one by the reference no worse.
"""

import sys
from collections import defaultdict
from statistics import fmean, median

from msgspec.structs import replace

import mlaudit
from mlaudit._check.run.engine import RunCheck
from mlaudit._check.run.facts import Expectation
from mlaudit._commands.watch.outlook import Outlook
from mlaudit._model.faults import Subject

WAYS = ("plain", "by the reference", "by like runs")


def outlook_of(report, result, run, like):
    half = [point for point in run.evaluations if point.minutes <= run.minutes / 2]
    so_far = replace(run, evaluations=tuple(half), minutes=None, amount=None, converged=False)
    context = RunCheck(report.rules, Subject("run", run.file), run.settings, Expectation()).context
    benchmark = report.benchmark_of(result)
    return Outlook(context, benchmark, benchmark.target(result.division), so_far, like)


def forecasts_of(report, result, run):
    """By way: the minutes, and their range. None unless every way has one."""
    others = [other for other in result.runs if other is not run]
    alone, helped = (outlook_of(report, result, run, like) for like in ([], others))
    if not alone.progress or not alone.progress[-1].forecast or not helped.progress[-1].forecast:
        return None
    now = alone.progress[-1]
    to_come = now.evaluation.amount * (alone.expected_share / now.share - 1)
    plain = now.evaluation.minutes + to_come / now.amount_per_s / 60
    ours = [(each.minutes, each.minutes_range) for each in (now.forecast, helped.progress[-1].forecast)]
    return dict(zip(WAYS, [(plain, None), *ours], strict=True))


def main(folder, ruleset):
    report = mlaudit.check(folder, ruleset, jobs=None)
    errors, held, widths = defaultdict(lambda: defaultdict(list)), defaultdict(list), defaultdict(list)
    runs = [(result, run) for result in report.results for run in result.runs if run.valid]
    for result, run in runs:
        for way, (minutes, span) in (forecasts_of(report, result, run) or {}).items():
            for group in ("all", result.benchmark):
                errors[group][way].append(abs(minutes / run.minutes - 1))
            if span:
                held[way].append(span[0] <= run.minutes <= span[1])
                widths[way].append((span[1] - span[0]) / run.minutes)
    print(
        f"{len(errors['all']['plain'])} of {len(runs)} valid runs have every forecast. Median and mean error:"
    )
    for group, by_way in sorted(errors.items()):
        figures = [f"{way} {median(own):.1%} {fmean(own):.1%}" for way, own in by_way.items()]
        print(f"  {group:18}{len(by_way['plain']):5}  {'   '.join(figures)}")
    for way in held:
        print(
            f"{way}: the range holds {fmean(held[way]):.0%}, at a median width of {median(widths[way]):.0%}"
        )
    plain, by_reference, by_runs = (fmean(errors["all"][way]) for way in WAYS)
    return 0 if by_runs < plain and round(by_reference, 3) <= round(plain, 3) else 1


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit(main(*sys.argv[1:]))

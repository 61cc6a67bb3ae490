"""The public entry point: compares the runs under two paths."""

import math
from collections.abc import Sequence

from msgspec.structs import replace

from mlaudit._base.dates import MINUTE_MS
from mlaudit._base.errors import MlauditError
from mlaudit._base.files import PathLike
from mlaudit._base.groups import unique
from mlaudit._base.intervals import Ratio
from mlaudit._base.numbers import safe_ratio
from mlaudit._base.words import join_words
from mlaudit._check.api import check
from mlaudit._check.records.question import Question
from mlaudit._check.result.time_split import accelerators_of
from mlaudit._model.event import LOGGING_DELAY_MS
from mlaudit._model.report import MOST_EVALUATIONS, Report, Run
from mlaudit._rules.ruleset import Ruleset
from mlaudit._rules.spec import Unit

from .claims import claim_of, pair_with_records, remark_on_machines, remarks_on_record
from .effects import (
    Judging,
    effect_of_pace_alone,
    effect_on_steps,
    effects_on_time,
    fails_more,
    ratio_of_times,
    verdict_of_method,
    verdict_on,
)
from .groups import Group, groups_of, unit_of
from .means import geometric_mean_of, mean_split
from .model import Comparison, ComparisonReport, Effect, LeftOut, Side, TimePart
from .pairing import pair_groups, paired_by_seed
from .remarks import remarks_on
from .settings import settings_that_differ, system_fields_that_differ
from .tracked import tracked_on_both

_USUAL_MARGIN = 2.0  # percent
_UNREAD = ("no-events", "unreadable-file", "unreadable-record")


def compare(
    old: Report | PathLike,
    new: Report | PathLike,
    ruleset: Ruleset | PathLike | None = None,
    *,
    fail_above: float | None = None,
    paired: bool = False,
    jobs: int | None = 1,
    question: Question | None = None,
    waivers: PathLike | None = None,
) -> ComparisonReport:
    """Says whether the new runs are slower than the old, and why. Each side is a path, or its report.

    The options are the command's flags. Raises MlauditError when nothing can be compared.
    """
    old, new = (
        side
        if isinstance(side, Report)
        else check(side, ruleset, jobs=jobs, question=question, waivers=waivers, tracked=True)
        for side in (old, new)
    )
    _require_events(old, "old")
    _require_events(new, "new")
    old_groups, new_groups = groups_of(old), groups_of(new)
    is_contest = new.rules.is_contest and old.rulesets == new.rulesets and len(new.rulesets) == 1
    pairs = (pair_with_records if is_contest else pair_groups)(old_groups, new_groups)
    _require_one_kind_of_target(old, new)
    if not pairs:
        raise _nothing_in_common(old_groups, new_groups)
    margin = fail_above or _USUAL_MARGIN
    comparisons = [_comparison(*pair, Judging(margin / 100, paired)) for pair in pairs]
    met = [pair[0] for pair in pairs]
    if is_contest:
        comparisons = [
            _with_claim(each, *pair, old_groups, new.rules)
            for each, pair in zip(comparisons, pairs, strict=True)
        ]
        contested = {group.benchmark for group in met}
        met = [group for group in old_groups if group.benchmark in contested]  # the record stands for all
    report = ComparisonReport(
        comparisons=tuple(comparisons),
        only_old=_unpaired_paths(old_groups, met),
        only_new=_unpaired_paths(new_groups, [pair[1] for pair in pairs]),
        fail_above=fail_above,
        margin=margin,
        old=old,
        new=new,
    )
    _require_figures(report)
    return report


def _require_figures(report: ComparisonReport) -> None:
    """In any comparison, and for a gate to pass, in all of them."""
    empty = [
        each
        for each in report.comparisons
        if not (each.ratio or each.effects or each.fails_more or each.record)
    ]
    would_pass_a_gate = report.fail_above is not None and report.passed
    if empty and (would_pass_a_gate or len(empty) == len(report.comparisons)):
        remarks = " ".join(empty[0].remarks)
        raise MlauditError(f"there is neither a time nor a pace to compare in {empty[0].new.path}. {remarks}")


def _require_one_kind_of_target(old: Report, new: Report) -> None:
    if old.rulesets != new.rulesets and (old.rules.has_target_on_mean or new.rules.has_target_on_mean):
        raise MlauditError(
            f"the old side is under {old.ruleset} and the new under {new.ruleset}; name one --ruleset"
        )


def _require_events(report: Report, side: str) -> None:
    """Where no log can be read, the cause says more than that the sides have nothing in common."""
    unread = [finding for finding in report.findings if finding.code in _UNREAD]
    if unread and len(unread) >= sum(len(result.runs) for result in report.results):
        raise MlauditError(f"nothing to compare on the {side} side: {unread[0].path}: {unread[0].message}")


def _comparison(old: Group, new: Group, judging: Judging) -> Comparison:
    has_more_failures = fails_more(old, new)
    if judging.is_paired:
        old, new = paired_by_seed(old, new)
    unit = unit_of(old, new)
    total, effects = _total_and_effects(old, new, unit, judging)
    verdict = verdict_of_method(old, new) or (verdict_on(total, judging.margin) if total else "unknown")
    is_identical = old.has_the_runs_of(new)
    if is_identical:  # chance has no part in it
        total, verdict = total and Ratio(1.0, (1.0, 1.0)), "same"
        effects = [
            Effect(part=each.part, factor=1.0, interval=(1.0, 1.0), verdict="same") for each in effects
        ]
    changes = [effect for effect in effects if effect.is_change]
    established = math.prod(effect.factor for effect in changes)
    if total and not effects and verdict in ("slower", "faster"):
        established = total.value  # a time that cannot be split is one part
    return Comparison(
        benchmark=new.benchmark,
        old=_side(old, new),
        new=_side(new, old),
        ratio=total.value if total else None,
        interval=total.interval if total else None,
        verdict=verdict,
        cause="convergence" if has_more_failures else _largest(changes),
        effects=tuple(effects),
        established=float(established),
        fails_more=has_more_failures,
        settings=tuple(settings_that_differ(old, new)),
        system=tuple(system_fields_that_differ(old, new)),
        remarks=tuple(remarks_on(old, new, effects, unit, is_identical=is_identical)),
        unit=unit,
        tracked=tuple(tracked_on_both(old, new)),
        is_identical=is_identical,
    )


def _with_claim(
    comparison: Comparison, record: Group, entry: Group, old: Sequence[Group], ruleset: Ruleset
) -> Comparison:
    remarks = (*remarks_on_record(record, entry, old), *comparison.remarks)
    if comparison.unit == "minutes":
        remarks += tuple(remark_on_machines(comparison.settings, ruleset))
    return replace(comparison, record=claim_of(record, entry, comparison.verdict), remarks=remarks)


def _total_and_effects(
    old: Group, new: Group, unit: Unit, judging: Judging
) -> tuple[Ratio | None, list[Effect]]:
    if not old.converged or not new.converged:
        return None, [] if new.has_target_on_mean else effect_of_pace_alone(old, new, judging)
    if verdict := verdict_of_method(old, new):
        ratio = Ratio(safe_ratio(new.result.score, old.result.score) or 1, None)
        if unit == "minutes":
            return ratio, effects_on_time(old, new, judging)
        return ratio, [Effect(part="convergence", factor=ratio.value, interval=None, verdict=verdict)]
    if unit == "minutes":
        return ratio_of_times(old, new, judging), effects_on_time(old, new, judging)
    if any(run.amount is None for run in (*old.converged, *new.converged)):
        raise MlauditError("some runs have only a clock and others only steps; name the column with --step")
    steps = effect_on_steps(old, new, judging)
    return Ratio(steps.factor, steps.interval), [steps]


def _largest(changes: Sequence[Effect]) -> TimePart | None:
    return max(changes, key=lambda effect: abs(math.log(effect.factor))).part if changes else None


def _side(group: Group, other: Group) -> Side:
    """Without times on both sides, the failed runs are compared too, by their pace."""
    runs = group.converged
    has_times = bool(runs and other.converged)
    failed = [LeftOut(run, "failed") for run in group.failed if has_times or not run.stretches]
    counts = [_evaluations_on_the_clock(run) for run in runs]
    may_be_thinned = max(counts, default=0) >= MOST_EVALUATIONS // 2
    compared_by_pace = [] if has_times else [run for run in group.failed if run.stretches]
    return Side(
        path=group.shown_path,
        ruleset=group.result.ruleset,
        division=group.result.division,
        system=group.system_name,
        hardware=group.hardware,
        score=group.score,
        scaling_factor=None if group.score is None else group.result.scaling_factor,
        runs=(*runs, *compared_by_pace),
        left_out=(*failed, *group.unusable),
        minutes=geometric_mean_of([run.minutes for run in runs]),
        time=mean_split(runs, other.converged, accelerators_of(group.result)),
        amount=geometric_mean_of([run.amount for run in runs]),
        evaluations=None if may_be_thinned else geometric_mean_of(counts),
    )


def _evaluations_on_the_clock(run: Run) -> int:
    end = (run.minutes or 0) + LOGGING_DELAY_MS / MINUTE_MS
    return sum(point.minutes is not None and 0 <= point.minutes <= end for point in run.evaluations)


def _unpaired_paths(groups: Sequence[Group], paired: Sequence[Group]) -> tuple[str, ...]:
    taken = set(map(id, paired))
    return tuple(group.shown_path for group in groups if id(group) not in taken)


def _nothing_in_common(old: Sequence[Group], new: Sequence[Group]) -> MlauditError:
    before, after = (
        unique(group.benchmark or "an unknown benchmark" for group in side) for side in (old, new)
    )
    if set(before) & set(after):
        return MlauditError(
            "each side has several results, and no folder's name, nor any accelerator and size, is on both; "
            "name one system or result on one side"
        )
    return MlauditError(
        f"nothing to compare: the old side has runs of {join_words(before) or 'nothing'}, "
        f"and the new side of {join_words(after) or 'nothing'}"
    )

"""What a reader has to know to trust a comparison."""

from collections.abc import Iterator, Sequence

from mlaudit._base.groups import group_by
from mlaudit._base.words import format_count, join_words
from mlaudit._model.changes import identity_of
from mlaudit._model.report import Run
from mlaudit._output.figures import format_mean, format_p, format_quality
from mlaudit._rules.spec import Unit

from .effects import USUAL_SPREAD, verdict_of_method
from .groups import Group
from .model import Effect

_LEFT_OUT_BECAUSE = {
    "unsound-clock": "for a fault of the clock, which `mlaudit check` shows",
    "copy": "as a copy of another run",
    "unpaired": "for want of a run with the same seed",
}


def remarks_on(
    old: Group, new: Group, effects: Sequence[Effect], unit: Unit, *, is_identical: bool
) -> Iterator[str]:
    for name, group in (("old", old), ("new", new)):
        yield from _on_runs(name, group)
    if old.result.ruleset != new.result.ruleset:
        yield (
            f"The old runs are under {old.result.ruleset} and the new under {new.result.ruleset}, "
            "whose targets or data may differ."
        )
    if not old.converged or not new.converged:
        if effects:
            yield "Only the pace is compared, as far as each run came."
        return
    yield from _on_scaling(old, new)
    if is_identical:
        return
    if shared := set(map(identity_of, old.converged)) & set(map(identity_of, new.converged)):
        yield f"Both sides hold {format_count(len(shared), 'identical run')}."
    if verdict_of_method(old, new):
        yield "The quality of the runs at equal cost decides whether the difference is chance."
        return
    yield from _on_number_of_runs(len(old.converged), len(new.converged), unit)
    parts = {effect.part for effect in effects}
    if unit == "steps":
        yield "Not every run has a clock, so steps are compared. They say nothing of how long a step takes."
        if any(run.amount == 0 for run in (*old.converged, *new.converged)):
            yield "A run met the target at step 0, so each counts one step more."
    elif not parts:
        yield "Not every log counts its training, so the time cannot be split."
    elif "evaluation" not in parts:
        yield "Not every log marks its evaluations, so they count in the pace."


def _on_scaling(old: Group, new: Group) -> Iterator[str]:
    before, after = old.result.scaling_factor, new.result.scaling_factor
    if old.score and new.score and before != after:
        yield (
            f"The scores include scaling factors, of {before:.4f} and then {after:.4f}. "
            "The total compares the times as they were run."
        )


def _on_runs(name: str, group: Group) -> Iterator[str]:
    total = len(group.converged) + len(group.failed) + len(group.unusable)
    if significance := group.result.significance:
        p = "" if significance.p is None else f" at p = {format_p(significance)}"
        outcome = "passes" if significance.passed else "does not pass"
        yield f"The mean of the {name} runs is {format_mean(significance)}, which {outcome}{p}."
    elif group.failed:
        files = join_words(map(_with_best, group.failed), most=4)
        text = f"{len(group.failed)} of {format_count(total, f'{name} run')} failed ({files})."
        yield f"{text} The figures are of the others, and so flatter that side." if group.converged else text
    for reason, left_out in group_by(group.unusable, lambda each: each.reason).items():
        files = join_words((each.run.file for each in left_out), most=4)
        yield f"Left out of the {name} side {_LEFT_OUT_BECAUSE[reason]}: {files}."
    if invalid := sum(not run.valid for run in group.converged):
        runs = format_count(invalid, f"{name} run")
        yield f"The figures include {runs} with errors, which `mlaudit check` shows."


def _with_best(run: Run) -> str:
    is_a_miss = run.record is not None and run.quality is not None and not run.converged
    return f"{run.file}: at best {format_quality(run.quality)}" if is_a_miss else run.file


def _on_number_of_runs(old: int, new: int, unit: Unit) -> Iterator[str]:
    if min(old, new) < 3 and old + new < 6:
        total, pace = USUAL_SPREAD["total"], USUAL_SPREAD["throughput"]
        spread = f"{total:.0%} in time, {pace:.0%} in pace" if unit == "minutes" else f"{total:.0%}"
        yield (
            f"So few runs cannot show what is noise, so a usual spread is assumed: {spread}. "
            "Three runs on each side show their own."
        )
    elif 1 in (old, new):
        name = "old" if old == 1 else "new"
        yield f"The one {name} run is taken to vary as much as the other side's runs do."

"""What a reader has to know to trust a comparison."""

from collections.abc import Iterator, Sequence

from mlaudit._base.groups import group_by
from mlaudit._base.words import format_count, join_words
from mlaudit._model.changes import identity_of

from .effects import USUAL_SPREAD
from .groups import Group
from .model import Effect

_LEFT_OUT_BECAUSE = {
    "unsound-clock": "for a fault of the clock, which `mlaudit check` shows",
    "copy": "as a copy of another run",
    "unpaired": "for want of a run with the same seed",
}


def remarks_on(old: Group, new: Group, effects: Sequence[Effect]) -> Iterator[str]:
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
    if shared := set(map(identity_of, old.converged)) & set(map(identity_of, new.converged)):
        yield f"Both sides hold {format_count(len(shared), 'identical run')}."
    yield from _on_number_of_runs(len(old.converged), len(new.converged))
    parts = {effect.part for effect in effects}
    if not parts:
        yield "Not every log counts its training, so the time cannot be split."
    elif "evaluation" not in parts:
        yield "Not every log marks its evaluations, so they count in the pace."


def _on_runs(name: str, group: Group) -> Iterator[str]:
    total = len(group.converged) + len(group.failed) + len(group.unusable)
    if group.failed:
        files = join_words((run.file for run in group.failed), most=4)
        text = f"{len(group.failed)} of {format_count(total, f'{name} run')} failed ({files})."
        yield f"{text} The figures are of the others, and so flatter that side." if group.converged else text
    for reason, left_out in group_by(group.unusable, lambda each: each.reason).items():
        files = join_words((each.run.file for each in left_out), most=4)
        yield f"Left out of the {name} side {_LEFT_OUT_BECAUSE[reason]}: {files}."
    if invalid := sum(not run.valid for run in group.converged):
        runs = format_count(invalid, f"{name} run")
        yield f"The figures include {runs} with errors, which `mlaudit check` shows."


def _on_number_of_runs(old: int, new: int) -> Iterator[str]:
    if min(old, new) < 3 and old + new < 6:
        total, pace = USUAL_SPREAD["total"], USUAL_SPREAD["throughput"]
        yield (
            f"So few runs cannot show what is noise, so a usual spread is assumed: {total:.0%} in time, "
            f"{pace:.0%} in pace. Three runs on each side show their own."
        )
    elif 1 in (old, new):
        name = "old" if old == 1 else "new"
        yield f"The one {name} run is taken to vary as much as the other side's runs do."

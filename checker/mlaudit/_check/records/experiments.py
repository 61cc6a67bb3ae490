"""Checks that the runs of a result repeat one experiment."""

from collections.abc import Callable, Sequence

from mlaudit._base.groups import group_by
from mlaudit._base.words import format_count, join_words
from mlaudit._check.run.facts import RunFacts
from mlaudit._model.faults import Faults
from mlaudit._model.report import Run
from mlaudit._readers import SCRIPT_KEY, TOTAL_STEPS_KEY
from mlaudit._rules.benchmark import Benchmark
from mlaudit._rules.ruleset import Ruleset

_MOST_KINDS_NAMED = 4


def check_one_experiment(
    runs: Sequence[RunFacts], benchmark: Benchmark, ruleset: Ruleset, faults: Faults
) -> None:
    is_text = bool(ruleset.records and ruleset.records.pattern)

    def kinds_by(trait: Callable[[Run], object]) -> dict[object, list[Run]]:
        """The commonest first, without the runs that do not tell."""
        kinds = group_by((facts.run for facts in runs if trait(facts.run) is not None), trait)
        return dict(sorted(kinds.items(), key=lambda kind: -len(kind[1])))

    scripts = kinds_by(lambda run: run.settings.get(SCRIPT_KEY)) if is_text else {}
    if len(scripts) > 1:
        named = join_words(map(_runs_worded, scripts.values()), most=_MOST_KINDS_NAMED)
        faults.add("mixed-runs", f"the runs are of {len(scripts)} different scripts: {named}", key=SCRIPT_KEY)
    steps = kinds_by(lambda run: run.settings.get(TOTAL_STEPS_KEY)) if is_text else {}
    problem = "are set to train for different numbers of steps"
    if len(steps) < 2 and benchmark.on_mean and benchmark.on_mean.at == "end":
        # To stop each run when it happens to be good would void the test.
        steps = kinds_by(lambda run: None if run.quality is None else run.evaluations[-1].amount)
        problem = "are last evaluated at different steps"
    if len(steps) > 1:
        counts = (f"{count} in {_runs_worded(own)}" for count, own in steps.items())
        faults.add(
            "mixed-runs", f"the runs {problem}: {join_words(counts, most=_MOST_KINDS_NAMED)}", key="steps"
        )


def _runs_worded(runs: Sequence[Run]) -> str:
    return runs[0].file if len(runs) == 1 else f"{format_count(len(runs), 'run')} such as {runs[0].file}"

"""How a result's factor and score were reached, step by step."""

from mlaudit._base.numbers import safe_ratio
from mlaudit._base.words import format_amount, format_number, join_words
from mlaudit._model.report import Convergence, Result
from mlaudit._output.figures import figure_in, format_score
from mlaudit._rules.benchmark import Benchmark
from mlaudit._rules.ruleset import Ruleset
from mlaudit._scoring import method_of

_MOST_RUNS_NAMED = 8


def unscaled_score(result: Result) -> float | None:
    return result.minutes if result.unit == "minutes" else safe_ratio(result.score, result.scaling_factor)


def score_steps(result: Result, ruleset: Ruleset) -> list[str]:
    """Empty for a result whose score is simply that of its one run."""
    benchmark = ruleset.find_benchmark(result.benchmark)
    if result.score is None or benchmark is None or (len(result.runs) < 2 and result.scaling_factor == 1):
        return []
    kept = sum(run.kept for run in result.runs)
    mean, unit = format_score(unscaled_score(result), result.unit), result.unit
    unscaled = method_of(ruleset, result.kind).score_worded(kept, f"{mean} {unit}")
    if (result.kind == "throughput" or not result.is_audited) and not result.decided("scale"):
        return [unscaled]
    return [
        *_dropped(result),
        unscaled,
        _factor(result, benchmark),
        f"The score is {mean} x {result.scaling_factor:.4f} = {format_score(result.score, unit)} {unit}.",
    ]


def _dropped(result: Result) -> list[str]:
    dropped = [(run, figure_in(result.unit, run)) for run in result.runs if not run.kept]
    if not dropped:
        return []
    dropped.sort(key=lambda pair: (not pair[0].valid, pair[1] or 0))
    named = [
        f"{run.file} ({format_score(figure, result.unit) if run.valid else 'failed'})"
        for run, figure in dropped
    ]
    files = join_words(named, most=_MOST_RUNS_NAMED)
    return [f"Of {len(result.runs)} runs, these are dropped: {files}."]


def _factor(result: Result, benchmark: Benchmark) -> str:
    convergence = result.convergence
    computed = _computed(convergence, benchmark) if convergence and convergence.reference_mean else None
    decision = result.decided("scale")
    if decision or result.scaling_is_stored:
        source = f"A decision by {decision.who}" if decision else "The stored scaling.json"
        stored = f"{source} sets the factor to {result.scaling_factor:.4f}."
        return f"{stored} By the logs, {computed}." if computed else stored
    if convergence is None or computed is None:
        return "The factor is 1, because convergence was not compared with a reference."
    if result.scaling_factor != convergence.factor:
        return f"The factor is 1, because this round applies only a stored one. By the logs, {computed}."
    return f"For the factor, {computed}."


def _computed(convergence: Convergence, benchmark: Benchmark) -> str:
    reference, own = format_amount(convergence.reference_mean or 0), format_amount(convergence.mean)
    needs = (
        f"the reference needs a mean {benchmark.axis} of {reference} at batch size "
        f"{format_number(convergence.batch_size)}, and these runs {own}"
    )
    if convergence.factor == 1:
        return f"{needs}; that is no less, which gives 1"
    return f"{needs}; {reference} / {own} = {convergence.factor:.4f}"

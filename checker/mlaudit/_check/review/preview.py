"""A Preview result has to come back as Available in the next round, and be as fast."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from mlaudit._base.groups import group_by
from mlaudit._base.words import format_count, is_same_name, letters_of
from mlaudit._model.described import PREVIEW, accelerator_of, availability_of, is_available
from mlaudit._model.faults import Circumstance, Fault, Faults, Subject
from mlaudit._model.report import Report, Result
from mlaudit._rules.ruleset import Ruleset
from mlaudit._rules.section import with_section

_SECTION = "Preview Systems, of the submission rules"
_NOISE = 0.02  # that the rules allow for


def check_previews(
    previous: Report,
    results: Sequence[Result],
    with_old_runs: Collection[str],
    packages: Mapping[str, str],
    ruleset: Ruleset,
    *,
    is_round: bool,
) -> Iterator[Fault]:
    """`packages` are the paths of those that were checked whole, by their organisations."""
    for previews in group_by(_previews(previous), _promise).values():
        owner = previews[0].organisation or ""
        organisation = _name_now(owner, list(packages))
        if organisation is None and not is_round:
            continue
        faults = Faults(Subject("package", packages.get(organisation or "", owner), organisation or owner))
        benchmark = _benchmark_now(previews[0], previous, ruleset)
        own = [each for each in results if each.organisation == organisation and each.benchmark == benchmark]
        for preview, scales in _scales_to_show(previews):
            if benchmark is None:
                problem: str | None = f"{ruleset.name} no longer has its benchmark as it was"
            else:
                problem = _shortfall(preview, scales, own, with_old_runs)
            if problem:
                faults.add(
                    "preview-not-available",
                    with_section(f"{preview.path} was Preview in {preview.ruleset}, but {problem}", _SECTION),
                    key=preview.path,
                    circumstance=None if benchmark else Circumstance.BENCHMARK_GONE,
                )
        yield from faults.items


def _previews(previous: Report) -> list[Result]:
    """Of several rounds, only the latest has any that are due."""
    latest = max(previous.rulesets.values(), key=lambda ruleset: ruleset.runs_until)
    return [
        result
        for result in previous.results
        if result.ruleset == latest.name and _has_time(result) and availability_of(result.system) == PREVIEW
    ]


def _has_time(result: Result) -> bool:
    return result.kind == "time" and result.score is not None


def _promise(result: Result) -> tuple[str | None, ...]:
    return result.organisation, result.benchmark, result.division, _model(result)


def _model(result: Result) -> str:
    return letters_of(accelerator_of(result.system))


def _name_now(owner: str, organisations: Sequence[str]) -> str | None:
    if owner in organisations:
        return owner
    return next((name for name in organisations if is_same_name(name, owner)), None)


def _benchmark_now(preview: Result, previous: Report, ruleset: Ruleset) -> str | None:
    """One whose target has changed is another benchmark."""
    before = previous.benchmark_of(preview)
    for benchmark in ruleset.benchmarks.values():
        is_named = preview.benchmark in (benchmark.name, *benchmark.formerly)
        if before and is_named and benchmark.target().thresholds() == before.target().thresholds():
            return benchmark.name
    return None


def _size(result: Result) -> int:
    """In accelerators, or without any in processors."""
    system = result.system
    return (system.accelerators or system.processors or 1) if system else 1


def _scales_to_show(previews: Sequence[Result]) -> list[tuple[Result, tuple[str, ...]]]:
    """The fastest at each end of the range, and on which sides of it an Available result is needed."""
    smallest = min(previews, key=lambda each: (_size(each), each.score))
    largest = min(previews, key=lambda each: (-_size(each), each.score))
    if smallest is largest:
        return [(smallest, ("at most", "at least"))]
    return [(smallest, ("at most",)), (largest, ("at least",))]


def _shortfall(
    preview: Result, sides: Sequence[str], own: Sequence[Result], with_old_runs: Collection[str]
) -> str | None:
    """`own` are the organisation's results of that benchmark now."""
    on_model = f" on {model}" if (model := accelerator_of(preview.system)) else ""
    available = [
        each
        for each in own
        if _has_time(each)
        and is_available(availability_of(each.system))
        and _model(each) == _model(preview)
        and each.division in (preview.division, "closed")
    ]
    if not available:
        return f"no Available result{on_model} follows it"
    fresh = [each for each in available if each.path not in with_old_runs]
    if not fresh:
        return f"{available[0].path} reuses old logs, which prove nothing"
    size = _size(preview)
    for side in sides:
        fitting = [
            each for each in fresh if (_size(each) <= size if side == "at most" else _size(each) >= size)
        ]
        if not fitting:
            return f"no new Available result{on_model} has {side} {format_count(size, 'chip')}"
        best = min(fitting, key=lambda each: _cost_ratio(each, preview)[0])
        ratio, measure = _cost_ratio(best, preview)
        if ratio > 1 + _NOISE + 1e-9:
            return f"{best.path} takes {ratio - 1:.1%} more {measure}, and {_NOISE:.0%} is allowed"
    return None


def _cost_ratio(result: Result, preview: Result) -> tuple[float, str]:
    """With the name of what is compared."""
    if result.joules and preview.joules:
        return result.joules / preview.joules, "energy"
    ratio = (result.score or 0) / (preview.score or 1)
    if _size(result) < _size(preview):
        return ratio * _size(result) / _size(preview), "time times chips"
    return ratio, "time"

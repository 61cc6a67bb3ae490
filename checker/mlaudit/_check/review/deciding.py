"""Applies a committee's decisions to whole results."""

from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from mlaudit._base.errors import MlauditError
from mlaudit._base.groups import group_by
from mlaudit._base.words import on_one_line
from mlaudit._check.policy import standing_results
from mlaudit._model.decisions import Decision
from mlaudit._model.faults import Circumstance, Fault, Faults, subject_of
from mlaudit._model.report import Result

LAPSED = "has lapsed, because the files that it was given for have changed"


class Deciding:
    def __init__(self, decisions: Sequence[Decision], holds: Callable[[Decision], bool], file: str) -> None:
        for first, *others in group_by(decisions, lambda each: (each.result, each.matter)).values():
            if others:
                raise MlauditError(
                    f"{file}:{others[0].line}: {first.result} is already {first.what} in line {first.line}; "
                    "keep one of the two decisions"
                )
        self.decisions = decisions
        self.lapsed = {decision for decision in decisions if not holds(decision)}
        self._by_result = group_by(decisions, lambda decision: decision.result)

    def moves_to_open(self, path: str) -> bool:
        return any(
            each.decision == "open" and each not in self.lapsed for each in self._by_result.get(path, ())
        )

    def applied_to(self, result: Result) -> Result:
        """Its runs have already been judged by the open rules, where that was decided."""
        own = self._by_result.get(result.path)
        if not own:
            return result
        in_force = [
            each for each in own if each not in self.lapsed and why_without_effect(each, result) is None
        ]
        result = replace(result, decisions=tuple(in_force))
        # A submitter must not be rid of a decision by touching a log.
        if not result.withheld and (lapsed := [each for each in own if each in self.lapsed]):
            reason = f"it was {lapsed[0].worded}, but that {LAPSED}"
            hold = Decision(decision="pending", result=result.path, reason=reason, by="mlaudit")
            result = replace(result, decisions=(hold, *in_force))
        scale = result.decided("scale")
        return _rescaled(result, scale.factor) if scale and scale.factor else result


def why_without_effect(decision: Decision, result: Result) -> str | None:
    if decision.decision == "scale" and result.score is None:
        return "the result has no score"
    if decision.decision == "open" and not _was_submitted_as_closed(result):
        return "the result is not in the closed division"
    return None


def faults_of_decisions(results: Sequence[Result]) -> Iterator[Fault]:
    circumstance = None if standing_results(results) else Circumstance.NOTHING_ELSE_STANDS
    for result in results:
        if decision := result.withheld:
            message = f"the result is {decision.worded}: {on_one_line(decision.reason)}"
            yield Faults(subject_of(result)).add(
                f"result-{result.standing}", message, circumstance=circumstance
            )


def _was_submitted_as_closed(result: Result) -> bool:
    logged = [run.settings.get("submission_division") for run in result.runs]
    return "closed" in (*logged, result.system.division if result.system else None)


def _rescaled(result: Result, factor: float) -> Result:
    def rescaled(figure: float | None) -> float | None:
        return None if figure is None else figure / result.scaling_factor * factor

    return replace(
        result,
        score=result.minutes * factor if result.minutes else rescaled(result.score),
        joules=rescaled(result.joules),
        usd=rescaled(result.usd),
        scaling_factor=factor,
        scaling_is_stored=False,
    )

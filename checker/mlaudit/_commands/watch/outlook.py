"""Where a watched run stands beside its plan, and what lies ahead of it."""

import functools
import math
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from mlaudit._base.numbers import safe_ratio
from mlaudit._base.words import format_amount
from mlaudit._check.policy import Policy
from mlaudit._check.result.convergence import training_amount
from mlaudit._check.run.context import RunContext
from mlaudit._check.run.history import EventsByKey
from mlaudit._commands.plan import ConvergencePlan, Plan, must_be_logged, plan
from mlaudit._model.faults import Circumstance, Faults
from mlaudit._model.report import Evaluation, Finding, Run
from mlaudit._rules.benchmark import BATCH_SIZE, Benchmark
from mlaudit._rules.target import Target

from .forecast import Examples, Forecast, Need, forecast_after, pace_of

OVERDUE = 1.5  # times the reference's training

_KNOWN_ONCE_USED = ("train_samples", "eval_samples")  # a framework learns these with the first evaluation
_FREEDOM_OF_A_REFERENCE = 9  # most have ten runs or more at each batch size


class Progress(Struct, frozen=True, kw_only=True):
    """A run at one of its evaluations."""

    evaluation: Evaluation
    meets_target: bool
    goal: str
    share: float | None = None  # of the reference's training
    amount_per_s: float | None = None  # by the clock, so with evaluations
    samples_per_s: float | None = None
    forecast: Forecast | None = None


class Outlook:
    def __init__(
        self, context: RunContext, benchmark: Benchmark, target: Target, run: Run, like: Sequence[Run]
    ) -> None:
        """`like` are finished runs like it."""
        self._context = context
        self._benchmark = benchmark
        self._target = target
        self._run = run
        self._examples = Examples(like, target.thresholds(run.settings)[0])
        self._plan: Plan | None = None
        if context.rules.division == "closed":
            self._plan = plan(context.ruleset, benchmark.name, settings=run.settings)
        self.convergence = self._plan.convergence if self._plan else None
        self.progress = [self._progress_at(index) for index in range(len(run.evaluations))]

    @property
    def has_met_target(self) -> bool:
        return any(each.meets_target for each in self.progress)

    def share_trained(self, events: EventsByKey) -> float | None:
        """As far as evaluations have come or, where they wait for the end of training, as far as that has."""
        shares = [each.share for each in self.progress]
        if self._target.off_clock and "block_stop" in events:
            amount = events["block_stop"][-1].fields.get(self._benchmark.axis)
            shares = [self._share(amount)] if isinstance(amount, int | float) else []
        return max((share for share in shares if share is not None), default=None)

    def advice(self, events: EventsByKey) -> list[Finding]:
        """What may count against the run or its result. None of it is in `check`'s verdict on this log."""
        faults = Faults(self._context.faults.subject)
        if "run_stop" not in events:
            self._note_missing(events, faults)
        if self.convergence:
            self._note_convergence(self.convergence, faults)
        policy = Policy(self._context.ruleset)
        findings = [
            policy.finding(replace(each, circumstance=Circumstance.MAY_BE_MADE_UP_FOR))
            for each in faults.items
        ]
        if self._plan is None:
            return findings
        for finding in self._plan.findings:
            if finding.code == "no-reference-point":
                findings.append(replace(finding, severity="warning", path=faults.subject.path))
        return findings

    def _note_missing(self, events: EventsByKey, faults: Faults) -> None:
        not_yet_due = () if self._run.evaluations else _KNOWN_ONCE_USED
        for key, rule in self._context.active.items():
            is_due = must_be_logged(rule) or (rule.count == "1" and not rule.after and key not in not_yet_due)
            if is_due and key not in events and rule.alternative not in events and not rule.metadata:
                message = f"{key} is required, and has not been logged although training has begun"
                faults.add("missing-event", message, key=key, help=f"log {key} before the run ends")
        if self._plan and "seed" not in events and self._context.ruleset.seeds == "required":
            faults.add("seed-missing", "a closed run must log its seed, and none has come", key="seed")

    def _note_convergence(self, convergence: ConvergencePlan, faults: Faults) -> None:
        axis = self._benchmark.axis
        shares = [each.share for each in self.progress if each.share is not None]
        passing = [each.share for each in self.progress if each.meets_target and each.share is not None]
        needed = round(min(passing) * convergence.reference_mean, 9) if passing else math.inf
        if needed < round(convergence.lowest_mean, 9):
            faults.add(
                "convergence-too-fast",
                f"the run meets the target at {axis} {format_amount(needed)}, "
                f"and a result's mean may not be below {format_amount(convergence.lowest_mean)}",
                help="one such run may be chance; if more follow, compare your training with the reference",
            )
        elif not passing and max(shares, default=0) >= OVERDUE:
            message = (
                f"the target is not met after {max(shares):.0%} of the reference's training "
                f"({axis} {format_amount(convergence.reference_mean)})"
            )
            faults.add("slow-convergence", message)

    def _progress_at(self, index: int) -> Progress:
        evaluation = self._run.evaluations[index]
        settings = self._run.settings
        progress = Progress(
            evaluation=evaluation,
            meets_target=self._target.is_met(evaluation.quality, settings),
            goal=self._target.goal_worded(evaluation.quality, settings),
        )
        amount, minutes = evaluation.amount, evaluation.minutes
        if amount is None:
            return progress
        progress = replace(progress, share=self._share(amount))
        so_far = self._run.evaluations[: index + 1]
        pace = pace_of(so_far)
        if pace is None or minutes is None or self._target.off_clock:
            return progress
        # An open run may count in any of several units.
        unit = (
            self._benchmark.samples_per_unit(self._benchmark.axis, amount, settings) if self._plan else None
        )
        progress = replace(progress, amount_per_s=pace, samples_per_s=None if unit is None else unit * pace)
        if progress.meets_target:
            return progress
        need = self._examples.need_after(evaluation) or self._need_of_the_reference(amount, progress.share)
        return replace(progress, forecast=forecast_after(so_far, need))

    def _need_of_the_reference(self, amount: float, share: float | None) -> Need | None:
        curve = self._benchmark.reference_curve
        point = curve.at(self._run.settings[BATCH_SIZE]) if curve and share else None
        if point is None or not share:
            return None
        expected = amount / share * self.expected_share
        return Need("reference", expected, point.deviation / point.mean, _FREEDOM_OF_A_REFERENCE)

    def _share(self, amount: float) -> float | None:
        if self.convergence is None:
            return None
        in_its_unit = training_amount(replace(self._run, amount=amount, converged=True), self._benchmark)
        return safe_ratio(in_its_unit, self.convergence.reference_mean)

    @functools.cached_property
    def expected_share(self) -> float:
        """A run can end only at an evaluation: the first that is not before the reference's mean."""
        if not self._plan or not self._plan.evaluations or not self.convergence:
            return 1.0
        shares = [point.amount / self.convergence.reference_mean for point in self._plan.evaluations.points]
        return min((share for share in shares if share >= 1), default=1.0)

"""Holds a run to a ruleset. Only this module uses ``mlaudit``, and only once a ruleset is named."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from .. import constants as c
from .._target import Target, target_from_thresholds
from .._write.warning import warn

_KNOWN_ON_THE_CLOCK = (c.TRAIN_SAMPLES, c.EVAL_SAMPLES)  # since they take touching the data


class Rulebook:
    def __init__(
        self, ruleset: object, benchmark: str, division: str, target: Target | None, *, rcp_bypass: bool
    ) -> None:
        try:
            self._mlaudit: Any = import_module("mlaudit")
        except ImportError as error:
            raise ImportError(f"Run(ruleset=...) needs mlaudit and its dependencies: {error}") from error
        self._ruleset = self._mlaudit.plan(ruleset, benchmark, division=division).rules
        self._benchmark = self._ruleset.benchmark(benchmark)
        self.name: str = self._ruleset.portable_name
        self._division = division
        self._rcp_bypass = rcp_bypass
        self._required = self._benchmark.target(division)
        self._own_target = target
        self._warned_of: set[str] = set()
        if target and target.key != self._required.key:
            raise ValueError(f"the rules want the quality under {self._required.key}, not {target.key}")
        self.target = target or self._closed_target()

    @property
    def allows_checkpoints(self) -> bool:
        return bool(self._required.off_clock)

    @property
    def wants_each_metric_apart(self) -> bool:
        return self._required.named_by is not None

    @property
    def optimiser_names(self) -> list[str]:
        """As the closed division spells them."""
        rule = self._benchmark.events("closed").get(c.OPT_NAME)
        allowed = [rule.limits.equals, *rule.limits.one_of] if rule else []
        return [name for name in allowed if isinstance(name, str)]

    def is_met(self, quality: object, settings: Mapping[str, object]) -> bool:
        """The checker accepts almost any quality of an open run, which still aims for the closed target."""
        if not self._required.is_met(quality, settings):
            return False
        if self._own_target:
            return self._own_target.met_by(quality)
        return bool(self._benchmark.target("closed").is_met(quality, settings))

    def settings_in(self, config: Mapping[str, object]) -> dict[str, object]:
        found = self._mlaudit.settings_in_config(
            config, benchmark=self._benchmark.name, ruleset=self._ruleset
        )
        return dict(found)

    def check(self, settings: Mapping[str, object], *, complete: bool, warns: bool) -> None:
        """Raises ``mlaudit.HyperparameterError``. If it ``warns``, each warning is given once."""
        plan = self._mlaudit.plan(
            self._ruleset,
            self._benchmark.name,
            division=self._division,
            settings=settings,
            complete=complete,
            rcp_bypass=self._rcp_bypass,
        )
        plan.require_legal()
        missing = [key for key in plan.to_log if key not in _KNOWN_ON_THE_CLOCK]
        if complete and missing:
            raise self._mlaudit.HyperparameterError(
                f"the rules also require {', '.join(missing)}; log them before the clock starts"
            )
        for finding in plan.findings:
            if warns and finding.severity == "warning" and finding.message not in self._warned_of:
                self._warned_of.add(finding.message)
                warn(f"{finding.message}; {finding.help}")

    def _closed_target(self) -> Target:
        thresholds = self._benchmark.target("closed").thresholds()
        if any(value is None for _, _, value in thresholds):
            raise ValueError(f"the target of {self._benchmark.name} depends on its settings: give Run one")
        return target_from_thresholds(self._required.key, thresholds)

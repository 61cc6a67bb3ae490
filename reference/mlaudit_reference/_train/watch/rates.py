"""What the learning rates of a loop's steps say of the base rate and the schedule."""

from ..._define.interfaces import Hyperparameters
from ..._define.optimisation import learning_rate
from .observer import Rates

_ROUNDING = 1e-5
_NEAR_THE_PEAK = 0.9  # steps may miss the moment when a schedule peaks


def follow_the_schedule(rates: Rates, settings: Hyperparameters, samples: int) -> bool:
    """A loop may ask for the rate before it counts a step's samples, or after."""
    size = settings["global_batch_size"]
    first = [learning_rate(settings, amount) for amount in (0, size)]
    last = [learning_rate(settings, amount) for amount in (max(0, samples - size), samples)]
    return (
        _is_within(rates.last, min(last), max(last))
        and _is_within(rates.lowest, min(*first, *last), max(first))
        and _is_within(rates.highest, 0, settings["opt_base_learning_rate"])
    )


def peak_at(rates: Rates, base: float) -> bool:
    is_constant = rates.lowest == rates.highest
    return _is_within(rates.highest, base if is_constant else _NEAR_THE_PEAK * base, base)


def _is_within(rate: float, lowest: float, highest: float) -> bool:
    return lowest * (1 - _ROUNDING) <= rate <= highest * (1 + _ROUNDING)

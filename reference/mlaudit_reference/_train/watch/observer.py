"""What a framework's observer tells of a run."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol
from unittest import mock

from mllog._settings.algorithm import name_algorithm


class Rates(NamedTuple):
    """The learning rates of the steps so far."""

    lowest: float
    highest: float
    last: float


class Observer(Protocol):
    """Whatever it cannot see is None or left out."""

    def start(self, after_first_step: Callable[[], None]) -> None:
        """Initialisation is over, so what follows is training."""

    def settings(self) -> dict[str, Any]:
        """Those that were seen to apply, by log key."""

    def steps(self) -> int | None: ...

    def rates(self) -> Rates | None: ...

    def steps_the_sessions_optimiser(self) -> bool: ...

    def wait_for_ranks(self) -> None:
        """Raises MlauditError if their weights differ."""

    def close(self) -> None: ...


def tap(owner: Any, name: str, note: Callable[..., None], untraced: Callable[[Any], Any]) -> Any:
    """A context in which `note` sees each call of a function first, hidden from the framework's compiler."""
    function = getattr(owner, name)

    def noted(*arguments: Any, **keywords: Any) -> Any:
        note(*arguments, **keywords)
        return function(*arguments, **keywords)

    return mock.patch.object(owner, name, untraced(noted))


def optimiser_settings(optimisers: Sequence[Any], of_the_first: Mapping[str, Any]) -> dict[str, Any]:
    """Under each key that rules may have for them. The first optimiser's settings are named as in Keras."""
    names = list(dict.fromkeys(name_algorithm(each).names[0] for each in optimisers))
    found = {"opt_name": "+".join(names)}
    for setting in ("weight_decay", "momentum", "beta_1", "beta_2", "epsilon"):
        if of_the_first.get(setting) is not None:
            keys = (f"opt_{setting}", f"opt_{names[0]}_{setting}", f"opt_adamw_{setting}")
            found |= dict.fromkeys(keys, of_the_first[setting])
    return found

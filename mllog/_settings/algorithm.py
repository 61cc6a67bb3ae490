"""Name an optimiser for the algorithm that it computes."""

import inspect
import re
from typing import Any, NamedTuple

from .. import constants as c

# For a run without a ruleset: the benchmarks whose rules have capitals, which checkers compare exactly.
SPELLINGS = {
    "deepcam": ("Adam", "AdamW", "LAMB"),
    "dlrmv4": ("Adam",),
    "oc20": ("AdamW",),
    "openfold": ("Adam",),
}

_ALGORITHMS = {
    *(c.ADAGRAD, c.ADAM, c.ADAMW, c.LAMB, c.LARS, "sgd"),
    *("adadelta", "adafactor", "adamax", "lion", "muon", "nadam", "radam", "rmsprop"),
}
_IMPLEMENTATION = re.compile(
    r"^(megatron|distributed|deepspeed|cpu|npu|fused|paged|anyprecision)+(?=.)|(?<=adamw)\d+bit$"
)
_PART_OF_THE_UPDATE = re.compile(r"step|update|apply")
# These libraries call their own algorithms AdamW and Adafactor.
_PREFIX_BY_LIBRARY = {"galore_torch": "galore_", "apollo_torch": "apollo_"}


class Naming(NamedTuple):
    names: tuple[str, ...]  # all are right, and the first is the plainest
    altered_base: str | None = None  # the algorithm whose update the class overrides, to an unknown effect


def name_algorithm(optimiser: Any) -> Naming:
    own = type(optimiser)
    base = next((each for each in own.__mro__ if _name_of(each) in _ALGORITHMS), own)
    name = _name_of(base)
    names: tuple[str, ...] = (name,)
    if name == c.ADAM and getattr(optimiser, "adam_w_mode", False):
        names = (c.ADAMW, c.ADAM)  # the rules call the fused Adams by either name
    elif name == c.ADAM and _decouples_its_decay(optimiser):
        names = (c.ADAMW,)
    if _overrides_the_update(own, base):
        return Naming((_name_of(own),), altered_base=names[0])
    return Naming(names)


def _name_of(kind: type) -> str:
    library = kind.__module__.partition(".")[0]
    return _PREFIX_BY_LIBRARY.get(library, "") + _IMPLEMENTATION.sub("", kind.__name__.lower())


def _decouples_its_decay(optimiser: Any) -> bool:
    if hasattr(optimiser, "param_groups"):
        return any(group.get("decoupled_weight_decay") for group in optimiser.param_groups)
    return bool(getattr(optimiser, "weight_decay", None))  # as Keras always does


def _overrides_the_update(own: type, base: type) -> bool:
    """Methods are unwrapped, because PyTorch puts a profiled ``step`` into any subclass."""
    for name in filter(_PART_OF_THE_UPDATE.search, dir(base)):
        method = getattr(base, name, None)
        if inspect.isfunction(method) and inspect.unwrap(method) is not inspect.unwrap(getattr(own, name)):
            return True
    return False

"""Find the optimisers that do the work inside those that shard, scale or chain them."""

from typing import Any

# Of Accelerate, DeepSpeed, Lightning, Megatron, NeMo and Keras. A chain comes first: Megatron's raises
# when asked for its one optimiser.
_HOLD_SEVERAL = ("chained_optimizers", "sub_optimizers", "optimizers")
_HOLD_ONE = ("optimizer", "mcore_optimizer", "inner_optimizer")
_CHANGE_THE_UPDATE = ("lookahead", "lars", "larc")  # so they are algorithms, although they wrap one


def is_optimiser(source: object) -> bool:
    """A DeepSpeed engine stands for its optimiser."""
    is_engine = hasattr(source, "backward") and hasattr(getattr(source, "optimizer", None), "param_groups")
    return is_engine or hasattr(source, "param_groups") or hasattr(source, "apply_gradients")


def layers_of(optimiser: Any) -> list[Any]:
    """The optimiser and all that it wraps, the outermost first."""
    return [optimiser, *(layer for inner in _wrapped_by(optimiser) for layer in layers_of(inner))]


def innermost(optimiser: Any) -> list[Any]:
    """Without Megatron's stubs, which stand in for a share with nothing to train."""
    working = (layer for layer in layers_of(optimiser) if not getattr(layer, "is_stub_optimizer", False))
    return [layer for layer in working if not _wrapped_by(layer)]


def _wrapped_by(optimiser: Any) -> list[Any]:
    if any(word in type(optimiser).__name__.lower() for word in _CHANGE_THE_UPDATE):
        return []
    for attribute in _HOLD_SEVERAL:
        several = getattr(optimiser, attribute, None)
        if several and isinstance(several, list | tuple):
            return list(several)
    # Elsewhere than in PyTorch's own wrappers, `optim` is mostly a part of another algorithm.
    is_torchs = any(base.__module__.startswith("torch.distributed.") for base in type(optimiser).__mro__)
    attributes = (*_HOLD_ONE, "optim") if is_torchs else _HOLD_ONE
    for attribute in attributes:
        if (inner := getattr(optimiser, attribute, None)) is not None:
            return [inner]
    return []

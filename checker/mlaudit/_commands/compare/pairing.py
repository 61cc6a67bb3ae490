"""Which old group is compared with which new one, and which run with which."""

import itertools
from collections.abc import Callable, Hashable, Sequence
from difflib import SequenceMatcher

from msgspec.structs import replace

from mlaudit._base.errors import MlauditError
from mlaudit._base.groups import group_by
from mlaudit._base.words import letters_of
from mlaudit._model.described import accelerator_of
from mlaudit._model.report import Run

from .groups import Group
from .model import LeftOut

# The surest first.
_NAMES: tuple[Callable[[Group], Hashable], ...] = (
    lambda group: group.path,
    lambda group: (group.result.organisation, group.result.system_folder),
    lambda group: group.result.system_folder,
)


def pair_groups(old: Sequence[Group], new: Sequence[Group]) -> list[tuple[Group, Group]]:
    old_by_task = group_by(old, _task)
    return [
        pair
        for task, groups in group_by(new, _task).items()
        for pair in _pairs(old_by_task.get(task, []), groups)
    ]


def _task(group: Group) -> Hashable:
    return group.benchmark, group.result.kind == "throughput"


def _pairs(old: Sequence[Group], new: Sequence[Group]) -> list[tuple[Group, Group]]:
    """By name, and then by hardware. A side's only group meets each like one, or else all."""
    pairs = []
    for name in _NAMES:
        old_by_name = group_by(old, name)
        new_by_name = group_by(new, name)
        matched = [key for key, own in new_by_name.items() if len(own) == len(old_by_name.get(key, ())) == 1]
        pairs += [(old_by_name[key][0], new_by_name[key][0]) for key in matched]
        old = [group for group in old if name(group) not in matched]
        new = [group for group in new if name(group) not in matched]
    if not pairs and 1 in (len(old), len(new)):
        every = list(itertools.product(old, new))
        return [
            (one, other) for one, other in every if _hardware(one) and _hardware(one) == _hardware(other)
        ] or every
    return pairs + _pairs_by_hardware(old, new)


def _pairs_by_hardware(old: Sequence[Group], new: Sequence[Group]) -> list[tuple[Group, Group]]:
    """Folders are often named after the software, which changes from round to round."""
    old_by_hardware = group_by(old, _hardware)
    pairs = []
    for hardware, own in group_by(new, _hardware).items():
        if hardware is None:
            continue
        candidates = list(itertools.product(old_by_hardware.get(hardware, ()), own))
        taken: set[int] = set()
        for one, other in sorted(candidates, key=lambda pair: _likeness(*pair), reverse=True):
            if taken.isdisjoint((id(one), id(other))):
                taken.update((id(one), id(other)))
                pairs.append((one, other))
    return pairs


def _hardware(group: Group) -> tuple[str, int] | None:
    system = group.result.system
    model = letters_of(accelerator_of(system))
    return (model, system.accelerators) if system and system.accelerators and model else None


def _likeness(old: Group, new: Group) -> tuple[bool, bool, bool, float]:
    """Where several have the same accelerator and size."""
    one, other = old.result, new.result
    nodes, other_nodes = (each.system.nodes if each.system else None for each in (one, other))
    return (
        one.organisation == other.organisation,
        one.division == other.division,
        nodes == other_nodes,
        SequenceMatcher(a=one.system_folder, b=other.system_folder).ratio(),
    )


def paired_by_seed(old: Group, new: Group) -> tuple[Group, Group]:
    """With the converged runs whose seeds both have, in one order."""
    if not old.converged or not new.converged:
        return old, new
    old_runs, new_runs = _by_seed(old), _by_seed(new)
    seeds = [seed for seed in old_runs if seed in new_runs]
    if not seeds:
        raise MlauditError(
            f"no run of {old.shown_path} has the seed of a run of {new.shown_path}, so they cannot be paired"
        )
    return _only([old_runs[seed] for seed in seeds], old), _only([new_runs[seed] for seed in seeds], new)


def _by_seed(group: Group) -> dict[str, Run]:
    return {str(run.settings["seed"]): run for run in group.converged if "seed" in run.settings}


def _only(runs: list[Run], group: Group) -> Group:
    files = {run.file for run in runs}
    unpaired = [LeftOut(run, "unpaired") for run in group.converged if run.file not in files]
    return replace(group, converged=runs, unusable=[*group.unusable, *unpaired])

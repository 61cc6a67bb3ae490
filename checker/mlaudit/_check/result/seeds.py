"""Closed runs log seeds, and different ones."""

from collections.abc import Iterable

from msgspec import Struct

from mlaudit._base.groups import unique
from mlaudit._base.words import join_words
from mlaudit._check.run.facts import RunFacts, Seed
from mlaudit._model.faults import Faults


def check_seeds(runs: Iterable[RunFacts], faults: Faults, *, required: bool) -> None:
    register = _SeedRegister()
    for facts in runs:
        if required and facts.run.valid and not facts.seeds:
            message = "a closed run must log its seed, but the log has none"
            faults.add("seed-missing", message, key="seed", path=facts.path)
        reported = set()
        for seed in facts.seeds:
            problem = register.enter(seed, facts)
            if problem and problem.code not in reported:
                reported.add(problem.code)
                faults.add(problem.code, problem.message, key="seed", path=facts.path, line=seed.line)
        distinct = unique(str(seed.value) for seed in facts.seeds)
        if len(distinct) > 1:
            message = f"the run logs the seeds {join_words(distinct, most=3)}"
            faults.add("several-seeds", message, key="seed", path=facts.path, line=facts.seeds[1].line)


class _Problem(Struct, frozen=True):
    code: str
    message: str


class _SeedRegister:
    """Which run first logged each seed. The official rule forbids the same one from the same line of code."""

    def __init__(self) -> None:
        self._by_place: dict[tuple[int | str, str | None], RunFacts] = {}
        self._by_value: dict[int | str, RunFacts] = {}

    def enter(self, seed: Seed, facts: RunFacts) -> _Problem | None:
        same_place = self._by_place.setdefault((seed.value, seed.logged_at), facts)
        same_value = self._by_value.setdefault(seed.value, facts)
        if not isinstance(seed.value, int):
            return _Problem("seed-invalid", f"seed is {seed.value}, but must be an integer")
        if same_place is not facts:
            message = f"seed is {seed.value}, as in {same_place.run.file}, but closed runs must differ"
            return _Problem("seed-repeated", message)
        if same_value is not facts:
            message = f"seed is {seed.value}, which {same_value.run.file} logs from another line of code"
            return _Problem("seed-reused", message)
        return None

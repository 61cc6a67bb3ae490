"""What the history knows of one benchmark, and whether that is enough to speak of a system."""

from collections.abc import Sequence

from mlaudit._analysis.history import names
from mlaudit._base.errors import MlauditError
from mlaudit._base.groups import group_by
from mlaudit._base.words import join_words
from mlaudit._history.row import Row, Timed, latest_round, on_accelerators, timed

_FURTHEST = 16  # times above the largest size that the benchmark ran at
_FURTHEST_BELOW = 8  # a model that needs many accelerators does not fit on few


class Grounds:
    def __init__(self, history: Sequence[Row], benchmark: str, round_name: str | None = None) -> None:
        """The names are as the user typed them. Without a round, the benchmark's latest."""
        self.history = history
        self.all_results = on_accelerators(timed(history))
        benchmarks = names.benchmarks_named(benchmark, history)
        named = [result for result in self.all_results if result.row.benchmark in benchmarks]
        wanted = named
        if round_name is not None:
            round_name = names.round_named(round_name, history)
            wanted = [result for result in named if result.round == round_name]
        if not wanted:
            where = f" in {round_name}" if round_name else ""
            raise MlauditError(f"no grounds: {benchmark} has no closed result on accelerators{where}")
        # A lab's results under rules of their own do not push the published ones aside.
        wanted = [result for result in wanted if result.row.published] or wanted
        last = latest_round(wanted)
        self.version = next(result.row.version for result in wanted if result.round == last)
        self.results = [result for result in named if result.row.version == self.version]
        self.round = round_name or latest_round(self.results)
        self.by_model = group_by(self.results, lambda result: result.accelerator)
        self.sizes = sorted({result.size for result in self.results})

    @property
    def benchmark(self) -> str:
        return self.version.benchmark

    def results_on(self, model: str) -> list[Timed]:
        """Of any benchmark."""
        return [result for result in self.all_results if result.accelerator == model]

    def shared_benchmarks(self, model: str) -> list[str]:
        """Those that it ran beside a model which has run this one."""
        rivals = {result.row.version for result in self.all_results if result.accelerator in self.by_model}
        return sorted({each.row.benchmark for each in self.results_on(model) if each.row.version in rivals})

    def require_model(self, model: str) -> None:
        if model in self.by_model or self.shared_benchmarks(model):
            return
        own = self.results_on(model)
        if not own:
            raise MlauditError(f"no grounds: {model} has no closed result")
        raise MlauditError(
            f"no grounds: {model} has no result that can be compared with one of a model that ran "
            f"{self.benchmark}, as {join_words(sorted(self.by_model))} did; its latest are of "
            f"{latest_round(own)}, which --round can name"
        )

    def has_size(self, size: int) -> bool:
        return self.sizes[0] / _FURTHEST_BELOW <= size <= self.sizes[-1] * _FURTHEST

    def require_size(self, size: int) -> None:
        if not self.has_size(size):
            raise MlauditError(
                f"no grounds: {self.benchmark} has results on {self.sizes[0]} to {self.sizes[-1]} accelerators, "
                f"and {size} is too far from those; an estimate reaches from 1/{_FURTHEST_BELOW} of the "
                f"smallest to {_FURTHEST} times the largest"
            )

    def cautions(self, model: str, size: int) -> list[str]:
        """What the range does not allow for."""
        cautions = []
        own = self.by_model.get(model)
        if own is None:
            cautions.append(
                f"{model} has not run {self.benchmark}, and may lack the memory or the software for it; "
                f"its speed is taken from {join_words(self.shared_benchmarks(model))}"
            )
        sizes = [result.size for result in own or self.results]
        if size < min(sizes):
            cautions.append(
                f"the smallest {'such ' if own else ''}system had {min(sizes)}; the model may not fit"
            )
        if size > self.sizes[-1]:
            cautions.append(f"nobody has run {self.benchmark} on more than {self.sizes[-1]} accelerators")
        elif size > (largest := max(result.size for result in self.results_on(model))):
            cautions.append(f"no system has had more than {largest} x {model}")
        if (last := latest_round(own or self.results_on(model))) != self.round and own:
            cautions.append(f"its last result is of {last}; gains of software since then are assumed")
        return cautions

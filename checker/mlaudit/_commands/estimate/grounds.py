"""What the history knows of one benchmark, and whether that is enough to speak of a system."""

from collections.abc import Iterator, Sequence

from mlaudit._base.errors import MlauditError
from mlaudit._base.groups import group_by, unique
from mlaudit._base.words import join_words
from mlaudit._commands.history import benchmarks_named, round_named
from mlaudit._history.row import Row, Timed, latest_round, of_latest_round, on_accelerators, timed
from mlaudit._history.versions import round_order

_FURTHEST = 16  # times above the largest size that the benchmark ran at
_FURTHEST_FOR_A_MODEL = 64  # times above the largest system of that model, on any benchmark
_FURTHEST_BELOW = 8  # a model that needs many accelerators does not fit on few


class Grounds:
    def __init__(self, history: Sequence[Row], benchmark: str, round_name: str | None = None) -> None:
        """The names are as the user typed them. Without a round, the benchmark's latest."""
        self.history = history
        self.all_results = on_accelerators(timed(history))
        self._all_by_model = group_by(self.all_results, lambda result: result.accelerator)
        benchmarks = benchmarks_named(benchmark, history)
        named = [result for result in self.all_results if result.row.benchmark in benchmarks]
        wanted = named
        if round_name is not None:
            round_name = round_named(round_name, history)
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
        # These are looked up for each of many sizes.
        self._by_system = group_by(self.results, lambda result: (result.accelerator, result.size))
        self._last_rounds = {model: latest_round(own) for model, own in self.by_model.items()}
        self._smallest = {model: min(each.size for each in own) for model, own in self.by_model.items()}
        self._largest = {model: max(each.size for each in own) for model, own in self._all_by_model.items()}

    @property
    def benchmark(self) -> str:
        return self.version.benchmark

    def results_on(self, model: str) -> list[Timed]:
        """Of any benchmark."""
        return self._all_by_model.get(model, [])

    def is_known_by_then(self, result: Timed) -> bool:
        return round_order(result.round) <= round_order(self.round)

    def latest_results(self, model: str, size: int) -> list[Timed]:
        return of_latest_round(list(filter(self.is_known_by_then, self._by_system.get((model, size), []))))

    def shared_benchmarks(self, model: str) -> list[str]:
        """Those that it ran beside a model which has run this one, the latest first."""
        rivals = {result.row.version for result in self.all_results if result.accelerator in self.by_model}
        shared = [result for result in self.results_on(model) if result.row.version in rivals]
        shared.sort(key=lambda result: round_order(result.round), reverse=True)
        return unique(result.row.benchmark for result in shared)

    def require_model(self, model: str) -> None:
        if model in self.by_model or self.shared_benchmarks(model):
            return
        own = self.results_on(model)
        if not own:
            raise MlauditError(f"no grounds: {model} has no closed result")
        message = (
            f"no grounds: {model} has no result that may be compared with one of a model that ran "
            f"{self.benchmark} in {self.round}"
        )
        if elsewhere := [result for result in own if result.row.benchmark == self.benchmark]:
            message += f"; try --round {latest_round(elsewhere)}"
        raise MlauditError(message)

    def require_size(self, model: str, size: int) -> None:
        smallest, largest = self.sizes[0], self.sizes[-1]
        if not smallest / _FURTHEST_BELOW <= size <= largest * _FURTHEST:
            known = smallest if smallest == largest else f"{smallest} to {largest}"
            raise MlauditError(
                f"no grounds: {self.benchmark} has results on {known} accelerators, and {size} is too far "
                f"off; an estimate reaches from 1/{_FURTHEST_BELOW} of the smallest to {_FURTHEST} times "
                "the largest"
            )
        if size > self.most_of(model):
            raise MlauditError(
                f"no grounds: no system in the history has more than {self.largest_built(model)} x {model}, "
                f"and an estimate reaches to {_FURTHEST_FOR_A_MODEL} times that"
            )

    def largest_built(self, model: str) -> int:
        return self._largest[model]

    def most_of(self, model: str) -> int:
        return self.largest_built(model) * _FURTHEST_FOR_A_MODEL

    def cautions(self, model: str, size: int) -> Iterator[str]:
        """What the range does not allow for."""
        if measured := self.latest_results(model, size):
            if measured[0].round != self.round:
                yield f"{size} x {model} last ran it in {measured[0].round}; newer software may be faster"
            return
        last_round = self._last_rounds.get(model)
        if last_round is None:
            yield (
                f"{model} has not run {self.benchmark}, and may lack the memory or the software for it; "
                f"its speed is taken from {join_words(self.shared_benchmarks(model))}"
            )
        elif last_round != self.round:
            yield f"{model} last ran it in {last_round}; the change since is taken from other models"
        smallest = self._smallest.get(model, self.sizes[0])
        if size < smallest:
            kind = f"x {model}" if last_round else "accelerators"
            yield f"nobody has run it on fewer than {smallest} {kind}, whose memory it may need"
        largest = self.largest_built(model)
        if size > self.sizes[-1]:
            yield f"nobody has run it on more than {self.sizes[-1]} accelerators"
        elif size > largest:
            yield f"no system in the history has more than {largest} x {model}"

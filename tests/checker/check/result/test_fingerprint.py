from itertools import permutations

from mlaudit import Evaluation, Run
from mlaudit._check.result.fingerprint import same_runs


def run(start_ms, values):
    evaluations = tuple(Evaluation(None, number, value) for number, value in enumerate(values, 1))
    clock = {"start_ms": start_ms, "stop_ms": start_ms + 60_000, "minutes": 1}
    return Run(file="result.txt", valid=True, quality=0.9, evaluations=evaluations, **clock)


def test_a_run_joins_the_one_with_its_clock_to_the_one_with_its_values_in_any_order():
    copied, other = [0.123457, 0.234568, 0.345679], [0.765432, 0.654321, 0.543219]
    for runs in permutations([run(1, other), run(5, copied), run(1, copied)]):
        assert same_runs(runs) == [[0, 1, 2]]

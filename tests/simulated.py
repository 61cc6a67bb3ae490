"""How often compare's intervals hold the truth, on invented runs. It prints the manual's figures.

python tests/simulated.py [TRIALS]
"""

import math
import random
import sys
from collections import Counter
from typing import NamedTuple

from mlaudit import Comparison, Evaluation, Run, TimeSplit
from mlaudit._commands.compare.effects import Judging, effects_on_time, ratio_of_times, verdict_on
from mlaudit._commands.compare.groups import Group

JUDGING = Judging(margin=0.02, is_paired=False)
RUN_COUNTS = (3, 5, 10)
INTERVAL = 1000  # samples between evaluations


class World(NamedTuple):
    """A run needs about 16 evaluations, and the spreads are between runs."""

    step: float = 1
    amount: float = 1
    step_spread: float = 0.01
    amount_spread: float = 0.08

    def run(self, chance):
        evaluations = math.ceil(16 * self.amount * chance.lognormvariate(0, self.amount_spread))
        amount = evaluations * INTERVAL
        train_s = evaluations * 50 * self.step * chance.lognormvariate(0, self.step_spread)
        eval_s = evaluations * 5 * chance.lognormvariate(0, 0.03)
        other_s = 10 * chance.lognormvariate(0, 0.2)
        return Run(
            file="result.txt",
            valid=True,
            converged=True,
            minutes=(train_s + eval_s + other_s) / 60,
            amount=amount,
            evaluations=tuple(Evaluation(None, each, 0.9) for each in range(INTERVAL, amount + 1, INTERVAL)),
            time=TimeSplit(train_s=train_s, eval_s=eval_s, other_s=other_s, samples=amount),
        )

    def group(self, runs, chance):
        converged = [self.run(chance) for _ in range(runs)]
        nameless = dict.fromkeys(
            ("benchmark", "result", "path", "shown_path", "location", "score", "rules", "method")
        )
        return Group(**nameless, converged=converged, failed=[], unusable=[], errors=[])


UNCHANGED = World()
SLOWER_STEPS = World(step=1.05)
MORE_TRAINING = World(amount=1.5)
SLOWER_AND_UNEVEN = World(step=1.05, step_spread=0.03, amount_spread=0.12)


def truth(new):
    """The figures of so many runs that chance has no part in them."""
    chance = random.Random(0)
    sides = UNCHANGED.group(20_000, chance), new.group(20_000, chance)
    factors = {effect.part: effect.factor for effect in effects_on_time(*sides, JUDGING)}
    return factors | {"total": ratio_of_times(*sides, JUDGING).value}


def fails_the_gate(total, effects):
    known = {"ratio": total.value, "verdict": verdict_on(total, JUDGING.margin), "effects": effects}
    return Comparison(**dict.fromkeys(Comparison.__struct_fields__) | known).is_slower_by(5)


def rates(new, runs, true, trials):
    """By part, how often the interval holds the truth; and how often something is found."""
    chance = random.Random(runs)
    counts = Counter()
    for _ in range(trials):
        sides = UNCHANGED.group(runs, chance), new.group(runs, chance)
        total, effects = ratio_of_times(*sides, JUDGING), effects_on_time(*sides, JUDGING)
        intervals = {effect.part: effect.interval for effect in effects} | {"total": total.interval}
        for part, (low, high) in intervals.items():
            counts[part] += low <= true[part] <= high
        counts["any cause"] += any(effect.is_change for effect in effects)
        counts["slower pace"] += effects[0].verdict == "slower"
        counts["slower total"] += total.interval[0] > 1
        counts["gate fails"] += fails_the_gate(total, effects)
    return {name: count / trials for name, count in counts.items()}


if __name__ == "__main__":
    for world in (UNCHANGED, SLOWER_STEPS, SLOWER_AND_UNEVEN, MORE_TRAINING):
        print(world)
        true = truth(world)
        for runs in (1, *RUN_COUNTS):
            found = rates(world, runs, true, int(sys.argv[1]) if sys.argv[1:] else 10_000)
            print(f"{runs:4} runs: " + ", ".join(f"{name} {rate:.1%}" for name, rate in found.items()))

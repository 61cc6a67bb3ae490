"""Invented logs in the form of the NanoGPT speedrun's: the script, the machine, and the evaluations."""

import itertools
import random

from recorded import write_text

PASSING = (3.2771, 3.2779, 3.2768, 3.2783, 3.2774)
SCRIPT = """import torch
# torch._inductor.config.coordinate_descent_tuning = True is not allowed
learning_rate = 0.02
def evaluate(step, steps, loss, ms):
    print(f"step:{step}/{steps} val_loss:{loss:.4f} train_time:{ms:.0f}ms")
"""
RULE = "=" * 100
_NUMBERS = itertools.count()


def head(script=SCRIPT, gpus=("H100",) * 8, date="Mon Mar  2 10:00:00 2026", driver="580.1.2"):
    rows = [f"|   {number}  NVIDIA {gpu} 80GB HBM3    On  |" for number, gpu in enumerate(gpus)]
    machine = [
        "Running PyTorch 2.10.0+cu128",
        date,
        f"| NVIDIA-SMI {driver}  Driver Version: {driver} |",
        *rows,
    ]
    return "\n".join([script, RULE, *machine, RULE, ""])


def evaluations(last, steps=1000, seconds=80.0, unit="ms", planned=None):
    """`last` is the final loss, or a map of the last steps to theirs. No two runs begin alike."""
    chance = random.Random(next(_NUMBERS))
    losses = {0: 10.8258} | {step: 4.5 - step / 1000 + chance.random() / 10 for step in (125, 250, 375, 500)}
    losses |= last if isinstance(last, dict) else {steps: last}
    lines = []
    for step, loss in losses.items():
        elapsed = seconds * step / steps
        time = f"{1000 * elapsed:.0f}ms" if unit == "ms" else f"{elapsed:.3f}s"
        lines.append(f"step:{step}/{planned or steps} val_loss:{loss:.4f} train_time:{time} step_avg:80.00ms")
        lines.append(f"step:{step + 1}/{planned or steps} train_time:{time} step_avg:80.00ms")
    return "\n".join([*lines, ""])


def write_entry(folder, losses=PASSING, seconds=80.0, steps=1000, **machine):
    """Each run takes 10 ms longer than the one before."""
    for number, loss in enumerate(losses):
        write_text(
            folder / f"{number}.txt", head(**machine) + evaluations(loss, steps, seconds + number / 100)
        )
    return folder

"""What the mini suite's workloads have in common."""

from mlaudit_reference import Count, Number

DATA_SEED = 2718
"""Splits and held-out sets come from this seed, so that they are the same in every run."""

WIDTH = Count(at_most=1024, multiple_of=4)
FRACTION = Number(at_least=0, below=1)

"""Turns reference runs into convergence points and reference times."""

"""Checks runs that any tool recorded: when each met a target, and nothing else."""
